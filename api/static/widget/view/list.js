// The person's conversations, to choose from.

import { Icon, html } from "./html.js";
import { when } from "./time.js";

export function ConversationList({ person, words, onSelect }) {
  const unsent = person.outbox.messages;
  const row = ({ session_id, last_message: last, updated_at, handed_off, unread }) => {
    const waiting = unsent.findLast(({ session }) => session === session_id);
    const status = waiting ? words[waiting.problem ? "unsent" : "waiting"] : handed_off && words.withStaff;
    return html`<li key=${session_id}>
      <button class=${unread ? "row unread" : "row"} onClick=${() => onSelect(session_id)}>
        <span class="author">${words[last?.role] ?? words.assistant}</span>
        <span class="aside">${when(updated_at, words.language)}</span>
        <span class="preview" dir="auto">${(last?.text || last?.attachments?.[0]?.name)?.slice(0, 200)}</span>
        ${unread > 0 &&
        html`<span class="badge"><span class="unseen">${words.unread}: </span>${unread}</span>`}
        ${status &&
        html`<span class="aside"><${Icon} name=${waiting ? "clock" : "person"} />${status}</span>`}
      </button>
    </li>`;
  };
  return html`<ul class="list" aria-label=${words.conversations} tabindex="-1">
    ${person.list.entries.map(row)}
  </ul>`;
}
