import { get, may } from "../api.js";
import { dollars, duration, number, percent } from "../format.js";
import { useFresh, useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { languageName, outcome } from "../labels.js";
import { Card, Empty, Icon, Loaded, Page, Tabs } from "../parts/basics.js";
import { Allowances, COLOURS, Headlines, Plot, Shares } from "../parts/plots.js";
import { link } from "../route.js";
import { Checklist } from "./checklist.js";
import { Unanswered } from "./unanswered.js";
import { LimitedVisitors } from "./visitors.js";
import { Worth } from "./worth.js";

const PERIODS = [7, 30, 90];
const HANDLED = ["answered", "direct", "greeting", "preference", "action_decided"];
const REFRESH = { every: 60 };
// A budget line far above the bars would flatten them. The meters show it in any case.
const BUDGET_LINE_FROM = 0.2;

function Waiting({ waiting }) {
  const calls = [
    [waiting.conversations, "inbox", link("inbox"), t("Conversations with staff")],
    [waiting.approvals, "shield-check", link("approvals"), t("Actions to approve")],
    [waiting.unknown_actions, "triangle-alert", link("approvals"), t("Results to check")],
  ].filter(([count]) => count);
  if (!calls.length) return null;
  return html`<div class="calls">
    ${calls.map(
      ([count, icon, href, text]) =>
        html`<a href=${href}><${Icon} name=${icon} /><span>${text}</span><b>${count}</b></a>`,
    )}
  </div>`;
}

function Volume({ turns, spend }) {
  const handled = HANDLED.reduce((sum, code) => sum + (turns.outcomes[code] ?? 0), -turns.found_nothing);
  const headlines = [
    [t("Turns"), number(turns.turns)],
    [t("Handled by the assistant"), percent(handled / turns.turns)],
    [t("Typical answer time"), duration(turns.latency.p50_ms)],
    may("manage") && [t("Spend"), spend ? dollars(spend.spend_usd) : "…"],
  ];
  return html`<${Headlines} figures=${headlines} />`;
}

function Daily({ title, days, children, ...plot }) {
  return html`<${Card} title=${title}>
    <${Plot} title=${title} days=${days.map(({ day }) => day)} ...${plot} />
    ${children}
  <//>`;
}

function Spend({ spend: { days }, usage }) {
  const values = days.map((day) => day.spend_usd);
  const budget = usage.limits.daily_spend_usd;
  const series = [{ label: t("Spend"), colour: COLOURS.violet, bars: true, values }];
  if (Math.max(...values) >= budget * BUDGET_LINE_FROM) {
    const line = { colour: COLOURS.amber, dash: [6, 4], values: days.map(() => budget) };
    series.push({ label: t("Daily budget"), ...line });
  }
  return html`<${Daily} title=${t("Spend against budget")} ...${{ days, series }} format=${dollars}>
    <${Allowances} usage=${usage} />
  <//>`;
}

function Plots({ turns, spend, usage }) {
  const { days } = turns;
  const latency = (name) => days.map((day) => day.latency?.[name] ?? null);
  return html`<div class="columns">
    <${Daily}
      title=${t("Turns a day")}
      days=${days}
      format=${number}
      whole
      series=${[
        { label: t("Turns"), colour: COLOURS.teal, bars: true, values: days.map((day) => day.turns) },
      ]}
    />
    <${Daily}
      title=${t("Time to answer")}
      days=${days}
      format=${duration}
      series=${[
        { label: t("Median"), colour: COLOURS.teal, values: latency("p50_ms") },
        { label: t("95th percentile"), colour: COLOURS.amber, values: latency("p95_ms") },
      ]}
    />
    ${spend && usage && html`<${Spend} spend=${spend} usage=${usage} />`}
    <div class="stack">
      <${Card} title=${t("Outcomes")}>
        <${Shares}
          counts=${turns.outcomes}
          labels=${outcome}
          href=${(code) => link("turns", { outcome: code })}
        />
      <//>
      <${Card} title=${t("Languages")}>
        <${Shares} counts=${turns.languages} labels=${languageName} />
      <//>
    </div>
  </div>`;
}

/** What only an admin may read. */
const useManaged = (path) => useFresh(path, async () => (may("manage") ? get(path) : null), REFRESH.every).data;

export function Overview({ query, waiting, session }) {
  const days = PERIODS.find((period) => period === Number(query.days)) ?? 30;
  const figures = useGet(`insights/turns?days=${days}`, REFRESH);
  const spend = useManaged(`insights/spend?days=${days}`);
  const usage = useManaged("usage");
  const tabs = PERIODS.map((n) => [link("overview", { days: n }), t("{n} days", { n }), n === days]);

  return html`<${Page} title=${t("Overview")} actions=${html`<${Tabs} label=${t("Period")} tabs=${tabs} />`}>
    <${Waiting} waiting=${waiting} />
    ${usage && html`<${LimitedVisitors} usage=${usage} />`}
    ${may("manage") && html`<${Checklist} tenant=${session.tenant} />`}
    <${Loaded} from=${figures}>
      ${(turns) =>
        turns.turns
          ? html`
              <${Worth} days=${days} />
              <${Unanswered} days=${days} />
              <${Volume} turns=${turns} spend=${spend} />
              <${Plots} turns=${turns} spend=${spend} usage=${usage} />
            `
          : html`<${Card}>
              <${Empty} icon="chart-column">
                ${t("Nobody wrote in this period. A turn is one message and its answer; they are counted here.")}
              <//>
            <//>`}
    <//>
  <//>`;
}
