// The parts of an answer's `meta`, for the turn inspector and the playground.

import { duration, exact } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience, intent, languageName, status } from "../labels.js";
import { link } from "../route.js";
import { Badge, Card, Chips, Facts, Outside } from "./basics.js";
import { Faults } from "./faults.js";

export function RouteFacts({ route, language, more = [] }) {
  return html`<${Facts}
    facts=${[
      [t("Intent"), html`<${Badge} of=${intent} code=${route.intent} />`],
      [t("Language"), `${languageName(language.detected)} → ${languageName(language.reply)}`],
      [t("Domains"), html`<${Chips} items=${route.domains} />`],
      [t("Tools offered"), html`<${Chips} items=${route.tools} />`],
      ...more,
    ]}
  />`;
}

export function Passages({ passages, aside }) {
  return html`<ul class="entries">
    ${passages.map(
      (passage) => html`<li>
        <div class="row spread">
          <strong><${Outside} url=${passage.url}>${passage.title}<//></strong>
          ${aside?.(passage)}
        </div>
        <p class="passage" dir="auto">${passage.text}</p>
      </li>`,
    )}
  </ul>`;
}

export function Flagged() {
  return html`<span class="badge bad">${t("Flagged")}</span>`;
}

function AnswerCheck({ check }) {
  // As text, never as links: the model may have made them up.
  const found = (items) => items.length > 0 && html`<${Chips} items=${items} />`;
  return html`<${Card}
    title=${t("Answer check")}
    about=${t("Links, ids and sums that the model wrote but was not given.")}
    actions=${check.flagged ? html`<${Flagged} />` : html`<span class="badge good">${t("Mended")}</span>`}
  >
    <${Facts}
      facts=${[
        [t("Sent back to the model"), found(check.sent_back)],
        [t("Links removed"), found(check.removed_links)],
        [t("Unknown ids"), found(check.unknown_ids)],
        [t("Unknown sums"), found(check.unknown_sums)],
      ]}
    />
  <//>`;
}

function Call({ call, route }) {
  // Tether's own tools are not in the catalog, so they have no page.
  const isOwn = call.name.startsWith("tether_") && !route?.tools.includes(call.name);
  const name = html`<code>${call.name}</code>`;
  return html`<li>
    <div class="row spread">
      ${isOwn ? name : html`<a href=${link(`tools/${call.name}`)}>${name}</a>`}
      <span class="row">
        <small>${duration(call.ms)} · ${t("attempts: {n}", { n: call.attempts })}</small>
        <${Badge} of=${status} code=${call.status} />
      </span>
    </div>
    ${call.arguments && html`<pre>${exact(call.arguments)}</pre>`}
  </li>`;
}

/** The playground shows the faults beside the answer instead. */
export function Explanation({ meta: { explain, language, sources, knowledge }, showsFaults = true }) {
  const { route, memory, check, tool_calls: calls } = explain;
  return html`
    ${showsFaults && html`<${Faults} faults=${explain.faults} />`}
    ${check && html`<${AnswerCheck} check=${check} />`}
    ${route &&
    html`<${Card} title=${t("Route")}><${RouteFacts} route=${route} language=${language} /><//>`}
    <${Card} title=${t("Tool calls")}>
      ${calls.length
        ? html`<ul class="entries">${calls.map((call) => html`<${Call} call=${call} route=${route} />`)}</ul>`
        : html`<p class="muted">${t("No tool was called.")}</p>`}
    <//>
    <${Card} title=${t("Sources")}>
      ${sources?.length
        ? html`<${Passages} passages=${sources} />`
        : html`<p><${Chips} items=${knowledge} none=${t("No document was used.")} /></p>`}
    <//>
    <${Card} title=${t("Memory")}>
      <${Facts}
        facts=${[
          [t("Audience"), audience(memory.owner)],
          [t("Earlier messages"), memory.prior_messages],
          [t("Preferences"), html`<${Chips} items=${memory.preference_keys} />`],
        ]}
      />
    <//>
  `;
}
