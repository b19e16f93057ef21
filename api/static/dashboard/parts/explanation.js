// The parts of an answer's `meta`, for the turn inspector and the playground.

import { duration, exact } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience, intent, languageName, status } from "../labels.js";
import { link } from "../route.js";
import { Badge, Card, Chips, Facts, Outside } from "./basics.js";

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

function Call({ call }) {
  return html`<li>
    <div class="row spread">
      <a href=${link(`tools/${call.name}`)}><code>${call.name}</code></a>
      <span class="row">
        <small>${duration(call.ms)} · ${t("attempts: {n}", { n: call.attempts })}</small>
        <${Badge} of=${status} code=${call.status} />
      </span>
    </div>
    ${call.arguments && html`<pre>${exact(call.arguments)}</pre>`}
  </li>`;
}

export function Explanation({ meta: { explain, language, sources, knowledge } }) {
  const { route, memory, tool_calls: calls } = explain;
  return html`
    ${route &&
    html`<${Card} title=${t("Route")}><${RouteFacts} route=${route} language=${language} /><//>`}
    <${Card} title=${t("Tool calls")}>
      ${calls.length
        ? html`<ul class="entries">${calls.map((call) => html`<${Call} call=${call} />`)}</ul>`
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
