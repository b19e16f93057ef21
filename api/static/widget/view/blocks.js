// An answer's blocks. Every string in them is plain text.

import { Icon, html } from "./html.js";

const SAFE_URL = /^(https?:\/\/|mailto:|tel:)/i;
// An address ends before the punctuation of its sentence, and keeps brackets that it opened.
const WEB = /\b(?:https?:\/\/|www\.)(?:[^\s<>()"«»“”\p{C}]|\(\w*\))+(?<![.,:;!?'…\]])/u;
const MAIL = /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/u;
const ADDRESS = new RegExp(`(${WEB.source}|${MAIL.source})`, "iu");

export function Block({ block, words }) {
  switch (block.type) {
    case "text":
      return html`<${Text} as=${block.heading ? "h3" : "p"} text=${block.text} isLinked />`;
    case "list":
      return html`<${block.ordered ? "ol" : "ul"}>
        ${block.items.map((item) => html`<li><${Text} text=${item} isLinked /></li>`)}
      <//>`;
    case "table":
      return html`<${Table} ...${block} label=${words.table} />`;
    case "code":
      return html`<pre class="wide" role="group" tabindex="0" aria-label=${words.code}>
        <code>${block.code}</code>
      </pre>`;
    case "link":
      return html`<p><${Link} url=${block.url} text=${block.text} /></p>`;
    default:
      return null;
  }
}

export const Text = ({ as = "p", text, isLinked, ...rest }) =>
  html`<${as} dir="auto" lang=${languageOf(text)} ...${rest}>${isLinked ? linked(text) : text}<//>`;

/** Each address in the text becomes a link, whose words are where it leads. */
const linked = (text) =>
  text
    .split(ADDRESS)
    .map((part, index) => (index % 2 ? html`<${Link} url=${urlOf(part)} text=${part} />` : part));

function urlOf(address) {
  if (/^https?:/i.test(address)) return address;
  return /^www\./i.test(address) ? `https://${address}` : `mailto:${address}`;
}

export function Link({ url, text }) {
  if (!SAFE_URL.test(url)) return html`<span>${text}</span>`;
  return html`<a href=${url} title=${url} target="_blank" rel="noopener noreferrer">
    ${text}<${Icon} name="link" />
  </a>`;
}

function Table({ columns, rows, label }) {
  const hasHeader = columns.some(Boolean);
  const heading = (name) => (name ? html`<th scope="col">${name}</th>` : html`<td />`);
  return html`<div class="wide" role="group" tabindex="0" aria-label=${label}>
    <table>
      ${hasHeader && html`<thead><tr>${columns.map(heading)}</tr></thead>`}
      <tbody>
        ${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${linked(cell)}</td>`)}</tr>`)}
      </tbody>
    </table>
  </div>`;
}

/** Gives a screen reader the right voice when a message is not in the page's language. */
function languageOf(text) {
  if (/\p{Script=Georgian}/u.test(text)) return "ka";
  return /\p{Script=Cyrillic}/u.test(text) ? "ru" : undefined;
}
