import { useEffect, useState } from "preact/hooks";
import { get, listen, pause, post } from "../api.js";
import { useListener } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { languageName } from "../labels.js";
import { Icon, Loaded } from "../parts/basics.js";
import { Log } from "../parts/chat.js";
import { Opens } from "../parts/dialog.js";
import { explained } from "../parts/explained.js";
import { Act } from "../parts/forms.js";
import { Assignee, Particulars } from "../parts/particulars.js";
import { nameOf } from "../parts/people.js";
import { Reply } from "../parts/reply.js";
import { waited } from "../parts/spans.js";
import { Timeline } from "../parts/timeline.js";

const RECONNECT_SECONDS = 2;
const MINUTE_MS = 60_000;

function joined(earlier, later) {
  const repeated = new Set(later.map(({ id }) => id));
  return [...earlier.filter(({ id }) => !repeated.has(id)), ...later];
}

/** Each event has only the latest messages, so those before them are kept. */
function updated(known, latest) {
  const isContinuous = known?.messages.some(({ id }) => id === latest.messages[0]?.id);
  if (!isContinuous) return latest;
  const messages = joined(known.messages, latest.messages);
  return { ...latest, messages, next_cursor: known.next_cursor };
}

/** A hidden tab hangs up: a browser has only six connections for all its tabs on one host. */
function useLive(id) {
  const [data, setData] = useState();
  const [error, setError] = useState();
  const [isHidden, setHidden] = useState(document.hidden);
  const [attempt, setAttempt] = useState(0);
  const reload = () => setAttempt((last) => last + 1);

  function onEvent(_, latest) {
    setError();
    setData((known) => updated(known, latest));
  }

  async function follow(signal) {
    try {
      await explained(listen("GET", `conversations/${id}`, { signal, onEvent }));
    } catch (refusal) {
      if (!signal.aborted) setError(refusal);
      if (refusal.status === 404) return;
    }
    await pause(RECONNECT_SECONDS);
    if (!signal.aborted) reload();
  }

  async function showEarlier() {
    const { messages, next_cursor } = await get(`conversations/${id}?cursor=${data.next_cursor}`);
    setData((known) => ({ ...known, messages: joined(messages, known.messages), next_cursor }));
  }

  useListener(document, "visibilitychange", () => setHidden(document.hidden));
  useEffect(() => {
    const connection = new AbortController();
    if (!isHidden) follow(connection.signal);
    return () => connection.abort();
  }, [id, isHidden, attempt]);
  return { data, error, reload, showEarlier };
}

function standing({ handed_off, resolved_at, staff_back_at }) {
  if (resolved_at) return t("Resolved");
  if (staff_back_at) return t("Out of hours: the assistant is helping");
  return handed_off ? t("With staff") : t("With the assistant");
}

function Standing({ conversation }) {
  const { language, waiting_since: since } = conversation;
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((last) => last + 1), MINUTE_MS);
    return () => clearInterval(timer);
  }, []);
  const parts = [standing(conversation), since && waited(since), language && languageName(language)];
  return html`<small class="clipped" role="status">${parts.filter(Boolean).join(" · ")}</small>`;
}

/** Each step keeps its place and only turns itself off, so a second click cannot undo the first. */
function Steps({ conversation, team }) {
  const { id, resolved_at: resolvedAt } = conversation;
  const step = (what, label, isPossible, kind) =>
    isPossible
      ? html`<${Act} class=${kind} label=${label} run=${() => explained(post(`conversations/${id}/${what}`))} />`
      : html`<button disabled>${label}</button>`;
  return html`<div class="steps">
    <${Assignee} ...${{ conversation, team }} />
    ${resolvedAt ? step("reopen", t("Reopen"), true) : step("handoff", t("Take over"), !conversation.taken_over, "primary")}
    ${step("release", t("Release to the assistant"), conversation.handed_off)}
    ${step("resolve", t("Resolve"), !resolvedAt)}
  </div>`;
}

function Heading({ conversation, team, back }) {
  return html`<header>
    <div class="heading">
      <a class="button quiet phone-only" href=${back} aria-label=${t("Back")}><${Icon} name="arrow-left" /></a>
      <div class="grows">
        <h2 class="clipped" dir="auto">${nameOf(conversation)}</h2>
        <${Standing} conversation=${conversation} />
      </div>
      <${Opens} class="quiet" icon="info" label=${t("Details")} title=${nameOf(conversation)}>
        ${() => html`<${Particulars} ...${{ conversation, team }} />`}
      <//>
    </div>
    <${Steps} ...${{ conversation, team }} />
  </header>`;
}

export function Conversation({ id, team, back }) {
  const live = useLive(id);
  return html`<${Loaded} from=${live}>
    ${(conversation) => html`
      <${Heading} ...${{ conversation, team, back }} />
      <div class="desk">
        <div class="thread">
          <${Log}>
            ${conversation.next_cursor &&
            html`<${Act} class="more" label=${t("Show earlier messages")} run=${live.showEarlier} />`}
            <${Timeline} ...${{ conversation, team }} />
            ${conversation.open_turns.length > 0 &&
            (!conversation.handed_off || conversation.staff_back_at) &&
            html`<small class="message far">${t("The assistant is answering…")}</small>`}
          <//>
          <${Reply} conversation=${conversation} />
        </div>
        <aside aria-label=${t("Details")}><${Particulars} ...${{ conversation, team }} /></aside>
      </div>
    `}
  <//>`;
}
