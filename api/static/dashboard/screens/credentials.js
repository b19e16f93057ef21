import { useState } from "preact/hooks";
import { put, remove } from "../api.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Loaded, Table, When } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { ifVersion } from "../parts/editing.js";
import { Confirm, Field, Form } from "../parts/forms.js";
import { isStale, mistake } from "../refusals.js";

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
  const key = t("Paste the key itself: Latin letters, digits and signs, on one line.");
  const parts = {
    token: [t("Token"), "password", key],
    name: [t("Name"), "text", t("Write the name of the header that carries the key, such as X-Api-Key.")],
    value: [t("Value"), "password", key],
    username: [t("User name"), "text", t("A user name cannot hold a colon.")],
    password: [t("Password"), "password"],
  };
  return html`
    <${Field}
      label=${t("Authentication")}
      name="type"
      field="credential"
      options=${types}
      value=${type}
      onChange=${({ target }) => setType(target.value)}
    />
    ${PARTS[type]?.map((part) => {
      const [label, kind, expected] = parts[part];
      return html`<${Field} key=${part} label=${label} name=${part} type=${kind} expected=${expected} autocomplete="off" />`;
    })}
  `;
}

const ABSENT = "0"; // The version of a credential that does not exist yet.

/** Stores a credential for a new address, or in place of `replacing`. */
function Editor({ replacing, close }) {
  const [read] = useState(replacing?.version ?? ABSENT);
  const [current, setCurrent] = useState(null);

  async function store(data) {
    const body = { url: data.get("url").trim(), credential: credentialOf(data) };
    try {
      await put(ifVersion("credentials", data.get("anyway") ?? read), body);
    } catch (error) {
      if (!isStale(error)) throw error;
      setCurrent(error.body.version);
      throw replacing ? error : mistake("url", t("This address has a credential already."));
    }
    close();
  }

  const anyway = current && html`<button name="anyway" value=${current}>${t("Replace it with mine")}</button>`;
  return html`<${Form} submit=${t("Save")} run=${store} buttons=${anyway}>
    <${Field}
      label=${t("For URLs under")}
      name="url"
      inputmode="url"
      placeholder="https://shop.example/api"
      value=${replacing?.url}
      readonly=${Boolean(replacing)}
      required
    />
    <${CredentialFields} />
  <//>`;
}

export function Credentials() {
  const addition = html`<${Opens} label=${t("Add a credential")}>${(close) => html`<${Editor} close=${close} />`}<//>`;
  const columns = [
    [t("For URLs under"), ({ url }) => html`<code>${url}</code>`],
    [t("Header"), ({ header }) => header],
    [t("Added"), ({ created_at }) => html`<${When} at=${created_at} />`],
    [
      "",
      (row) => html`
        <${Opens} label=${t("Replace")} class="quiet">${(close) => html`<${Editor} replacing=${row} close=${close} />`}<//>
        <${Confirm} label=${t("Delete")} run=${() => remove(`credentials/${row.id}`)}>
          ${t("Calls to {url} will go without it.", row)}
        <//>
      `,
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
