// The browser holds what is typed. Nothing that is rendered, a refusal included, can lose it.

import { createContext } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWork } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience } from "../labels.js";
import { besideField, fieldOf, mistakeIn, plainly } from "../refusals.js";
import { Icon, Note } from "./basics.js";
import { Opens } from "./dialog.js";
import { toast } from "./toasts.js";

const Fault = createContext({});

/**
 * The second click of a double click, or a key that is held down. By then the work may be done,
 * and another button may have come under the pointer.
 */
const isRepeat = (event) => event.detail > 1 || (event.repeat && event.key === "Enter");

/** The field that a path such as `sections.0.name` leads to: the deepest that the form has. */
export function fieldAt(form, path) {
  const depth = ({ dataset: { field } }) => {
    const start = `.${path}.`.lastIndexOf(`.${field}.`);
    return start < 0 ? 0 : start + field.length;
  };
  return [...form.querySelectorAll("[data-field]")].filter(depth).sort((a, b) => depth(b) - depth(a))[0];
}

export const firstInvalid = (form) => form.querySelector(":is(input, textarea, select):invalid");

function bringForward(field) {
  field.closest("details")?.setAttribute("open", "");
  field.querySelector("input, textarea, select")?.focus();
  field.scrollIntoView({ block: "nearest" });
}

/**
 * `run(data, form)` gets the FormData, with the name and value of the button that was pressed.
 * A refusal is shown beside the field that has the API's name for it, or else above the buttons.
 */
export function Form({ submit, run, class: kind, tone = "primary", buttons, formRef, footer, children }) {
  const { isBusy, error, run: work } = useWork();
  const [mended, setMended] = useState(null);
  const [ownRef, refusal] = [useRef(), useRef()];
  const form = formRef ?? ownRef;
  const field = error && fieldOf(error) && fieldAt(form.current, fieldOf(error));
  useLayoutEffect(() => {
    if (field) bringForward(field);
    else refusal.current?.scrollIntoView({ block: "center" });
  }, [error]);

  function onSubmit(event) {
    event.preventDefault();
    const element = form.current;
    work(() => {
      const invalid = firstInvalid(element);
      if (invalid) throw mistakeIn(invalid);
      return run(new FormData(element, event.submitter), element);
    });
  }

  function ignoreRepeat(event) {
    const { target, type } = event;
    const submits = target.matches("input") ? type === "keydown" : target.closest("button")?.type === "submit";
    if (submits && isRepeat(event)) event.preventDefault();
  }

  const fault = field && error !== mended ? { name: field.dataset.field, error } : {};
  return html`<form
    ref=${form}
    class=${kind}
    novalidate
    aria-busy=${isBusy}
    onSubmit=${onSubmit}
    onClick=${ignoreRepeat}
    onKeyDown=${ignoreRepeat}
    onInput=${({ target }) => field?.contains(target) && setMended(error)}
  >
    <${Fault.Provider} value=${fault}>${children}<//>
    ${error && !field && html`<div class="refusal" ref=${refusal}><${Note} tone="bad">${plainly(error)}<//></div>`}
    ${footer}
    <div class="row">
      <button class=${tone} aria-disabled=${isBusy}>${submit}</button>
      ${buttons}
    </div>
  </form>`;
}

function useFault(name, expected) {
  const fault = useContext(Fault);
  return name && fault.name === name ? besideField(fault.error, expected) : null;
}

/**
 * An input; a text area if it has `rows`; a choice if it has `options`, each [value, text].
 * `expected` says how it is written, for when it is not. `field` is the API's name, if not `name`.
 */
export function Field({ label, hint, value, options, expected, field, ...attributes }) {
  const id = useId();
  const usual = attributes.type === "email" ? t("Write an address such as name@shop.example.") : undefined;
  const fault = useFault(field ?? attributes.name, expected ?? usual);
  const described = [fault && `${id}-fault`, hint && `${id}-hint`].filter(Boolean).join(" ");
  const common = { id, "aria-describedby": described || null, "aria-invalid": fault && true, ...attributes };
  const option = ([code, text]) =>
    html`<option value=${code} selected=${code === value}>${text}</option>`;
  const control = options
    ? html`<select ...${common}>${options.map(option)}</select>`
    : html`<${attributes.rows ? "textarea" : "input"} defaultValue=${value ?? ""} ...${common} />`;
  return html`<div class="field" data-field=${field ?? attributes.name}>
    <label for=${id}>${label}</label>
    ${control} ${fault && html`<small id="${id}-fault" class="fault" role="alert">${fault}</small>`}
    ${hint && html`<small id="${id}-hint">${hint}</small>`}
  </div>`;
}

/** Controls that together make the API's one field `name`. */
export function Group({ label, hint, name, class: kind, children }) {
  const fault = useFault(name);
  return html`<fieldset class=${kind} data-field=${name}>
    ${label && html`<legend>${label}</legend>`}
    ${children} ${fault && html`<small class="fault" role="alert">${fault}</small>`}
    ${hint && html`<small>${hint}</small>`}
  </fieldset>`;
}

export function Check({ label, checked, ...attributes }) {
  return html`<label class="check">
    <input type="checkbox" defaultChecked=${checked} ...${attributes} />${label}
  </label>`;
}

/** Several of `options` may be ticked. Read them with `data.getAll(name)`. */
export function Checks({ label, hint, name, options, value }) {
  return html`<${Group} ...${{ label, hint, name }}>
    <div class="row">
      ${options.map(
        ([code, text]) =>
          html`<${Check} key=${code} label=${text} name=${name} value=${code} checked=${value.includes(code)} />`,
      )}
    </div>
  <//>`;
}

export function Audience({ value = ["visitor", "customer", "staff"], hint }) {
  const options = audience.options();
  return html`<${Checks} label=${t("Audience")} name="audience" ...${{ options, value, hint }} />`;
}

/** A button whose `onPress` happens once, however it is pressed. */
export function Button({ onPress, children, ...attributes }) {
  return html`<button
    type="button"
    onClick=${(event) => isRepeat(event) || onPress()}
    onKeyDown=${(event) => isRepeat(event) && event.preventDefault()}
    ...${attributes}
  >
    ${children}
  </button>`;
}

/** A button that does one thing at once. */
export function Act({ label, icon, class: kind, run, done }) {
  const { isBusy, run: work } = useWork();
  async function act() {
    try {
      await run();
      if (done) toast(done);
    } catch (error) {
      toast(plainly(error), "bad");
    }
  }
  return html`<${Button} class=${kind} aria-disabled=${isBusy} onPress=${() => work(act)}>
    ${icon && html`<${Icon} name=${icon} />`}${label}
  <//>`;
}

/** A button for what cannot be undone. It says what will follow, and asks first. */
export function Confirm({ label, run, children }) {
  return html`<${Opens} label=${label} class="quiet danger">
    ${(close) => html`<${Form}
      submit=${label}
      tone="primary danger"
      run=${() => run().then(close)}
      buttons=${html`<${Button} onPress=${close}>${t("Cancel")}<//>`}
    >
      <p>${children}</p>
    <//>`}
  <//>`;
}
