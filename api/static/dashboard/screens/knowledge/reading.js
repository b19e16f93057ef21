// A document's chunks as headings, paragraphs and tables. A row comes as `Town: Gori | Price: 5`.

import { html } from "../../html.js";
import { t } from "../../i18n.js";

const HEADING = /^#{1,6}[ \t]+(.+)\n?/;

/** Each is [column, value]. A column is its name, and how many cells before it had that name. */
function cellsOf(paragraph) {
  const seen = new Map();
  return paragraph.split(" | ").map((cell) => {
    const [, name = "", value] = /^(?:(.+?): )?(.*)$/s.exec(cell);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [`${name}\n${seen.get(name)}`, value];
  });
}

const nameOf = (column) => column.split("\n")[0];
const isRow = (paragraph) => paragraph.includes(" | ") && !paragraph.includes("\n");

/** Empty cells are not written, so a row may lack some of its table's columns, or bring more. */
function fits(table, cells) {
  const columns = cells.map(([column]) => column);
  const named = columns.filter(nameOf);
  if (!named.length) return !table.columns.some(nameOf);
  const known = named.filter((column) => table.columns.includes(column));
  return known.length * 2 > Math.min(named.length, table.columns.filter(nameOf).length);
}

function addRow({ columns, rows }, cells) {
  let place = 0;
  for (const [column] of cells) {
    if (!columns.includes(column)) columns.splice(place, 0, column);
    place = columns.indexOf(column) + 1;
  }
  rows.push(new Map(cells));
}

function partsOf(chunks) {
  const parts = [];
  let above;
  for (const chunk of chunks) {
    for (const [at, paragraph] of chunk.split(/\n{2,}|\n(?=#{1,6}[ \t])/).entries()) {
      const heading = HEADING.exec(paragraph)?.[1];
      // A chunk opens by repeating the heading that it stands under.
      if (heading && (at > 0 || heading !== above)) parts.push({ heading });
      above = heading ?? above;
      const text = paragraph.replace(HEADING, "");
      if (isRow(text)) {
        const cells = cellsOf(text);
        if (!parts.at(-1)?.rows || !fits(parts.at(-1), cells)) parts.push({ columns: [], rows: [], text });
        addRow(parts.at(-1), cells);
      } else if (text) {
        parts.push({ text });
      }
    }
  }
  return parts;
}

function Part({ part: { heading, text, columns, rows } }) {
  if (heading) return html`<h3>${heading}</h3>`;
  const isNamed = columns?.some(nameOf);
  if (!rows || (rows.length === 1 && !isNamed)) return html`<p dir="auto">${text}</p>`;
  const head = (name) => (name ? html`<th scope="col">${name}</th>` : html`<td></td>`);
  return html`<div class="wide" role="group" aria-label=${t("Table")} tabindex="0">
    <table>
      ${isNamed && html`<thead><tr>${columns.map(nameOf).map(head)}</tr></thead>`}
      <tbody>
        ${rows.map((row) => html`<tr>${columns.map((column) => html`<td>${row.get(column)}</td>`)}</tr>`)}
      </tbody>
    </table>
  </div>`;
}

export function Reading({ chunks }) {
  return html`<div class="as-read">${partsOf(chunks).map((part) => html`<${Part} part=${part} />`)}</div>`;
}
