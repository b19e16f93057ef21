import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWork } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { plainly } from "../refusals.js";
import { Icon, Note } from "./basics.js";

const NEAR_THE_END_PX = 80;

const isAtTheEnd = ({ scrollHeight, scrollTop, clientHeight }) =>
  scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;

const isAimedAt = (log) => log.querySelector(".action:has(.steady):hover, a:hover, button:hover");

/** Messages. It follows the newest, unless the reader has scrolled up or is about to click. */
export function Log({ children }) {
  const log = useRef();
  const isFollowing = useRef(true);
  const [isBehind, setBehind] = useState(false);

  function catchUp() {
    log.current.scrollTop = log.current.scrollHeight;
    setBehind(false);
  }
  function onScroll() {
    isFollowing.current = isAtTheEnd(log.current);
    setBehind(!isFollowing.current);
  }
  useLayoutEffect(() => {
    if (isFollowing.current && !isAimedAt(log.current)) catchUp();
    else setBehind(!isAtTheEnd(log.current));
  }, [children]);

  return html`<div class="scroller" onPointerLeave=${() => isFollowing.current && catchUp()}>
    <div class="log" role="log" aria-label=${t("Messages")} tabindex="0" ref=${log} onScroll=${onScroll}>
      ${children}
    </div>
    ${isBehind && html`<button class="pill" onClick=${catchUp}>${t("To the newest")}</button>`}
  </div>`;
}

/** The same words keep their key until they are known to have arrived, so they arrive once. */
function idempotencyKey(stored, text) {
  const [sent, known] = JSON.parse(sessionStorage.getItem(stored)) ?? [];
  const key = sent === text ? known : crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(stored, JSON.stringify([text, key]));
  return key;
}

/**
 * What is typed outlasts a refusal, another screen and a reload, under `name`.
 * `send(text, key)` gets an Idempotency-Key. Its child, a function of the editor, goes above the box.
 */
export function Composer({ name, label, hint, send, class: kind = "", onSlash, children }) {
  const { isBusy, error, run } = useWork();
  const box = useRef();
  const [draft, attempt] = [`tether.draft.${name}`, `tether.sending.${name}`];
  useLayoutEffect(() => {
    box.current.value = sessionStorage.getItem(draft) ?? "";
  }, [draft]);

  const editor = {
    read: () => box.current.value,
    /** In place of the selection, or of everything. The browser's Undo takes it back. */
    write(text, { replaces } = {}) {
      box.current.blur(); // A dialog gives back the focus as it closes, and not the caret.
      box.current.focus();
      if (replaces) box.current.select();
      document.execCommand("insertText", false, text);
    },
  };

  function onSubmit(event) {
    event.preventDefault();
    const text = box.current.value;
    if (!text.trim()) return;
    run(async () => {
      sessionStorage.setItem(draft, text);
      await send(text.trim(), idempotencyKey(attempt, text.trim()));
      sessionStorage.removeItem(attempt);
      // They may have begun the next message while this one was on its way, or left this box.
      const typed = sessionStorage.getItem(draft) ?? "";
      const rest = typed.startsWith(text) ? typed.slice(text.length) : typed;
      sessionStorage.setItem(draft, rest);
      if (box.current?.name === draft) box.current.value = rest;
    });
  }

  function onKeyDown(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onSubmit(event);
    if (event.key === "/" && onSlash && !box.current.value) {
      event.preventDefault();
      onSlash();
    }
  }

  return html`<div class="composer ${kind}">
    ${error && html`<${Note} tone="bad">${plainly(error)}<//>`}
    ${children?.(editor)}
    <form onSubmit=${onSubmit}>
      <textarea
        ref=${box}
        name=${draft}
        rows="2"
        dir="auto"
        aria-label=${label}
        placeholder=${label}
        onKeyDown=${onKeyDown}
        onInput=${() => sessionStorage.setItem(draft, box.current.value)}
      ></textarea>
      <button class="primary" aria-label=${t("Send")} aria-disabled=${isBusy}>
        <${Icon} name="send-horizontal" />
      </button>
    </form>
    <small>${hint ?? t("Enter sends. Shift+Enter starts a new line.")}</small>
  </div>`;
}
