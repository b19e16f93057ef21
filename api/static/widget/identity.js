// Who is speaking: a visitor, or the customer that a token names. A site's tabs agree on it.

import { pause } from "./api.js";
import { Memory, VISITOR, lastOwner } from "./memory.js";

const PATIENCE_MS = 10_000;
const GLANCE_MS = 2000; // For a check that a message waits behind.

export class Identity {
  token = null;
  owner = null; // Until the page has said.
  hasLapsed = false; // Whether a customer was signed out, and not by this page.
  #key;
  #onChange;
  #source = null;
  #heard; // The owner that the tabs last agreed on, as far as this one knows.

  constructor(key, onChange) {
    this.#key = key;
    this.#onChange = onChange;
  }

  /** Waits for as long as the source fails: a customer must not be taken for a visitor. */
  async use(fetchToken, isEndpoint) {
    const source = (this.#source = { fetchToken, isEndpoint });
    for (let failures = 1; source === this.#source; failures++) {
      try {
        const token = await within(PATIENCE_MS, fetchToken);
        if (source === this.#source) this.#announce(token, { isExpected: true });
        return;
      } catch (error) {
        console.warn("Tether: could not get a customer token.", error);
        await pause(failures);
      }
    }
  }

  /** Whether the page had a newer token. */
  async refresh(expired) {
    await this.#ask(PATIENCE_MS, (token) => this.#announce(token));
    return this.token !== expired;
  }

  /** Signing out may end on a page with no widget. Only the site's endpoint knows of it then. */
  async check() {
    if (!this.owner || !this.#source.isEndpoint) return;
    await this.#ask(GLANCE_MS, (token) => this.#announce(token)).catch(() => {});
  }

  /** Follows another tab's sign-in or sign-out. It announces nothing, or two could argue for ever. */
  async hear() {
    const owner = lastOwner(this.#key);
    if (!this.owner || !owner || owner === this.#heard) return;
    this.#heard = owner;
    if (owner === this.owner) return;
    this.#take(null);
    if (owner === VISITOR) return;
    const takeIfTheirs = (token) => ownerOf(token) === owner && this.#take(token);
    await this.#ask(PATIENCE_MS, takeIfTheirs).catch(() => {});
  }

  /** An answer that later news has overtaken is dropped. */
  async #ask(ms, onToken) {
    const [source, heard] = [this.#source, this.#heard];
    const token = await within(ms, source.fetchToken);
    if (source === this.#source && heard === this.#heard) onToken(token);
  }

  #announce(token, how) {
    this.#heard = ownerOf(token);
    new Memory(this.#key, this.#heard).claim();
    this.#take(token, how);
  }

  #take(token, { isExpected } = {}) {
    const owner = ownerOf(token);
    this.token = token;
    if (owner === this.owner) return;
    this.owner = owner;
    this.hasLapsed = !token && !isExpected;
    this.#onChange();
  }
}

/** The token that a host's own endpoint gives, or null if nobody is signed in there. */
export async function tokenAt(url) {
  const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) });
  if ([204, 401, 403].includes(response.status)) return null;
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return (await response.json()).token;
}

function within(ms, work) {
  const late = new Promise((_, reject) => setTimeout(reject, ms, new Error(`No answer in ${ms} ms.`)));
  return Promise.race([late, Promise.resolve().then(work)]);
}

/** Only tells one person's conversations from another's. Tether checks the signature. */
function ownerOf(token) {
  if (!token) return VISITOR;
  try {
    const claims = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    return `customer:${JSON.parse(claims).sub}`;
  } catch {
    return "customer:"; // Tether will refuse it, and say why.
  }
}
