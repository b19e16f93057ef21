import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Icon } from "./basics.js";

/** Open for as long as it is rendered. The browser holds the focus in it, and gives it back. */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef();
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    element.querySelector("input, textarea, select")?.focus();
    return () => element.close();
  }, []);
  return html`<dialog
    ref=${dialog}
    aria-labelledby=${titleId}
    onCancel=${ownOnly(onClose)}
    onKeyDown=${(event) => isHeldOnAButton(event) && event.preventDefault()}
  >
    <div class="heading">
      <h2 id=${titleId}>${title}</h2>
      <button type="button" class="quiet" aria-label=${t("Close")} onClick=${({ detail }) => detail > 1 || onClose()}>
        <${Icon} name="x" />
      </button>
    </div>
    ${children}
  </dialog>`;
}

/** The press that opened a dialog must not go on to close it, as it would by its first button. */
const isHeldOnAButton = ({ repeat, key, target }) => repeat && key === "Enter" && target.matches("button");

/** A file input's `cancel` bubbles up to the dialog, and must not close it. */
const ownOnly = (listener) => (event) => event.target === event.currentTarget && listener();

/** A button that opens a dialog. Its child is a function of `close`. */
export function Opens({ label, title = label, icon, class: kind, children }) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return html`
    <button type="button" class=${kind} onClick=${() => setOpen(true)}>
      ${icon && html`<${Icon} name=${icon} />`}${label}
    </button>
    ${isOpen && html`<${Dialog} title=${title} onClose=${close}>${children(close)}<//>`}
  `;
}
