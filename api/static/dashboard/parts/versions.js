// The history of something that is saved in versions under `path`: the pack, or the instructions.

import { post, put } from "../api.js";
import { dateTime } from "../format.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Loaded } from "./basics.js";
import { Opens } from "./dialog.js";
import { Form } from "./forms.js";
import { toast } from "./toasts.js";

function Version({ path, entry: { version, current }, textOf, warning, onRestored }) {
  async function restore() {
    const restored = await post(`${path}/versions/${version}/restore`);
    toast(t("Saved as version {version}", restored));
    onRestored();
  }
  return html`<${Loaded} from=${useGet(`${path}/versions/${version}`)}>
    ${(found) => html`
      ${!current && html`<${Form} submit=${t("Restore")} run=${restore}><p>${warning}</p><//>`}
      <pre tabindex="0">${textOf(found)}</pre>
    `}
  <//>`;
}

/** The way back from the first version: `blank` is saved as a new one. */
function Beginning({ path, blank, onRestored }) {
  async function restore() {
    toast(t("Saved as version {version}", await put(path, blank)));
    onRestored?.();
  }
  return html`<li>
    <div class="row">
      <${Opens} class="quiet" label=${t("Before version 1")}>
        ${(close) => html`<${Form} submit=${t("Restore")} run=${() => restore().then(close)}>
          <p>${t("This saves an empty version, which works as if there had never been one. The others are kept.")}</p>
        <//>`}
      <//>
    </div>
  </li>`;
}

/** `textOf` gives a version as text, and `warning` says what restoring one will do. */
export function Versions({ path, none, blank, onRestored, ...shown }) {
  const row = (entry) => html`<li key=${entry.version} class="row spread">
    <${Opens} class="quiet" label=${t("Version {version}", entry)}>
      ${(close) =>
        html`<${Version} ...${{ path, entry, ...shown }} onRestored=${() => (close(), onRestored?.())} />`}
    <//>
    ${entry.current && html`<span class="badge good">${t("In use")}</span>`}
    <small>${dateTime(entry.registered_at ?? entry.registeredAt)}</small>
  </li>`;
  const found = useList(`${path}/versions`, "versions", { query: { limit: 10 } });
  return html`<${Card} title=${t("Versions")}>
    <${Loaded} from=${found} empty=${html`<p class="muted">${none}</p>`}>
      ${(versions) => html`<ul class="entries">
        ${versions.map(row)} ${!found.more && html`<${Beginning} ...${{ path, blank, onRestored }} />`}
      </ul>`}
    <//>
  <//>`;
}
