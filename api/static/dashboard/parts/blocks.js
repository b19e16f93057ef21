import { html } from "../html.js";
import { t } from "../i18n.js";
import { Action, numbered, titleOf } from "./action.js";
import { Chips, Outside } from "./basics.js";

function Block({ block, actions, later }) {
  switch (block.type) {
    case "list":
      return html`<${block.ordered ? "ol" : "ul"}>
        ${block.items.map((item) => html`<li>${item}</li>`)}
      <//>`;
    case "table":
      return html`<div class="wide" role="group" aria-label=${t("Table")} tabindex="0">
        <table>
          <thead><tr>${block.columns.map((name) => html`<th>${name}</th>`)}</tr></thead>
          <tbody>
            ${block.rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
          </tbody>
        </table>
      </div>`;
    case "code":
      return html`<pre>${block.code}</pre>`;
    case "link":
      return html`<p><${Outside} url=${block.url}>${block.text}<//></p>`;
    case "choices":
      return html`<${Chips} items=${block.options.map(({ label }) => label)} />`;
    case "action": {
      // The block holds the status of when it was written, so it gives no buttons by itself.
      const action = actions.find(({ id }) => id === block.id);
      const isShownLater = later.some(({ blocks }) => blocks.some(({ id }) => id === block.id));
      if (action) return html`<${Action} action=${action} number=${block.number} isShownLater=${isShownLater} />`;
      return html`<p class="action"><strong>${numbered(titleOf(block), block.number)}</strong></p>`;
    }
    default:
      return html`<p>${block.text}</p>`;
  }
}

/**
 * A message or an answer. `actions` are its conversation's, as they are now.
 * An action that one of the `later` messages shows again has its buttons there.
 */
export function Blocks({ of: { text, blocks }, actions = [], later = [] }) {
  const shown = blocks?.length ? blocks : [{ type: "text", text }];
  return html`<div class="blocks" dir="auto">
    ${shown.map((block) => html`<${Block} ...${{ block, actions, later }} />`)}
  </div>`;
}
