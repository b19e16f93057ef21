import { useState } from "preact/hooks";
import { html } from "../html.js";
import { t } from "../i18n.js";

const SHOWN_PX = 280;

const address = ({ id }) => `v1/attachments/${id}`;

/** What its writer typed and spoke. */
export const saidIn = ({ text, attachments }) =>
  [text, ...attachments.map(({ transcript }) => transcript)].filter(Boolean).join("\n");

/** A message in a list, where one with no words goes by its files. */
export const gist = (message) =>
  (saidIn(message) || message.attachments.map(({ name }) => name).join(", ")).slice(0, 200);

export function Attachments({ of: { attachments } }) {
  return attachments.map((file) => {
    const Kind = { photo: Photo, voice: Voice }[file.kind] ?? Download;
    return html`<${Kind} key=${file.id} file=${file} />`;
  });
}

const Download = ({ file }) =>
  html`<a class="attachment" href=${address(file)} download dir="auto">
    ${file.name}<small>${Math.ceil(file.size / 1024)} KB</small>
  </a>`;

/** Its size is given before it loads, so that the messages under it stay put. */
function Photo({ file }) {
  const [isLarge, setLarge] = useState(false);
  const scale = isLarge ? 1 : Math.min(1, SHOWN_PX / Math.max(file.width, file.height));
  const [width, height] = [file.width, file.height].map((side) => Math.ceil(side * scale));
  return html`
    <button class="photo" title=${t("Enlarge")} aria-pressed=${isLarge} onClick=${() => setLarge(!isLarge)}>
      <img src=${address(file)} alt=${file.name} width=${width} height=${height} loading="lazy" />
    </button>
    ${isLarge && html`<${Download} file=${file} />`}
  `;
}

const Voice = ({ file }) => html`
  <audio controls preload="metadata" src=${address(file)} aria-label=${t("Voice note")}></audio>
  ${file.transcript &&
  html`<div class="blocks">
    <small>${t("Transcript, which may have mistakes")}</small>
    <p dir="auto">${file.transcript}</p>
  </div>`}
`;
