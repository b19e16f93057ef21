import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { ownerName } from "../labels.js";
import { Empty, Loaded, When } from "../parts/basics.js";
import { link } from "../route.js";
import { Conversation } from "./conversation.js";

const REFRESH_SECONDS = 3;

function Entry({ conversation, isOpen }) {
  const { id, owner, handed_off: isHandedOff, last_message: last } = conversation;
  const awaitsReply = isHandedOff && last?.role !== "staff";
  const speaker = { assistant: t("Assistant"), staff: t("Staff") }[last?.role];
  return html`<li>
    <a href=${link(`inbox/${id}`)} aria-current=${isOpen} class=${awaitsReply ? "awaiting" : null}>
      <strong class="clipped">${ownerName(owner)}</strong>
      <small><${When} at=${conversation.updated_at} /></small>
      <span class="clipped muted">${speaker && `${speaker}: `}${last?.text.slice(0, 200)}</span>
      ${awaitsReply && html`<i role="img" aria-label=${t("Awaits a reply")}></i>`}
    </a>
  </li>`;
}

function Group({ title, status, none, openId }) {
  const list = useList("conversations", "conversations", { query: { status }, every: REFRESH_SECONDS });
  return html`
    <h2>${title}</h2>
    <${Loaded} from=${list} empty=${html`<p class="muted">${none}</p>`}>
      ${(conversations) => html`<ul>
        ${conversations.map(
          (each) => html`<${Entry} key=${each.id} conversation=${each} isOpen=${each.id === openId} />`,
        )}
      </ul>`}
    <//>
  `;
}

export function Inbox({ id }) {
  return html`<div class="inbox ${id ? "reading" : "listing-only"}">
    <h1>${t("Inbox")}</h1>
    <div class="threads">
      <${Group} title=${t("With staff")} status="handed_off" none=${t("Nobody is waiting.")} openId=${id} />
      <${Group} title=${t("With the assistant")} status="open" none=${t("No conversations.")} openId=${id} />
    </div>
    <div class="thread">
      ${id
        ? html`<${Conversation} key=${id} id=${id} />`
        : html`<${Empty} icon="inbox">${t("Choose a conversation to read it live.")}<//>`}
    </div>
  </div>`;
}
