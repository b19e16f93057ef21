// Editing what a colleague may be editing too. A save names the version that was read.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, withQuery } from "../api.js";
import { exact } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { isStale, mistake } from "../refusals.js";
import { Facts } from "./basics.js";
import { Button, Form, fieldAt, firstInvalid } from "./forms.js";

const BOOKKEEPING = ["version", "registeredAt"];

export const ifVersion = (path, version) => withQuery(path, { if_version: String(version) });

/** The API's refusal, for a page that sees the conflict first. */
export const stale = () => mistake(undefined, "", { error: "stale_version" });

const isRecord = (value) => value?.constructor === Object;
const keysOf = (...records) => [...new Set(records.flatMap(Object.keys))];
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** `theirs`, with whatever differs between `before` and `mine` laid over it. */
function merged(before, mine, theirs) {
  if (isSame(before, mine)) return theirs;
  if (![before, mine, theirs].every(isRecord)) return mine;
  const own = (key) => [before, mine, theirs].map((side) => (Object.hasOwn(side, key) ? side[key] : undefined));
  const entries = keysOf(theirs, mine).map((key) => [key, merged(...own(key))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Each is [path, the new value]. */
function differences(before, after, path = []) {
  if (isSame(before, after) || BOOKKEEPING.includes(path[0])) return [];
  if (!isRecord(before) || !isRecord(after)) return [[path, after]];
  return keysOf(before, after).flatMap((key) => differences(before[key], after[key], [...path, key]));
}

/** Read on arrival and by `reload` alone: a refresh must not replace what is being typed. */
export function useOpened(path) {
  const [state, setState] = useState({ round: 0 });
  const reload = () =>
    get(path).then(
      (data) => setState(({ round }) => ({ data, round: round + 1 })),
      (error) => setState((last) => ({ ...last, error })),
    );
  useEffect(() => void reload(), [path]);
  return { ...state, reload };
}

function TheirChanges({ form, changes }) {
  function named(path) {
    const field = fieldAt(form, path.join("."));
    const label = field?.querySelector("label, legend").textContent ?? path[0];
    return (field?.dataset.field ?? path[0]).endsWith(path.at(-1)) ? label : `${label}: ${path.at(-1)}`;
  }
  function shown(value) {
    const parts = [value ?? []].flat();
    return parts.map((part) => (typeof part === "string" ? part : exact(part))).join(", ") || "—";
  }
  return html`<div class="theirs">
    <strong>${t("What they saved")}</strong>
    <${Facts} facts=${changes.map(([path, value]) => [named(path), shown(value)])} />
  </div>`;
}

/**
 * A form over `opened`, which has a `version`. `valuesOf(data)` reads it in the shape of `opened`.
 * `save(edited, read, data)` gets what was read, with only the person's own changes laid over it.
 * If that is stale, they are shown what `load()` gives now, and may lay their changes over that.
 * `draftRef.current()` gives what a save would store.
 */
export function EditForm({ opened, valuesOf, load, save, onDone, draftRef = {}, children }) {
  const [theirs, setTheirs] = useState(null);
  const [form, untouched] = [useRef(), useRef()];
  useLayoutEffect(() => void (untouched.current = valuesOf(new FormData(form.current))), []);

  draftRef.current = () => {
    if (firstInvalid(form.current)) throw new Error(t("Some of the form is not filled in yet."));
    return merged(untouched.current, valuesOf(new FormData(form.current)), opened);
  };

  async function run(data) {
    const over = (read) => merged(untouched.current, valuesOf(data), read);
    const read = data.has("anyway") ? theirs : opened;
    try {
      await save(over(read), read, data);
    } catch (error) {
      if (!isStale(error)) throw error;
      const now = await load();
      // Only the version has moved, or it is our own save, whose answer was lost.
      const isHarmless = [read, over(read)].some((each) => !differences(each, now).length);
      if (!isHarmless) {
        setTheirs(now);
        throw error;
      }
      await save(over(now), now, data);
    }
    await onDone();
  }

  const choices = html`
    <button name="anyway">${t("Add my changes to theirs")}</button>
    <${Button} onPress=${onDone}>${t("Discard my changes")}<//>
  `;
  return html`<${Form}
    submit=${t("Save")}
    run=${run}
    formRef=${form}
    footer=${theirs && html`<${TheirChanges} form=${form.current} changes=${differences(opened, theirs)} />`}
    buttons=${theirs && choices}
  >
    ${children}
  <//>`;
}
