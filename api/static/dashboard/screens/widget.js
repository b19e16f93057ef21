import { useState } from "preact/hooks";
import { get, patch, post } from "../api.js";
import { items } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Code, Loaded, Page, tetherUrl } from "../parts/basics.js";
import { EditForm, isSame, stale, useOpened } from "../parts/editing.js";
import { Act, Field } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";

const DEFAULT_COLOUR = "#2f55d4"; // The widget's own, which a tag without a colour gets.
const ESCAPES = { "&": "&amp;", '"': "&quot;", "<": "&lt;" };
const escaped = (text) => text.replace(/[&"<]/g, (character) => ESCAPES[character]);

function Origins() {
  const found = useOpened("tenant");
  const valuesOf = (data) => ({ allowed_origins: items(data.get("allowed_origins")) });
  const load = async () => ({ allowed_origins: (await get("tenant")).allowed_origins });
  // A tenant has no version, so the page itself looks for a save that came between.
  async function save(edited, read) {
    if (!isSame(await load(), read)) throw stale();
    await patch("tenant", edited);
    toast(t("Saved"));
  }
  return html`<${Card} title=${t("1. Allow your site")} about=${t("The widget works on these sites alone.")}>
    <${Loaded} from=${found}>
      ${({ allowed_origins }) => html`<${EditForm}
        key=${found.round}
        opened=${{ allowed_origins }}
        onDone=${found.reload}
        ...${{ valuesOf, load, save }}
      >
        <${Field}
          label=${t("Allowed origins")}
          hint=${t("One on each line, without a path.")}
          expected=${t("Write each origin like https://shop.example, with nothing after the site's name.")}
          name="allowed_origins"
          rows="3"
          placeholder="https://shop.example"
          value=${allowed_origins.join("\n")}
        />
      <//>`}
    <//>
  <//>`;
}

function Tag({ tenant }) {
  const [key, setKey] = useState(null);
  const [look, setLook] = useState({ title: tenant.name });
  const onInput = ({ target }) => setLook({ ...look, [target.name]: target.value });
  const attributes = Object.entries({ key: key ?? "YOUR_PUBLISHABLE_KEY", ...look })
    .filter(([, value]) => value)
    .map(([name, value]) => `\n  data-${name}="${escaped(value)}"`);
  const issue = async () => setKey((await post("keys", { kind: "publishable" })).key);

  return html`<${Card} title=${t("2. Paste the tag")} about=${t("On every page that should have the assistant.")}>
    <div class="fields" onInput=${onInput}>
      <${Field} label=${t("Title")} name="title" value=${tenant.name} />
      <${Field} label=${t("Colour")} name="color" type="color" value=${DEFAULT_COLOUR} />
      <${Field} label=${t("Position")} name="position" options=${[["right", t("Right")], ["left", t("Left")]]} />
    </div>
    <${Code} text=${`<script defer src="${tetherUrl()}/widget.js"${attributes.join("")}></script>`} />
    ${!key &&
    html`<div class="row">
      <${Act} class="primary" label=${t("Fill in a new key")} run=${issue} />
      <small>${t("Or use a publishable key that you have. Tether cannot show one twice.")}</small>
    </div>`}
  <//>`;
}

export function Widget({ session }) {
  return html`<${Page} title=${t("Widget")} about=${t("Put the assistant on your site in two steps.")}>
    <${Origins} />
    <${Tag} tenant=${session.tenant} />
  <//>`;
}
