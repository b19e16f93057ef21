// One entry of the thread.

import { ActionCard } from "./action.js";
import { Attachment } from "./attachments.js";
import { Block, Link, Text } from "./blocks.js";
import { Icon, html } from "./html.js";

const LIMITS = ["busy", "over_budget", "over_quota"];
const HOPELESS = ["tooLong", "tooManyFiles", "fileGone"];

export function Message(props) {
  const { entry, previous, time, words } = props;
  const isNamed = entry.role === "staff" && previous?.role !== "staff";
  const Body = { user: Prompt, event: Notice }[entry.role] ?? (entry.blocks ? Answer : Draft);
  return html`
    ${time && html`<p class="note">${time}</p>`}
    <div class="message ${entry.role}">
      ${words[entry.role] &&
      html`<span class=${isNamed ? "author" : "unseen"}>${words[entry.role]}</span>`}
      <${Body} ...${props} />
    </div>
  `;
}

/** What happened, and under it any details that the host gave. */
function Notice({ entry: { blocks }, words }) {
  const [headline, ...details] = blocks;
  return html`
    <${Text} class="note" text=${headline.text} isLinked />
    ${details.length > 0 &&
    html`<div class="bubble">
      ${details.map((block) => html`<${Block} block=${block} words=${words} />`)}
    </div>`}
  `;
}

/** Until Tether has accepted a message, it does not look sent. */
function Prompt({ entry: { id, text, attachments, unsent }, person, conversation, words, keepFocus }) {
  return html`
    ${attachments?.map(
      (file) => html`<${Attachment} key=${file.id} file=${file} isSent=${id} conversation=${conversation} words=${words} />`,
    )}
    ${text && html`<div class=${unsent ? "bubble unsent" : "bubble"}><${Text} text=${text} /></div>`}
    ${unsent &&
    !unsent.problem &&
    html`<p class="aside sending">
      <${Icon} name="clock" />${person.isReachable ? words.sending : words.waiting}
    </p>`}
    ${unsent?.problem &&
    html`<${Text} class="aside problem" role="alert" text=${whyUnsent(unsent, words)} />
      <div class="chips" onClick=${keepFocus}>
        <button class="chip" onClick=${() => person.edit(unsent)}>${words.edit}</button>
        ${!HOPELESS.includes(unsent.problem) &&
        html`<button class="chip" onClick=${() => person.outbox.retry(unsent)}>
          ${words.retry}
        </button>`}
      </div>`}
  `;
}

function whyUnsent({ problem, refusal }, words) {
  const hasWaited = refusal?.until <= Date.now();
  return hasWaited ? words.unsent : (refusal?.notice ?? words[problem]);
}

function Draft({ entry: { status, draft }, words }) {
  if (draft.trim()) {
    return html`<div class="bubble draft"><${Text} text=${withoutMarks(draft)} /></div>`;
  }
  return html`<p class="bubble progress"><i /><i /><i />${words[status] ?? words.thinking}</p>`;
}

/** A draft is Markdown. It is shown for a moment, so its commonest marks are only hidden. */
const withoutMarks = (draft) =>
  draft
    .replace(/^(```.*|[|:-][-|: ]{4,})$\n?|^#{1,6} |\*\*|`/gm, "")
    .replace(/!?\[([^[\]\n]*)\]\([^)\s]*\)?/g, "$1")
    .replace(/^[-*] /gm, "• ")
    .trim();

function Answer({ entry, previous, isLast, isLatestAnswer, lastShown, conversation, words, ask }) {
  const { blocks, outcome, sources } = entry;
  const written = blocks.filter(({ type }) => !["action", "choices"].includes(type));
  const choices = blocks.flatMap((block) => (block.type === "choices" ? block.options : []));
  const isLimited = LIMITS.includes(outcome);
  const choice = ({ label, message }) =>
    html`<button class="chip" dir="auto" disabled=${!isLatestAnswer} onClick=${() => ask(message)}>
      ${label}
    </button>`;
  return html`
    ${written.length > 0 &&
    html`<div class=${isLimited ? "bubble limited" : "bubble"}>
      ${written.map((block) => html`<${Block} block=${block} words=${words} />`)}
    </div>`}
    ${blocks
      .filter(({ type }) => type === "action")
      .map(
        (block) =>
          html`<${ActionCard}
            action=${conversation.actions.get(block.id) ?? block}
            number=${block.number}
            isShownLater=${lastShown.get(block.id) !== entry.key}
            conversation=${conversation}
            words=${words}
          />`,
      )}
    ${choices.length > 0 &&
    html`<div class="chips" role="group" aria-label=${words.choices}>${choices.map(choice)}</div>`}
    ${outcome === "answered" /* A passage quoted without a model names its source itself. */ &&
    sources?.length > 0 &&
    html`<${Sources} sources=${sources} words=${words} />`}
    ${isLimited &&
    isLast &&
    previous?.role === "user" &&
    previous.text &&
    html`<button class="chip" onClick=${() => ask(previous.text)}>${words.retry}</button>`}
  `;
}

const EXTENSION = /\.(txt|md|markdown|[ct]sv|x?html?|eml|mht(ml)?|pdf|docx|xlsx|pptx)$/i;

function Sources({ sources, words }) {
  const documents = new Map(sources.map((source) => [source.document_id, source]));
  return html`<ul class="sources" aria-label=${words.sources}>
    ${[...documents.values()].map(
      ({ title, url }) =>
        html`<li><${Icon} name="page" /><${Link} url=${url} text=${title.replace(EXTENSION, "")} /></li>`,
    )}
  </ul>`;
}
