// Fetching a real result, and trying the unsaved tool on it.

import { useState } from "preact/hooks";
import { ask } from "../../api.js";
import { exact } from "../../format.js";
import { useListener } from "../../hooks.js";
import { html } from "../../html.js";
import { language, t } from "../../i18n.js";
import { languageName } from "../../labels.js";
import { Card, Facts, Note } from "../../parts/basics.js";
import { whyFailed } from "../../parts/faults.js";
import { Field, Form } from "../../parts/forms.js";
import { mistake } from "../../refusals.js";
import { languagesOf } from "./words.js";

const openParameters = (tool) =>
  Object.entries(tool?.parameters.properties ?? {}).filter(([name]) => !Object.hasOwn(tool.bind, name));

/** A number keeps its digits, since a long id would lose some as a JavaScript number. */
function parsed(text) {
  const kept = (_, value, context) =>
    context && Number.isInteger(value) && !Number.isSafeInteger(value) ? JSON.rawJSON(context.source) : value;
  try {
    return JSON.parse(text, kept);
  } catch {
    return text;
  }
}

function argumentsFor(tool, data) {
  const isText = (schema) => [schema, ...(schema.anyOf ?? [])].flatMap(({ type }) => type).includes("string");
  const typed = openParameters(tool).map(([name, schema]) => [name, schema, data.get(`arguments.${name}`).trim()]);
  const filled = typed.filter(([, , text]) => text);
  return Object.fromEntries(filled.map(([name, schema, text]) => [name, isText(schema) ? text : parsed(text)]));
}

function Outcome({ outcome: { then, rule, reason, summary, result } }) {
  const [tone, verdict] = {
    shown: ["good", t("The assistant is given this:")],
    not_found: ["warn", t("Answered as not found.")],
    owner: ["good", t("Runs once the person confirms it.")],
    staff: ["info", t("Waits for staff.")],
    deny: ["warn", t("Refused.")],
  }[then];
  return html`
    <${Note} tone=${tone}>${verdict}<//>
    ${then === "shown" && html`<pre tabindex="0">${exact(result)}</pre>`}
    <${Facts}
      facts=${[
        [t("Because"), rule && html`<code>${rule}</code>`],
        [t("The customer is told"), reason],
        [t("What is being approved"), then !== "deny" && summary],
      ]}
    />
  `;
}

/** `read` is the tool that gives the sample: this one, or a write's lookup. `draft()` is what the form holds. */
export function Trial({ tool, isWrite, read, draft, onResult }) {
  const [outcome, setOutcome] = useState(null);
  useListener(document, "input", () => setOutcome(null)); // It no longer answers what is on screen.
  const parameters = new Map([...openParameters(read), ...openParameters(tool)]);

  async function fetchSample(data, form) {
    const given = argumentsFor(read, data);
    const missing = openParameters(read).find(([name]) => read.parameters.required?.includes(name) && !(name in given));
    if (missing) throw mistake(`arguments.${missing[0]}`, t("Fill this in."));
    const wanted = { arguments: given, customer_id: data.get("customer_id").trim() || null };
    const sample = await ask("POST", `tools/${read.name}/sample`, wanted);
    if (sample.status !== "ok") throw new Error(whyFailed(sample));
    form.elements.result.value = exact(sample.result);
    onResult(sample.result);
  }

  async function tryDraft(data) {
    const { version, ...edited } = draft();
    const [id, result] = [data.get("customer_id").trim(), data.get("result")?.trim()];
    if (read && !result) throw mistake("result", t("Fetch a sample result, or paste one here."));
    const trial = {
      tool: edited,
      arguments: argumentsFor(tool, data),
      result: result ? parsed(result) : null,
      owner: id ? { kind: "customer", id } : { kind: "visitor" },
      language: data.get("language"),
      drawn: data.get("drawn") || null,
    };
    setOutcome(await ask("POST", "tools/try", trial));
  }

  function run(data, form) {
    setOutcome(null);
    return data.has("fetch") ? fetchSample(data, form) : tryDraft(data);
  }

  const languages = languagesOf(tool.summary, tool.labels).map((code) => [code, languageName(code)]);
  return html`<${Card} title=${t("Try it")} about=${t("With what the form holds now. Nothing is saved, and no write runs.")}>
    <${Form} submit=${t("Try")} tone="" run=${run} buttons=${read && html`<button name="fetch">${t("Fetch a sample result")}</button>`}>
      <div class="fields">
        ${[...parameters.keys()].map((name) => html`<${Field} key=${name} label=${t("Sample {name}", { name })} name="arguments.${name}" />`)}
        <${Field} label=${t("Customer's id")} name="customer_id" placeholder=${t("A visitor")} />
        ${isWrite &&
        html`
          <${Field} label=${t("Allowance used so far")} name="drawn" type="number" min="0" step="any" placeholder="0" />
          <${Field} label=${t("Language")} name="language" options=${languages} value=${language} />
        `}
      </div>
      ${read &&
      html`<${Field}
        key=${read.name}
        label=${t("Sample result of {name}", read)}
        class="source"
        name="result"
        rows="6"
        spellcheck=${false}
        onInput=${({ target }) => onResult(parsed(target.value))}
      />`}
    <//>
    <div class="stack" role="status">${outcome && html`<${Outcome} outcome=${outcome} />`}</div>
  <//>`;
}
