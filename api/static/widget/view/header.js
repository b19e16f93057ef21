// The top of the panel, and the count of unread messages that the launcher shows too.

import { Icon, IconButton, html } from "./html.js";

export function Header({ person, conversation, title, words, onList, onRestart, onClose }) {
  const { isListing, others, unread } = person;
  const isWithStaff = conversation.isWithStaff && !isListing;
  const subtitle = isWithStaff ? words.withStaff : words.withAssistant;
  const listLabel = withCount(words.conversations, unread, words);
  return html`<div class="header">
    ${others.length > 0 && !isListing
      ? html`<button class="to-list" aria-label=${listLabel} title=${words.conversations} onClick=${onList}>
          <${Icon} name="list" /><${Badge} count=${unread} />
        </button>`
      : html`<span class="avatar"><${Icon} name=${isWithStaff ? "person" : "chat"} /></span>`}
    <div class="heading">
      <h2>${title}</h2>
      <p role="status">${isListing ? words.conversations : subtitle}</p>
    </div>
    ${(conversation.sessionId || isListing) &&
    html`<${IconButton} icon="plus" label=${words.restart} onClick=${onRestart} />`}
    <${IconButton} icon="cross" label=${words.close} onClick=${onClose} />
  </div>`;
}

export const Badge = ({ count }) => count > 0 && html`<span class="badge">${count}</span>`;

export const withCount = (label, count, words) =>
  count ? `${label}. ${words.unread}: ${count}` : label;
