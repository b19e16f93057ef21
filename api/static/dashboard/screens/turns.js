import { may } from "../api.js";
import { dateTime, dollars, duration, number } from "../format.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { ceiling, outcome, ownerName, status } from "../labels.js";
import { Badge, Card, Empty, Facts, Icon, Loaded, Note, Page, Table, When } from "../parts/basics.js";
import { Blocks } from "../parts/blocks.js";
import { Explanation, Flagged } from "../parts/explanation.js";
import { Field } from "../parts/forms.js";
import { Mends } from "../parts/mend.js";
import { go, link } from "../route.js";

const DRAFT = -1; // In place of a version of the instructions.

function Result({ turn }) {
  return html`<span class="row">
    ${turn.outcome && html`<${Badge} of=${outcome} code=${turn.outcome} />`}
    ${turn.ms === null && html`<${Badge} of=${status} code="executing" />`}
    ${turn.ceiling && html`<${Badge} of=${ceiling} code=${turn.ceiling} />`}
    ${turn.found_nothing && html`<span class="badge warn">${t("Found nothing")}</span>`}
    ${turn.flagged && html`<${Flagged} />`}
    ${turn.evaluation && html`<span class="badge plain">${t("Evaluation")}</span>`}
  </span>`;
}

function Cost({ turn }) {
  const columns = [
    [t("Model"), (charge) => html`<code>${charge.model}</code>`],
    [t("Tokens in"), (charge) => number(charge.input_tokens)],
    [t("Tokens out"), (charge) => number(charge.output_tokens)],
    [t("Cost"), (charge) => `${charge.estimated ? "≈ " : ""}${dollars(charge.cost_usd)}`],
  ];
  return html`<${Card} title=${t("Cost")} actions=${html`<strong>${dollars(turn.cost_usd)}</strong>`}>
    ${turn.charges.length
      ? html`<${Table} rows=${turn.charges} columns=${columns} />`
      : html`<p class="muted">${t("No model was called.")}</p>`}
  <//>`;
}

function Exchange({ turn }) {
  return html`<${Card}>
    <div class="message user near"><${Blocks} of=${{ text: turn.prompt }} /></div>
    ${turn.answer?.text && html`<div class="message assistant far"><${Blocks} of=${turn.answer} /></div>`}
    ${turn.merged_into &&
    html`<${Note}>
      <a href=${link(`turns/${turn.merged_into}`)}>${t("A later turn answered this message too.")}</a>
    <//>`}
    <${Facts}
      facts=${[
        [t("Outcome"), html`<${Result} turn=${turn} />`],
        [t("Asked by"), ownerName(turn.owner)],
        [t("When"), dateTime(turn.created_at)],
        [t("Time to answer"), turn.ms !== null && duration(turn.ms)],
        [t("Mode"), turn.deep && t("Deep")],
        [t("Catalog version"), turn.catalog_version],
        [t("Pack version"), turn.pack_version],
        [t("Instructions version"), turn.instructions_version === DRAFT ? t("Draft") : turn.instructions_version],
      ]}
    />
    ${turn.answer && may("manage") && html`<div class="row"><${Mends} turnId=${turn.id} /></div>`}
  <//>`;
}

function Inspector({ id }) {
  const found = useGet(`turns/${id}/inspection`, { every: (turn) => turn.ms === null && 1 });
  const links =
    found.data &&
    html`
      <a class="button" href=${link(`inbox/${found.data.conversation_id}`)}>
        <${Icon} name="inbox" />${t("Read the conversation")}
      </a>
      ${found.data.temporal_url &&
      html`<a class="button" href=${found.data.temporal_url} target="_blank" rel="noopener noreferrer">
        <${Icon} name="external-link" />${t("Open in Temporal")}
      </a>`}
    `;
  return html`<${Page} title=${t("Turn inspector")} back=${link("turns")} actions=${links}>
    <${Loaded} from=${found}>
      ${(turn) => html`<div class="columns">
        <div class="stack"><${Exchange} turn=${turn} /><${Cost} turn=${turn} /></div>
        <div class="stack">${turn.answer && html`<${Explanation} meta=${turn.answer.meta} />`}</div>
      </div>`}
    <//>
  <//>`;
}

function TurnList({ query }) {
  const wanted = { outcome: query.outcome, flagged: query.flagged === "true" };
  const turns = useList("turns", "turns", { query: wanted, every: 10 });
  const columns = [
    [t("Message"), (turn) => html`<a class="excerpt" href=${link(`turns/${turn.id}`)}>${turn.prompt}</a>`],
    [t("Asked by"), (turn) => ownerName(turn.owner)],
    [t("Outcome"), (turn) => html`<${Result} turn=${turn} />`],
    [t("Time"), (turn) => (turn.ms === null ? "" : duration(turn.ms))],
    [t("Cost"), (turn) => dollars(turn.cost_usd)],
    [t("When"), (turn) => html`<${When} at=${turn.created_at} />`],
  ];
  const filter = html`<div class="filters">
    <${Field}
      label=${t("Outcome")}
      options=${[["", t("Any")], ...outcome.options()]}
      value=${wanted.outcome ?? ""}
      onChange=${({ target }) => go("turns", { ...wanted, outcome: target.value })}
    />
    <label class="check">
      <input
        type="checkbox"
        checked=${wanted.flagged}
        onChange=${({ target }) => go("turns", { ...wanted, flagged: target.checked })}
      />${t("Flagged only")}
    </label>
  </div>`;
  return html`<${Page}
    title=${t("Turns")}
    about=${t("Each message and its answer. Open one to see how it came about.")}
    actions=${filter}
  >
    <${Card}>
      <${Loaded} from=${turns} empty=${html`<${Empty} icon="scan-search">${t("No such turns yet.")}<//>`}>
        ${(rows) => html`<${Table} rows=${rows} columns=${columns} />`}
      <//>
    <//>
  <//>`;
}

export function Turns({ id, query }) {
  return id ? html`<${Inspector} id=${id} />` : html`<${TurnList} query=${query} />`;
}
