import { dateTime } from "../format.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { actorName, auditEvent, ownerName, role, setting } from "../labels.js";
import { Card, Loaded, Page, Table } from "../parts/basics.js";
import { link } from "../route.js";

const SCREENS = { action: "approvals", conversation: "inbox" };
const NAMED_BY_THE_EVENT = ["context_sections", "customer", "instructions", "signing_secret", "tenant", "webhook"];
const UUID = /^([\da-f]{8})-[\da-f-]{27}$/;

const kindOf = ({ event }) => event.split(".")[0];

/** The API names a key by its kind and its end: `secret …f3Qa`. */
function keyName(name) {
  const [kind, end] = name.split(" ");
  const names = {
    secret: t("Secret key {end}", { end }),
    publishable: t("Publishable key {end}", { end }),
    ci: t("CI key {end}", { end }),
  };
  return names[kind] ?? name;
}

function who({ actor, actor_name: name, owner }) {
  if (name) return /^(staff:)?key:/.test(actor) ? keyName(name) : name;
  return owner?.kind === actor ? ownerName(owner) : actorName(actor);
}

/** What the entry is about, in words. Nothing, where the event's own name says it all. */
function subjectName(entry) {
  const { event, subject, subject_name: name, owner } = entry;
  const kind = kindOf(entry);
  if (event === "staff.signed_in") return null;
  if (event === "action.erased_in_doubt") return subject; // The host knows it by this id.
  if (kind === "conversation") return owner ? ownerName(owner) : t("An erased conversation");
  if (name) return kind === "key" ? keyName(name) : [name, owner && ownerName(owner)].filter(Boolean).join(" · ");
  if (kind === "preferences") return actorName(subject);
  if (/^\d+$/.test(subject)) return t("Version {version}", { version: subject });
  return NAMED_BY_THE_EVENT.includes(kind) ? null : subject.replace(UUID, "$1");
}

/** From `+ a, b; - c; ~ d`. */
function differences(detail) {
  const sentences = (names) => ({
    "+": t("Added: {names}", { names }),
    "-": t("Removed: {names}", { names }),
    "~": t("Changed: {names}", { names }),
  });
  return detail.split("; ").map((group) => sentences(group.slice(2))[group[0]]).join(" · ");
}

function detailOf(entry) {
  const inWords = (labels) => entry.detail.replace(/\w+/g, (code) => labels(code));
  switch (kindOf(entry)) {
    case "staff":
      return inWords(role);
    case "tenant":
      return inWords(setting);
    case "catalog":
      return differences(entry.detail);
    default:
      return entry.detail;
  }
}

function Subject({ entry }) {
  const name = subjectName(entry);
  const screen = entry.owner && SCREENS[kindOf(entry)];
  return html`
    ${screen
      ? html`<a href=${link(`${screen}/${entry.subject}`)}>${name}</a>`
      : html`<bdi title=${entry.subject}>${name}</bdi>`}
    ${entry.detail && (name ? html`<small>${detailOf(entry)}</small>` : detailOf(entry))}
  `;
}

export function Audit() {
  const columns = [
    [t("Event"), ({ event }) => html`<span title=${event}>${auditEvent(event)}</span>`],
    [t("Subject"), (entry) => (subjectName(entry) || entry.detail) && html`<${Subject} entry=${entry} />`],
    [t("Who"), (entry) => html`<bdi>${who(entry)}</bdi>`],
    [t("When"), ({ created_at }) => html`<time datetime=${created_at}>${dateTime(created_at)}</time>`],
  ];
  return html`<${Page} title=${t("Audit")} about=${t("Who changed what, and when.")}>
    <${Card}>
      <${Loaded} from=${useList("audit", "entries")}>
        ${(rows) => html`<div class="trail"><${Table} rows=${rows} columns=${columns} /></div>`}
      <//>
    <//>
  <//>`;
}
