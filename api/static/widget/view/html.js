// Templates build elements, never HTML, so whatever is put into one stays text.
// Preact's hooks need an import map, which is the page's to set, so components are classes.

import htm from "../../vendor/htm/htm.mjs";
import { h } from "../../vendor/preact/preact.mjs";

export { Component, createRef, render } from "../../vendor/preact/preact.mjs";

export const html = htm.bind(h);

const ICONS = {
  alert: "M12 7v6m0 4v.01M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20",
  chat: "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4m1 5h8m-8 3.5h5",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clip: "m20 11-8.5 8.5a5 5 0 0 1-7-7L13 4a3.3 3.3 0 0 1 5 4.5l-8.5 8.5a1.7 1.7 0 0 1-2.5-2.5L14.5 7",
  clock: "M12 7v5l3 2M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20",
  cross: "m6 6 12 12M18 6 6 18",
  down: "m6 9.5 6 6 6-6",
  link: "M7 17 17 7M9 7h8v8",
  list: "M9 6h11M9 12h11M9 18h11M4 6v.01M4 12v.01M4 18v.01",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zm-4 5a7 7 0 0 0 14 0m-7 7v3",
  page: "M6 3h8l5 5v13H6zm4 10h5m-5 4h5",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 21a7 6 0 0 1 14 0",
  photo: "M4 4h16v16H4zm0 12 5-5 8 9M15 9v.01",
  plus: "M12 5v14M5 12h14",
  star: "m12 3 2.7 5.8 6.3.8-4.6 4.4 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z",
  stop: "M7 7h10v10H7z",
  up: "M12 19V5m-6 6 6-6 6 6",
};

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const IconButton = ({ icon, label, ...rest }) =>
  html`<button type="button" aria-label=${label} title=${label} ...${rest}>
    <${Icon} name=${icon} />
  </button>`;
