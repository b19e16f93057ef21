import { useState } from "preact/hooks";
import { get, may } from "../api.js";
import { number } from "../format.js";
import { useFresh } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { ceiling, outcome } from "../labels.js";
import { Badge, Card, Empty, Loaded, When } from "../parts/basics.js";
import { Act } from "../parts/forms.js";
import { markMended, Mends } from "../parts/mend.js";
import { link } from "../route.js";
import "../parts/steady.js";

const STEP = 10;
const MOST = 190;

function Reason({ reason }) {
  const bad = { found_nothing: t("Found nothing"), flagged: t("Flagged"), badly_rated: t("Badly rated") }[reason];
  if (bad) return html`<span class="badge warn">${bad}</span>`;
  const labels = ceiling.options().some(([code]) => code === reason) ? ceiling : outcome;
  return html`<${Badge} of=${labels} code=${reason} />`;
}

/** Where each kind of failure is mended. */
function Ways({ question: { reason, prompt, tool, turn_id: turnId } }) {
  const to = (href, text) => html`<a class="button" href=${href}>${text}</a>`;
  const answer = html`<${Mends} turnId=${turnId} ways=${["answer"]} />`;
  const review = tool && to(link(`tools/${tool}`), t("Review {tool}", { tool }));
  switch (reason) {
    case "badly_rated":
    case "flagged":
      return html`<${Mends} turnId=${turnId} />`;
    case "out_of_scope":
      return [answer, to(link("pack", { try: prompt }), t("Teach its words"))];
    case "no_answer":
    case "found_nothing":
      return [answer, review];
    case "output_tokens":
      return to(link("pack", { focus: "tone" }), t("Ask for shorter answers"));
    case "tool_turns":
    case "time":
      return review || answer;
    default:
      return to(link("keys"), t("See the limits"));
  }
}

function Question({ question }) {
  const { prompt, reason, count, comment, turn_id: turnId } = question;
  return html`<li class="row spread">
    <div class="grows">
      <a class="plain asked" href=${link(`turns/${turnId}`)} dir="auto">${prompt}</a>
      ${comment && html`<q class="muted" dir="auto">${comment}</q>`}
      <div class="row">
        <${Reason} reason=${reason} />
        <small>${number(count)}× · <${When} at=${question.last_asked_at} /></small>
      </div>
    </div>
    ${may("manage") &&
    html`<div class="row steady">
      <${Ways} question=${question} />
      <${Act} class="quiet" icon="check" label=${t("Mark as mended")} run=${() => markMended(turnId)} />
    </div>`}
  </li>`;
}

export function Unanswered({ days }) {
  const [shown, setShown] = useState(STEP);
  const found = useFresh(days, () => get(`insights/unanswered?days=${days}&limit=${shown + 1}`));
  function showMore() {
    setShown(shown + STEP);
    found.reload();
  }
  const more = found.data?.questions.length > shown && shown < MOST ? showMore : null;
  return html`<${Card}
    title=${t("Questions to mend")}
    about=${t("Refused, cut short, flagged or badly rated, the most asked first.")}
  >
    <${Loaded} from=${{ ...found, more }}>
      ${({ questions }) =>
        questions.length
          ? html`<ul class="entries">
              ${questions.slice(0, shown).map((each) => html`<${Question} key=${each.turn_id} question=${each} />`)}
            </ul>`
          : html`<${Empty} icon="circle-check">${t("Nothing is left to mend.")}<//>`}
    <//>
  <//>`;
}
