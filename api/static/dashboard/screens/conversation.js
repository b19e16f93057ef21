import { useEffect, useState } from "preact/hooks";
import { get, listen, pause, post } from "../api.js";
import { useListener } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { actorName, languageName, ownerName } from "../labels.js";
import { Icon, Loaded, When } from "../parts/basics.js";
import { Blocks } from "../parts/blocks.js";
import { Composer, Log } from "../parts/chat.js";
import { Act } from "../parts/forms.js";
import { link } from "../route.js";

const RECONNECT_SECONDS = 2;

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
      await listen("GET", `conversations/${id}`, { signal, onEvent });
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

function Message({ message, conversation }) {
  const { role, author, turn_id: turnId } = message;
  const speaker = {
    user: ownerName(conversation.owner),
    assistant: t("Assistant"),
    staff: author ? actorName(author) : t("Staff"),
    event: "Tether",
  }[role];
  const later = conversation.messages.filter(({ number }) => number > message.number);
  return html`<div class="message ${role} ${role === "user" ? "near" : "far"}">
    <${Blocks} of=${message} actions=${conversation.actions} later=${later} />
    <small>
      ${speaker} · <${When} at=${message.created_at} />
      ${role === "assistant" && turnId && html` · <a href=${link(`turns/${turnId}`)}>${t("Inspect")}</a>`}
    </small>
  </div>`;
}

function Heading({ conversation }) {
  const { id, owner, language, handed_off: isHandedOff, handoff_reason: reason } = conversation;
  const change = (to) => () => post(`conversations/${id}/${to}`);
  return html`<div class="heading">
    <a class="button quiet phone-only" href=${link("inbox")} aria-label=${t("Back")}>
      <${Icon} name="arrow-left" />
    </a>
    <div class="grows">
      <h2 class="clipped">${ownerName(owner)}</h2>
      <small role="status">
        ${isHandedOff ? t("With staff") : t("With the assistant")}
        ${language && ` · ${languageName(language)}`}
      </small>
    </div>
    ${isHandedOff
      ? html`<${Act} label=${t("Release to the assistant")} run=${change("release")} />`
      : html`<${Act} class="primary" label=${t("Take over")} run=${change("handoff")} />`}
  </div>
  ${reason &&
  html`<p class="note info handoff" dir="auto" tabindex="0">${t("The assistant's reason: {reason}", { reason })}</p>`}`;
}

export function Conversation({ id }) {
  const live = useLive(id);
  return html`<${Loaded} from=${live}>
    ${(conversation) => html`
      <${Heading} conversation=${conversation} />
      <${Log}>
        ${conversation.next_cursor &&
        html`<${Act} class="more" label=${t("Show earlier messages")} run=${live.showEarlier} />`}
        ${conversation.messages.map(
          (message) => html`<${Message} key=${message.id} ...${{ message, conversation }} />`,
        )}
        ${conversation.open_turns.length > 0 &&
        !conversation.handed_off &&
        html`<small class="message far">${t("The assistant is answering…")}</small>`}
      <//>
      <${Composer}
        name=${conversation.id}
        label=${t("Write a reply")}
        hint=${conversation.handed_off ? null : t("The assistant goes on answering until you take over.")}
        send=${(text) => post(`conversations/${conversation.id}/messages`, { text })}
      />
    `}
  <//>`;
}
