import { useEffect, useState } from "preact/hooks";
import { post, put, remove } from "../api.js";
import { dateTime, duration, exact } from "../format.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { status } from "../labels.js";
import { Badge, Card, Empty, Loaded, Note, Page, Table, When } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { whyFailed } from "../parts/faults.js";
import { Act, Confirm, Field, Form } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";

function Body({ id }) {
  return html`<${Loaded} from=${useGet(`events/${id}`)}>${({ data }) => html`<pre>${exact(data)}</pre>`}<//>`;
}

function lastAttempt({ attempts }) {
  const last = attempts.at(-1);
  if (!last) return "—";
  const result = last.http_status ? `HTTP ${last.http_status}` : last.error;
  return html`${result}<small>${t("Attempt {n}", { n: attempts.length })}</small>`;
}

function Tested({ attempt }) {
  const { error, http_status: code, ms } = attempt;
  if (!error) return html`<${Note} tone="good">${t("Your system took the test event in {time}.", { time: duration(ms) })}<//>`;
  return html`<${Note} tone="warn">${code ? whyFailed(attempt) : `${whyFailed({ status: "unreachable" })} (${error})`}<//>`;
}

function Health({ webhook: { url, disabled_at, paused_until, failing_since }, save }) {
  if (disabled_at) {
    return html`<${Note} tone="bad">
      <span>
        ${t("Turned off on {when}: your system answered 410 Gone, which asks for no more events. They are kept for 32 days, and sent once you turn it on.", { when: dateTime(disabled_at) })}
      </span>
      <${Act} label=${t("Turn it on again")} run=${() => save(url)} />
    <//>`;
  }
  return html`
    ${failing_since &&
    html`<${Note} tone="bad">
      ${t("Your system has taken no event since {when}. Each is tried again for about a day.", { when: dateTime(failing_since) })}
    <//>`}
    ${paused_until &&
    html`<${Note} tone="warn">
      ${t("Your system is busy, so events wait until {when}. Save the address to send them now.", { when: dateTime(paused_until) })}
    <//>`}
  `;
}

function Target({ webhook }) {
  const { url } = webhook;
  const [tested, setTested] = useState(null);
  const isWell = !(webhook.disabled_at || webhook.paused_until || webhook.failing_since);
  // A result goes once it is out of date, whether by an event or by a colleague.
  useEffect(() => setTested((last) => (isWell === !last?.error ? last : null)), [isWell]);
  async function save(address) {
    await put("webhook", { url: address });
    setTested(null);
    toast(t("Saved"));
  }
  async function test() {
    setTested(null);
    setTested(await post("webhook/test"));
  }
  const actions = html`
    <${Act} label=${t("Send a test event")} run=${test} />
    <${Confirm} label=${t("Remove")} run=${() => remove("webhook")}>${t("Events will no longer be sent or kept.")}<//>
  `;
  return html`<${Card} title=${t("Where events go")} actions=${url && actions}>
    <${Form} class="inline" submit=${t("Save")} run=${(data) => save(data.get("url"))}>
      <${Field} label="URL" name="url" inputmode="url" value=${url} placeholder="https://shop.example/tether/events" required />
    <//>
    <${Health} webhook=${webhook} save=${save} />
    <div role="status">${tested && html`<${Tested} attempt=${tested} />`}</div>
  <//>`;
}

export function Webhook() {
  const columns = [
    [t("Event"), ({ type }) => html`<code>${type}</code>`],
    [t("Status"), (event) => html`<${Badge} of=${status} code=${event.status} />`],
    [t("Last attempt"), lastAttempt],
    [t("When"), ({ created_at }) => html`<${When} at=${created_at} />`],
    [
      "",
      ({ id, type }) => html`
        <${Opens} class="quiet" label=${t("View")} title=${type}>${() => html`<${Body} id=${id} />`}<//>
        <${Act} class="quiet" label=${t("Send again")} run=${() => post(`events/${id}/redeliver`)} done=${t("Queued")} />
      `,
    ],
  ];
  const empty = html`<${Empty} icon="webhook">${t("No events have been sent.")}<//>`;
  return html`<${Page}
    title=${t("Webhook")}
    about=${t("Tether tells your server of answers, actions, handoffs and budgets, signed and retried.")}
  >
    <${Loaded} from=${useGet("webhook", { every: 5 })}>
      ${(webhook) => html`<${Target} key=${webhook.url} webhook=${webhook} />`}
    <//>
    <${Card} title=${t("Events")}>
      <${Loaded} from=${useList("events", "events", { every: 3 })} empty=${empty}>
        ${(rows) => html`<${Table} rows=${rows} columns=${columns} />`}
      <//>
    <//>
  <//>`;
}
