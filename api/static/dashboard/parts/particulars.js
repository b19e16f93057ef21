// Who a conversation is with, and who has it.

import { post } from "../api.js";
import { dateTime } from "../format.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { languageName, ownerName } from "../labels.js";
import { plainly } from "../refusals.js";
import { link } from "../route.js";
import { Facts, Loaded, When } from "./basics.js";
import { explained } from "./explained.js";
import { toast } from "./toasts.js";

export function Stars({ score }) {
  const label = t("Rated {score} of 5", { score });
  return html`<span class="stars" role="img" aria-label=${label} title=${label}>
    ${"★".repeat(score)}${"☆".repeat(5 - score)}
  </span>`;
}

export function Assignee({ conversation: { id, assignee }, team }) {
  const ids = [...new Set([team.me, ...team.ids, assignee].filter(Boolean))];
  function onChange({ target }) {
    explained(post(`conversations/${id}/assign`, { assignee: target.value || null })).catch((error) => {
      target.value = assignee ?? "";
      toast(plainly(error), "bad");
    });
  }
  return html`<select aria-label=${t("Assigned to")} value=${assignee ?? ""} onChange=${onChange}>
    <option value="">${t("Unassigned")}</option>
    ${ids.map((each) => html`<option key=${each} value=${each}>${team.name(each)}</option>`)}
  </select>`;
}

function Others({ conversation: { id, owner } }) {
  const list = useList("conversations", "conversations", { query: { owner_kind: owner.kind, owner_id: owner.id } });
  const others = list.data?.filter((each) => each.id !== id);
  return html`
    <h3>${t("Other conversations")}</h3>
    <${Loaded} from=${{ ...list, data: others }} empty=${html`<p class="muted">${t("This is their first.")}</p>`}>
      ${(rows) => html`<ul class="entries">
        ${rows.map(
          (each) => html`<li key=${each.id}>
            <a class="plain clipped" href=${link(`inbox/${each.id}`)} dir="auto">
              ${each.last_question?.text.slice(0, 200) || "…"}
            </a>
            <small><${When} at=${each.updated_at} /> ${each.rating && html`<${Stars} ...${each.rating} />`}</small>
          </li>`,
        )}
      </ul>`}
    <//>
  `;
}

export function Particulars({ conversation, team }) {
  const { owner, email, language, rating } = conversation;
  return html`<div class="particulars">
    <${Facts}
      facts=${[
        [t("Name"), conversation.owner_name],
        [t("Asked by"), ownerName(owner)],
        [t("Email"), email && html`${email} <small>${t("(as they typed it, not verified)")}</small>`],
        [t("Language"), language && languageName(language)],
        [t("Began"), dateTime(conversation.created_at)],
        [t("Assigned to"), html`<${Assignee} ...${{ conversation, team }} />`],
        [t("Handoff's reason"), conversation.handoff_reason],
        [t("Rating"), rating && html`<${Stars} ...${rating} /> ${rating.comment}`],
      ]}
    />
    ${owner.kind !== "visitor" && html`<${Others} conversation=${conversation} />`}
  </div>`;
}
