// What a customer or a visitor may see of a read's result.

import { useState } from "preact/hooks";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { Expression } from "./expression.js";
import { FieldChoice, listsIn, valuesIn } from "./sample.js";
import { nothing, theirOwn } from "./shapes.js";

export function guardsOf(data) {
  const keep = data.get("filter.keep");
  return { guard: data.get("guard") || null, filter: keep ? { path: data.get("filter.path").trim(), keep } : null };
}

function Filter({ filter, result }) {
  const [chosen, setPath] = useState(filter?.path);
  const lists = listsIn(result);
  const path = chosen ?? [...lists.keys()][0] ?? "";
  return html`<${Expression}
    label=${t("Items of a list")}
    hint=${t("The other items are taken out before the assistant sees the list.")}
    name="filter.keep"
    value=${filter?.keep}
    shapes=${[nothing(t("All of them")), theirOwn("item")]}
    known=${{ item: valuesIn(lists.get(path)?.[0]) }}
  >
    <${FieldChoice}
      label=${t("Field that holds the list")}
      name="filter.path"
      placeholder=${t("The result itself")}
      options=${[...lists.keys()].map((each) => [each, each || t("The result itself")])}
      value=${path}
      onInput=${({ target }) => setPath(target.value)}
    />
  <//>`;
}

export function Guards({ tool, result }) {
  return html`
    <${Expression}
      label=${t("Results")}
      hint=${t("Any other result is answered as not found, and the assistant never sees it.")}
      name="guard"
      value=${tool.guard}
      shapes=${[nothing(t("All of them")), theirOwn("result")]}
      known=${{ result: valuesIn(result) }}
    />
    <${Filter} filter=${tool.filter} result=${result} />
  `;
}
