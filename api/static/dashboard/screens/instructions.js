import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, put, remove } from "../api.js";
import { number } from "../format.js";
import { useFresh, useWork } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Loaded, Note, Page } from "../parts/basics.js";
import { ifVersion, stale } from "../parts/editing.js";
import { Button, Confirm } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { Versions } from "../parts/versions.js";
import { isStale, plainly } from "../refusals.js";
import { go } from "../route.js";

const MAX_CHARACTERS = 32_000;

/**
 * What is typed and not yet `saved`, or null, and the `version` that was on screen when it was begun.
 * Both outlast another screen and a reload.
 */
function useUnsaved(key, saved, version) {
  const [typed, setTyped] = useState(() => sessionStorage.getItem(key));
  const read = (typed !== null && sessionStorage.getItem(`${key}.version`)) || version;
  function type(text, over = read) {
    setTyped(text);
    sessionStorage.setItem(`${key}.version`, over);
    if (text === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  }
  useLayoutEffect(() => void (typed === saved && type(null)), [typed, saved]);
  return { typed, read, type };
}

function Conflict({ theirs, keepMine, takeTheirs }) {
  return html`<div class="theirs">
    <strong>${t("What they saved")}</strong>
    <pre tabindex="0">${theirs || "—"}</pre>
    <div class="row">
      <${Button} onPress=${keepMine}>${t("Replace it with mine")}<//>
      <${Button} onPress=${takeTheirs}>${t("Discard my changes")}<//>
    </div>
  </div>`;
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
  const { typed, read, type } = useUnsaved(`tether.draft.instructions.${tenantId}`, saved, draft.version);
  const [conflict, setConflict] = useState(null);
  const box = useRef();
  const { isBusy, error, run } = useWork();
  const text = typed ?? saved;
  const [hasDraft, isUnsaved] = [draft.text !== null, typed !== null];
  // Counted as the API counts. A `maxlength` would cut off the end of a paste unseen.
  const length = [...text].length;
  const excess = length - MAX_CHARACTERS;

  async function saveDraft(version) {
    if (text !== draft.text) {
      const { version: own } = await put(ifVersion("instructions/draft", version), { text });
      // More may have been typed meanwhile, and that follows on from this save.
      if (box.current) type(box.current.value, own);
    }
    toast(t("Draft saved"));
  }

  async function tryDraft(version) {
    await saveDraft(version);
    go("playground", { draft: "true" });
  }

  async function publish(version) {
    const [current, waiting] = await load();
    // A retry after an answer was lost finds its text in use already.
    const isInUse = current.text === text;
    if (!isInUse && waiting.version !== version) throw stale();
    const inUse = isInUse ? current : await put(ifVersion("instructions", current.version), { text });
    const left = await get("instructions/draft");
    if (hasDraft && left.text === draft.text) await remove(ifVersion("instructions/draft", left.version));
    if (box.current) type(box.current.value, (await get("instructions/draft")).version);
    toast(inUse.version ? t("Version {version} is in use", inUse) : t("Nothing is published"));
  }

  async function discard() {
    await remove(ifVersion("instructions/draft", draft.version)).finally(reload);
    type(null);
  }

  const works = { saveDraft, tryDraft, publish };
  function attempt(name, version) {
    setConflict(null);
    return run(async () => {
      try {
        await works[name](version);
        reload();
      } catch (failure) {
        if (isStale(failure)) {
          const [current, waiting] = await load();
          setConflict({ name, theirs: waiting.text ?? current.text, version: waiting.version });
          reload();
        }
        throw failure;
      }
    });
  }

  function takeTheirs() {
    setConflict(null);
    type(null);
  }

  const button = (label, name, kind) =>
    html`<${Button} class=${kind} disabled=${excess > 0} aria-disabled=${isBusy} onPress=${() => attempt(name, read)}>
      ${label}
    <//>`;

  return html`<${Card}>
    <${Standing} ...${{ live, hasDraft, isUnsaved }} />
    <div class="field">
      <textarea
        ref=${box}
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
    ${error && (conflict || !isStale(error)) && html`<${Note} tone="bad">${plainly(error)}<//>`}
    ${conflict &&
    html`<${Conflict}
      theirs=${conflict.theirs}
      keepMine=${() => attempt(conflict.name, conflict.version)}
      takeTheirs=${takeTheirs}
    />`}
    <div class="row">
      ${button(t("Publish"), "publish", "primary")}
      ${button(t("Save the draft"), "saveDraft")}
      ${button(t("Try in the playground"), "tryDraft")}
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
            blank=${{ text: "" }}
            textOf=${({ text }) => text}
            none=${t("Each time you publish, you get a version that you can restore.")}
            warning=${t("This publishes it as a new version. Your draft and unsaved changes stay.")}
          />
        </div>
      </div>`}
    <//>
  <//>`;
}
