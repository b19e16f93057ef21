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

const PARTS = {
  bearer: ["token"],
  header: ["name", "value"],
  query: ["name", "value"],
  basic: ["username", "password"],
  oauth: ["token_url", "client_id", "client_secret", "scope", "audience", "resource"],
};

export function credentialOf(data) {
  const type = data.get("type");
  if (!type) return null;
  return { type, ...Object.fromEntries(PARTS[type].map((part) => [part, data.get(part)])) };
}

const typeNames = () => ({
  bearer: t("Bearer token"),
  header: t("Header"),
  query: t("Key in the query"),
  basic: t("User name and password"),
  oauth: t("OAuth client credentials"),
});

function partsOf(type) {
  const key = { type: "password", expected: t("Paste the key itself: Latin letters, digits and signs, on one line.") };
  const named =
    type === "query"
      ? t("Write the name of the parameter that carries the key, such as api_key.")
      : t("Write the name of the header that carries the key, such as X-Api-Key.");
  const seldom = t("Only if the token's server asks for it.");
  return {
    token: { label: t("Token"), ...key },
    name: { label: t("Name"), expected: named },
    value: { label: t("Value"), ...key },
    username: { label: t("User name"), expected: t("A user name cannot hold a colon.") },
    password: { label: t("Password"), type: "password" },
    token_url: { label: t("Token URL"), hint: t("The client secret is sent to this address."), inputmode: "url", required: true },
    client_id: { label: t("Client ID"), required: true },
    client_secret: { label: t("Client secret"), ...key, required: true },
    scope: { label: t("Scopes"), hint: t("With spaces between. May be left empty.") },
    audience: { label: "audience", hint: seldom },
    resource: { label: "resource", hint: seldom },
  };
}

/** `known` are credentials without their secrets. The first is chosen, and each fills in the fields of its type. */
export function CredentialFields({ optional, known = [], hint }) {
  const types = [...(optional ? [["", t("None")]] : []), ...Object.entries(typeNames())];
  const [type, setType] = useState(known[0]?.type ?? types[0][0]);
  const [parts, values] = [partsOf(type), known.find((each) => each.type === type)];
  return html`
    <${Field}
      label=${t("Authentication")}
      hint=${hint}
      name="type"
      field="credential"
      options=${types}
      value=${type}
      onChange=${({ target }) => setType(target.value)}
    />
    ${PARTS[type]?.map(
      (part) => html`<${Field} key=${type + part} name=${part} value=${values?.[part]} autocomplete="off" ...${parts[part]} />`,
    )}
  `;
}

export const ABSENT = "0"; // The version of a credential that does not exist yet.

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
    <${CredentialFields} known=${replacing && [{ type: replacing.type, ...replacing.settings }]} />
  <//>`;
}

export function Credentials() {
  const addition = html`<${Opens} label=${t("Add a credential")}>${(close) => html`<${Editor} close=${close} />`}<//>`;
  const columns = [
    [t("For URLs under"), ({ url }) => html`<code>${url}</code>`],
    [
      t("Authentication"),
      ({ type, header, settings }) => html`${typeNames()[type]}<small>${settings.token_url ?? header ?? settings.name}</small>`,
    ],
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
