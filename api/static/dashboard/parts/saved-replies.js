import { useState } from "preact/hooks";
import { post, put, remove } from "../api.js";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Loaded } from "./basics.js";
import { Dialog } from "./dialog.js";
import { explained } from "./explained.js";
import { Confirm, Field, Form } from "./forms.js";

/** With no name to give, "Hello {name}!" becomes "Hello!". */
function addressed(text, name) {
  return name ? text.replaceAll("{name}", () => name) : text.replace(/,? ?\{name\}/g, "");
}

function Editor({ reply, close }) {
  async function save(data) {
    const wording = Object.fromEntries(data);
    await explained(reply.id ? put(`saved-replies/${reply.id}`, wording) : post("saved-replies", wording));
    close();
  }
  const discard = () => explained(remove(`saved-replies/${reply.id}`)).then(close);
  return html`
    <${Form}
      submit=${t("Save")}
      run=${save}
      buttons=${html`<button type="button" onClick=${close}>${t("Cancel")}</button>`}
    >
      <${Field} label=${t("Title")} name="title" value=${reply.title} maxlength="100" required />
      <${Field}
        label=${t("Reply")}
        name="text"
        rows="6"
        value=${reply.text}
        maxlength="8000"
        hint=${t("{blank} stands for the customer's name.", { blank: "{name}" })}
        required
      />
    <//>
    ${reply.id &&
    html`<div class="row">
      <${Confirm} label=${t("Delete")} run=${discard}>${t("It goes for all your staff.")}<//>
    </div>`}
  `;
}

function Picker({ choose, edit }) {
  const replies = useGet("saved-replies?limit=200");
  const [typed, setTyped] = useState("");
  const has = (text) => text.toLowerCase().includes(typed.trim().toLowerCase());
  const found = replies.data?.saved_replies
    .filter(({ title, text }) => has(title) || has(text))
    .sort((a, b) => has(b.title) - has(a.title) || a.title.localeCompare(b.title));

  function onSubmit(event) {
    event.preventDefault();
    if (found?.length) choose(found[0]);
  }
  return html`
    <form class="finder" onSubmit=${onSubmit}>
      <input
        aria-label=${t("Find a saved reply")}
        placeholder=${t("Find a saved reply")}
        onInput=${({ target }) => setTyped(target.value)}
      />
      <button type="button" onClick=${() => edit({})}>${t("Add")}</button>
    </form>
    <div class="saved">
      <${Loaded}
        from=${{ ...replies, data: found }}
        empty=${html`<p class="muted">${typed ? t("Nothing matches.") : t("Save what you write often, and everyone can use it.")}</p>`}
      >
        ${(rows) => html`<ul>
          ${rows.map(
            (reply) => html`<li key=${reply.id}>
              <button class="quiet" onClick=${() => choose(reply)}>
                <strong class="clipped">${reply.title}</strong>
                <small class="clipped">${reply.text}</small>
              </button>
              <button class="quiet" onClick=${() => edit(reply)}>${t("Edit")}</button>
            </li>`,
          )}
        </ul>`}
      <//>
    </div>
  `;
}

export function SavedReplies({ name, onChoose, onClose }) {
  const [edited, edit] = useState(null);
  return html`<${Dialog} key=${!edited} title=${t("Saved replies")} onClose=${onClose}>
    ${edited
      ? html`<${Editor} reply=${edited} close=${() => edit(null)} />`
      : html`<${Picker} edit=${edit} choose=${({ text }) => onChoose(addressed(text, name))} />`}
  <//>`;
}
