import { patch, remove } from "../api.js";
import { exact, items } from "../format.js";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { approval, toolKind } from "../labels.js";
import { Card, Facts, Loaded, Note, Page } from "../parts/basics.js";
import { Audience, Check, Checks, Confirm, Field, Form } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { go, link } from "../route.js";

function Editor({ tool }) {
  const parameters = Object.keys(tool.parameters.properties ?? {});

  async function save(data) {
    const direct = items(data.get("direct"));
    await patch(`tools/${tool.name}`, {
      description: data.get("description"),
      domain: data.get("domain"),
      kind: data.get("kind"),
      approval: data.get("approval"),
      audience: data.getAll("audience"),
      bind: Object.fromEntries(data.getAll("bind").map((name) => [name, "owner.id"])),
      idempotent: data.has("idempotent"),
      deep_analysis_only: data.has("deep"),
      // An empty list, which only the API can set, also opts in. Saving leaves it so.
      direct: direct.length || tool.direct?.length === 0 ? direct : null,
    });
    toast(t("Saved"));
  }

  return html`<${Form} submit=${t("Save")} run=${save}>
    <${Field}
      label=${t("Description")}
      hint=${t("The assistant chooses tools by this. Say what it is for, in your customers' words.")}
      name="description"
      rows="3"
      value=${tool.description}
    />
    <${Audience} value=${tool.audience} hint=${t("Visitors are not signed in. Customers are.")} />
    ${parameters.length > 0 &&
    html`<${Checks}
      label=${t("Bind to the person's own id")}
      hint=${t("Tether fills a bound parameter itself, so nobody can ask about someone else. Visitors cannot use such a tool.")}
      name="bind"
      options=${parameters.map((name) => [name, name])}
      value=${Object.keys(tool.bind)}
    />`}
    <div class="fields">
      <${Field} label=${t("Domain")} name="domain" value=${tool.domain} required />
      <${Field} label=${t("Kind")} name="kind" options=${toolKind.options()} value=${tool.kind} />
      <${Field}
        label=${t("A write is approved by")}
        name="approval"
        options=${approval.options()}
        value=${tool.approval}
      />
    </div>
    <${Field}
      label=${t("Fields to show without a model")}
      hint=${t("Fields of the result, with commas between. Leave it empty to always use the model.")}
      name="direct"
      value=${tool.direct?.join(", ")}
    />
    <${Check} label=${t("Safe to send twice (idempotent)")} name="idempotent" checked=${tool.idempotent} />
    <${Check} label=${t("Only in deep analysis")} name="deep" checked=${tool.deep_analysis_only} />
  <//>`;
}

export function Tool({ name }) {
  const found = useGet(`tools/${name}`);
  const deletion = html`<${Confirm} label=${t("Delete")} run=${() => remove(`tools/${name}`).then(() => go("tools"))}>
    ${t("The assistant will stop using {name}.", { name })}
  <//>`;
  return html`<${Page} title=${name} back=${link("tools")} actions=${found.data && deletion}>
    <${Loaded} from=${found}>
      ${(tool) => html`
        ${tool.warnings.map((warning) => html`<${Note} tone="warn">${warning}<//>`)}
        <div class="columns lopsided">
          <${Card}><${Editor} tool=${tool} /><//>
          <${Card} title=${t("How it is called")}>
            <${Facts}
              facts=${[
                [tool.mcp ? "MCP" : (tool.rest?.method ?? "POST"), html`<code>${tool.url}</code>`],
                [t("Imported from"), tool.source?.name],
              ]}
            />
            <pre>${exact(tool.parameters)}</pre>
          <//>
        </div>
      `}
    <//>
  <//>`;
}
