import { post } from "../api.js";
import { dateTime, exact } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { status } from "../labels.js";
import { Badge, Note } from "./basics.js";
import { Act } from "./forms.js";

function Decision({ action, decide }) {
  const resolve = (result) => () => post(`actions/${action.id}/resolve`, { status: result });
  if (action.status === "unknown") {
    return html`
      <${Note} tone="warn">
        ${t("Your system did not confirm this. Check there whether it happened, then say so here. Nothing is sent again.")}
      <//>
      <div class="row">
        <${Act} label=${t("It happened")} run=${resolve("succeeded")} done=${t("Saved")} />
        <${Act} label=${t("It did not happen")} run=${resolve("failed")} done=${t("Saved")} />
      </div>
    `;
  }
  if (action.status !== "pending") return null;
  if (!decide) return html`<p class="muted">${t("Only the person who asked can confirm this.")}</p>`;
  return html`<div class="row">
    <${Act}
      class="primary"
      icon="check"
      label=${t("Approve")}
      run=${() => decide("confirm")}
      done=${t("Approved")}
    />
    <${Act} label=${t("Reject")} run=${() => decide("reject")} done=${t("Rejected")} />
    <small>${t("Expires {when}", { when: dateTime(action.expires_at) })}</small>
  </div>`;
}

/** Actions that are shown together have numbers, by which a reply can name them. */
export const numbered = (summary, number) => (number ? `${number}. ${summary}` : summary);

/** A staged write, with its arguments exactly as your system will get them. */
export function Action({ action, number, isShownLater, children }) {
  const isOurs = action.approval === "staff" || action.owner.kind === "staff";
  const decide = isOurs && ((decision) => post(`actions/${action.id}/${decision}`));
  return html`<article class="action">
    <div class="row spread">
      <strong>${numbered(action.summary, number)}</strong>
      <${Badge} of=${status} code=${action.status} />
    </div>
    ${children}
    <pre><span class="muted">${action.tool}</span> ${exact(action.arguments)}</pre>
    ${action.reason && html`<p class="reason" dir="auto">${t("Reason: {reason}", action)}</p>`}
    ${isShownLater
      ? html`<p class="muted">${t("Shown again below.")}</p>`
      : html`<${Decision} action=${action} decide=${decide} />`}
  </article>`;
}
