import { dateTime, duration } from "../format.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { actorName, ownerName, status } from "../labels.js";
import { Action } from "../parts/action.js";
import { Badge, Card, Empty, Facts, Loaded, Page, Table, When } from "../parts/basics.js";
import { link } from "../route.js";

const every = 3;

function Asked({ action }) {
  return html`<${Action} action=${action}>
    <small>
      ${ownerName(action.owner)} · <${When} at=${action.created_at} />${" · "}
      <a href=${link(`inbox/${action.conversation_id}`)}>${t("Read the conversation")}</a>
    </small>
  <//>`;
}

function Queue({ query, empty }) {
  return html`<${Loaded} from=${useList("actions", "actions", { query, every })} empty=${empty}>
    ${(actions) => actions.map((action) => html`<${Asked} key=${action.id} action=${action} />`)}
  <//>`;
}

function History() {
  const columns = [
    [t("Action"), (action) => html`<a href=${link(`approvals/${action.id}`)}>${action.summary}</a>`],
    [t("Asked by"), (action) => ownerName(action.owner)],
    [t("Status"), (action) => html`<${Badge} of=${status} code=${action.status} />`],
    [t("When"), (action) => html`<${When} at=${action.created_at} />`],
  ];
  return html`<${Loaded} from=${useList("actions", "actions", { every })} empty=${null}>
    ${(rows) => html`<${Card} title=${t("All actions")}><${Table} ...${{ rows, columns }} /><//>`}
  <//>`;
}

function Attempt({ attempt: { number, status: code, http_status, result, created_at, finished_at } }) {
  const ms = finished_at && new Date(finished_at) - new Date(created_at);
  return html`<li>
    <div class="row spread">
      <strong>${t("Attempt {n}", { n: number })}</strong>
      <span class="row">
        <small>${http_status && `HTTP ${http_status} · `}${finished_at && duration(ms)}</small>
        <${Badge} of=${status} code=${code} />
      </span>
    </div>
    ${result && html`<pre>${result}</pre>`}
  </li>`;
}

function Approval({ id }) {
  return html`<${Page} title=${t("Action")} back=${link("approvals")}>
    <${Loaded} from=${useGet(`actions/${id}`, { every: 2 })}>
      ${(action) => html`
        <${Asked} action=${action} />
        <${Card} title=${t("Record")}>
          <${Facts}
            facts=${[
              [t("Asked"), html`<a href=${link(`turns/${action.turn_id}`)}>${dateTime(action.created_at)}</a>`],
              [t("Decided"), action.decided_at && dateTime(action.decided_at)],
              [t("Decided by"), action.decided_by && actorName(action.decided_by)],
            ]}
          />
          ${action.executions.length > 0 &&
          html`<ul class="entries">
            ${action.executions.map((attempt) => html`<${Attempt} attempt=${attempt} />`)}
          </ul>`}
        <//>
      `}
    <//>
  <//>`;
}

export function Approvals({ id }) {
  if (id) return html`<${Approval} id=${id} />`;
  const calm = html`<${Card}><${Empty} icon="circle-check">${t("Nothing waits for approval.")}<//><//>`;
  return html`<${Page}
    title=${t("Approvals")}
    about=${t("The assistant only prepares changes. What you approve is sent exactly as shown.")}
  >
    <${Queue} query=${{ status: "pending", approval: "staff" }} empty=${calm} />
    <${Queue} query=${{ status: "unknown" }} empty=${null} />
    <${History} />
  <//>`;
}
