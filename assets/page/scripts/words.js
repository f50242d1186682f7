// Numbers and names as people say them.

export function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export const dateAndTime = (seconds) =>
  new Date(1000 * seconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const spoken = (seconds) =>
  seconds > 90 ? counted(Math.round(seconds / 60), "minute") : counted(Math.ceil(seconds), "second");

export const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** One of the server's messages, which may begin with a file's name, as a sentence. */
export const sentence = (text) => (/^\S*\./.test(text) ? text : capitalised(text)).replace(/([^.])$/, "$1.");

export const lookName = (look) => (look === "cutout" ? "Cut-out" : capitalised(look));

export const isNamed = (label) => !["unknown", "other"].includes(label);
