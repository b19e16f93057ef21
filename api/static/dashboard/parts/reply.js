import { useEffect, useState } from "preact/hooks";
import { ask, post } from "../api.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Icon } from "./basics.js";
import { Composer } from "./chat.js";
import { explained } from "./explained.js";
import { Act } from "./forms.js";
import { SavedReplies } from "./saved-replies.js";

export async function translated(text, language) {
  return (await explained(ask("POST", "translations", { text, language }))).text;
}

function ModelTools({ conversation: { id, reply_language: language }, editor, onSources }) {
  async function draft() {
    const { text, sources } = await explained(ask("POST", `conversations/${id}/draft-reply`));
    editor.write(text);
    onSources(sources.map(({ title }) => title));
  }
  async function translate() {
    const typed = editor.read();
    if (!typed.trim()) throw new Error(t("Write your reply first. It is then put into the customer's language."));
    const text = await translated(typed, language);
    if (editor.read() !== typed) throw new Error(t("You went on typing, so your text was left as it is."));
    editor.write(text, { replaces: true });
  }
  const named = (text) => html`<span>${text}</span>`;
  return html`
    <${Act} class="quiet" icon="sparkles" label=${named(t("Draft a reply"))} run=${draft} />
    ${language !== "other" &&
    html`<${Act} class="quiet" icon="languages" label=${named(t("Translate mine"))} run=${translate} />`}
  `;
}

/** It writes once the dialog has gone, since the box cannot take the focus before. */
function Saved({ name, editor, isOpen, setOpen }) {
  const [chosen, setChosen] = useState(null);
  useEffect(() => void (chosen && editor.write(chosen.text)), [chosen]);
  function onChoose(text) {
    setOpen(false);
    setChosen({ text });
  }
  return html`
    <button type="button" class="quiet" onClick=${() => setOpen(true)}>
      <${Icon} name="message-square-text" /><span>${t("Saved replies")}</span>
    </button>
    ${isOpen && html`<${SavedReplies} name=${name} onChoose=${onChoose} onClose=${() => setOpen(false)} />`}
  `;
}

function hintFor(conversation, sources) {
  if (sources?.length) return t("Check the draft. It draws on: {titles}", { titles: sources.join(", ") });
  if (sources) return t("Check the draft. No document bears it out.");
  if (conversation.email && conversation.can_mail) return t("Your reply is also mailed to {email}.", conversation);
  if (!conversation.handed_off) return t("The assistant goes on answering until you take over.");
  return t("Enter sends. / opens the saved replies.");
}

/** A reply and a note each have their own text, so that a note cannot be sent as a reply. */
export function Reply({ conversation }) {
  const { id } = conversation;
  const [isNote, setNote] = useState(false);
  const [isPicking, setPicking] = useState(false);
  const [sources, setSources] = useState(null);

  async function send(text, key) {
    const path = `conversations/${id}/${isNote ? "notes" : "messages"}`;
    await explained(post(path, { text }, { headers: { "Idempotency-Key": key } }));
    setSources(null);
  }
  const mode = (text, value) =>
    html`<button type="button" aria-pressed=${isNote === value} onClick=${() => setNote(value)}>${text}</button>`;

  return html`<${Composer}
    name=${isNote ? `${id}.note` : id}
    class=${isNote ? "private" : ""}
    label=${isNote ? t("Write a private note") : t("Write a reply")}
    hint=${isNote ? t("Only your staff can read it.") : hintFor(conversation, sources)}
    onSlash=${isNote ? null : () => setPicking(true)}
    send=${send}
  >
    ${(editor) => html`<div class="tools">
      <div class="modes">${mode(t("Reply"), false)}${mode(t("Note"), true)}</div>
      ${!isNote &&
      html`
        <${Saved} name=${conversation.owner_name} editor=${editor} isOpen=${isPicking} setOpen=${setPicking} />
        ${conversation.has_model && html`<${ModelTools} ...${{ conversation, editor }} onSources=${setSources} />`}
      `}
    </div>`}
  <//>`;
}
