import { get, put } from "../api.js";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience } from "../labels.js";
import { Card, Chips, Loaded, Table } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { Audience, Confirm, Field, Form } from "../parts/forms.js";

/** The API replaces the whole list, so each change starts from the newest one. */
async function change(edit) {
  const { sections } = await get("context-sections");
  await put("context-sections", { sections: edit(sections) });
}

function Editor({ section, close }) {
  async function save(data) {
    const edited = {
      name: data.get("name").trim(),
      url: data.get("url").trim(),
      ttl_seconds: Number(data.get("ttl")),
      audience: data.getAll("audience"),
    };
    await change((all) =>
      section ? all.map((each) => (each.name === section.name ? edited : each)) : [...all, edited],
    );
    close();
  }
  return html`<${Form} submit=${t("Save")} run=${save}>
    <${Field} label=${t("Name")} name="name" value=${section?.name} placeholder="opening_hours" required />
    <${Field} label="URL" name="url" inputmode="url" value=${section?.url} required />
    <${Field}
      label=${t("Seconds to keep it")}
      name="ttl"
      type="number"
      step="any"
      value=${section?.ttl_seconds ?? 60}
      required
    />
    <${Audience} value=${section?.audience ?? ["staff"]} />
  <//>`;
}

export function ContextSections() {
  const columns = [
    [t("Name"), ({ name }) => name],
    ["URL", ({ url }) => html`<code>${url}</code>`],
    [t("Audience"), (section) => html`<${Chips} items=${section.audience.map((kind) => audience(kind))} />`],
    [
      "",
      (section) => html`
        <${Opens} label=${t("Edit")} title=${section.name} class="quiet">
          ${(close) => html`<${Editor} section=${section} close=${close} />`}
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
    ${(close) => html`<${Editor} close=${close} />`}
  <//>`;
  return html`<${Card}
    title=${t("Context sections")}
    about=${t("Facts fetched from your system before each answer, such as today's offers.")}
    actions=${addition}
  >
    <${Loaded} from=${useGet("context-sections")}>
      ${({ sections }) =>
        sections.length > 0 &&
        html`<${Table} rows=${sections.map((each) => ({ ...each, id: each.name }))} columns=${columns} />`}
    <//>
  <//>`;
}
