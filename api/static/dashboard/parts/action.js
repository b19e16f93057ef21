import { get, may, pause, post } from "../api.js";
import { dateTime, exact } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { status } from "../labels.js";
import { Badge, Note } from "./basics.js";
import { explained } from "./explained.js";
import { Act } from "./forms.js";
import { toast } from "./toasts.js";
import "./steady.js";

const WATCHED_SECONDS = 120;

export const titleOf = (action) => action.title ?? action.summary;

/** Approving only starts the write. What came of it is told on whichever screen is open by then. */
async function tellResult(action) {
  for (let waited = 0; action.status === "executing" && waited < WATCHED_SECONDS; waited++) {
    await pause(1);
    action = await get(`actions/${action.id}`).catch(() => action);
  }
  const what = titleOf(action);
  if (action.status === "succeeded") toast(t("Done: {what}", { what }));
  if (action.status === "unknown") toast(t("Your system did not confirm this: {what}", { what }), "bad");
  if (action.status === "failed") {
    toast(`${t("Your system did not do this: {what}.", { what })} ${action.reason ?? ""}`, "bad");
  }
}

function Verdict({ action }) {
  const text = {
    executing: t("Approved. Waiting for your system…"),
    succeeded: t("Your system did it."),
    failed: t("Your system did not do it."),
    rejected: t("Nothing was done."),
    expired: t("Nothing was done."),
  }[action.status];
  return html`<p class=${action.status === "failed" ? "reason" : "muted"} dir="auto">
    ${text} ${action.reason && t("Reason: {reason}", action)}
  </p>`;
}

function Decision({ action }) {
  const send = (what, body) => explained(post(`actions/${action.id}/${what}`, body));
  const isOwn = action.owner.kind === "staff" && action.approval === "owner";
  if (action.status === "unknown") {
    const resolve = (result) => () => send("resolve", { status: result });
    return html`
      <${Note} tone="warn">
        ${t("Your system did not confirm this. Check there whether it happened, then say so here. Nothing is sent again.")}
      <//>
      ${may("decide") &&
      html`<div class="row steady" key="resolve">
        <${Act} label=${t("It happened")} run=${resolve("succeeded")} done=${t("Saved")} />
        <${Act} label=${t("It did not happen")} run=${resolve("failed")} done=${t("Saved")} />
      </div>`}
    `;
  }
  if (action.status !== "pending") return html`<${Verdict} action=${action} />`;
  if (action.approval !== "staff" && !isOwn) {
    return html`<p class="muted">${t("Only the person who asked can confirm this.")}</p>`;
  }
  if (!isOwn && !may("decide")) return html`<p class="muted">${t("An approver or an admin decides this.")}</p>`;
  const approve = async () => void tellResult(await send("confirm", { summary: action.summary }));
  // New words get new buttons, which take no click at first.
  return html`<div class="row steady" key=${action.summary}>
    <${Act} class="primary" icon="check" label=${t("Approve")} run=${approve} />
    <${Act} label=${t("Reject")} run=${() => send("reject")} />
    <small>${t("Expires {when}", { when: dateTime(action.expires_at) })}</small>
  </div>`;
}

/** Actions that are shown together have numbers, by which a reply can name them. */
export const numbered = (title, number) => (number ? `${number}. ${title}` : title);

function Particulars({ action }) {
  const sent = html`<pre><span class="muted">${action.tool}</span> ${exact(action.arguments)}</pre>`;
  if (!action.title) return sent;
  return html`
    ${action.details?.length > 0 &&
    html`<dl class="facts" dir="auto">
      ${action.details.map(({ label, value }) => html`<dt>${label}</dt><dd>${value}</dd>`)}
    </dl>`}
    <details><summary>${t("Exactly what is sent")}</summary>${sent}</details>
  `;
}

/** A staged write, with its arguments exactly as your system will get them. */
export function Action({ action, number, isShownLater, children }) {
  return html`<article class="action">
    <div class="titled">
      <strong dir="auto">${numbered(titleOf(action), number)}</strong>
      <span><${Badge} of=${status} code=${action.status} /></span>
    </div>
    ${children}
    <${Particulars} action=${action} />
    ${action.rule && html`<small>${t("Sent to staff by this rule:")} <code>${action.rule}</code></small>`}
    <div class="decision">
      ${isShownLater
        ? html`<p class="muted">${t("Shown again below.")}</p>`
        : html`<${Decision} action=${action} />`}
    </div>
  </article>`;
}
