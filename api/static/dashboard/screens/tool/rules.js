// When a write is refused, and when it needs staff.

import { useState } from "preact/hooks";
import { number } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { languageName } from "../../labels.js";
import { Icon } from "../../parts/basics.js";
import { Button, Field } from "../../parts/forms.js";
import { Expression } from "./expression.js";
import { lookupShapes, reference, ruleShapes, sumShapes } from "./shapes.js";
import { filledUnder, languagesOf } from "./words.js";

const HOUR = 3600;
const DAY = 24 * HOUR;

export function rulesOf(data) {
  const rows = (list, read) => data.getAll(list).map((_, place) => read(`${list}.${place}`));
  function outcome(row) {
    const texts = filledUnder(data, `${row}.message.`);
    const isPlain = Object.keys(texts).every((language) => language === "en");
    return { then: data.get(`${row}.then`), message: isPlain ? (texts.en ?? null) : texts };
  }
  const tool = data.get("lookup.tool");
  return {
    lookup: tool ? { tool, arguments: filledUnder(data, "lookup.arguments.") } : null,
    rules: rows("rules", (row) => ({ when: data.get(`${row}.when`), ...outcome(row) })),
    allowances: rows("allowances", (row) => ({
      sum: data.get(`${row}.sum`),
      seconds: Number(data.get(`${row}.seconds`)),
      at_most: Number(data.get(`${row}.at_most`)),
      per: data.get(`${row}.per`),
      ...outcome(row),
    })),
  };
}

export function Lookup({ tool, reads, read, known, onChange }) {
  const isSaved = read?.name === tool.lookup?.tool;
  const saved = (isSaved && tool.lookup?.arguments) || {};
  const open = Object.keys(read?.parameters.properties ?? {}).filter((name) => !Object.hasOwn(read.bind, name));
  const namesake = (name) => (!isSaved && known.arguments.includes(name) ? reference(`arguments.${name}`) : "");
  return html`
    <${Field}
      label=${t("First look up")}
      hint=${t("Rules and the summary can use what it finds. If it finds nothing that the person may see, the action is refused.")}
      name="lookup.tool"
      options=${[["", t("Nothing")], ...reads.map(({ name }) => [name, name])]}
      value=${read?.name ?? ""}
      onChange=${({ target }) => onChange(target.value)}
    />
    ${[...new Set([...open, ...Object.keys(saved)])].map(
      (name) => html`<${Expression}
        key="${read.name}.${name}"
        label=${t("Its {name} is", { name })}
        name="lookup.arguments.${name}"
        value=${Object.hasOwn(saved, name) ? saved[name] : namesake(name)}
        shapes=${lookupShapes()}
        known=${known}
      />`,
    )}
  `;
}

function Then({ row, value }) {
  const options = [["staff", t("Ask staff")], ["deny", t("Refuse")]];
  return html`<${Field} label=${t("Then")} name="${row}.then" options=${options} value=${value} />`;
}

function Message({ row, message }) {
  const texts = typeof message === "string" ? { en: message } : (message ?? {});
  return html`<details>
    <summary>${t("What a refused customer is told")}</summary>
    <div class="fields">
      ${languagesOf(texts).map(
        (code) => html`<${Field} label=${languageName(code)} name="${row}.message.${code}" value=${texts[code]} />`,
      )}
    </div>
  </details>`;
}

/** The form's list `name`. Its child draws a row, from its item and its place such as `rules.0`. */
function Rows({ name, items, blank, addition, titled, children }) {
  const keyed = (item) => ({ key: Math.random(), item });
  const [rows, setRows] = useState(() => items.map(keyed));
  const raise = (place) => setRows(rows.toSpliced(place - 1, 2, rows[place], rows[place - 1]));
  return html`
    ${rows.map((row, place) => {
      const title = titled(place + 1);
      return html`<div key=${row.key} class="rule" role="group" aria-label=${title}>
        <input type="hidden" name=${name} />
        <div class="row">
          <strong class="grows">${title}</strong>
          ${name === "rules" && place > 0 && html`<${Button} class="quiet" onPress=${() => raise(place)}>${t("Move up")}<//>`}
          <${Button} class="quiet" aria-label="${t("Remove")}: ${title}" onPress=${() => setRows(rows.toSpliced(place, 1))}>
            <${Icon} name="x" />
          <//>
        </div>
        ${children(row.item, `${name}.${place}`)}
        <${Message} row="${name}.${place}" message=${row.item.message} />
      </div>`;
    })}
    <div class="row">
      <${Button} onPress=${() => setRows([...rows, keyed(blank)])}><${Icon} name="plus" />${addition}<//>
    </div>
  `;
}

export function Rules({ rules, known }) {
  return html`<${Rows} name="rules" items=${rules} blank=${{}} addition=${t("Add a rule")} titled=${(n) => t("Rule {n}", { n })}>
    ${(rule, row) => html`
      <${Expression} label=${t("If")} name="${row}.when" value=${rule.when} shapes=${ruleShapes()} known=${known} />
      <div class="fields"><${Then} row=${row} value=${rule.then} /></div>
    `}
  <//>`;
}

function periods(seconds) {
  const usual = [[HOUR, t("An hour")], [DAY, t("A day")], [7 * DAY, t("A week")], [30 * DAY, t("30 days")]];
  return usual.some(([each]) => each === seconds) ? usual : [...usual, [seconds, t("{n} s", { n: number(seconds) })]];
}

export function Allowances({ allowances, known }) {
  const scopes = [["owner", t("Each person")], ["tenant", t("Everyone together")]];
  return html`<${Rows}
    name="allowances"
    items=${allowances}
    blank=${{ seconds: DAY }}
    addition=${t("Add an allowance")}
    titled=${(n) => t("Allowance {n}", { n })}
  >
    ${(allowance, row) => html`
      <${Expression} label=${t("Add up")} name="${row}.sum" value=${allowance.sum} shapes=${sumShapes()} known=${known} />
      <div class="fields">
        <${Field} label=${t("At most")} name="${row}.at_most" type="number" min="0" step="any" value=${allowance.at_most} required />
        <${Field} label=${t("Within")} name="${row}.seconds" options=${periods(allowance.seconds)} value=${allowance.seconds} />
        <${Field} label=${t("Counted for")} name="${row}.per" options=${scopes} value=${allowance.per} />
        <${Then} row=${row} value=${allowance.then} />
      </div>
    `}
  <//>`;
}
