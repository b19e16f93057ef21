// Meta must be told Tether's address by hand, with a token that the API never gives back.

import { useState } from "preact/hooks";
import { patch } from "../../api.js";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { Code, Note } from "../../parts/basics.js";
import { Act } from "../../parts/forms.js";
import { placed } from "./account.js";
import { guides } from "./guides.js";

const place = (id) => `tether.verify-token.${id}`;

export const keepVerifyToken = (id, token) => sessionStorage.setItem(place(id), token);

export function newVerifyToken() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function VerifyToken({ channel: { id, kind } }) {
  const [token, setToken] = useState(sessionStorage.getItem(place(id)));
  async function renew() {
    const made = newVerifyToken();
    await patch(`channels/${id}`, { verify_token: made }).catch((error) => {
      throw placed(error, kind);
    });
    keepVerifyToken(id, made);
    setToken(made);
  }
  return token ? html`<${Code} text=${token} />` : html`<${Act} label=${t("Make a new verify token")} run=${renew} />`;
}

export function WebhookSteps({ channel }) {
  const { webhooksAt, subscribing } = guides()[channel.kind];
  return html`
    <li>
      ${t("In your Meta app, open {place} and paste this as the Callback URL.", { place: webhooksAt })}
      <${Code} text=${channel.webhook_url} />
      ${!channel.webhook_url.startsWith("https:") &&
      html`<${Note} tone="warn">${t("Meta calls only public https addresses. Whoever runs this Tether must set TETHER_URL to one.")}<//>`}
    </li>
    <li>${t("Paste this as the Verify token, and save.")}<div><${VerifyToken} channel=${channel} /></div></li>
    <li>${subscribing}</li>
    <li>${t("Publish the app. Until then, only its testers can write to you.")}</li>
  `;
}
