import { post } from "../../api.js";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { Card, Icon, Outside, Page } from "../../parts/basics.js";
import { platformName } from "../../parts/channels.js";
import { link } from "../../route.js";
import { AccountForm } from "./account.js";
import { guides } from "./guides.js";
import { keepVerifyToken, newVerifyToken } from "./webhook.js";

export function Steps({ kind }) {
  const { steps, site, siteName } = guides()[kind];
  return html`
    <ol class="walk">${steps.map((step) => html`<li>${step}</li>`)}</ol>
    ${site && html`<p class="outside"><${Outside} url=${site}>${siteName}<${Icon} name="external-link" /><//></p>`}
  `;
}

export function Connecting({ kind }) {
  async function connect(account) {
    const verifyToken = guides()[kind].webhooksAt && newVerifyToken();
    const { id } = await post("channels", { kind, ...account, verify_token: verifyToken });
    if (verifyToken) keepVerifyToken(id, verifyToken);
    location.replace(link(`channels/${id}`));
  }
  return html`<${Page} title=${platformName(kind)} back=${link("channels")}>
    <div class="halves">
      <${Card} title=${t("What to prepare")}><${Steps} kind=${kind} /><//>
      <${Card} title=${t("Your account")} about=${t("Tether tries these at once. Secrets are encrypted, and never shown again.")}>
        <${AccountForm} kind=${kind} submit=${t("Connect")} save=${connect} />
      <//>
    </div>
  <//>`;
}
