// A browser's tabs share one cookie, so each must follow what the others do with it.

import { useEffect, useRef, useState } from "preact/hooks";
import { ask, catchUp, get, news, takeUp } from "./api.js";
import { useListener } from "./hooks.js";
import { link } from "./route.js";

const TENANT = "tether.tenant";
const otherTabs = new BroadcastChannel("tether.sign-in");

export async function signIn(proof) {
  const session = await ask("POST", "sign-in", proof);
  otherTabs.postMessage("signed-in");
  takeUp(session);
}

/** Ends the browser's sign-in, whether or not it is the one that this tab knows. */
export async function signOut() {
  try {
    const headers = { "X-CSRF-Token": (await get("sign-in")).csrf_token };
    await ask("DELETE", "sign-in", undefined, { headers });
  } catch (refusal) {
    if (refusal.status !== 401) throw refusal;
  }
  otherTabs.postMessage("signed-out");
  leave();
}

const reload = () => location.reload();

function leave() {
  sessionStorage.clear(); // Unsent replies.
  reload();
}

/** What was typed for one tenant is not offered to another. True if this tab had shown another. */
function claimStorage({ tenant }) {
  const hadAnother = ![null, tenant.id].includes(sessionStorage.getItem(TENANT));
  if (hadAnother) sessionStorage.clear();
  sessionStorage.setItem(TENANT, tenant.id);
  return hadAnother;
}

/**
 * `session` is undefined until it is known, and null for nobody. `isAnothers` says that it has just
 * passed to another person. While `mustStay`, the page is not reloaded under what it shows.
 */
export function useSession({ screen, id, query }, mustStay) {
  const [state, setState] = useState({});
  const [departure, setDeparture] = useState(null);
  const isFollowingLink = useRef(false);
  const token = screen === "sign-in" && id;

  async function open() {
    let problem;
    if (token) {
      location.replace(link(query.next ?? "")); // The token leaves the address bar and the history.
      isFollowingLink.current = true;
      try {
        return await signIn({ token });
      } catch (error) {
        problem = error;
      } finally {
        isFollowingLink.current = false;
      }
    }
    // A used link is no reason to turn away someone who is still signed in.
    await catchUp().catch((error) => setState({ session: null, problem: error.isPassing ? error : problem }));
  }

  function onSignedIn({ detail: session }) {
    const hadAnotherTenant = claimStorage(session);
    setState(({ session: before }) => ({
      session,
      isAnothers: hadAnotherTenant || (before && before.staff?.id !== session.staff?.id),
    }));
    news.dispatchEvent(new Event("written"));
  }

  function onTenantChanged() {
    if (departure) return;
    if (id && !isFollowingLink.current) location.replace(link(screen)); // That id is the last tenant's.
    setDeparture(() => reload);
  }

  function onOtherTab({ data }) {
    if (data === "signed-out") return state.session && setDeparture(() => leave);
    catchUp().catch(() => {}); // If this fails, the next request tells it.
  }

  const [wasOpened, setOpened] = useState(false);
  useEffect(() => {
    if (token || !wasOpened) open();
    setOpened(true);
  }, [token]);
  useEffect(() => void (mustStay || departure?.()), [departure, mustStay]);
  useListener(news, "signed-in", onSignedIn);
  useListener(news, "signed-out", () => setState((last) => ({ ...last, hasLapsed: Boolean(last.session) })));
  useListener(news, "tenant-changed", onTenantChanged);
  useListener(otherTabs, "message", onOtherTab);
  return state;
}
