// Talking to the server. Every address is relative, so the page works under any prefix.

import { recall, remember, state } from "./store.js";

export class Refusal extends Error {
  /** The status is 0 when the server could not be reached. */
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

const UNREACHABLE = "the server cannot be reached; check the connection and try again";
const randomHex = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const visitor = recall("localStorage", "visitor") ?? remember("localStorage", "visitor", randomHex());

export const inProject = (path = "") => `api/projects/${state.project}${path}`;
export const frameUrl = (frame) => inProject(`/frames/${frame}`);
export const madeUrl = (folder, file) => inProject(`/made/${folder}/${file}`);

/** The answer's JSON. The body may be a file or a form; `fetch` could not tell how an upload is going. */
export function ask(method, url, body, { onProgress, signal } = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const asIs = body instanceof Blob || body instanceof FormData;
    request.open(method, url);
    request.responseType = "json";
    request.setRequestHeader("x-visitor", visitor);
    if (!asIs) request.setRequestHeader("content-type", "application/json");
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    signal?.addEventListener("abort", () => request.abort());
    request.onabort = () => reject(signal?.reason ?? new Refusal(UNREACHABLE, 0));
    request.onerror = () => reject(new Refusal(UNREACHABLE, 0));
    request.onload = () => {
      const { status, response } = request;
      if (status < 400) resolve(response);
      else reject(response?.detail ? new Refusal(response.detail, status) : new Refusal(UNREACHABLE, 0));
    };
    request.send(asIs ? body : JSON.stringify(body));
  });
}

export const named = (url, file) => `${url}?${new URLSearchParams({ name: file.name })}`;

export const attach = async (file) => (await ask("POST", named(inProject("/attachments"), file), file)).token;
