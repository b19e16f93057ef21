import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { ask, get, put } from "../api.js";
import { exact, items } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { languageName } from "../labels.js";
import { Card, Chips, Icon, Loaded, Page } from "../parts/basics.js";
import { EditForm, ifVersion, useOpened } from "../parts/editing.js";
import { RouteFacts } from "../parts/explanation.js";
import { Button, Field, Form, Group } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { Versions } from "../parts/versions.js";
import { mistake, plainly } from "../refusals.js";

const named = (...codes) => codes.map((code) => [code, languageName(code)]);

/** Rows that name the same domain are joined. An untouched row keeps any comma in a keyword. */
function lexiconOf(data, before) {
  const lexicon = new Map();
  const untouched = new Map(Object.values(before).map((words) => [words.join(", "), words]));
  data.getAll("domain").forEach((name, row) => {
    const [domain, typed] = [name.trim(), data.getAll("keywords")[row]];
    const words = untouched.get(typed) ?? items(typed);
    if (domain || words.length) lexicon.set(domain, [...(lexicon.get(domain) ?? []), ...words]);
  });
  return Object.fromEntries(lexicon);
}

function Lexicon({ lexicon }) {
  const blank = () => ({ key: Math.random(), domain: "", words: [] });
  const [rows, setRows] = useState(() => {
    const known = Object.entries(lexicon).map(([domain, words]) => ({ key: domain, domain, words }));
    return known.length ? known : [blank()];
  });
  return html`<${Group} class="lexicon" name="lexicon" label=${t("Vocabulary")}>
    <small>${t("Words that your customers use and your tools never mention, with commas between.")}</small>
    ${rows.map(
      (row) => html`<div key=${row.key}>
        <input name="domain" aria-label=${t("Domain")} placeholder=${t("Domain")} defaultValue=${row.domain} />
        <textarea
          name="keywords"
          rows="1"
          aria-label="${t("Keywords")} ${row.domain}"
          placeholder=${t("Keywords")}
          defaultValue=${row.words.join(", ")}
        ></textarea>
        <${Button}
          class="quiet"
          aria-label="${t("Delete")} ${row.domain}"
          onPress=${() => setRows(rows.filter((other) => other !== row))}
        >
          <${Icon} name="x" />
        <//>
      </div>`,
    )}
    <button type="button" onClick=${() => setRows([...rows, blank()])}>
      <${Icon} name="plus" />${t("Add a domain")}
    </button>
  <//>`;
}

/** A refused pack has a sentence alone, in wording that is fixed so that programs can read it. */
function withField(error) {
  const [, field, limit] = /^([\w.]+) .*at most (\d+) characters\.$/.exec(error.body?.error) ?? [];
  return field ? mistake(field, error.message, { kind: "too_long", limit: Number(limit) }) : error;
}

async function save(pack, { version }) {
  const unnamed = pack.lexicon[""];
  if (unnamed) throw mistake("lexicon", t("Name the domain of: {words}", { words: unnamed.join(", ") }));
  const saved = await put(ifVersion("domain-pack", version), pack).catch((error) => Promise.reject(withField(error)));
  toast(t("Saved as version {version}", saved));
}

function Editor({ pack, focus, onSaved }) {
  const { prompts } = pack;
  useLayoutEffect(() => document.getElementsByName(focus)[0]?.focus(), [focus]);

  function valuesOf(data) {
    const taken = (...names) => Object.fromEntries(names.map((name) => [name, data.get(name) || null]));
    return {
      lexicon: lexiconOf(data, pack.lexicon),
      prompts: taken("tone", "scope", "replyLanguage", "latinGeorgianReply"),
      ...taken("outOfScopeMessage", "handoffMessage", "language"),
    };
  }

  const usual = t("Leave it empty for Tether's own, in each language.");
  return html`<${EditForm} opened=${pack} load=${() => get("domain-pack")} onDone=${onSaved} ...${{ valuesOf, save }}>
    <${Lexicon} lexicon=${pack.lexicon} />
    <${Field} label=${t("Tone")} name="tone" rows="2" value=${prompts.tone} placeholder=${t("Warm, with short sentences.")} />
    <${Field}
      label=${t("Scope")}
      hint=${t("Open refuses only what is plainly unrelated. Strict may also refuse a first message that matches none of your words.")}
      name="scope"
      options=${[["open", t("Open")], ["strict", t("Strict")]]}
      value=${prompts.scope}
    />
    <${Field} label=${t("Reply to an unrelated question")} hint=${usual} name="outOfScopeMessage" rows="2" value=${pack.outOfScopeMessage} />
    <${Field} label=${t("Reply when staff take over")} hint=${usual} name="handoffMessage" rows="2" value=${pack.handoffMessage} />
    <div class="fields">
      <${Field}
        label=${t("Reply in")}
        name="replyLanguage"
        options=${[["mirror", t("The customer's language")], ...named("ka", "ru", "en")]}
        value=${prompts.replyLanguage}
      />
      <${Field}
        label=${t("Answer Latin-typed Georgian in")}
        name="latinGeorgianReply"
        options=${[["latin", t("Latin letters")], ["georgian", t("Georgian letters")]]}
        value=${prompts.latinGeorgianReply}
      />
      <${Field} label=${t("Language of mail to staff")} name="language" options=${named("en", "ka")} value=${pack.language} />
    </div>
  <//>`;
}

function Trial({ prompt, version }) {
  const [tried, setTried] = useState(null);
  const route = async (text) => setTried({ text, ...(await ask("POST", "route", { prompt: text })) });
  // Again after each save, so that the effect of a new word shows at once.
  useEffect(() => {
    const text = tried?.text ?? prompt;
    if (text) route(text).catch((error) => toast(plainly(error), "bad"));
  }, [version]);
  const matched = tried && [...new Set(Object.values(tried.matches).flat())];
  return html`<${Card} title=${t("Try a message")} about=${t("How the saved pack routes it for staff. It is free.")}>
    <${Form} class="inline" submit=${t("Try")} tone="" run=${(data) => route(data.get("prompt"))}>
      <${Field} label=${t("Message")} name="prompt" value=${prompt} required />
    <//>
    <div role="status">
      ${tried &&
      html`<${RouteFacts}
        route=${tried}
        language=${tried.language}
        more=${[[t("Matched words"), html`<${Chips} items=${matched} />`]]}
      />`}
    </div>
  <//>`;
}

export function Pack({ query }) {
  const found = useOpened("domain-pack");
  return html`<${Page} title=${t("Domain pack")} about=${t("Your shop's own words, voice and language.")}>
    <${Loaded} from=${found}>
      ${(pack) => html`<div class="columns lopsided">
        <${Card}><${Editor} key=${found.round} pack=${pack} focus=${query.focus} onSaved=${found.reload} /><//>
        <div class="stack">
          <${Trial} prompt=${query.try} version=${pack.version} />
          <${Versions}
            path="domain-pack"
            blank=${{}}
            textOf=${exact}
            none=${t("Each save makes a version that you can restore.")}
            warning=${t("This copies it to a new version, and replaces what you have not saved.")}
            onRestored=${found.reload}
          />
        </div>
      </div>`}
    <//>
  <//>`;
}
