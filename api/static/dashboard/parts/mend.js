// What a bad answer can become: a written answer, an instruction, or a case for `tether eval`.

import { useState } from "preact/hooks";
import { get, post } from "../api.js";
import { useFresh } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { mistake } from "../refusals.js";
import { Code, Loaded } from "./basics.js";
import { Opens } from "./dialog.js";
import { explained } from "./explained.js";
import { Audience, Field, Form } from "./forms.js";
import { toast } from "./toasts.js";

const TITLE_CHARACTERS = 200;

export const markMended = (turnId, body = {}) => explained(post(`turns/${turnId}/mend`, body));

/** The question leads the text, so that the same words find it next time. */
function WrittenAnswer({ turn, close }) {
  const question = turn.prompt.replace(/\s+/g, " ").slice(0, TITLE_CHARACTERS);
  async function save(data) {
    if (!data.has("audience")) throw mistake("audience", t("Choose at least one audience."));
    const title = data.get("title");
    await post("knowledge", { title, text: `# ${title}\n\n${data.get("text")}`, audience: data.getAll("audience") });
    close();
    toast(t("Saved"));
    await markMended(turn.id);
  }
  return html`<${Form} submit=${t("Save")} run=${save}>
    <${Field} label=${t("Question or title")} name="title" value=${question} maxlength=${TITLE_CHARACTERS} required />
    <${Field} label=${t("Answer")} name="text" rows="6" required />
    <${Audience} />
  <//>`;
}

function Instruction({ turn, close }) {
  async function save(data) {
    const instruction = data.get("instruction").trim();
    if (!instruction) throw mistake("instruction", t("Write what the assistant should do."));
    await markMended(turn.id, { instruction });
    close();
    toast(t("Added to the instructions"));
  }
  return html`<${Form} submit=${t("Publish")} run=${save}>
    <${Field}
      label=${t("Instruction")}
      name="instruction"
      rows="4"
      maxlength="2000"
      hint=${t("It is added to the instructions, and is in force at once.")}
    />
  <//>`;
}

/** With the questions before it, which it may depend on. A JSON string is a YAML string too. */
function evalFile(turn, earlier, { has, lacks }) {
  const quoted = JSON.stringify;
  const { kind, id } = turn.owner;
  return [
    "cases:",
    `  - name: ${quoted(turn.prompt.slice(0, 80))}`,
    `    as: ${quoted(kind === "customer" ? `${kind}:${id}` : kind)}`,
    "    turns:",
    ...[...earlier, turn.prompt].map((said) => `      - say: ${quoted(said)}`),
    "        expect:",
    "          outcome: [answered, direct]",
    ...(has.trim() ? [`          contains: ${quoted(has.trim())}`] : []),
    ...(lacks.trim() ? [`          not_contains: ${quoted(lacks.trim())}`] : []),
  ].join("\n");
}

function download(text) {
  const href = URL.createObjectURL(new Blob([text, "\n"], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: "eval.yaml" }).click();
  URL.revokeObjectURL(href);
}

function EvalCase({ turn, earlier }) {
  const [expected, setExpected] = useState({ has: "", lacks: "" });
  const set = (name) => ({ target }) => setExpected({ ...expected, [name]: target.value });
  const file = evalFile(turn, earlier, expected);
  return html`
    <${Field} label=${t("A good answer contains")} onInput=${set("has")} />
    <${Field} label=${t("A good answer does not contain")} onInput=${set("lacks")} />
    <${Code} text=${file} />
    <div class="row">
      <button class="primary" onClick=${() => download(file)}>${t("Download")}</button>
      <small>${t("Run it with:")} <code>tether eval eval.yaml</code></small>
    </div>
  `;
}

async function exchange(turnId) {
  const turn = await get(`turns/${turnId}/inspection`);
  const { messages } = await get(`conversations/${turn.conversation_id}?limit=200`);
  const before = messages.slice(0, Math.max(0, messages.findIndex(({ turn_id }) => turn_id === turnId)));
  return { turn, earlier: before.filter(({ role }) => role === "user").map(({ text }) => text) };
}

function Mending({ turnId, Way, close }) {
  return html`<${Loaded} from=${useFresh(turnId, () => exchange(turnId))}>
    ${({ turn, earlier }) => html`
      <dl class="facts exchange" dir="auto" tabindex="0">
        <dt>${t("Question")}</dt><dd>${turn.prompt}</dd>
        <dt>${t("Assistant")}</dt><dd>${turn.answer?.text}</dd>
      </dl>
      <${Way} ...${{ turn, earlier, close }} />
    `}
  <//>`;
}

/** A button for each of `ways`. */
export function Mends({ turnId, ways = ["answer", "instruction", "case"] }) {
  const known = {
    answer: [t("Write an answer"), WrittenAnswer],
    instruction: [t("Add an instruction"), Instruction],
    case: [t("Make an eval case"), EvalCase],
  };
  return ways.map((way) => {
    const [label, Way] = known[way];
    return html`<${Opens} key=${way} label=${label}>
      ${(close) => html`<${Mending} ...${{ turnId, Way, close }} />`}
    <//>`;
  });
}
