// A staged write: exactly what will be done, the buttons that decide it, and how it went.

import { Icon, html } from "./html.js";

const ICONS = {
  succeeded: "check",
  failed: "alert",
  unknown: "alert",
  rejected: "cross",
  expired: "cross",
};

/** Of the cards for one action, only the latest has buttons and tells a screen reader of changes. */
export function ActionCard({ action, number, isShownLater, conversation, words }) {
  const isPending = action.status === "pending";
  const isOurs = isPending && action.approval === "owner";
  const hasButtons = isOurs && !isShownLater;
  const name = action.title ? visible(action.title) : label(action.tool);
  const title = number ? `${number}. ${name}` : name;
  const exact = Object.entries(action.arguments).map(([key, value]) => [label(key), spelledOut(value)]);
  const details = (action.details ?? []).map(({ label, value }) => [visible(label), spelledOut(value)]);
  const waiting = isOurs ? words[isShownLater ? "askedBelow" : "pending"] : words.awaitsStaff;

  const decide = (decision) => (event) => {
    event.target.closest(".action").focus(); // The buttons are about to go.
    conversation.actions.decide(action, decision);
  };
  const button = (decision) =>
    html`<button class=${decision} disabled=${action.isDeciding} onClick=${decide(decision)}>
      ${words[decision]}
    </button>`;

  return html`<div class="action ${action.status}" role="group" aria-label=${title} tabindex="-1">
    <h3 dir="auto">${title}</h3>
    <${Pairs} pairs=${action.title ? details : exact} />
    ${action.title &&
    html`<details>
      <summary>${words.exactly}</summary>
      <p>${label(action.tool)}</p>
      <${Pairs} pairs=${exact} />
    </details>`}
    <p class="status" role=${isShownLater ? null : "status"}>
      <${Icon} name=${ICONS[action.status] ?? "clock"} />
      ${isPending ? waiting : words[action.status]}
    </p>
    ${action.status === "rejected" &&
    action.reason &&
    html`<p class="problem" role="alert">${action.reason}</p>`}
    ${hasButtons && action.problem && html`<p class="problem" role="alert">${words[action.problem]}</p>`}
    ${hasButtons && html`<div class="decisions">${button("reject")}${button("confirm")}</div>`}
  </div>`;
}

const Pairs = ({ pairs }) =>
  html`<dl>${pairs.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;

function label(name) {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  return visible(spaced.charAt(0).toUpperCase() + spaced.slice(1).toLowerCase());
}

const spelledOut = (value) =>
  visible(value && typeof value === "string" ? value : JSON.stringify(value, null, 1));

/** Invisible characters could hide or reorder a part of what is being approved. */
const visible = (text) =>
  text.replace(/(?!\n)\p{C}/gu, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);
