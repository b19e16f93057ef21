// The fields of a sample result, and the controls that choose among them.

import { useState } from "preact/hooks";
import { items } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { Field } from "../../parts/forms.js";

const MOST_FIELDS = 200;
const MOST_ITEMS = 20;

const isRecord = (value) => value?.constructor === Object;

/** Each is [path, value], the shallowest first. A list at the top stands for its items. */
function entriesOf(result, { intoLists = false } = {}) {
  const records = (value, mayBeList) => (mayBeList ? [value].flat() : [value]).slice(0, MOST_ITEMS).filter(isRecord);
  const found = records(result, true).flatMap(Object.entries);
  for (const [path, value] of found) {
    if (found.length > MOST_ITEMS * MOST_FIELDS) break;
    const inner = records(value, intoLists).flatMap(Object.entries);
    found.push(...inner.map(([name, part]) => [`${path}.${name}`, part]));
  }
  return found;
}

const pathsOf = (entries) => [...new Set(entries.map(([path]) => path))].slice(0, MOST_FIELDS);

export const fieldsOf = (result, options) => pathsOf(entriesOf(result, options));

/** The fields that hold one value, which an expression can compare. */
export function valuesIn(record) {
  const entries = isRecord(record) ? entriesOf(record) : [];
  return pathsOf(entries.filter(([, value]) => !isRecord(value) && !Array.isArray(value)));
}

/** Each list by its path. A result that is a list has the empty path. */
export function listsIn(result) {
  const entries = Array.isArray(result) ? [["", result]] : entriesOf(result);
  return new Map(entries.filter(([, value]) => Array.isArray(value)));
}

/** One of `options`, each [value, text]. With none to offer, it is typed. */
export function FieldChoice({ options, value = "", ...attributes }) {
  if (!options.length) {
    return html`<${Field} value=${value} hint=${t("Fetch a sample result to choose from its fields.")} ...${attributes} />`;
  }
  const absent = value ? t("{name} (not in the sample)", { name: value }) : t("Choose…");
  const offered = options.some(([path]) => path === value) ? options : [[value, absent], ...options];
  return html`<${Field} key=${offered.join()} options=${offered} value=${value} ...${attributes} />`;
}

/**
 * Several of the `known` fields, typed with commas between or pressed. `has` says if a name is real.
 * `known` is null where no sample can be had.
 */
export function FieldList({ label, hint, name, value, known, has = (each) => known.includes(each), onChange }) {
  const [chosen, setChosen] = useState(value);
  const unknown = known?.length ? chosen.filter((each) => !has(each)) : [];

  function choose(names) {
    setChosen(names);
    onChange?.(names);
  }

  function toggle(path, { currentTarget: { form } }) {
    const names = chosen.includes(path) ? chosen.filter((each) => each !== path) : [...chosen, path];
    form.elements[name].value = names.join(", ");
    choose(names);
  }

  return html`<div class="field">
    <${Field}
      label=${label}
      hint=${known?.length !== 0 ? hint : `${hint} ${t("Fetch a sample result to choose from its fields.")}`}
      name=${name}
      value=${value.join(", ")}
      onInput=${({ target }) => choose(items(target.value))}
    />
    ${known?.length > 0 &&
    html`<div class="picks" role="group" aria-label=${t("{label}: the sample's fields", { label })}>
      ${known.map(
        (path) =>
          html`<button type="button" aria-pressed=${chosen.includes(path)} onClick=${(event) => toggle(path, event)}>${path}</button>`,
      )}
    </div>`}
    <small class="fault" role="status">
      ${unknown.length > 0 && t("The sample has no such field: {names}", { names: unknown.join(", ") })}
    </small>
  </div>`;
}
