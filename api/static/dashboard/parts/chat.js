import { useLayoutEffect, useRef } from "preact/hooks";
import { useWork } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Icon, Note } from "./basics.js";

const NEAR_THE_END_PX = 80;

/** Messages. It follows the newest, unless the reader has scrolled up. */
export function Log({ children }) {
  const log = useRef();
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current) log.current.scrollTop = log.current.scrollHeight;
  });
  function onScroll({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) {
    isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
  }
  return html`<div
    class="log"
    role="log"
    aria-label=${t("Messages")}
    tabindex="0"
    ref=${log}
    onScroll=${onScroll}
  >
    ${children}
  </div>`;
}

/** What is typed outlasts a refusal, another screen and a reload, under `name`. */
export function Composer({ name, label, hint, send }) {
  const { isBusy, error, run } = useWork();
  const box = useRef();
  const key = `tether.draft.${name}`;
  useLayoutEffect(() => {
    box.current.value = sessionStorage.getItem(key) ?? "";
  }, [key]);

  function onSubmit(event) {
    event.preventDefault();
    const [element, text] = [box.current, box.current.value];
    if (!text.trim()) return;
    run(async () => {
      await send(text.trim());
      // They may have begun the next message while this one was on its way.
      if (element.value.startsWith(text)) element.value = element.value.slice(text.length);
      sessionStorage.setItem(key, element.value);
    });
  }

  function onKeyDown(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onSubmit(event);
  }

  return html`<form class="composer" onSubmit=${onSubmit}>
    ${error && html`<${Note} tone="bad">${error.message}<//>`}
    <div>
      <textarea
        ref=${box}
        rows="2"
        aria-label=${label}
        placeholder=${label}
        onKeyDown=${onKeyDown}
        onInput=${() => sessionStorage.setItem(key, box.current.value)}
      ></textarea>
      <button class="primary" aria-label=${t("Send")} aria-disabled=${isBusy}>
        <${Icon} name="send-horizontal" />
      </button>
    </div>
    <small>${hint ?? t("Enter sends. Shift+Enter starts a new line.")}</small>
  </form>`;
}
