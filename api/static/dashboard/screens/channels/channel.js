import { patch, post, remove } from "../../api.js";
import { useGet } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { Card, Loaded, Note, Outside, Page, When } from "../../parts/basics.js";
import { platformName, whyUndelivered } from "../../parts/channels.js";
import { Act, Confirm, Field, Form } from "../../parts/forms.js";
import { toast } from "../../parts/toasts.js";
import { go, link } from "../../route.js";
import { AccountForm, placed } from "./account.js";
import { Steps } from "./connecting.js";
import { guides } from "./guides.js";
import { WebhookSteps } from "./webhook.js";

const VERIFIES_PHONES = ["telegram", "whatsapp"];

export function Status({ channel: { status, received_at: receivedAt } }) {
  if (status === "failing") return html`<span class="badge bad">${t("Not working")}</span>`;
  return receivedAt
    ? html`<span class="badge good">${t("Working")}</span>`
    : html`<span class="badge plain">${t("No messages yet")}</span>`;
}

function addressOf({ kind, name, page_id: pageId }) {
  const handle = name.replace("@", "");
  return {
    telegram: `https://t.me/${handle}`,
    whatsapp: `https://wa.me/${name.replace(/\D/g, "")}`,
    messenger: `https://m.me/${pageId}`,
    instagram: `https://ig.me/m/${handle}`,
    email: `mailto:${name}`,
  }[kind];
}

function Health({ channel }) {
  const { id, status, failure, received_at: receivedAt } = channel;
  async function check() {
    const checked = await post(`channels/${id}/check`);
    if (checked.status === "failing") toast(whyUndelivered(checked.failure), "bad");
    else toast(t("The platform accepts this account."));
  }
  const steps = html`<ol class="walk">
    ${guides()[channel.kind].webhooksAt && html`<${WebhookSteps} channel=${channel} />`}
    <li>
      ${t("Write to it as a customer would. This screen will show that your message has come.")}
      <div><${Outside} url=${addressOf(channel)}>${channel.name}<//></div>
    </li>
  </ol>`;
  const actions = html`<${Status} channel=${channel} /><${Act} label=${t("Check now")} run=${check} />`;
  return html`<${Card} title=${receivedAt ? t("Status") : t("Finish setting up")} actions=${actions}>
    ${status === "failing" && html`<${Note} tone="bad">${whyUndelivered(failure)}<//>`}
    ${status !== "failing" &&
    failure &&
    html`<${Note} tone="warn">
      <span>${t("Last failure")}, <${When} at=${failure.at} />: ${whyUndelivered(failure)}</span>
    <//>`}
    ${receivedAt
      ? html`<p role="status">
            ${t("Last message")}: <${When} at=${receivedAt} /> · <a href=${link("inbox")}>${t("Inbox")}</a>
          </p>
          <details><summary>${t("How it is set up")}</summary>${steps}</details>`
      : steps}
  <//>`;
}

function Account({ channel }) {
  async function save(account, form) {
    await patch(`channels/${channel.id}`, account);
    for (const secret of form.querySelectorAll("[type=password]")) secret.value = "";
    toast(t("Saved"));
  }
  return html`<${Card} title=${t("Your account")} about=${t("Saving connects it again, and sends the replies that were waiting.")}>
    <details><summary>${t("Where to find these")}</summary><${Steps} kind=${channel.kind} /></details>
    <${AccountForm} kind=${channel.kind} channel=${channel} submit=${t("Save")} save=${save} />
  <//>`;
}

function Identity({ channel }) {
  async function save(data) {
    const urls = Object.fromEntries([...data].map(([name, url]) => [name, url.trim() || null]));
    await patch(`channels/${channel.id}`, urls).catch((error) => {
      throw placed(error, channel.kind);
    });
    toast(t("Saved"));
  }
  return html`<${Card}
    title=${t("Recognising customers")}
    about=${t("Optional. Whoever writes is a visitor until they link their account with you.")}
  >
    <${Form} submit=${t("Save")} run=${save}>
      <${Field}
        label=${t("Your sign-in page")}
        name="sign_in_url"
        inputmode="url"
        placeholder="https://shop.example/link-chat"
        value=${channel.sign_in_url}
        hint=${t("Offered to a visitor who asks for something that needs an account. Your developer adds this page.")}
      />
      ${VERIFIES_PHONES.includes(channel.kind) &&
      html`<${Field}
        label=${t("Phone number lookup")}
        name="phone_lookup_url"
        inputmode="url"
        placeholder="https://shop.example/tether/phone"
        value=${channel.phone_lookup_url}
        hint=${t("Tether asks your system here whose number the platform has verified.")}
      />`}
    <//>
  <//>`;
}

export function Channel({ id }) {
  const loaded = useGet(`channels/${id}`, { every: 3 });
  const { kind, name } = loaded.data ?? {};
  const removal = html`<${Confirm} label=${t("Remove")} run=${() => remove(`channels/${id}`).then(() => go("channels"))}>
    ${t("Messages to {name} will no longer be answered. Its conversations stay in the inbox.", { name })}
  <//>`;
  return html`<${Page} title=${name ?? t("Channels")} about=${kind && platformName(kind)} back=${link("channels")} actions=${kind && removal}>
    <${Loaded} from=${loaded}>
      ${(channel) => html`
        <${Health} channel=${channel} />
        <div class="halves"><${Account} channel=${channel} /><${Identity} channel=${channel} /></div>
      `}
    <//>
  <//>`;
}
