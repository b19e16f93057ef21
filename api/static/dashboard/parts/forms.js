// The browser holds what is typed. Nothing that is rendered, a refusal included, can lose it.

import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useWork } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience } from "../labels.js";
import { Icon, Note } from "./basics.js";
import { Opens } from "./dialog.js";
import { toast } from "./toasts.js";

/** `run(data, form)` gets the FormData, with the name and value of the button that was pressed. */
export function Form({ submit, run, class: kind, tone = "primary", buttons, children }) {
  const { isBusy, error, run: work } = useWork();
  const refusal = useRef();
  useLayoutEffect(() => void refusal.current?.scrollIntoView({ block: "center" }), [error]);

  function onSubmit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    work(() => run(new FormData(form, event.submitter), form));
  }

  return html`<form class=${kind} onSubmit=${onSubmit} aria-busy=${isBusy}>
    ${children}
    ${error && html`<div class="refusal" ref=${refusal}><${Note} tone="bad">${error.message}<//></div>`}
    <div class="row">
      <button class=${tone} aria-disabled=${isBusy}>${submit}</button>
      ${buttons}
    </div>
  </form>`;
}

/** An input; a text area if it has `rows`; a choice if it has `options`, each [value, text]. */
export function Field({ label, hint, value, options, ...attributes }) {
  const id = useId();
  const common = { id, "aria-describedby": hint && `${id}-hint`, ...attributes };
  const option = ([code, text]) =>
    html`<option value=${code} selected=${code === value}>${text}</option>`;
  const control = options
    ? html`<select ...${common}>${options.map(option)}</select>`
    : html`<${attributes.rows ? "textarea" : "input"} defaultValue=${value ?? ""} ...${common} />`;
  return html`<div class="field">
    <label for=${id}>${label}</label>
    ${control} ${hint && html`<small id="${id}-hint">${hint}</small>`}
  </div>`;
}

export function Check({ label, checked, ...attributes }) {
  return html`<label class="check">
    <input type="checkbox" defaultChecked=${checked} ...${attributes} />${label}
  </label>`;
}

/** Several of `options` may be ticked. Read them with `data.getAll(name)`. */
export function Checks({ label, hint, name, options, value }) {
  return html`<fieldset>
    <legend>${label}</legend>
    <div class="row">
      ${options.map(
        ([code, text]) =>
          html`<${Check} label=${text} name=${name} value=${code} checked=${value.includes(code)} />`,
      )}
    </div>
    ${hint && html`<small>${hint}</small>`}
  </fieldset>`;
}

export function Audience({ value = ["visitor", "customer", "staff"], hint }) {
  const options = audience.options();
  return html`<${Checks} label=${t("Audience")} name="audience" ...${{ options, value, hint }} />`;
}

/** A button that does one thing at once. */
export function Act({ label, icon, class: kind, run, done }) {
  const { isBusy, run: work } = useWork();
  async function act() {
    try {
      await run();
      if (done) toast(done);
    } catch (error) {
      toast(error.message, "bad");
    }
  }
  return html`<button type="button" class=${kind} aria-disabled=${isBusy} onClick=${() => work(act)}>
    ${icon && html`<${Icon} name=${icon} />`}${label}
  </button>`;
}

/** A button for what cannot be undone. It says what will follow, and asks first. */
export function Confirm({ label, run, children }) {
  return html`<${Opens} label=${label} class="quiet danger">
    ${(close) => html`<${Form}
      submit=${label}
      tone="primary danger"
      run=${() => run().then(close)}
      buttons=${html`<button type="button" onClick=${close}>${t("Cancel")}</button>`}
    >
      <p>${children}</p>
    <//>`}
  <//>`;
}
