import { useRef } from "preact/hooks";
import { get } from "../api.js";
import { dateTime, duration } from "../format.js";
import { useFresh, useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { actorName, ownerName, status } from "../labels.js";
import { Action, titleOf } from "../parts/action.js";
import { Badge, Card, Empty, Facts, Loaded, Page, Table, When } from "../parts/basics.js";
import { useHeld, useHold } from "../parts/steady.js";
import { link } from "../route.js";

const every = (actions) => (actions.some(({ status: code }) => code === "executing") ? 1 : 3);
const OPEN = ["pending", "executing", "unknown"];

function Asked({ action }) {
  return html`<${Action} action=${action}>
    <small>
      ${ownerName(action.owner)} · <${When} at=${action.created_at} />${" · "}
      <a href=${link(`inbox/${action.conversation_id}`)}>${t("Read the conversation")}</a>
    </small>
  <//>`;
}

/** The cards as they are now, in their places, and after them any that have come. */
async function refreshed(cards) {
  const lists = ["status=pending&approval=staff", "status=unknown"].map((query) => get(`actions?${query}&limit=200`));
  const waiting = (await Promise.all(lists)).flatMap(({ actions }) => actions.reverse());
  const latest = (card) =>
    waiting.find(({ id }) => id === card.id) ??
    (OPEN.includes(card.status) ? get(`actions/${card.id}`).catch(unlessErased) : card);
  const known = (await Promise.all(cards.map(latest))).filter(Boolean);
  return [...known, ...waiting.filter(({ id }) => !known.some((card) => card.id === id))];
}

function unlessErased(error) {
  if (error.status !== 404) throw error;
}

/** A card stays after its decision, to show what came of it and to keep the next one in its place. */
function Queue() {
  const cards = useRef([]);
  const queue = useFresh("queue", () => refreshed(cards.current), every);
  const cleared = useRef(new Set());
  const shown = queue.data?.filter(({ id }) => !cleared.current.has(id));
  const finished = shown?.filter(({ status: code }) => !OPEN.includes(code)) ?? [];
  cards.current = shown ?? [];

  function clear() {
    for (const { id } of finished) cleared.current.add(id);
    queue.reload();
  }
  const calm = html`<${Card}><${Empty} icon="circle-check">${t("Nothing waits for approval.")}<//><//>`;
  return html`<div class="stack">
    <${Loaded} from=${{ ...queue, data: shown }} empty=${calm}>
      ${(actions) => actions.map((action) => html`<${Asked} key=${action.id} action=${action} />`)}
    <//>
    ${shown?.length > 0 &&
    html`<button class="more" disabled=${!finished.length} onClick=${clear}>${t("Clear those that are decided")}</button>`}
  </div>`;
}

function History() {
  const list = useList("actions", "actions", { every });
  const hold = useHold();
  const { rows } = useHeld(list.data, hold);
  const columns = [
    [
      t("Action"),
      (action) => html`
        <a href=${link(`approvals/${action.id}`)} dir="auto">${titleOf(action)}</a>
        <small>${ownerName(action.owner)} · <${When} at=${action.created_at} /></small>
      `,
    ],
    [t("Status"), (action) => html`<${Badge} of=${status} code=${action.status} />`],
  ];
  return html`<div class="stack history">
    <${Loaded} from=${{ ...list, data: rows }} empty=${null}>
      ${() => html`<div ...${hold.watch}><${Card} title=${t("All actions")}><${Table} ...${{ rows, columns }} /><//></div>`}
    <//>
  </div>`;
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
  return html`<${Page}
    title=${t("Approvals")}
    about=${t("The assistant only prepares changes. What you approve is sent exactly as shown.")}
  >
    <div class="columns lopsided"><${Queue} /><${History} /></div>
  <//>`;
}
