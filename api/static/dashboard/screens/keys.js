import { post, remove } from "../api.js";
import { dateTime } from "../format.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { keyKind } from "../labels.js";
import { Card, Code, Loaded, Page, Table, When, tetherUrl } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { Confirm, Field, Form } from "../parts/forms.js";
import { Allowances } from "../parts/plots.js";
import { reveal } from "../parts/secret.js";

const HOUR = 3600;

const onIssued = (issued) => reveal(issued.key ?? issued.signing_secret);
const isRevoked = (key) => key.revoked_at && new Date(key.revoked_at) <= new Date();

function Standing({ of: key }) {
  if (isRevoked(key)) return html`<span class="badge plain">${t("Revoked")}</span>`;
  if (!key.revoked_at) return html`<span class="badge good">${t("In use")}</span>`;
  return html`<span class="badge warn">${t("Expires {when}", { when: dateTime(key.revoked_at) })}</span>`;
}

function Rotation({ of: key }) {
  const graces = [
    [24 * HOUR, t("For a day")],
    [HOUR, t("For an hour")],
    [0, t("Not at all")],
  ];
  const rotate = (data) =>
    post(`keys/${key.id}/rotate`, { grace_seconds: Number(data.get("grace")), stay_signed_in: true });
  const others = t("You stay signed in. Anyone else who came in by this key, or by a link made with it, is then signed out.");
  const hint = key.kind === "secret" ? others : undefined;
  return html`<${Opens} label=${t("Rotate")} class="quiet">
    ${(close) => html`<${Form} submit=${t("Rotate")} run=${(data) => rotate(data).then(onIssued).then(close)}>
      <${Field} label=${t("The old key goes on working")} name="grace" options=${graces} hint=${hint} />
    <//>`}
  <//>`;
}

function Limits({ tenant }) {
  const command = [
    `curl -X PATCH ${tetherUrl()}/v1/admin/tenants/${tenant.id}`,
    `-H "X-Api-Key: $TETHER_ADMIN_KEY" -d '{"limits": {"monthly_spend_usd": 500}}'`,
  ].join(" \\\n  ");
  return html`<${Loaded} from=${useGet("usage")}>
    ${(usage) => html`<${Card} title=${t("Plan: {plan}", usage)} about=${t("Days and months are counted in UTC.")}>
      <${Allowances} usage=${usage} />
      <details>
        <summary>${t("How to raise a limit")}</summary>
        <p>${t("Whoever runs this Tether can do it, with the admin key:")}</p>
        <${Code} text=${command} />
      </details>
    <//>`}
  <//>`;
}

export function Keys({ session }) {
  const columns = [
    [t("Key"), ({ kind, hint }) => html`${keyKind(kind)}<small><code>…${hint}</code></small>`],
    [t("Status"), (key) => html`<${Standing} of=${key} />`],
    [t("Added"), ({ created_at }) => html`<${When} at=${created_at} />`],
    [
      "",
      (key) => html`
        ${!key.revoked_at && html`<${Rotation} of=${key} />`}
        ${!isRevoked(key) &&
        html`<${Confirm} label=${t("Revoke")} run=${() => remove(`keys/${key.id}`)}>
          ${t("Whatever uses {hint} stops working at once, sign-ins included.", key)}
          ${key.id === session.key_id && html` <b>${t("Your own sign-in is one of them. To keep it, rotate the key instead.")}</b>`}
        <//>`}
      `,
    ],
  ];
  const issue = (data) => post("keys", { kind: data.get("kind") }).then(onIssued);
  const addition = html`<${Opens} label=${t("New key")} icon="plus" class="primary">
    ${(close) => html`<${Form} submit=${t("Create")} run=${(data) => issue(data).then(close)}>
      <${Field} label=${t("Kind")} name="kind" options=${keyKind.options()} />
    <//>`}
  <//>`;
  const resigning = html`<${Confirm} label=${t("Rotate")} run=${() => post("signing-secret/rotate").then(onIssued)}>
    ${t("Tool calls and customer tokens will fail until your server has the new secret.")}
  <//>`;

  return html`<${Page} title=${t("Keys and limits")}>
    <${Limits} tenant=${session.tenant} />
    <${Card} title=${t("API keys")} about=${t("A key is shown once, when it is made.")} actions=${addition}>
      <${Loaded} from=${useList("keys", "keys")}>
        ${(rows) => html`<${Table} rows=${rows} columns=${columns} />`}
      <//>
    <//>
    <${Card}
      title=${t("Signing secret")}
      about=${t("It signs tool calls, webhook events and customer tokens.")}
      actions=${resigning}
    />
  <//>`;
}
