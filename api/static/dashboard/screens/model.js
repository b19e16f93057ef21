import { useState } from "preact/hooks";
import { post, put, remove } from "../api.js";
import { dateTime, duration } from "../format.js";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Loaded, Note, Page } from "../parts/basics.js";
import { ifVersion, useOpened } from "../parts/editing.js";
import { Check, Confirm, Field, Form, Group } from "../parts/forms.js";
import { whyModelFailed } from "../parts/model.js";
import { toast } from "../parts/toasts.js";
import { isStale, mistake } from "../refusals.js";

const APIS = [
  ["responses", "Responses"],
  ["chat", "Chat Completions"],
];

function modelOf(data, opened) {
  const numberIn = (name) => (data.get(name) ? Number(data.get(name)) : null);
  const [input, output] = [numberIn("input"), numberIn("output")];
  if ((input === null) !== (output === null)) throw mistake("prices", t("Fill in both prices, or neither."));
  const model = data.get("model").trim();
  const otherPrices = model === opened.model ? opened.prices : {}; // Those for caching, which the form lacks.
  return {
    base_url: data.get("base_url"),
    api_key: data.has("no_key") ? "" : data.get("api_key") || null,
    api: data.get("api"),
    model,
    prices: input === null ? null : { ...otherPrices, input, output },
    context_tokens: numberIn("context_tokens"),
    temperature: numberIn("temperature"),
    sees_photos: { yes: true, no: false }[data.get("sees_photos")],
    fall_back: data.has("fall_back"),
  };
}

function Tested({ trial }) {
  const time = duration(trial.ms);
  if (!trial.ok) return html`<${Note} tone="warn">${whyModelFailed(trial.failure, trial.http_status)}<//>`;
  return trial.called_tool
    ? html`<${Note} tone="good">${t("The model answered in {time}, and called the tool that it was offered.", { time })}<//>`
    : html`<${Note} tone="warn">${t("The model answered in {time}, but called no tool. It may not use yours either.", { time })}<//>`;
}

function Fields({ opened }) {
  const { has_key: hasKey, prices } = opened;
  const photos = [
    ["", t("Only if it is OpenAI's")],
    ["yes", t("It sees them")],
    ["no", t("It does not see them")],
  ];
  return html`
    <${Field}
      label=${t("API address")}
      name="base_url"
      inputmode="url"
      value=${opened.base_url}
      placeholder="https://api.openai.com/v1"
      expected=${t("Write a full address, such as https://api.openai.com/v1.")}
      required
    />
    <${Field}
      label=${t("Key")}
      name="api_key"
      type="password"
      autocomplete="new-password"
      expected=${t("Paste the key itself: Latin letters, digits and signs, on one line.")}
      hint=${hasKey ? t("A key is stored. Leave this empty to keep it.") : t("It is encrypted, and never shown again.")}
    />
    ${hasKey && html`<${Check} label=${t("This server needs no key")} name="no_key" />`}
    <div class="fields">
      <${Field} label=${t("Model's name")} name="model" value=${opened.model} maxlength="200" required />
      <${Field} label="API" name="api" options=${APIS} value=${opened.api} />
    </div>
    <${Group}
      label=${t("Dollars per million tokens")}
      name="prices"
      hint=${t("Your budget counts by these. Leave them empty for a well-known model's list price.")}
    >
      <div class="fields">
        <${Field} label=${t("Input price")} name="input" field="prices.input" type="number" min="0" step="any" value=${prices?.input} />
        <${Field} label=${t("Output price")} name="output" field="prices.output" type="number" min="0" step="any" value=${prices?.output} />
      </div>
    <//>
    <div class="fields">
      <${Field} label=${t("Window, in tokens")} name="context_tokens" type="number" value=${opened.context_tokens} placeholder="128000" />
      <${Field} label=${t("Temperature")} name="temperature" type="number" min="0" max="2" step="any" value=${opened.temperature} />
      <${Field} label=${t("Customers' photos")} name="sees_photos" options=${photos} value=${{ true: "yes", false: "no" }[opened.sees_photos]} />
    </div>
    <${Group} hint=${t("Conversations would then reach a provider that you did not choose. Otherwise the assistant does what it can without a model.")}>
      <${Check} label=${t("If it fails, use this Tether's models")} name="fall_back" checked=${opened.fall_back} />
    <//>
  `;
}

function Editor({ opened, onSaved }) {
  const [trial, setTrial] = useState(null);
  const [current, setCurrent] = useState(null);

  async function run(data) {
    const model = modelOf(data, opened);
    setTrial(null);
    if (data.has("test")) return setTrial(await post("model/test", model));
    try {
      await put(ifVersion("model", data.get("anyway") ?? opened.version), model);
    } catch (error) {
      if (isStale(error)) setCurrent(error.body.version);
      throw error;
    }
    toast(t("Saved"));
    await onSaved();
  }

  const buttons = html`
    <button name="test">${t("Test it")}</button>
    ${current && html`<button name="anyway" value=${current}>${t("Replace it with mine")}</button>`}
  `;
  const footer = html`<div role="status">${trial && html`<${Tested} trial=${trial} />`}</div>`;
  // A result is of what was tested, so it goes at the next edit.
  return html`<div onInput=${() => setTrial(null)}>
    <${Form} submit=${t("Save")} ...${{ run, buttons, footer }}><${Fields} opened=${opened} /><//>
  </div>`;
}

function Standing({ model, failure }) {
  if (!model) return html`<${Note}>${t("You have no model of your own. The assistant uses this Tether's, if it has one.")}<//>`;
  if (!failure) return html`<${Note} tone="good">${t("{model} answers for you.", { model })}<//>`;
  return html`<${Note} tone="bad">
    ${t("{model} has been failing since {when}.", { model, when: dateTime(failure.since) })}
    ${" "}${whyModelFailed(failure.kind, failure.http_status)}
  <//>`;
}

export function Model() {
  const found = useOpened("model");
  const now = useGet("model", { every: 5 }).data ?? found.data;
  const removal =
    now?.model &&
    html`<${Confirm} label=${t("Remove")} run=${() => remove("model").then(found.reload)}>
      ${t("Your key is deleted, and conversations go to this Tether's models, if it has any.")}
    <//>`;
  return html`<${Page}
    title=${t("Model")}
    about=${t("Answer with a model and a key of your own, from any provider that speaks OpenAI's API.")}
    actions=${removal}
  >
    <${Loaded} from=${found}>
      ${(opened) => html`
        <${Standing} ...${now} />
        <${Card}
          title=${t("Your own model")}
          about=${t("It writes answers, draft replies and translations. Search and voice notes stay with this Tether's provider.")}
        >
          <${Editor} key=${found.round} opened=${opened} onSaved=${found.reload} />
        <//>
      `}
    <//>
  <//>`;
}
