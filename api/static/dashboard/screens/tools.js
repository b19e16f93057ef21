import { useState } from "preact/hooks";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience, toolKind } from "../labels.js";
import { Badge, Card, Chips, Empty, Loaded, Note, Page, Table } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { link } from "../route.js";
import { ContextSections } from "./context.js";
import { Credentials } from "./credentials.js";
import { ImportMcp, ImportOpenApi } from "./import.js";
import { Tool } from "./tool.js";

const AT_A_TIME = 100;

function Catalog({ tools }) {
  const [wanted, setWanted] = useState("");
  const [most, setMost] = useState(AT_A_TIME);
  const found = tools.filter(({ name, domain, description }) =>
    `${name} ${domain} ${description}`.toLowerCase().includes(wanted.trim().toLowerCase()),
  );
  const columns = [
    [
      t("Tool"),
      (tool) => html`
        <a href=${link(`tools/${tool.name}`)}><code>${tool.name}</code></a>
        <small class="excerpt">${tool.description}</small>
      `,
    ],
    [t("Domain"), (tool) => tool.domain],
    [t("Kind"), (tool) => html`<${Badge} of=${toolKind} code=${tool.kind} />`],
    [t("Audience"), (tool) => html`<${Chips} items=${tool.audience.map((kind) => audience(kind))} />`],
  ];
  return html`
    <input
      type="search"
      aria-label=${t("Find a tool")}
      placeholder=${t("Find a tool")}
      onInput=${({ target }) => setWanted(target.value)}
    />
    ${found.length
      ? html`<${Table} rows=${found.slice(0, most)} columns=${columns} />`
      : html`<${Empty}>${t("Nothing matches.")}<//>`}
    ${found.length > most &&
    html`<button class="more" onClick=${() => setMost(most + AT_A_TIME)}>${t("Show more")}</button>`}
  `;
}

export function Tools({ id }) {
  if (id) return html`<${Tool} key=${id} name=${id} />`;
  return html`<${ToolList} />`;
}

function ToolList() {
  const imports = html`
    <${Opens} label=${t("Import from MCP")}>${(close) => html`<${ImportMcp} close=${close} />`}<//>
    <${Opens} label=${t("Import OpenAPI")} icon="plus" class="primary">
      ${(close) => html`<${ImportOpenApi} close=${close} />`}
    <//>
  `;
  return html`<${Page}
    title=${t("Tools")}
    about=${t("What the assistant may look up and do in your system, and for whom.")}
    actions=${imports}
  >
    <${Card}>
      <${Loaded} from=${useGet("tools")}>
        ${({ tools, warnings }) => html`
          ${warnings.map((warning) => html`<${Note} tone="warn" lang="en">${warning}<//>`)}
          ${tools.length
            ? html`<${Catalog} tools=${tools} />`
            : html`<${Empty} icon="wrench">
                ${t("No tools yet. Import an OpenAPI document or an MCP server.")}
              <//>`}
        `}
      <//>
    <//>
    <${Credentials} />
    <${ContextSections} />
  <//>`;
}
