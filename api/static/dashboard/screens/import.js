import { useState } from "preact/hooks";
import { ask, post, withQuery } from "../api.js";
import { items } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Chips, Facts, Note } from "../parts/basics.js";
import { Field, Form } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { CredentialFields, credentialOf } from "./credentials.js";

function Report({ report: { added, changed, removed, skipped, warnings, url } }) {
  const changes = changed.map(({ name, fields }) => `${name}: ${fields.join(", ")}`);
  return html`
    <${Facts}
      facts=${[
        [t("Calls go to"), html`<code>${url}</code>`],
        [t("Added"), html`<${Chips} items=${added} />`],
        [t("Changed"), html`<${Chips} items=${changes} />`],
        [t("Removed"), html`<${Chips} items=${removed} />`],
      ]}
    />
    ${warnings.map((warning) => html`<${Note} tone="warn">${warning}<//>`)}
    ${skipped.length > 0 &&
    html`<details open>
      <summary>${t("Skipped")}: ${skipped.length}</summary>
      <ul class="entries">
        ${skipped.map(
          ({ operation, reason }) => html`<li><code>${operation}</code><small>${reason}</small></li>`,
        )}
      </ul>
    </details>`}
    <small>${t("New tools are for staff alone until you widen their audience.")}</small>
  `;
}

/** First a dry run; then, if nothing was changed since, the import. `request` gives [path, query, body]. */
function Import({ request, close, children }) {
  const [report, setReport] = useState(null);

  async function run(data) {
    const [path, query, body] = request(data);
    if (!report) return setReport(await ask("POST", withQuery(path, { ...query, dry_run: true }), body));
    const { tools } = await post(withQuery(path, query), body);
    toast(t("Tools imported: {n}", { n: tools.length }));
    close();
  }

  return html`<${Form} submit=${report ? t("Import") : t("Preview the changes")} run=${run}>
    <div class="stack" onInput=${() => setReport(null)}>${children}</div>
    <div class="stack" role="status">${report && html`<${Report} report=${report} />`}</div>
  <//>`;
}

export function ImportOpenApi({ close }) {
  const request = (data) => [
    "tools/import/openapi",
    { base_url: data.get("base_url").trim() },
    data.get("document"),
  ];
  return html`<${Import} request=${request} close=${close}>
    <${Field} label=${t("OpenAPI document")} hint="JSON, YAML" name="document" type="file" required />
    <${Field}
      label=${t("Base URL")}
      hint=${t("Needed if the document names no server, or another one.")}
      name="base_url"
      inputmode="url"
      placeholder="https://shop.example/api"
    />
  <//>`;
}

export function ImportMcp({ close }) {
  const request = (data) => [
    "tools/import/mcp",
    {},
    { url: data.get("url").trim(), read: items(data.get("read")), credential: credentialOf(data) },
  ];
  return html`<${Import} request=${request} close=${close}>
    <${Field} label=${t("Server URL")} name="url" inputmode="url" placeholder="https://shop.example/mcp" required />
    <${Field}
      label=${t("Tools that only read")}
      hint=${t("Their names, with commas between. The rest count as writes and need approval.")}
      name="read"
    />
    <${CredentialFields} optional />
  <//>`;
}
