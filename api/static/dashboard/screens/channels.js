import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Loaded, Page, When } from "../parts/basics.js";
import { platformName, whyUndelivered } from "../parts/channels.js";
import { link } from "../route.js";
import { Channel, Status } from "./channels/channel.js";
import { Connecting } from "./channels/connecting.js";
import { guides } from "./channels/guides.js";

function Entry({ channel }) {
  const { id, kind, name, status, failure, received_at: receivedAt } = channel;
  return html`<li class="row">
    <div class="grows">
      <a class="plain" href=${link(`channels/${id}`)}>${platformName(kind)} · ${name}</a>
      ${status === "failing"
        ? html`<small class="reason">${whyUndelivered(failure)}</small>`
        : receivedAt && html`<small>${t("Last message")}: <${When} at=${receivedAt} /></small>`}
    </div>
    <${Status} channel=${channel} />
  </li>`;
}

function Listing() {
  const channels = useList("channels", "channels", { every: 5 });
  return html`<${Page} title=${t("Channels")} about=${t("Let customers reach the assistant and your staff where they already write.")}>
    <${Loaded} from=${channels} empty=${null}>
      ${(rows) => html`<${Card} title=${t("Your channels")}>
        <ul class="entries">${rows.map((each) => html`<${Entry} key=${each.id} channel=${each} />`)}</ul>
      <//>`}
    <//>
    <${Card} title=${t("Add a channel")}>
      <div class="platforms">
        ${Object.entries(guides()).map(
          ([kind, { needs }]) => html`<a href=${link(`channels/${kind}`)}>
            <strong>${platformName(kind)}</strong><small>${needs}</small>
          </a>`,
        )}
      </div>
    <//>
  <//>`;
}

/** `id` is a channel's, or the kind of one to add. */
export function Channels({ id }) {
  if (!id) return html`<${Listing} />`;
  return Object.hasOwn(guides(), id) ? html`<${Connecting} key=${id} kind=${id} />` : html`<${Channel} key=${id} id=${id} />`;
}
