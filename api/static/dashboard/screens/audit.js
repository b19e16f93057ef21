import { dateTime } from "../format.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { actorName, auditEvent } from "../labels.js";
import { Card, Loaded, Page, Table } from "../parts/basics.js";
import { link } from "../route.js";

const SCREENS = { action: "approvals", conversation: "inbox" };
const UUID = /^([\da-f]{8})-[\da-f-]{27}$/;

function subject({ event, subject }) {
  const screen = SCREENS[event.split(".")[0]];
  const code = html`<code title=${subject}>${subject.replace(UUID, "$1")}</code>`;
  return screen && !event.includes("erased") ? html`<a href=${link(`${screen}/${subject}`)}>${code}</a>` : code;
}

export function Audit() {
  const columns = [
    [t("Event"), ({ event }) => html`<span title=${event}>${auditEvent(event)}</span>`],
    [t("Who"), ({ actor }) => actorName(actor)],
    [t("Subject"), subject],
    [t("When"), ({ created_at }) => html`<time datetime=${created_at}>${dateTime(created_at)}</time>`],
  ];
  return html`<${Page} title=${t("Audit")} about=${t("Who changed what, and when.")}>
    <${Card}>
      <${Loaded} from=${useList("audit", "entries")}>
        ${(rows) => html`<${Table} rows=${rows} columns=${columns} />`}
      <//>
    <//>
  <//>`;
}
