import { useState } from "preact/hooks";
import { get, put } from "../api.js";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience } from "../labels.js";
import { Card, Chips, Loaded, Table } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { EditForm, ifVersion } from "../parts/editing.js";
import { Audience, Confirm, Field, Form } from "../parts/forms.js";

const PATH = "context-sections";

/** The API replaces the whole list, so each change starts from the newest one. */
async function change(edit, read) {
  const { sections, version } = await get(PATH);
  await put(ifVersion(PATH, read ?? version), { sections: edit(sections) });
}

const valuesOf = (data) => ({
  name: data.get("name").trim(),
  url: data.get("url").trim(),
  ttl_seconds: Number(data.get("ttl_seconds")),
  audience: data.getAll("audience"),
});

function Addition({ close }) {
  const add = (data) => change((all) => [...all, valuesOf(data)]).then(close);
  return html`<${Form} submit=${t("Save")} run=${add}><${Fields} /><//>`;
}

function Editor({ section, version, close }) {
  const isThis = ({ name }) => name === section.name;
  async function load() {
    const now = await get(PATH);
    if (!now.sections.some(isThis)) throw new Error(t("This does not exist, or has been deleted."));
    return { ...now.sections.find(isThis), version: now.version };
  }
  const save = ({ version: read, ...edited }) => change((all) => all.map((each) => (isThis(each) ? edited : each)), read);
  const [opened] = useState({ ...section, version });
  return html`<${EditForm} onDone=${close} ...${{ opened, valuesOf, load, save }}><${Fields} section=${opened} /><//>`;
}

function Fields({ section }) {
  return html`
    <${Field}
      label=${t("Name")}
      expected=${t("Use up to 64 Latin letters, digits, _ and -, with no spaces.")}
      name="name"
      value=${section?.name}
      placeholder="opening_hours"
      required
    />
    <${Field} label="URL" name="url" inputmode="url" value=${section?.url} required />
    <${Field}
      label=${t("Seconds to keep it")}
      name="ttl_seconds"
      type="number"
      step="any"
      value=${section?.ttl_seconds ?? 60}
      required
    />
    <${Audience} value=${section?.audience ?? ["staff"]} />
  `;
}

export function ContextSections() {
  const found = useGet(PATH);
  const columns = [
    [t("Name"), ({ name }) => name],
    ["URL", ({ url }) => html`<code>${url}</code>`],
    [t("Audience"), (section) => html`<${Chips} items=${section.audience.map((kind) => audience(kind))} />`],
    [
      "",
      ({ id, ...section }) => html`
        <${Opens} label=${t("Edit")} title=${section.name} class="quiet">
          ${(close) => html`<${Editor} section=${section} version=${found.data.version} close=${close} />`}
        <//>
        <${Confirm}
          label=${t("Delete")}
          run=${() => change((all) => all.filter(({ name }) => name !== section.name))}
        >
          ${t("The assistant will stop using {name}.", section)}
        <//>
      `,
    ],
  ];
  const addition = html`<${Opens} label=${t("Add a section")}>
    ${(close) => html`<${Addition} close=${close} />`}
  <//>`;
  return html`<${Card}
    title=${t("Context sections")}
    about=${t("Facts fetched from your system before each answer, such as today's offers.")}
    actions=${addition}
  >
    <${Loaded} from=${found}>
      ${({ sections }) =>
        sections.length > 0 &&
        html`<${Table} rows=${sections.map((section) => ({ ...section, id: section.name }))} columns=${columns} />`}
    <//>
  <//>`;
}
