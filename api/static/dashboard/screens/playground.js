import { useEffect, useState } from "preact/hooks";
import { ask, listen, pause } from "../api.js";
import { dollars } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { outcome, ownerName } from "../labels.js";
import { Badge, Card, Empty, Note, Page } from "../parts/basics.js";
import { Blocks } from "../parts/blocks.js";
import { Composer, Log } from "../parts/chat.js";
import { Explanation, Flagged } from "../parts/explanation.js";
import { Faults } from "../parts/faults.js";
import { Act, Check, Field } from "../parts/forms.js";
import { plainly } from "../refusals.js";
import { link } from "../route.js";

const RESUME_SECONDS = 1;
const FIRST_OPTIONS = { speaker: "staff", customer: "", deep: false, draft: false };

const newThread = () => ({ id: Math.random(), turns: [] });

/** State that outlasts another screen and a reload. `change` takes a function of the last value. */
function useKept(key, first) {
  const read = () => JSON.parse(sessionStorage.getItem(key));
  const [value, setValue] = useState(() => read() ?? first);
  function change(edit) {
    const next = edit(read() ?? value);
    sessionStorage.setItem(key, JSON.stringify(next));
    setValue(next);
  }
  return [value, change];
}

async function speakingAs({ speaker, customer }) {
  if (speaker !== "customer") return {};
  if (!customer.trim()) throw new Error(t("Write the id of the customer to speak as."));
  const { token } = await ask("POST", "customer-tokens", { customer_id: customer.trim() });
  return { "X-Tether-Customer-Token": token };
}

/** The ids of the new turn, as soon as it is accepted. It is asked for as a stream, so that it has drafts. */
async function begin(body, headers) {
  const accepted = new AbortController();
  let ids;
  function onEvent(name, data) {
    if (name === "turn") ids = data;
    accepted.abort();
  }
  await listen("POST", "chat", { body, headers, signal: accepted.signal, onEvent });
  if (!ids) throw new Error(t("Tether cannot be reached. Check the connection and try again."));
  return ids;
}

/** Follows a turn in staff's own name, since a guest is told no cost. A broken stream begins again. */
function useTurn(id) {
  const [progress, setProgress] = useState({ draft: "" });
  useEffect(() => {
    const leaving = new AbortController();
    let known = progress;
    const changes = {
      turn: () => ({ draft: "", error: null }),
      status: ({ tools }) => ({ tools }),
      delta: ({ text }) => ({ draft: known.draft + text }),
      reset: () => ({ draft: "" }),
      done: (answer) => ({ answer }),
      failed: (error) => ({ error }),
    };
    const onEvent = (name, data) => setProgress((known = { ...known, ...changes[name]?.(data) }));
    (async () => {
      while (!known.answer && known.error?.isPassing !== false && !leaving.signal.aborted) {
        await listen("GET", `turns/${id}`, { signal: leaving.signal, onEvent }).catch((error) => onEvent("failed", error));
        await pause(RESUME_SECONDS);
      }
    })();
    return () => leaving.abort();
  }, [id]);
  return progress;
}

function Reply({ answer, choose }) {
  const blocks = answer.blocks.filter(({ type }) => type !== "choices");
  const options = answer.blocks.flatMap((block) => (block.type === "choices" ? block.options : []));
  if (!choose || !options.length) return html`<${Blocks} of=${answer} />`;
  return html`
    ${blocks.length > 0 && html`<${Blocks} of=${{ blocks }} />`}
    <div class="row" role="group" aria-label=${t("Choices")}>
      ${options.map(({ label, message }) => html`<${Act} label=${label} run=${() => choose(message)} />`)}
    </div>
  `;
}

/** `choose` is there while this is the last exchange. */
function Exchange({ turn: { id, prompt, followsDraft }, choose, onAnswer }) {
  const { draft, tools, answer, error } = useTurn(id);
  useEffect(() => void (answer && onAnswer(answer)), [answer]);
  const working = tools ? t("Calling {tools}…", { tools: tools.join(", ") }) : t("Thinking…");
  return html`
    <div class="message user far"><${Blocks} of=${{ text: prompt }} /></div>
    <div class="message assistant near" aria-busy=${!answer && !error}>
      ${error && html`<${Note} tone="bad">${plainly(error)}<//>`}
      ${!error && !answer && html`<${Blocks} of=${{ text: draft || working }} />`}
      ${answer &&
      html`
        <${Reply} answer=${answer} choose=${choose} />
        <${Faults} faults=${answer.meta.explain.faults} />
        <small class="row">
          <${Badge} of=${outcome} code=${answer.meta.outcome} />
          ${answer.meta.explain.check?.flagged && html`<${Flagged} />`}
          ${followsDraft && html`<span class="badge info">${t("Draft")}</span>`}
          ${answer.meta.usage && html`<span>${dollars(answer.meta.usage.cost_usd)}</span>`}
          <a href=${link(`turns/${id}`)}>${t("Inspect")}</a>
        </small>
      `}
    </div>
  `;
}

function Options({ options, set, become }) {
  const speakers = [
    ["staff", t("Yourself, as staff")],
    ["customer", t("A customer")],
    ["visitor", t("A visitor")],
  ];
  return html`<form onSubmit=${(event) => event.preventDefault()}>
    <${Field}
      label=${t("Speak as")}
      options=${speakers}
      value=${options.speaker}
      onChange=${({ target }) => become({ speaker: target.value })}
    />
    <${Field}
      label=${t("Speak as this customer")}
      hint=${t("Their id in your system.")}
      value=${options.customer}
      onInput=${({ target }) => become({ speaker: "customer", customer: target.value })}
    />
    <${Check} label=${t("Deep analysis")} checked=${options.deep} onChange=${({ target }) => set({ deep: target.checked })} />
    <${Check}
      label=${t("Follow the draft instructions")}
      checked=${options.draft}
      onChange=${({ target }) => set({ draft: target.checked })}
    />
  </form>`;
}

function speakerName({ speaker, customer }) {
  if (speaker === "customer" && customer.trim()) return ownerName({ kind: speaker, id: customer.trim() });
  return { staff: t("Yourself, as staff"), customer: t("A customer"), visitor: t("A visitor") }[speaker];
}

export function Playground({ query, session }) {
  const key = `tether.playground.${session.tenant.id}.${session.user_id}`;
  const [options, changeOptions] = useKept(`${key}.options`, FIRST_OPTIONS);
  const [thread, changeThread] = useKept(`${key}.thread`, newThread());
  const [answers, setAnswers] = useState({});
  const latest = thread.turns.map(({ id }) => answers[id]).findLast(Boolean);
  const set = (changes) => changeOptions((last) => ({ ...last, ...changes }));
  const restart = () => changeThread(newThread);

  useEffect(() => {
    if (query.draft !== "true") return;
    set({ draft: true });
    location.replace(link("playground")); // Or coming back would tick it again.
  }, [query.draft]);

  async function send(prompt) {
    const body = {
      prompt,
      session_id: thread.sessionId,
      capability_mode: options.deep ? "Deep" : "Standard",
      evaluation: true,
      draft_instructions: options.draft,
      as_visitor: options.speaker === "visitor",
    };
    const ids = await begin(body, await speakingAs(options)).catch((error) => {
      throw new Error(plainly(error));
    });
    const turn = { id: ids.turn_id, prompt, followsDraft: options.draft };
    changeThread((now) => (now.id === thread.id ? { ...now, sessionId: ids.session_id, turns: [...now.turns, turn] } : now));
  }

  const exchange = (turn) => html`<${Exchange}
    key=${turn.id}
    turn=${turn}
    choose=${turn === thread.turns.at(-1) && send}
    onAnswer=${(answer) => setAnswers((all) => ({ ...all, [turn.id]: answer }))}
  />`;
  return html`<${Page}
    title=${t("Playground")}
    about=${t("An evaluation: it reads real data and spends real money, but changes nothing and tells nobody.")}
    actions=${html`<button onClick=${restart}>${t("New conversation")}</button>`}
  >
    <div class="columns lopsided">
      <div class="card thread stage">
        <${Log}>
          ${thread.turns.map(exchange)}
          ${!thread.turns.length &&
          html`<${Empty} icon="flask-conical">${t("Ask what your customers would, in any language.")}<//>`}
        <//>
        <${Composer}
          name="playground"
          label=${t("Write a message")}
          hint=${t("Speaking as: {who}", { who: speakerName(options) })}
          send=${send}
        />
      </div>
      <div class="stack">
        <${Card}><${Options} options=${options} set=${set} become=${(who) => (set(who), restart())} /><//>
        ${latest && html`<${Explanation} meta=${latest.meta} showsFaults=${false} />`}
      </div>
    </div>
  <//>`;
}
