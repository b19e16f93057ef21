// The screens of daily work change by themselves, and a click must still do what was aimed at.

import { useRef, useState } from "preact/hooks";

const SETTLING_MS = 700; // Longer than a double click, and than it takes to stop a hand.

const places = new WeakMap();
const timers = new WeakMap();

function unsettle(element) {
  element.toggleAttribute("data-settling", true);
  clearTimeout(timers.get(element));
  timers.set(element, setTimeout(() => element.removeAttribute("data-settling"), SETTLING_MS));
}

function survey(onMoved) {
  for (const element of document.querySelectorAll(".steady")) {
    const { x, y } = element.getBoundingClientRect();
    const place = `${Math.round(x)} ${Math.round(y)}`;
    if (places.get(element) !== place) onMoved?.(element);
    places.set(element, place);
  }
}

// An element of the class `steady` takes no click just after the page has shown it or moved it.
// Scrolling and resizing are the reader's own doing.
new MutationObserver(() => survey(unsettle)).observe(document.body, {
  subtree: true,
  childList: true,
  characterData: true,
});
addEventListener("scroll", () => survey(), { capture: true, passive: true });
addEventListener("resize", () => survey());

/** Spread `watch` on a list. It is held while the pointer is over it, or until `letGo`. */
export function useHold() {
  const [since, setSince] = useState(null);
  const anew = () => setSince({});
  return {
    since,
    letGo: () => since && anew(),
    watch: { onPointerEnter: anew, onPointerLeave: () => setSince(null) },
  };
}

/**
 * The rows in the order in which they were when the hold began, each as it is now. One that has
 * left the list keeps its place as `isGone`, and `waiting` counts those that are kept out.
 */
export function useHeld(rows, { since }) {
  const shown = useRef({});
  if (!since || shown.current.since !== since || !shown.current.rows) shown.current = { since, rows };
  if (!rows) return { waiting: 0 };
  const latest = new Map(rows.map((row) => [row.id, row]));
  const held = shown.current.rows.map((row) => latest.get(row.id) ?? { ...row, isGone: true });
  shown.current.rows = held;
  return { rows: held, waiting: rows.length - held.filter(({ id }) => latest.has(id)).length };
}
