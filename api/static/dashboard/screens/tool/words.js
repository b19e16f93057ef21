// The words in which a customer is shown a tool, in each language.

import { useRef } from "preact/hooks";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { languageName } from "../../labels.js";
import { Field } from "../../parts/forms.js";
import { mistake } from "../../refusals.js";
import { reference } from "./shapes.js";

const USUAL_LANGUAGES = ["en", "ka", "ru"];

export const languagesOf = (...written) => [...new Set([...USUAL_LANGUAGES, ...written.flatMap(Object.keys)])];

/** The form's fields under `prefix` that are not blank. One named with a colon is part of another. */
export function filledUnder(data, prefix) {
  const filled = [...data].filter(([name, text]) => name.startsWith(prefix) && !/:\d$/.test(name) && text.trim());
  return Object.fromEntries(filled.map(([name, text]) => [name.slice(prefix.length), text.trim()]));
}

const linesOf = (data, code) => data.get(`labels.${code}.values`).split("\n").filter((line) => line.trim());
const pairIn = (line) => /^\s*(.*?\S)\s*=\s*(.*\S)/.exec(line)?.slice(1);

export function checkWords(data) {
  for (const code of data.getAll("language")) {
    const line = linesOf(data, code).find((each) => !pairIn(each));
    if (line) throw mistake(`labels.${code}.values`, t("Put = between the value and its words: {line}", { line }));
  }
}

export function wordsOf(data) {
  const labelsIn = (code) => ({
    title: data.get(`labels.${code}.title`).trim() || null,
    fields: filledUnder(data, `labels.${code}.fields.`),
    values: Object.fromEntries(linesOf(data, code).map(pairIn).filter(Boolean)),
  });
  const hasWords = ([, { title, fields, values }]) => title || Object.keys({ ...fields, ...values }).length;
  return {
    summary: filledUnder(data, "summary."),
    labels: Object.fromEntries(data.getAll("language").map((code) => [code, labelsIn(code)]).filter(hasWords)),
  };
}

function Summary({ code, value, known }) {
  const box = useRef();
  const paths = Object.entries(known).flatMap(([root, names]) => names.map((name) => `${root}.${name}`));
  function insert(path) {
    const area = box.current.querySelector("textarea");
    area.setRangeText(`{${reference(path)}}`, area.selectionStart, area.selectionEnd, "end");
    area.focus();
  }
  return html`<div class="field" ref=${box}>
    <${Field}
      label=${t("What is being approved")}
      hint=${t("One sentence. Press a field to put its value in.")}
      name="summary.${code}"
      rows="2"
      value=${value}
    />
    <div class="picks">${paths.map((path) => html`<button type="button" onClick=${() => insert(path)}>${path}</button>`)}</div>
  </div>`;
}

/** `names` are the fields that a customer can come across. A read has no summary, and so no `known`. */
export function Words({ tool, names, known }) {
  return languagesOf(tool.summary, tool.labels).map((code) => {
    const { title, fields = {}, values = {} } = tool.labels[code] ?? {};
    const label = (name) => (Object.hasOwn(fields, name) ? fields[name] : "");
    const isWritten = code in tool.summary || code in tool.labels;
    return html`<details key=${code} role="group" aria-label=${languageName(code)}>
      <summary>${languageName(code)} ${isWritten && html`<span class="badge good">${t("Written")}</span>`}</summary>
      <div class="stack">
        <input type="hidden" name="language" value=${code} />
        ${known && html`<${Summary} code=${code} value=${tool.summary[code]} known=${known} />`}
        <${Field} label=${t("The tool's name")} name="labels.${code}.title" value=${title} />
        <div class="fields">
          ${[...new Set([...names, ...Object.keys(fields)])].map(
            (name) => html`<${Field} key=${name} label=${t("Word for {name}", { name })} name="labels.${code}.fields.${name}" value=${label(name)} />`,
          )}
        </div>
        <${Field}
          label=${t("Words for values")}
          hint=${t("One on each line, such as: in_transit = On its way")}
          name="labels.${code}.values"
          rows="3"
          value=${Object.entries(values).map((pair) => pair.join(" = ")).join("\n")}
        />
      </div>
    </details>`;
  });
}
