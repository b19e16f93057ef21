import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { dollars, number, percent, utcDay } from "../format.js";
import { useListener } from "../hooks.js";
import { html } from "../html.js";
import { language, t } from "../i18n.js";

const HEIGHT = 180;
const DARK = matchMedia("(prefers-color-scheme: dark)");
const GRID = "#8888882e";
const WHOLE_STEPS = [1, 2, 5, 7, 14, 30];

// Each stands out on both the light and the dark background.
export const COLOURS = { teal: "#14a394", violet: "#8b6ff0", amber: "#d97a06" };

function drawn({ colour, bars, dash }) {
  if (!bars) return { stroke: colour, width: 2, dash, points: { show: !dash, size: 4, fill: colour } };
  const paths = uPlot.paths.bars({ size: [0.7, 36], radius: 0.2 });
  return { fill: colour, width: 0, paths, points: { show: false } };
}

function options(element, { days, series, format, whole }, onDay) {
  const { color, fontFamily } = getComputedStyle(element);
  const axis = { stroke: color, font: `12px ${fontFamily}`, ticks: { show: false } };
  const named = (index) => (days[index] ? utcDay(days[index]) : "");
  const measured = (value) => (whole && !Number.isInteger(value) ? "" : format(value));
  return {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    hooks: { setCursor: [(plot) => onDay(plot.cursor.idx)] },
    scales: {
      x: { time: false, range: [-0.5, days.length - 0.5] },
      y: { range: (_, __, most) => [0, most ? most * 1.08 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 64,
        incrs: WHOLE_STEPS,
        grid: { show: false },
        values: (_, ticks) => ticks.map(named),
      },
      {
        ...axis,
        size: 58,
        grid: { stroke: GRID, width: 1 },
        values: (_, ticks) => ticks.map(measured),
      },
    ],
    series: [{}, ...series.map(drawn)],
  };
}

/** `series` are {label, colour, values, bars?, dash?}, with a value or null for each of `days`. */
export function Plot(props) {
  const { title, days, series, format } = props;
  const canvas = useRef();
  const [pointedAt, setPointedAt] = useState(null);
  const [isDark, setDark] = useState(DARK.matches);
  const theme = document.documentElement.dataset.theme;
  const day = Math.min(pointedAt ?? Infinity, days.length - 1);
  const shown = (value) => (value === null ? "—" : format(value));

  useListener(DARK, "change", () => setDark(DARK.matches));
  useLayoutEffect(() => {
    const element = canvas.current;
    const data = [days.map((_, index) => index), ...series.map(({ values }) => values)];
    const plot = new uPlot(options(element, props, setPointedAt), data, element);
    const sizes = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify([days, series]), language, theme, isDark]);

  return html`<div class="plot">
    <p class="readout" aria-hidden="true">
      <span>${utcDay(days[day])}</span>
      ${series.map(
        ({ label, colour, values }) =>
          html`<span><i style=${{ background: colour }}></i>${label} <b>${shown(values[day])}</b></span>`,
      )}
    </p>
    <div class="canvas" ref=${canvas} aria-hidden="true"></div>
    <div class="unseen">
      <table>
        <caption>${title}</caption>
        <tr><th>${t("Day")}</th>${series.map(({ label }) => html`<th>${label}</th>`)}</tr>
        ${days.map(
          (each, index) => html`<tr>
            <td>${utcDay(each)}</td>
            ${series.map(({ values }) => html`<td>${shown(values[index])}</td>`)}
          </tr>`,
        )}
      </table>
    </div>
  </div>`;
}

/** `figures` are [name, value, what it means]. One that is false is left out. */
export function Headlines({ figures }) {
  return html`<dl class="headlines">
    ${figures.filter(Boolean).map(
      ([name, value, meaning]) =>
        html`<div class="card"><dt>${name}</dt><dd>${value}</dd>${meaning && html`<dd>${meaning}</dd>`}</div>`,
    )}
  </dl>`;
}

function Bar({ share, tone, label, value }) {
  return html`<li>
    <span>${label}</span>
    <span class="muted">${value}</span>
    <span class="bar ${tone}"><i style=${{ width: `${Math.min(share, 1) * 100}%` }}></i></span>
  </li>`;
}

/** Parts of a whole. `counts` maps the codes that `labels` knows to their numbers. */
export function Shares({ counts, labels, href }) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0) || 1;
  return html`<ul class="bars">
    ${Object.entries(counts).map(
      ([code, count]) => html`<${Bar}
        label=${href ? html`<a href=${href(code)}>${labels(code)}</a>` : labels(code)}
        value="${number(count)} · ${percent(count / total)}"
        share=${count / total}
        tone=${labels.tone(code)}
      />`,
    )}
  </ul>`;
}

/** GET /v1/usage, against its limits. */
export function Allowances({ usage: { turns, spend_usd, today_spend_usd, limits } }) {
  const allowances = [
    [t("Spend today"), today_spend_usd, limits.daily_spend_usd, dollars],
    [t("Spend this month"), spend_usd, limits.monthly_spend_usd, dollars],
    [t("Turns this month"), turns, limits.monthly_turns, number],
  ];
  return html`<ul class="bars">
    ${allowances.map(([label, used, limit, format]) => {
      const share = limit ? used / limit : 1;
      const tone = share >= 1 ? "bad" : share >= 0.8 ? "warn" : "good";
      return html`<${Bar} value="${format(used)} / ${format(limit)}" ...${{ label, share, tone }} />`;
    })}
  </ul>`;
}
