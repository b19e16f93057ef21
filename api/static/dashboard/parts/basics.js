import { useState } from "preact/hooks";
import { ago, dateTime } from "../format.js";
import { html } from "../html.js";
import { language, t } from "../i18n.js";
import { plainly } from "../refusals.js";

export function Icon({ name }) {
  const style = { maskImage: `url(dashboard/vendor/lucide-static/${name}.svg)` };
  return html`<span class="icon" style=${style} aria-hidden="true"></span>`;
}

/** A code from the API, in the words and tone that one of `labels.js` gives it. */
export function Badge({ of: labels, code }) {
  return html`<span class="badge ${labels.tone(code)}">${labels(code)}</span>`;
}

export function Chips({ items, none = "—" }) {
  if (!items?.length) return html`<span class="muted">${none}</span>`;
  return html`<span class="chips">${items.map((item) => html`<span>${item}</span>`)}</span>`;
}

export function When({ at }) {
  return html`<time datetime=${at} title=${dateTime(at)}>${ago(at)}</time>`;
}

export function Spinner() {
  return html`<div class="spinner" role="status" aria-label=${t("Loading")}></div>`;
}

export function Note({ tone = "info", lang, children }) {
  return html`<div class="note ${tone}" lang=${lang} role=${tone === "bad" ? "alert" : null}>${children}</div>`;
}

export function Empty({ icon, children }) {
  return html`<div class="empty">${icon && html`<${Icon} name=${icon} />`}<p>${children}</p></div>`;
}

export function Page({ title, about, back, actions, children }) {
  return html`<div class="page">
    <div class="heading">
      <div>
        ${back && html`<a class="back" href=${back}><${Icon} name="arrow-left" />${t("Back")}</a>`}
        <h1>${title}</h1>
        ${about && html`<p class="muted">${about}</p>`}
      </div>
      ${actions && html`<div class="row">${actions}</div>`}
    </div>
    ${children}
  </div>`;
}

export function Card({ title, about, actions, children }) {
  return html`<section class="card">
    ${title &&
    html`<div class="heading">
      <div>
        <h2>${title}</h2>
        ${about && html`<p class="muted">${about}</p>`}
      </div>
      ${actions && html`<div class="row">${actions}</div>`}
    </div>`}
    ${children}
  </section>`;
}

/** Shows what `useGet` or `useList` has: its child is a function of the data. */
export function Loaded({ from: { data, error, reload, more }, empty, children }) {
  return html`
    ${error &&
    html`<${Note} tone="bad">
      <span>${plainly(error)}</span>
      ${error.isPassing && html`<button onClick=${reload}>${t("Try again")}</button>`}
    <//>`}
    ${!data && !error && html`<${Spinner} />`}
    ${data && (data.length === 0 && empty !== undefined ? empty : children(data))}
    ${more && html`<button class="more" onClick=${more}>${t("Show more")}</button>`}
  `;
}

/** `columns` are [heading, row => cell]; one with no heading holds the row's buttons. */
export function Table({ rows, columns }) {
  const heading = (text) => text || html`<span class="unseen">${t("Actions")}</span>`;
  return html`<table class="listing">
    <thead>
      <tr>${columns.map(([text]) => html`<th scope="col">${heading(text)}</th>`)}</tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) => html`<tr key=${row.id}>
          ${columns.map(([text, cell]) => html`<td data-heading=${text}>${cell(row)}</td>`)}
        </tr>`,
      )}
    </tbody>
  </table>`;
}

/** `facts` are [name, value]; one with no value is left out. */
export function Facts({ facts }) {
  const known = facts.filter(([, value]) => value || value === 0);
  return html`<dl class="facts">
    ${known.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}
  </dl>`;
}

/** Links between the views of a screen: [href, text, whether it is the current one]. */
export function Tabs({ label, tabs }) {
  return html`<nav class="tabs" aria-label=${label}>
    ${tabs.map(([href, text, isOn]) => html`<a href=${href} aria-current=${isOn}>${text}</a>`)}
  </nav>`;
}

export function Code({ text }) {
  const [copied, setCopied] = useState(null);
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  // A page that is not served over https has no clipboard. A click selects the text there too.
  return html`<div class="code">
    <pre>${text}</pre>
    ${navigator.clipboard &&
    html`<button type="button" onClick=${copy} aria-live="polite">
      <${Icon} name=${copied === text ? "check" : "copy"} />
      ${copied === text ? t("Copied") : t("Copy")}
    </button>`}
  </div>`;
}

/** A link to another site, or its text alone if the address is of no kind that is safe to open. */
export function Outside({ url, children }) {
  if (!/^(https?:\/\/|mailto:|tel:)/i.test(url ?? "")) return children;
  return html`<a href=${url} target="_blank" rel="noopener noreferrer">${children}</a>`;
}

export function LanguageSwitch({ onLanguage }) {
  const [other, name] = language === "ka" ? ["en", "English"] : ["ka", "ქართული"];
  return html`<button class="quiet" lang=${other} onClick=${() => onLanguage(other)}>
    <${Icon} name="languages" />${name}
  </button>`;
}

/** The address at which this Tether is reached from where the dashboard is open. */
export const tetherUrl = () => new URL(".", location).href.slice(0, -1);
