// A conversation's messages, with what only staff see between them.

import { useState } from "preact/hooks";
import { may, remove } from "../api.js";
import { html } from "../html.js";
import { language, t } from "../i18n.js";
import { link } from "../route.js";
import { When } from "./basics.js";
import { Blocks } from "./blocks.js";
import { Act, Confirm } from "./forms.js";
import { Stars } from "./particulars.js";
import { nameOf } from "./people.js";
import { translated } from "./reply.js";

function Message({ message, conversation, team }) {
  const { role, author, turn_id: turnId } = message;
  const [translation, setTranslation] = useState(null);
  const speaker = {
    user: nameOf(conversation),
    assistant: t("Assistant"),
    staff: author ? team.name(author) : t("Staff"),
    event: "Tether",
  }[role];
  const later = conversation.messages.filter(({ number }) => number > message.number);
  const isSeen = role === "staff" && message.number <= conversation.read_number;
  const isForeign = conversation.has_model && conversation.language !== language && role !== "event";
  const translate = async () => setTranslation(await translated(message.text, language));
  return html`<div class="message ${role} ${role === "user" ? "near" : "far"}">
    <${Blocks} of=${message} actions=${conversation.actions} later=${later} />
    <small>
      ${speaker} · <${When} at=${message.created_at} />${isSeen && ` · ${t("Seen")}`}
      ${role === "assistant" && turnId && html` · <a href=${link(`turns/${turnId}`)}>${t("Inspect")}</a>`}
      ${isForeign && !translation && html` · <${Act} class="link" label=${t("Translate")} run=${translate} />`}
    </small>
    ${translation && html`<p class="translation" dir="auto">${translation}</p>`}
  </div>`;
}

function PrivateNote({ note, team }) {
  return html`<div class="message private far">
    <div class="blocks" dir="auto"><p>${note.text}</p></div>
    <small>
      ${t("Private note")} · ${note.author ? team.name(note.author) : t("Staff")} ·${" "}
      <${When} at=${note.created_at} />
      ${(note.author === team.me || may("manage")) &&
      html` · <${Confirm} label=${t("Delete")} run=${() => remove(`notes/${note.id}`)}>
        ${t("It goes for all your staff.")}
      <//>`}
    </small>
  </div>`;
}

/** Each of `asides`, [time, element], follows the last message that is older than it. */
function interleaved(messages, asides, show) {
  const entries = messages.map((message) => [show(message)]);
  const first = [];
  for (const [at, element] of asides.sort(([a], [b]) => new Date(a) - new Date(b))) {
    const place = messages.findLastIndex(({ created_at }) => new Date(created_at) <= new Date(at));
    (entries[place] ?? first).push(element);
  }
  return [...first, ...entries.flat()];
}

export function Timeline({ conversation, team }) {
  const { messages, handoff_reason: reason, resolved_at: resolvedAt, rating } = conversation;
  const asides = [
    ...conversation.private_notes.map((note) => [
      note.created_at,
      html`<${PrivateNote} key=${note.id} ...${{ note, team }} />`,
    ]),
    reason && [
      conversation.handed_off_at,
      html`<p key="reason" class="note info aside handoff" dir="auto">
        ${t("The assistant's reason: {reason}", { reason })}
      </p>`,
    ],
    resolvedAt && [
      resolvedAt,
      html`<small key="resolved" class="aside">${t("Resolved")} · <${When} at=${resolvedAt} /></small>`,
    ],
    rating && [
      conversation.rated_at,
      html`<p key="rating" class="note plain aside" dir="auto"><${Stars} ...${rating} /> ${rating.comment}</p>`,
    ],
  ];
  const show = (message) => html`<${Message} key=${message.id} ...${{ message, conversation, team }} />`;
  return interleaved(messages, asides.filter(Boolean), show);
}
