import { useLayoutEffect, useState } from "preact/hooks";
import { get, put, remove } from "../api.js";
import { number } from "../format.js";
import { useFresh, useWork } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Loaded, Note, Page } from "../parts/basics.js";
import { Confirm } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { Versions } from "../parts/versions.js";
import { go } from "../route.js";

const MAX_CHARACTERS = 32_000;

/** What is typed and not yet `saved`, or null. It outlasts another screen and a reload. */
function useUnsaved(key, saved) {
  const [typed, setTyped] = useState(() => sessionStorage.getItem(key));
  function type(text) {
    setTyped(text);
    if (text === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  }
  useLayoutEffect(() => void (typed === saved && type(null)), [typed, saved]);
  return [typed, type];
}

function Standing({ live, hasDraft, isUnsaved }) {
  return html`<div class="row" role="status">
    <span class="badge ${live.version ? "good" : "plain"}">
      ${live.version ? t("Version {version} is in use", live) : t("Nothing is published")}
    </span>
    ${hasDraft && !isUnsaved && html`<span class="badge info">${t("Draft, not published")}</span>`}
    ${isUnsaved && html`<span class="badge warn">${t("Unsaved changes")}</span>`}
  </div>`;
}

function Editor({ live, draft, tenantId, reload }) {
  const saved = draft.text ?? live.text;
  const [typed, type] = useUnsaved(`tether.draft.instructions.${tenantId}`, saved);
  const { isBusy, error, run } = useWork();
  const text = typed ?? saved;
  const [hasDraft, isUnsaved] = [draft.text !== null, typed !== null];
  // Counted as the API counts. A `maxlength` would cut off the end of a paste unseen.
  const length = [...text].length;
  const excess = length - MAX_CHARACTERS;

  async function saveDraft() {
    if (text !== draft.text) await put("instructions/draft", { text });
    toast(t("Draft saved"));
  }

  async function tryDraft() {
    await saveDraft();
    go("playground", { draft: "true" });
  }

  async function publish() {
    // A second click, or a retry after an answer was lost, finds its text in use already.
    const current = await get("instructions");
    const { version } = current.text === text ? current : await put("instructions", { text });
    if (hasDraft) await remove("instructions/draft");
    reload();
    toast(version ? t("Version {version} is in use", { version }) : t("Nothing is published"));
  }

  async function discard() {
    await remove("instructions/draft");
    type(null);
  }

  const button = (label, work, kind) =>
    html`<button class=${kind} disabled=${excess > 0} aria-disabled=${isBusy} onClick=${() => run(work)}>
      ${label}
    </button>`;

  return html`<${Card}>
    <${Standing} ...${{ live, hasDraft, isUnsaved }} />
    <div class="field">
      <textarea
        class="instructions"
        dir="auto"
        aria-label=${t("Instructions")}
        aria-describedby="instructions-length"
        aria-invalid=${excess > 0}
        placeholder=${t("Never promise a delivery date. If someone was charged twice, hand over to staff.")}
        value=${text}
        onInput=${({ target }) => type(target.value)}
      ></textarea>
      <small id="instructions-length">
        ${t("{n} of {most} characters", { n: number(length), most: number(MAX_CHARACTERS) })}
      </small>
    </div>
    ${excess > 0 && html`<${Note} tone="bad">${t("Too long. Characters to remove: {n}", { n: number(excess) })}<//>`}
    ${error && html`<${Note} tone="bad">${error.message}<//>`}
    <div class="row">
      ${button(t("Publish"), publish, "primary")}
      ${button(t("Save the draft"), saveDraft)}
      ${button(t("Try in the playground"), tryDraft)}
      ${(hasDraft || isUnsaved) &&
      html`<${Confirm} label=${t("Discard the draft")} run=${discard}>
        ${t("The draft and your unsaved changes will be lost. What is published stays.")}
      <//>`}
    </div>
  <//>`;
}

/** Read together, so that the editor never falls back to an old version as a draft is published. */
const load = () => Promise.all([get("instructions"), get("instructions/draft")]);

export function Instructions({ session }) {
  const found = useFresh("instructions", load);
  return html`<${Page}
    title=${t("Instructions")}
    about=${t("Your rules for the assistant, in your own words. Customers meet them once you publish.")}
  >
    <${Loaded} from=${found}>
      ${([live, draft]) => html`<div class="columns lopsided">
        <${Editor} live=${live} draft=${draft} tenantId=${session.tenant.id} reload=${found.reload} />
        <div class="stack">
          <${Versions}
            path="instructions"
            textOf=${({ text }) => text}
            none=${t("Each time you publish, you get a version that you can restore.")}
            warning=${t("This publishes it as a new version. Your draft and unsaved changes stay.")}
          />
        </div>
      </div>`}
    <//>
  <//>`;
}
