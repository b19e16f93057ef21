import { useEffect, useState } from "preact/hooks";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { languageName } from "../labels.js";
import { AlertChoices } from "../parts/alerts.js";
import { Empty, Loaded, Tabs, When } from "../parts/basics.js";
import { Stars } from "../parts/particulars.js";
import { nameOf, useTeam } from "../parts/people.js";
import { waited } from "../parts/spans.js";
import { useHeld, useHold } from "../parts/steady.js";
import { link } from "../route.js";
import { Conversation } from "./conversation.js";

const REFRESH_SECONDS = 3;
const TYPING_MS = 250;

const longestWaitFirst = (a, b) => !a.waiting_since - !b.waiting_since || new Date(a.waiting_since) - new Date(b.waiting_since);

function Entry({ conversation, team, href, isOpen }) {
  const { waiting_since: waitingSince, assignee, rating, handoff_reason: reason } = conversation;
  const { match, last_message: last, last_question: question, language } = conversation;
  const shown = match ?? (last?.role === "staff" ? last : (question ?? last));
  const speaker = { assistant: t("Assistant"), staff: t("Staff") }[shown?.role];
  const said = `${speaker ? `${speaker}: ` : ""}${shown?.text.slice(0, 200) ?? ""}`;
  const isUnanswered = waitingSince && !conversation.taken_over && !match;
  const calm = conversation.resolved_at ? t("Resolved") : language && languageName(language);
  const state = waitingSince ? waited(waitingSince) : calm;
  return html`<li class=${conversation.isGone ? "gone" : null}>
    <a href=${href} aria-current=${isOpen} class=${waitingSince ? "awaiting" : null}>
      <strong class="clipped" dir="auto">${nameOf(conversation)}</strong>
      <small><${When} at=${conversation.updated_at} /></small>
      <span class="clipped muted">${(isUnanswered && reason) || said}</span>
      ${waitingSince && html`<i role="img" aria-label=${t("Awaits a reply")}></i>`}
      <small class="clipped standing">
        ${[state, assignee && team.name(assignee)].filter(Boolean).join(" · ")}
        ${" "}${rating && html`<${Stars} ...${rating} />`}
      </small>
    </a>
  </li>`;
}

function Group({ title, wanted, none, isByWait, hold, onWaiting, openId, query, team }) {
  // A search reads every conversation's words, so it is not repeated by the clock.
  const list = useList("conversations", "conversations", { query: wanted, every: !wanted.search && REFRESH_SECONDS });
  const { rows, waiting } = useHeld(isByWait ? list.data?.toSorted(longestWaitFirst) : list.data, hold);
  const [isExpanding, setExpanding] = useState(false);
  useEffect(() => {
    onWaiting(waiting);
    if (isExpanding && waiting) hold.letGo();
    if (waiting) setExpanding(false);
    return () => onWaiting(0);
  }, [waiting]);
  function more() {
    setExpanding(true);
    list.more();
  }
  return html`
    <h2>${title}</h2>
    <${Loaded} from=${{ ...list, data: rows, more: list.more && more }} empty=${html`<p class="muted">${none}</p>`}>
      ${(conversations) => html`<ul>
        ${conversations.map(
          (each) => html`<${Entry}
            key=${each.id}
            conversation=${each}
            team=${team}
            href=${link(`inbox/${each.id}`, query)}
            isOpen=${each.id === openId}
          />`,
        )}
      </ul>`}
    <//>
  `;
}

function groupsOf({ view, search }, me) {
  const [nobody, none] = [t("Nobody is waiting."), t("No conversations.")];
  const withStaff = (title, wanted, empty) => ({ title, none: empty, isByWait: true, wanted: { limit: 200, ...wanted } });
  if (search) return [{ title: t("Found in all conversations"), none: t("Nothing matches."), wanted: { search } }];
  switch (view) {
    case "mine":
      return [withStaff(t("Assigned to you"), { assignee: me }, none)];
    case "unassigned":
      return [withStaff(t("With staff"), { status: "handed_off", assigned: "false" }, nobody)];
    case "resolved":
      return [{ title: t("Resolved"), none, wanted: { resolved: "true" } }];
    default:
      return [
        withStaff(t("With staff"), { status: "handed_off" }, nobody),
        { title: t("With the assistant"), none, wanted: { status: "open", resolved: "false" } },
      ];
  }
}

/** Under the pointer the rows keep their places, and a button offers those that came since. */
function Threads({ query, ...shared }) {
  const hold = useHold();
  const [waiting, setWaiting] = useState({});
  const count = Object.values(waiting).reduce((sum, each) => sum + each, 0);
  return html`<div class="scroller" ...${hold.watch}>
    <div class="threads">
      ${groupsOf(query, shared.team.me).map((group) => {
        const key = JSON.stringify(group.wanted);
        const onWaiting = (n) => setWaiting((all) => ({ ...all, [key]: n }));
        return html`<${Group} key=${key} ...${{ ...group, ...shared, query, hold, onWaiting }} />`;
      })}
    </div>
    ${count > 0 && html`<button class="pill" onClick=${hold.letGo}>${t("Show new: {n}", { n: count })}</button>`}
  </div>`;
}

function Search({ path, query }) {
  const [typed, setTyped] = useState(null);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => location.replace(link(path, { ...query, search: typed })), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, path]);
  useEffect(() => void (typed === (query.search ?? "") && setTyped(null)));
  return html`<input
    type="search"
    maxlength="500"
    aria-label=${t("Search conversations")}
    placeholder=${t("Search conversations")}
    value=${typed ?? query.search ?? ""}
    onInput=${({ target }) => setTyped(target.value)}
  />`;
}

function Views({ path, query }) {
  const { mine, unassigned } = useGet("inbox", { every: REFRESH_SECONDS }).data ?? {};
  const counted = (text, count) => html`${text}${count > 0 && html`<b>${count}</b>`}`;
  const views = [
    [undefined, t("All")],
    ["mine", counted(t("Mine"), mine)],
    ["unassigned", counted(t("Unassigned"), unassigned)],
    ["resolved", t("Resolved")],
  ];
  const tabs = views.map(([view, text]) => [link(path, { view }), text, !query.search && view === query.view]);
  return html`<${Tabs} label=${t("Views")} tabs=${tabs} />`;
}

export function Inbox({ id, query: given, session }) {
  const team = useTeam(session);
  const query = { view: given.view, search: given.search };
  const path = id ? `inbox/${id}` : "inbox";
  return html`<div class="inbox ${id ? "reading" : "listing-only"}">
    <h1>${t("Inbox")}</h1>
    <div class="sorter">
      <${AlertChoices} />
      <${Search} ...${{ path, query }} />
      <${Views} ...${{ path, query }} />
      <${Threads} openId=${id} ...${{ query, team }} />
    </div>
    <div class="thread">
      ${id
        ? html`<${Conversation} key=${id} id=${id} team=${team} back=${link("inbox", query)} />`
        : html`<${Empty} icon="inbox">${t("Choose a conversation to read it live.")}<//>`}
    </div>
  </div>`;
}
