import { createParser } from "eventsource-parser";
import { t } from "./i18n.js";

/** Announces `written` after each write, and `signed-out` when the cookie stops working. */
export const news = new EventTarget();

export class Refusal extends Error {
  constructor(message, status = 0, body = undefined) {
    super(message);
    this.status = status;
    this.body = body;
  }

  get isPassing() {
    return this.status === 0 || this.status >= 500;
  }
}

let session = null;

export function setSession(current) {
  session = current;
}

/** Whether the role of whoever is signed in has this permission, such as `decide` or `manage`. */
export const may = (permission) => session?.permissions.includes(permission) ?? false;

export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

const unreachable = () =>
  new Refusal(t("Tether cannot be reached. Check the connection and try again."));

async function accepted(response) {
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  // The browser drops a cookie that has expired, and the request then has no credential at all.
  if (["signed_out", "missing_key"].includes(refusal.error)) news.dispatchEvent(new Event("signed-out"));
  // A busy turn gives its reason in `text`, a refused pack in `error`, and a proxy none at all.
  const reason = refusal.message ?? refusal.text ?? refusal.error ?? `HTTP ${response.status}`;
  throw new Refusal(reason, response.status, refusal);
}

function send(method, path, body, { headers, signal } = {}) {
  return fetch(`v1/${path}`, {
    method,
    signal,
    headers: { "X-CSRF-Token": session?.csrf_token ?? "", ...headers },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).then(accepted, () => Promise.reject(unreachable()));
}

/** An id too long for a JavaScript number keeps its digits: people approve what they are shown. */
function parse(text) {
  return JSON.parse(text, (_, value, context) =>
    context && Number.isInteger(value) && !Number.isSafeInteger(value)
      ? JSON.rawJSON(context.source)
      : value,
  );
}

/** A request that changes nothing, though it may be a POST. */
export async function ask(method, path, body, options) {
  const text = await (await send(method, path, body, options)).text();
  return text ? parse(text) : null;
}

async function write(method, path, body, options) {
  const answer = await ask(method, path, body, options);
  news.dispatchEvent(new Event("written"));
  return answer;
}

export const get = (path) => ask("GET", path);
export const post = (path, body, options) => write("POST", path, body, options);
export const put = (path, body) => write("PUT", path, body);
export const patch = (path, body) => write("PATCH", path, body);
export const remove = (path) => write("DELETE", path);

/** Sends a form with a file. Unlike `fetch`, it can say what share has gone. */
export async function upload(method, path, form, onProgress) {
  const request = new XMLHttpRequest();
  await new Promise((resolve, reject) => {
    request.onload = resolve;
    request.onerror = () => reject(unreachable());
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.open(method, `v1/${path}`);
    request.setRequestHeader("X-CSRF-Token", session.csrf_token);
    request.send(form);
  });
  await accepted(new Response(request.response, { status: request.status }));
  news.dispatchEvent(new Event("written"));
}

/** Calls `onEvent(name, data)` until the stream ends or breaks. Only opening it can be refused. */
export async function listen(method, path, { body, headers, signal, onEvent }) {
  const options = { signal, headers: { Accept: "text/event-stream", ...headers } };
  const response = await send(method, path, body, options);
  const parser = createParser({ onEvent: ({ event, data }) => onEvent(event, parse(data)) });
  await response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: parser.feed }))
    .catch(() => {});
}

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
