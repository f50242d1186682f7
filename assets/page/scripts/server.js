// Talking to the server. Every address is relative, so the page works under any prefix.

import { recall, remember, state, update } from "./store.js";

export class Refusal extends Error {
  /** The status is 0 when the server could not be reached. */
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

export const UNREACHABLE = "the server cannot be reached; check the connection and try again";
const randomHex = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const visitor = recall("localStorage", "visitor") ?? remember("localStorage", "visitor", randomHex());

let aboutProject = new AbortController();

/** Give up the requests about the open clip, and make none meanwhile. Once it is deleted, each would be refused. */
export async function withoutProjectRequests(action) {
  aboutProject.abort();
  try {
    return await action();
  } finally {
    aboutProject = new AbortController();
  }
}

/** Whether a picture of the open clip arrived; null if it was given up. */
export async function loadPicture(image, url) {
  const { signal } = aboutProject;
  if (signal.aborted) return null;
  const cancel = () => image.removeAttribute("src");
  signal.addEventListener("abort", cancel);
  try {
    image.src = url;
    await image.decode();
    return true;
  } catch {
    cancel();
    return signal.aborted ? null : false;
  } finally {
    signal.removeEventListener("abort", cancel);
  }
}

/**
 * A route with its parameters filled in. It keeps the route as its type, from which `ask` knows the answer's.
 * @type {<U extends string>(route: U, ...values: (string | number)[]) => U}
 */
export const address = (route, ...values) =>
  /** @type {any} */ (route.replace(/{\w+}/g, () => `${values.shift()}`));

/** @type {<U extends string>(path: U, ...values: (string | number)[]) => `api/projects/{project_id}${U}`} */
export const inProject = (path, ...values) =>
  address(`api/projects/{project_id}${path}`, state.project, ...values);
export const frameUrl = (frame) => inProject("/frames/{frame}", frame);
export const madeUrl = (folder, file) => inProject("/made/{folder}/{name}", folder, file);

/**
 * The answer's JSON. The body may be a file or a form; `fetch` could not tell how an upload is going.
 * @template {Method} M
 * @template {Route | "login"} U
 * @param {M} method
 * @param {U} url
 * @param {Payload<U, M> | Blob | FormData} [body]
 * @param {{query?: Record<string, string>, onProgress?: (share: number) => void, signal?: AbortSignal}} [options]
 * @returns {Promise<Answer<U, M>>}
 */
export function ask(method, url, body, { query, onProgress, signal } = {}) {
  if (url.includes(inProject("/"))) signal ??= aboutProject.signal;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    const asIs = body instanceof Blob || body instanceof FormData;
    const abort = () => request.abort();
    const fail = () => {
      update({ reachable: false });
      reject(new Refusal(UNREACHABLE, 0));
    };
    request.open(method, query ? `${url}?${new URLSearchParams(query)}` : url);
    request.responseType = "json";
    request.setRequestHeader("x-visitor", visitor);
    if (!asIs) request.setRequestHeader("content-type", "application/json");
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    signal?.addEventListener("abort", abort);
    request.onloadend = () => signal?.removeEventListener("abort", abort);
    request.onabort = () => (signal?.aborted ? reject(signal.reason) : fail());
    request.onerror = fail;
    request.onload = () => {
      const { status, response } = request;
      if (status >= 400 && !response?.detail) return fail(); // a proxy's answer
      update({ reachable: true, locked: state.locked || status === 401 });
      if (status < 400) resolve(response);
      else reject(new Refusal(response.detail, status));
    };
    request.send(asIs ? body : JSON.stringify(body));
  });
}

/** For `catch`: go on as if the answer were empty when the refusal has one of these statuses. */
export const ignoring =
  (...statuses) =>
  (error) => {
    if (!statuses.includes(error.status)) throw error;
    return null;
  };

export const attach = async (file) =>
  (await ask("POST", inProject("/attachments"), file, { query: { name: file.name } })).token;

export const fetchSummary = (folder) => ask("GET", madeUrl(folder, "summary.json"));
