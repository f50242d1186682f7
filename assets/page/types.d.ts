// Types for `tsc`; no browser loads this. `make check-page` generates the two files that it imports.

import type { Tags } from "../../.page-types/elements";
import type { components, paths } from "../../.page-types/server";

type Json<Message> = Message extends { content: { "application/json": infer Value } } ? Value : never;
type Operation<U, M extends string> = paths[`/${U & string}` & keyof paths][Lowercase<M> & keyof paths["/"]];
type LastTag<Selector> = Selector extends keyof Tags
  ? Tags[Selector]
  : Selector extends `${string} ${infer Rest}`
    ? LastTag<Rest>
    : Selector extends `${infer Tag}[${string}`
      ? Tag
      : Selector;

declare global {
  /** The server's models, by their names in Python. */
  type Server = components["schemas"];

  /** A relative address, with its parameters still in braces. */
  type Route = keyof paths extends `/${infer Relative}` ? Relative : never;
  type Method = "GET" | "POST" | "PUT" | "DELETE";
  type Answer<U, M extends Method> =
    Operation<U, M> extends { responses: { 200: infer Ok } } ? Json<Ok> : never;
  type Payload<U, M extends Method> =
    Operation<U, M> extends { requestBody?: infer Sent } ? Json<Sent> : never;
  type JobRequest = Payload<"api/projects/{project_id}/job", "POST">;
  type EditRequest = Payload<"api/projects/{project_id}/edits", "POST">;

  /** The element that a selector finds. An id that the page does not have finds nothing. */
  type Found<Selector> =
    LastTag<Selector> extends keyof HTMLElementTagNameMap
      ? HTMLElementTagNameMap[LastTag<Selector>]
      : LastTag<Selector> extends `#${string}`
        ? unknown
        : HTMLElement;

  interface HTMLVideoElement {
    webkitEnterFullscreen?(): Promise<void>; // an iPhone's only way
  }
}
