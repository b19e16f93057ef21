import { useState } from "preact/hooks";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { Field, Group } from "../../parts/forms.js";
import { FieldChoice } from "./sample.js";

const BY_HAND = -1;

function opened(expression, shapes) {
  const place = shapes.findIndex(({ read }) => read(expression));
  if (place === BY_HAND && !expression) return { expression, place: 0, given: [] };
  return { expression, place, given: shapes[place]?.read(expression) ?? [] };
}

function Answer({ answer: { label, type, roots, prefix }, known, ...attributes }) {
  // A blank answer would write no expression, and so save no guard.
  const needed = { label, required: true, pattern: ".*\\S.*", expected: t("Fill this in."), ...attributes };
  if (!roots) return html`<${Field} type=${type} step=${type && "any"} ...${needed} />`;
  const sources = { arguments: t("asked for"), facts: t("looked up") };
  const option = (root, path) => (prefix ? [path, path] : [`${root}.${path}`, `${path} (${sources[root]})`]);
  const options = roots.flatMap((root) => (known[root] ?? []).map((path) => option(root, path)));
  return html`<${FieldChoice} options=${options} ...${needed} />`;
}

/**
 * The form's field `name`: an expression, built as one of `shapes` or written by hand.
 * `known` lists the fields of each variable.
 */
export function Expression({ label, hint, name, value, shapes, known, children }) {
  const [state, setState] = useState(() => opened(value ?? "", shapes));
  const { expression, given } = state;
  const shape = shapes[state.place];
  const build = (place, answers) => setState({ place, given: answers, expression: shapes[place].write(answers) });

  function reshape({ target }) {
    const place = Number(target.value);
    if (place === BY_HAND) return setState({ ...state, place });
    const kept = (answer, at) => (answer.pattern === shape?.answers[at]?.pattern ? given[at] : "");
    build(place, shapes[place].read(expression) ?? shapes[place].answers.map(kept));
  }

  const answer = (each, at) => html`<${Answer}
    key="${state.place}.${at}"
    name="${name}:${at}"
    answer=${each}
    known=${known}
    value=${given[at]}
    onInput=${({ target }) => build(state.place, Object.assign([...given], { [at]: target.value.trim() }))}
  />`;
  const ways = [...shapes.map((each, place) => [place, each.label]), [BY_HAND, t("An expression")]];
  return html`<${Group} class="expression" name=${name} hint=${hint}>
    <div class="fields">
      <${Field} label=${label} options=${ways} value=${shape ? state.place : BY_HAND} onChange=${reshape} />
      ${shape?.answers.map(answer)} ${shape?.answers.length !== 0 && children}
    </div>
    ${shape
      ? html`<input type="hidden" name=${name} value=${expression} />${expression && html`<code class="muted">${expression}</code>`}`
      : html`<textarea
          class="source"
          name=${name}
          rows="2"
          spellcheck=${false}
          aria-label="${label}: ${t("An expression")}"
          required
          value=${expression}
          onInput=${({ target }) => setState({ ...state, expression: target.value })}
        ></textarea>`}
  <//>`;
}
