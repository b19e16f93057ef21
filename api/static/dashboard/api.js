import { createParser } from "eventsource-parser";
import { t } from "./i18n.js";
import { accessRefusal } from "./labels.js";

/** Announces `written` after each write, and `signed-in`, `signed-out` and `tenant-changed`. */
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

/** A page never speaks for a second tenant: work that it has in hand would go to the wrong one. */
export function takeUp(latest) {
  if (session && session.tenant.id !== latest.tenant.id) {
    news.dispatchEvent(new Event("tenant-changed"));
  } else {
    session = latest;
    news.dispatchEvent(new CustomEvent("signed-in", { detail: latest }));
  }
}

export const catchUp = () => get("sign-in").then(takeUp);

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
  // A busy turn gives its reason in `text`, a refused pack in `error`, and a proxy none at all.
  const reason = refusal.message ?? refusal.text ?? refusal.error ?? `HTTP ${response.status}`;
  throw new Refusal(accessRefusal(refusal.error) ?? reason, response.status, refusal);
}

/**
 * Runs `attempt(headers)` under the sign-in that this page knows. If the cookie has changed since,
 * the API does nothing, and the attempt is repeated provided that the person is still the same.
 */
async function signed(attempt) {
  const known = session;
  try {
    return await attempt({ "X-CSRF-Token": known.csrf_token, "X-Tether-Sign-In": known.stamp });
  } catch (refusal) {
    const hasChanged = refusal.body?.error === "sign_in_changed";
    // The browser drops a cookie that has expired, and the request then has no credential at all.
    const hasEnded = ["signed_out", "missing_key"].includes(refusal.body?.error);
    if (hasChanged && session === known) await catchUp();
    if (hasEnded && session === known) news.dispatchEvent(new Event("signed-out"));
    const isRenewed = session !== known && session.staff?.id === known.staff?.id;
    if ((hasChanged || hasEnded) && isRenewed) return signed(attempt);
    throw refusal;
  }
}

function send(method, path, body, { headers, signal } = {}) {
  const attempt = (proof) =>
    fetch(`v1/${path}`, {
      method,
      signal,
      headers: { ...proof, ...headers },
      body: body instanceof Blob ? body : JSON.stringify(body),
    }).then(accepted, () => Promise.reject(unreachable()));
  return path.startsWith("sign-in") ? attempt({}) : signed(attempt);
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
  await signed(async (proof) => {
    const request = new XMLHttpRequest();
    await new Promise((resolve, reject) => {
      request.onload = resolve;
      request.onerror = () => reject(unreachable());
      request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
      request.open(method, `v1/${path}`);
      for (const [name, value] of Object.entries(proof)) request.setRequestHeader(name, value);
      request.send(form);
    });
    await accepted(new Response(request.response, { status: request.status }));
  });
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
