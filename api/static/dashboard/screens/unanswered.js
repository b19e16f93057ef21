import { number } from "../format.js";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { ceiling, outcome } from "../labels.js";
import { Badge, Card, Empty, Loaded, When } from "../parts/basics.js";
import { link } from "../route.js";

const SHOWN = 10;

/** Where each kind of failure is mended, as [text, link]. */
function mends({ reason, prompt, tool }) {
  const answer = [t("Write an answer"), link("knowledge", { question: prompt })];
  switch (reason) {
    case "out_of_scope":
      return [answer, [t("Teach its words"), link("pack", { try: prompt })]];
    case "no_answer":
      return [answer];
    case "output_tokens":
      return [[t("Ask for shorter answers"), link("pack", { focus: "tone" })]];
    case "tool_turns":
    case "time":
      return [tool ? [t("Review {tool}", { tool }), link(`tools/${tool}`)] : answer];
    default:
      return [[t("See the limits"), link("keys")]];
  }
}

function Question({ question }) {
  const { prompt, reason, count } = question;
  const labels = ceiling.options().some(([code]) => code === reason) ? ceiling : outcome;
  return html`<li class="row spread">
    <div class="grows">
      <a class="plain" href=${link(`turns/${question.turn_id}`)} dir="auto">${prompt}</a>
      <div class="row">
        <${Badge} of=${labels} code=${reason} />
        <small>${number(count)}× · <${When} at=${question.last_asked_at} /></small>
      </div>
    </div>
    <div class="row">
      ${mends(question).map(([text, href]) => html`<a class="button" href=${href}>${text}</a>`)}
    </div>
  </li>`;
}

export function Unanswered({ days }) {
  const found = useGet(`insights/unanswered?days=${days}&limit=${SHOWN}`);
  return html`<${Card}
    title=${t("Questions to mend")}
    about=${t("Refused or cut short, the most asked first.")}
  >
    <${Loaded} from=${found}>
      ${({ questions }) =>
        questions.length
          ? html`<ul class="entries">
              ${questions.map((question) => html`<${Question} question=${question} />`)}
            </ul>`
          : html`<${Empty} icon="circle-check">${t("Nothing was refused or cut short.")}<//>`}
    <//>
  <//>`;
}
