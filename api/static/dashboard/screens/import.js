import { useRef, useState } from "preact/hooks";
import { ask, post, put } from "../api.js";
import { items } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Chips, Facts, Note } from "../parts/basics.js";
import { ifVersion } from "../parts/editing.js";
import { Checks, Field, Form } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { isStale, mistake } from "../refusals.js";
import { ABSENT, CredentialFields, credentialOf } from "./credentials.js";

function Report({ report: { added, changed, removed, deleted, skipped: leftOut, warnings, url } }) {
  const skipped = leftOut.filter(({ operation }) => !deleted.some((each) => each.operation === operation));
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
    ${deleted.length > 0 &&
    html`<${Checks}
      label=${t("Bring back what you deleted")}
      hint=${t("A tool that you leave unticked stays deleted.")}
      name="restore"
      options=${deleted.map(({ operation, name }) => [operation, name])}
      value=${[]}
    />`}
    ${warnings.map((warning) => html`<${Note} tone="warn" lang="en">${warning}<//>`)}
    ${skipped.length > 0 &&
    html`<details open>
      <summary>${t("Skipped")}: ${skipped.length}</summary>
      <ul class="entries">
        ${skipped.map(
          ({ operation, reason }) => html`<li><code>${operation}</code><small lang="en">${reason}</small></li>`,
        )}
      </ul>
    </details>`}
    <small>${t("New tools are for staff alone until you widen their audience.")}</small>
  `;
}

/** First a dry run; then, if nothing was changed since, the import. `request` gives [path, query, body]. */
function Import({ request, close, children }) {
  const [report, setReport] = useState(null);
  const stored = useRef({}); // The versions of credentials stored here, by URL, for an import that is tried again.

  async function storeCredential(url, credential) {
    try {
      stored.current[url] = (await put(ifVersion("credentials", stored.current[url] ?? ABSENT), { url, credential })).version;
    } catch (error) {
      throw isStale(error) ? mistake("credential", t("This address has a credential already.")) : error;
    }
  }

  async function run(data) {
    const [path, query, body] = request(data);
    const target = (...more) => `${path}?${new URLSearchParams([...query, ...more])}`;
    if (!report) return setReport(await ask("POST", target(["dry_run", true]), body));
    if (report.needs_credential && credentialOf(data)) await storeCredential(report.url, credentialOf(data));
    const { added, changed, removed } = await post(target(...data.getAll("restore").map((each) => ["restore", each])), body);
    const counts = { added: added.length, changed: changed.length, removed: removed.length };
    toast(t("Tools added: {added}, changed: {changed}, removed: {removed}", counts));
    close();
  }

  return html`<${Form} submit=${report ? t("Import") : t("Preview the changes")} run=${run}>
    <div class="stack" onInput=${() => setReport(null)}>${children}</div>
    <div class="stack" role="status">${report && html`<${Report} report=${report} />`}</div>
    ${report?.needs_credential &&
    html`<${CredentialFields}
      optional
      known=${report.suggested_credentials}
      hint=${t("The API asks for a credential. Choose None to add it later.")}
    />`}
  <//>`;
}

export function ImportOpenApi({ close }) {
  const request = (data) => [
    "tools/import/openapi",
    [["base_url", data.get("base_url").trim()]],
    data.get("document"),
  ];
  return html`<${Import} request=${request} close=${close}>
    <${Field} label=${t("OpenAPI document")} hint="JSON, YAML" name="document" type="file" required />
    <${Field}
      label=${t("Base URL")}
      hint=${t("Needed if the document names no server, or another one.")}
      expected=${t("Write an address such as https://shop.example/api, with nothing after its path.")}
      name="base_url"
      inputmode="url"
      placeholder="https://shop.example/api"
    />
  <//>`;
}

export function ImportMcp({ close }) {
  const request = (data) => [
    "tools/import/mcp",
    [],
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
