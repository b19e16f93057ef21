import { useEffect, useState } from "preact/hooks";
import { useListener } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Icon } from "./basics.js";

const SHOWN_MS = 4000;
const toasts = new EventTarget();

export function toast(text, tone = "good") {
  toasts.dispatchEvent(new CustomEvent("toast", { detail: { text, tone } }));
}

/** Good news goes by itself. Bad news stays until it is dismissed. */
export function Toasts() {
  const [shown, show] = useState(null);
  useListener(toasts, "toast", ({ detail }) => show(detail));
  useEffect(() => {
    const timer = shown?.tone === "good" && setTimeout(() => show(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return html`<div class="toasts" role="status">
    ${shown &&
    html`<div class="note ${shown.tone}">
      <span>${shown.text}</span>
      <button class="quiet" aria-label=${t("Close")} onClick=${() => show(null)}>
        <${Icon} name="x" />
      </button>
    </div>`}
  </div>`;
}
