import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { get, news, withQuery } from "./api.js";

export function useListener(target, name, listener) {
  useLayoutEffect(() => {
    target.addEventListener(name, listener);
    return () => target.removeEventListener(name, listener);
  });
}

/**
 * What `load` gives, kept fresh: after any write, on coming back to the tab, and `every` so many
 * seconds (a number, or a function of the data). A failure leaves the last data on show.
 */
export function useFresh(key, load, every) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  const reload = () => setRound((last) => last + 1);
  const reloadIfSeen = () => document.hidden || reload();
  const current = state.key === key ? state : {};
  const seconds = typeof every === "function" ? current.data && every(current.data) : every;

  useListener(news, "written", reload);
  useListener(document, "visibilitychange", reloadIfSeen);
  useLayoutEffect(() => {
    let isWanted = true;
    load().then(
      (data) => isWanted && setState({ key, data }),
      (error) => isWanted && setState({ key, data: current.data, error }),
    );
    return () => (isWanted = false);
  }, [key, round]);
  useEffect(() => {
    const timer = seconds && setTimeout(reloadIfSeen, seconds * 1000);
    return () => clearTimeout(timer);
  }, [state, seconds]);

  return { data: current.data, error: current.error, reload };
}

export function useGet(path, { every } = {}) {
  return useFresh(path, () => get(path), every);
}

/** The rows that a paged route lists under `name`. `more` is there while a page is left. */
export function useList(path, name, { query = {}, every } = {}) {
  const key = withQuery(path, query);
  const [wanted, setWanted] = useState({ key, pages: 1 });
  const pages = wanted.key === key ? wanted.pages : 1;

  async function load() {
    const rows = [];
    let cursor;
    for (let read = 0; read < pages && cursor !== null; read++) {
      const page = await get(withQuery(path, { ...query, cursor }));
      rows.push(...page[name]);
      cursor = page.next_cursor ?? page.nextCursor ?? null;
    }
    return { rows, cursor };
  }

  const pace = typeof every === "function" ? ({ rows }) => every(rows) : every;
  const { data, error, reload } = useFresh(key, load, pace);
  function more() {
    setWanted({ key, pages: pages + 1 });
    reload();
  }
  return { data: data?.rows, error, reload, more: data?.cursor ? more : null };
}

/** Runs one piece of work at a time, and remembers why the last one failed. */
export function useWork() {
  const [state, setState] = useState({ isBusy: false });
  async function run(work) {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error });
    }
  }
  return { ...state, run };
}
