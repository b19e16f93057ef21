import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, patch, remove } from "../api.js";
import { exact, items } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { approval, toolKind } from "../labels.js";
import { Card, Facts, Loaded, Note, Page } from "../parts/basics.js";
import { EditForm, ifVersion, isSame, useOpened } from "../parts/editing.js";
import { Audience, Check, Checks, Confirm, Field } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { go, link } from "../route.js";
import { Guards, guardsOf } from "./tool/guards.js";
import { Allowances, Lookup, Rules, rulesOf } from "./tool/rules.js";
import { FieldList, fieldsOf, valuesIn } from "./tool/sample.js";
import { Trial } from "./tool/trial.js";
import { Words, checkWords, wordsOf } from "./tool/words.js";

const gone = () => t("This does not exist, or has been deleted.");

/** With the catalog's version, which a save of one tool names. */
function toolIn({ tools, version }, name) {
  const tool = tools.find((each) => each.name === name);
  return tool && { ...tool, version };
}

/** Whether `hide: [name]` covers the field at `path`. */
const isWithin = (path, name) => `.${path}.`.includes(`.${name}.`);

function valuesOf(data) {
  const direct = items(data.get("direct"));
  return {
    description: data.get("description"),
    domain: data.get("domain"),
    kind: data.get("kind"),
    approval: data.get("approval"),
    audience: data.getAll("audience"),
    bind: Object.fromEntries(data.getAll("bind").map((name) => [name, "owner.id"])),
    idempotent: data.has("idempotent"),
    deep_analysis_only: data.has("deep"),
    direct: direct.length ? direct : null,
    hide: items(data.get("hide")),
    ...guardsOf(data),
    ...rulesOf(data),
    ...wordsOf(data),
  };
}

async function save(edited, read, data) {
  checkWords(data);
  const changed = Object.entries(edited).filter(([name, value]) => !isSame(value, read[name]));
  await patch(ifVersion(`tools/${read.name}`, read.version), Object.fromEntries(changed));
  toast(t("Saved"));
}

function Section({ title, about, children }) {
  return html`<section class="part">
    <div>
      <h2>${title}</h2>
      <p class="muted">${about}</p>
    </div>
    ${children}
  </section>`;
}

function Basics({ tool, parameters, onKind }) {
  return html`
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
      <${Field}
        label=${t("Kind")}
        name="kind"
        options=${toolKind.options()}
        value=${tool.kind}
        onChange=${({ target }) => onKind(target.value)}
      />
      <${Field} label=${t("A write is approved by")} name="approval" options=${approval.options()} value=${tool.approval} />
    </div>
    <${Check} label=${t("Safe to send twice (idempotent)")} name="idempotent" checked=${tool.idempotent} />
    <${Check} label=${t("Only in deep analysis")} name="deep" checked=${tool.deep_analysis_only} />
  `;
}

/** `result` is a sample: of the tool if it reads, and of its lookup if it writes. */
function Editor({ tool, reads, result, draftRef, onSource, onDone }) {
  const [kind, setKind] = useState(tool.kind);
  const [lookupName, setLookupName] = useState(tool.lookup?.tool);
  const [direct, setDirect] = useState(tool.direct ?? []);
  const isWrite = kind === "write";
  const lookup = reads.find(({ name }) => name === lookupName);
  useLayoutEffect(() => onSource({ isWrite, read: isWrite ? lookup : tool }), [isWrite, lookupName]);

  const parameters = Object.keys(tool.parameters.properties ?? {});
  const known = { arguments: parameters, facts: lookup ? valuesIn(result) : [] };
  const showable = { ...known, facts: known.facts.filter((path) => !lookup.hide.some((name) => isWithin(path, name))) };
  const hideable = isWrite ? null : fieldsOf(result, { intoLists: true });
  const load = async () => toolIn(await get("tools"), tool.name) ?? Promise.reject(new Error(gone()));
  return html`<${EditForm} opened=${tool} ...${{ valuesOf, load, save, onDone, draftRef }}>
    <${Basics} tool=${tool} parameters=${parameters} onKind=${setKind} />
    ${kind !== tool.kind &&
    html`<${Note} tone="warn">${t("Saving it as another kind removes its guard, filter, lookup, rules and allowances.")}<//>`}
    ${isWrite &&
    html`<${Section} title=${t("Rules")} about=${t("The first rule that holds decides. An allowance limits what adds up over time.")}>
      <${Lookup} tool=${tool} reads=${reads} read=${lookup} known=${known} onChange=${setLookupName} />
      <${Rules} rules=${tool.rules} known=${known} />
      <${Allowances} allowances=${tool.allowances} known=${known} />
    <//>`}
    <${Section} title=${t("What customers and visitors may see")} about=${t("Staff see everything.")}>
      ${!isWrite && html`<${Guards} tool=${tool} result=${result} />`}
      <${FieldList}
        label=${t("Fields to hide")}
        hint=${t("Such as a cost price, with commas between.")}
        name="hide"
        value=${tool.hide}
        known=${hideable}
        has=${(name) => hideable.some((path) => isWithin(path, name))}
      />
      <${FieldList}
        label=${t("Fields to show without a model")}
        hint=${t("Fields of the result, with commas between. Leave it empty to always use the model.")}
        name="direct"
        value=${tool.direct ?? []}
        known=${isWrite ? null : fieldsOf(result)}
        onChange=${setDirect}
      />
    <//>
    <${Section} title=${t("Words that customers see")} about=${t("A language that you leave empty falls back on English.")}>
      <${Words} tool=${tool} names=${[...parameters, ...direct]} known=${isWrite && showable} />
    <//>
  <//>`;
}

function Workbench({ tool, catalog, round, reload }) {
  const [source, setSource] = useState({});
  const [sample, setSample] = useState({});
  const draftRef = useRef();
  const reads = catalog.filter(({ name, kind }) => kind === "read" && name !== tool.name);
  const result = sample.of === source.read?.name ? sample.result : undefined;
  return html`<div class="columns lopsided">
    <${Card}>
      <${Editor} key=${round} onSource=${setSource} onDone=${reload} ...${{ tool, reads, result, draftRef }} />
    <//>
    <div class="stack alongside">
      <${Trial}
        tool=${tool}
        draft=${() => draftRef.current()}
        onResult=${(given) => setSample({ of: source.read.name, result: given })}
        ...${source}
      />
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
  </div>`;
}

export function Tool({ name }) {
  const opened = useOpened("tools");
  const tool = opened.data && toolIn(opened.data, name);
  const deletion = html`<${Confirm} label=${t("Delete")} run=${() => remove(`tools/${name}`).then(() => go("tools"))}>
    ${t("The assistant will stop using {name}.", { name })}
  <//>`;
  const isAboutIt = (warning) => warning.startsWith(`\`${name}\``);
  return html`<${Page} title=${name} back=${link("tools")} actions=${tool && deletion}>
    <${Loaded} from=${opened}>
      ${({ tools, warnings }) =>
        tool
          ? html`
              ${warnings.filter(isAboutIt).map((warning) => html`<${Note} tone="warn" lang="en">${warning}<//>`)}
              <${Workbench} tool=${tool} catalog=${tools} round=${opened.round} reload=${opened.reload} />
            `
          : html`<${Note} tone="bad">${gone()}<//>`}
    <//>
  <//>`;
}
