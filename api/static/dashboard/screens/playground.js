import { useRef, useState } from "preact/hooks";
import { ask, listen, pause } from "../api.js";
import { dollars } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { outcome } from "../labels.js";
import { Badge, Card, Empty, Note, Page } from "../parts/basics.js";
import { Blocks } from "../parts/blocks.js";
import { Composer, Log } from "../parts/chat.js";
import { Explanation, Flagged } from "../parts/explanation.js";
import { Check, Field } from "../parts/forms.js";
import { link } from "../route.js";

const RESUME_SECONDS = 1;

async function speakingAs(customerId) {
  if (!customerId) return {};
  const { token } = await ask("POST", "customer-tokens", { customer_id: customerId });
  return { "X-Tether-Customer-Token": token };
}

/** Streams one turn into `show(exchange)`, reading it again from its start if the stream breaks. */
async function stream(body, headers, show) {
  let exchange = { prompt: body.prompt, followsDraft: body.draft_instructions, draft: "" };
  const changes = {
    turn: (ids) => ({ ...ids, draft: "" }),
    status: ({ tools }) => ({ tools }),
    delta: ({ text }) => ({ draft: exchange.draft + text }),
    reset: () => ({ draft: "" }),
    done: (answer) => ({ answer }),
  };
  const onEvent = (name, data) => show((exchange = { ...exchange, ...changes[name]?.(data) }));
  await listen("POST", "chat", { body, headers, onEvent });
  while (!exchange.answer) {
    await pause(RESUME_SECONDS);
    await listen("GET", `turns/${exchange.turn_id}`, { headers, onEvent });
  }
  // A customer is told no cost, so staff ask for it in their own name.
  if (!exchange.answer.meta.usage) onEvent("done", await ask("GET", `turns/${exchange.turn_id}`));
}

function Exchange({ exchange: { prompt, followsDraft, draft, tools, answer, error, turn_id: turnId } }) {
  const working = tools ? t("Calling {tools}…", { tools: tools.join(", ") }) : t("Thinking…");
  return html`
    <div class="message user far"><${Blocks} of=${{ text: prompt }} /></div>
    <div class="message assistant near" aria-busy=${!answer && !error}>
      ${error && html`<${Note} tone="bad">${error.message}<//>`}
      ${!error && html`<${Blocks} of=${answer ?? { text: draft || working }} />`}
      ${answer &&
      html`<small class="row">
        <${Badge} of=${outcome} code=${answer.meta.outcome} />
        ${answer.meta.explain.check?.flagged && html`<${Flagged} />`}
        ${followsDraft && html`<span class="badge info">${t("Draft")}</span>`}
        ${answer.meta.usage && html`<span>${dollars(answer.meta.usage.cost_usd)}</span>`}
        <a href=${link(`turns/${turnId}`)}>${t("Inspect")}</a>
      </small>`}
    </div>
  `;
}

export function Playground({ query }) {
  const [exchanges, setExchanges] = useState([]);
  const options = useRef();
  const conversation = useRef({});
  const latest = exchanges.findLast(({ answer }) => answer)?.answer;

  function restart() {
    conversation.current = {};
    setExchanges([]);
  }

  /** Settles once the message is accepted, so that the composer is free while the answer streams. */
  async function send(prompt) {
    const chosen = new FormData(options.current);
    const headers = await speakingAs(chosen.get("customer").trim());
    const current = conversation.current;
    const mode = chosen.has("deep") ? "Deep" : "Standard";
    const body = {
      prompt,
      session_id: current.sessionId,
      capability_mode: mode,
      evaluation: true,
      draft_instructions: chosen.has("draft"),
    };
    const accepted = Promise.withResolvers();
    let shown;
    function show(exchange) {
      const before = shown;
      shown = exchange;
      current.sessionId = exchange.session_id;
      accepted.resolve();
      if (current !== conversation.current) return;
      setExchanges((all) => (before ? all.map((e) => (e === before ? exchange : e)) : [...all, exchange]));
    }
    stream(body, headers, show).catch((error) => (shown ? show({ ...shown, error }) : accepted.reject(error)));
    await accepted.promise;
  }

  return html`<${Page}
    title=${t("Playground")}
    about=${t("An evaluation: it reads real data and spends real money, but changes nothing and tells nobody.")}
    actions=${html`<button onClick=${restart}>${t("New conversation")}</button>`}
  >
    <div class="columns lopsided">
      <div class="card thread stage">
        <${Log}>
          ${exchanges.map((exchange) => html`<${Exchange} exchange=${exchange} />`)}
          ${!exchanges.length &&
          html`<${Empty} icon="flask-conical">${t("Ask what your customers would, in any language.")}<//>`}
        <//>
        <${Composer} name="playground" label=${t("Write a message")} send=${send} />
      </div>
      <div class="stack">
        <${Card}>
          <form ref=${options} onSubmit=${(event) => event.preventDefault()}>
            <${Field}
              label=${t("Speak as this customer")}
              hint=${t("Their id in your system. Leave it empty to speak as staff.")}
              name="customer"
              onInput=${restart}
            />
            <${Check} label=${t("Deep analysis")} name="deep" />
            <${Check} label=${t("Follow the draft instructions")} name="draft" checked=${query.draft === "true"} />
          </form>
        <//>
        ${latest && html`<${Explanation} meta=${latest.meta} />`}
      </div>
    </div>
  <//>`;
}
