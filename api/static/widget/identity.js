// Who is speaking: a visitor, or the customer that a token names.

import { pause } from "./api.js";
import { VISITOR } from "./memory.js";

export class Identity {
  /** Waits for as long as the source fails: a customer must not be taken for a visitor. */
  static async of(source) {
    const fetchToken = typeof source === "function" ? source : () => source;
    for (let failures = 1; ; failures++) {
      try {
        const token = await fetchToken();
        return Object.assign(new Identity(), { fetchToken, token, owner: ownerOf(token) });
      } catch (error) {
        console.warn("Tether: could not get a customer token.", error);
        await pause(failures);
      }
    }
  }

  /** Whether the page had a newer token for the same customer. */
  async refresh(expired) {
    const token = await this.fetchToken();
    if (token === expired || ownerOf(token) !== this.owner) return false;
    this.token = token;
    return true;
  }
}

/** The token that a host's own endpoint gives, or null if nobody is signed in there. */
export async function tokenAt(url) {
  const response = await fetch(url, { cache: "no-store" });
  if ([204, 401, 403].includes(response.status)) return null;
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return (await response.json()).token;
}

/** Only tells one person's conversation from another's. Tether checks the signature. */
function ownerOf(token) {
  if (!token) return VISITOR;
  try {
    const claims = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    return `customer:${JSON.parse(claims).sub}`;
  } catch {
    return "customer:"; // Tether will refuse it, and say why.
  }
}
