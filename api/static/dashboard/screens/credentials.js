import { useState } from "preact/hooks";
import { put, remove } from "../api.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Loaded, Table, When } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { Confirm, Field, Form } from "../parts/forms.js";

const PARTS = { bearer: ["token"], header: ["name", "value"], basic: ["username", "password"] };

export function credentialOf(data) {
  const type = data.get("type");
  if (!type) return null;
  return { type, ...Object.fromEntries(PARTS[type].map((part) => [part, data.get(part)])) };
}

export function CredentialFields({ optional }) {
  const types = [
    ...(optional ? [["", t("None")]] : []),
    ["bearer", t("Bearer token")],
    ["header", t("Header")],
    ["basic", t("User name and password")],
  ];
  const [type, setType] = useState(types[0][0]);
  const parts = {
    token: [t("Token"), "password"],
    name: [t("Name"), "text"],
    value: [t("Value"), "password"],
    username: [t("User name"), "text"],
    password: [t("Password"), "password"],
  };
  return html`
    <${Field}
      label=${t("Authentication")}
      name="type"
      options=${types}
      value=${type}
      onChange=${({ target }) => setType(target.value)}
    />
    ${PARTS[type]?.map((part) => {
      const [label, kind] = parts[part];
      return html`<${Field} key=${part} label=${label} name=${part} type=${kind} autocomplete="off" />`;
    })}
  `;
}

export function Credentials() {
  const store = (data) => put("credentials", { url: data.get("url").trim(), credential: credentialOf(data) });
  const addition = html`<${Opens} label=${t("Add a credential")}>
    ${(close) => html`<${Form} submit=${t("Save")} run=${(data) => store(data).then(close)}>
      <${Field} label=${t("For URLs under")} name="url" inputmode="url" placeholder="https://shop.example/api" required />
      <${CredentialFields} />
    <//>`}
  <//>`;
  const columns = [
    [t("For URLs under"), ({ url }) => html`<code>${url}</code>`],
    [t("Header"), ({ header }) => header],
    [t("Added"), ({ created_at }) => html`<${When} at=${created_at} />`],
    [
      "",
      ({ id, url }) => html`<${Confirm} label=${t("Delete")} run=${() => remove(`credentials/${id}`)}>
        ${t("Calls to {url} will go without it.", { url })}
      <//>`,
    ],
  ];
  return html`<${Card}
    title=${t("Credentials")}
    about=${t("Sent with calls to imported tools. They are encrypted, and never shown again.")}
    actions=${addition}
  >
    <${Loaded} from=${useList("credentials", "credentials")} empty=${null}>
      ${(rows) => html`<${Table} rows=${rows} columns=${columns} />`}
    <//>
  <//>`;
}
