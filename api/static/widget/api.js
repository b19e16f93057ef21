// Tether's HTTP API. Any error but `Refused` means that it could not be reached.

import { createParser } from "../vendor/eventsource-parser/index.js";

const SILENCE_MS = 20_000; // A live stream is pinged every few seconds.
const TRANSFER_MS = 180_000; // For a file, over a slow network.
const LONGEST_PAUSE_MS = 15_000;

export class Refused extends Error {
  constructor(status, body) {
    super(body.message);
    this.status = status;
    this.body = body;
  }

  /** The reason, as a key of the widget's words. */
  get problem() {
    if (["token_expired", "invalid_token"].includes(this.body.error)) return "signedOut";
    if (this.body.error === "unknown_attachment") return "fileGone";
    if (this.body.error === "too_many_attachments") return "tooManyFiles";
    return { 409: "changed", 413: "tooLong", 429: "tooFast", 503: "busy" }[this.status] ?? "refused";
  }

  /** Tether's own words for it, if it has any: they are in the language of the message. */
  get notice() {
    return this.body.notice ?? this.body.text;
  }
}

/** Longer after each failure, and over at once when the network comes back. */
export function pause(failures) {
  const ms = Math.min(250 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => {
    const wake = () => resolve(removeEventListener("online", wake));
    addEventListener("online", wake);
    setTimeout(wake, ms);
  });
}

export class Api {
  #tether;
  #key;
  #identity;
  #memory;
  #closing = new AbortController();

  constructor(tether, key, identity, memory) {
    this.#tether = tether;
    this.#key = key;
    this.#identity = identity;
    this.#memory = memory;
    this.closed = this.#closing.signal;
  }

  get isClosed() {
    return this.closed.aborted;
  }

  close() {
    this.#closing.abort();
  }

  /** Comes before whatever is done in a customer's name. If they have signed out, this closes. */
  async checkSignIn() {
    if (this.#identity.token) await this.#identity.check();
  }

  async json(path, options) {
    const signals = [AbortSignal.timeout(SILENCE_MS)];
    return (await this.#request(path, { ...options, signals })).json();
  }

  async upload(form, session) {
    const signals = [AbortSignal.timeout(TRANSFER_MS)];
    return (await this.#request("attachments", { form, session, signals })).json();
  }

  async download(id, session) {
    const path = `attachments/${id}?session_id=${encodeURIComponent(session)}`;
    return (await this.#request(path, { session, signals: [AbortSignal.timeout(TRANSFER_MS)] })).blob();
  }

  /** Yields server-sent events, until the server hangs up or falls silent. */
  async *events(path, { headers, signal, ...options }) {
    const hangUp = new AbortController();
    const whenSilent = () => setTimeout(() => hangUp.abort(), SILENCE_MS);
    let watchdog = whenSilent();
    try {
      const response = await this.#request(path, {
        ...options,
        headers: { Accept: "text/event-stream", ...headers },
        signals: signal ? [hangUp.signal, signal] : [hangUp.signal],
      });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      const parsed = [];
      const parser = createParser({ onEvent: (event) => parsed.push(event) });
      for (let chunk; !(chunk = await reader.read()).done; ) {
        clearTimeout(watchdog);
        watchdog = whenSilent();
        parser.feed(chunk.value);
        for (const { event, id, data } of parsed.splice(0)) {
          yield { name: event, id, body: JSON.parse(data) };
        }
      }
    } finally {
      clearTimeout(watchdog);
      hangUp.abort();
    }
  }

  async #request(path, options, mayRefresh = true) {
    // A conversation never changes owner: one that began before signing in goes on as a visitor's.
    const token = !this.#memory.sessions.includes(options.session) && this.#identity.token;
    const response = await fetch(new URL(`v1/${path}`, this.#tether), {
      method: options.body || options.form ? "POST" : "GET",
      body: options.form ?? JSON.stringify(options.body),
      headers: {
        "X-Api-Key": this.#key,
        ...(token && { "X-Tether-Customer-Token": token }),
        ...(options.body && { "Content-Type": "application/json" }),
        ...options.headers,
      },
      credentials: "omit",
      signal: AbortSignal.any([this.closed, ...options.signals]),
    });
    if (response.ok) return response;

    const body = await response.json().catch(() => ({})); // A proxy's refusal is a page.
    if (response.status >= 500 && body.meta?.outcome !== "busy" && body.error !== "lookup_failed") {
      throw new Error(`Tether answered ${response.status}.`);
    }
    const refusal = new Refused(response.status, body);
    if (refusal.problem === "signedOut" && mayRefresh && (await this.#identity.refresh(token))) {
      return this.#request(path, options, false);
    }
    if (body.message) console.warn(`Tether: ${body.message}`); // For the page's developer.
    throw refusal;
  }
}
