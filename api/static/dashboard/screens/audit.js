import { dateTime } from "../format.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { actorName } from "../labels.js";
import { Card, Loaded, Page, Table } from "../parts/basics.js";
import { link } from "../route.js";

const SCREENS = { action: "approvals", conversation: "inbox" };

function subject({ event, subject }) {
  const screen = SCREENS[event.split(".")[0]];
  const code = html`<code>${subject}</code>`;
  return screen ? html`<a href=${link(`${screen}/${subject}`)}>${code}</a>` : code;
}

export function Audit() {
  const columns = [
    [t("Event"), ({ event }) => html`<code>${event}</code>`],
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
