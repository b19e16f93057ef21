// What Tether shows once and does not keep. It is held above the screens, so that it outlasts them.

import { useState } from "preact/hooks";
import { useListener } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Code, Note } from "./basics.js";
import { Dialog } from "./dialog.js";

const secrets = new EventTarget();

export function reveal(text, about) {
  secrets.dispatchEvent(new CustomEvent("secret", { detail: { text, about } }));
}

/** The dialog, for as long as a secret is on show. */
export function useSecretDialog() {
  const [secret, setSecret] = useState(null);
  useListener(secrets, "secret", ({ detail }) => setSecret(detail));
  return (
    secret &&
    html`<${Dialog} title=${t("Copy it now")} onClose=${() => setSecret(null)}>
      ${secret.about && html`<p>${secret.about}</p>`}
      <${Note} tone="warn">${t("It will not be shown again.")}<//>
      <${Code} text=${secret.text} />
    <//>`
  );
}
