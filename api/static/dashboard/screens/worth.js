import { may } from "../api.js";
import { dollars, number, percent } from "../format.js";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Loaded } from "../parts/basics.js";
import { Headlines, Shares } from "../parts/plots.js";
import { span } from "../parts/spans.js";

const described = (words) => Object.assign((code) => words[code][0], { tone: (code) => words[code][1] });
const orDash = (value, format) => (value === null ? "—" : format(value));

function Endings({ conversations: { in_progress: inProgress, ...ended } }) {
  const labels = described({
    confirmed: [t("Resolved, confirmed"), "good"],
    assumed: [t("Resolved, assumed"), "good"],
    with_staff: [t("Needed staff"), "info"],
    unresolved: [t("Not resolved"), "warn"],
  });
  return html`<${Card} title=${t("How conversations ended")}>
    <${Shares} counts=${ended} labels=${labels} />
    <small>
      ${t("Resolved means that no person was asked for or wrote. It is confirmed if the customer rated it 4 or 5. It is assumed if their last question was answered, they then wrote nothing for an hour, and they did not rate it 1 or 2.")}
      ${" "}${t("Still going on, and not counted yet: {n}.", { n: number(inProgress) })}
    </small>
  <//>`;
}

function Ratings({ ratings }) {
  const stars = (score) => ["★".repeat(score), score > 3 ? "good" : score > 2 ? "plain" : "bad"];
  const labels = described(Object.fromEntries([1, 2, 3, 4, 5].map((score) => [score, stars(score)])));
  return html`<${Card} title=${t("Ratings")}><${Shares} counts=${ratings} labels=${labels} /><//>`;
}

function headlines(worth) {
  const { confirmed, assumed, with_staff, unresolved } = worth.conversations;
  const share = (count) => percent(count / (confirmed + assumed + with_staff + unresolved || 1));
  const rated = Object.values(worth.ratings).reduce((sum, count) => sum + count);
  return [
    [
      t("Resolution rate"),
      orDash(worth.resolution_rate, percent),
      t("{confirmed} confirmed, {assumed} assumed", { confirmed: share(confirmed), assumed: share(assumed) }),
    ],
    [t("Satisfaction"), orDash(worth.satisfaction, percent), t("Rated 4 or 5. Ratings: {n}", { n: number(rated) })],
    [t("Staff's first reply"), orDash(worth.first_reply_seconds, span), t("Median, from the handoff or the next opening")],
    may("manage") && [
      t("Cost for each resolution"),
      orDash(worth.cost_per_resolution_usd, dollars),
      t("All spend, over those resolved"),
    ],
  ];
}

export function Worth({ days }) {
  return html`<${Loaded} from=${useGet(`insights/worth?days=${days}`, { every: 60 })}>
    ${(worth) => html`
      <${Headlines} figures=${headlines(worth)} />
      <div class="columns"><${Endings} ...${worth} /><${Ratings} ...${worth} /></div>
    `}
  <//>`;
}
