// Adding a document and changing one, from the list or from its own page.

import { useState } from "preact/hooks";
import { get, post, put, remove, upload } from "../../api.js";
import { percent } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { Loaded } from "../../parts/basics.js";
import { Opens } from "../../parts/dialog.js";
import { EditForm, ifVersion, useOpened } from "../../parts/editing.js";
import { Audience, Confirm, Field, Form } from "../../parts/forms.js";
import { toast } from "../../parts/toasts.js";
import { isStale, mistake } from "../../refusals.js";

/** An empty audience would count as left out, which opens a new document to everyone. */
function checkAudience(data) {
  if (!data.has("audience")) throw mistake("audience", t("Choose at least one audience."));
}

/** The title starts empty: the one on show may be the old file's name. */
export function Upload({ replacing, close }) {
  const [sent, setSent] = useState(null);
  const [opened] = useState(replacing);
  const [version, setVersion] = useState(opened?.version);
  async function send(data) {
    checkAudience(data);
    const [method, path] = opened ? ["PUT", ifVersion(`knowledge/${opened.id}`, version)] : ["POST", "knowledge"];
    try {
      await upload(method, path, data, setSent).finally(() => setSent(null));
    } catch (error) {
      if (!isStale(error)) throw error;
      setVersion(error.body.version);
      throw new Error(t("Someone else changed this after you opened it. Upload again to replace their version."));
    }
    close();
  }
  const hint = opened
    ? t("Optional. A title that you gave before stays, and the old file's name does not.")
    : t("Optional. Answers name their sources by it.");
  return html`<${Form} submit=${t("Upload")} run=${send}>
    <${Field} label=${t("File")} hint="PDF, DOCX, XLSX, PPTX, HTML, Markdown, CSV, TXT, EML" name="file" type="file" required />
    <${Field} label=${t("Title")} hint=${hint} name="title" />
    <${Audience} value=${opened?.audience} />
    ${sent !== null &&
    html`<label class="field">${t("Uploading")} ${percent(sent)}<progress value=${sent}></progress></label>`}
  <//>`;
}

/** The question leads the text, so that a quotation shows what it answers. */
const headingOf = (title) => `# ${title.trim().replace(/\s+/g, " ")}\n\n`;

const valuesOf = (data) => ({ title: data.get("title"), text: data.get("text"), audience: data.getAll("audience") });

function Fields({ answer: { title, text, audience } }) {
  return html`
    <${Field} label=${t("Question or title")} name="title" value=${title} dir="auto" required />
    <${Field} label=${t("Answer")} name="text" value=${text} rows="9" dir="auto" required />
    <${Audience} value=${audience} />
  `;
}

export function NewAnswer({ question, close }) {
  async function save(data) {
    checkAudience(data);
    const answer = valuesOf(data);
    await post("knowledge", { ...answer, text: headingOf(answer.title) + answer.text });
    toast(t("Saved"));
    close();
  }
  return html`<${Form} submit=${t("Save")} run=${save}><${Fields} answer=${{ title: question }} /><//>`;
}

/** The heading follows the title, and so is not edited twice. */
function editable({ version, title, text, audience }) {
  const isHeaded = text.startsWith(headingOf(title));
  return { version, title, text: isHeaded ? text.slice(headingOf(title).length) : text, audience, isHeaded };
}

function EditAnswer({ id, close }) {
  const path = `knowledge/${id}`;
  const load = () => get(`${path}/original`).then(editable);
  async function save({ version, isHeaded, title, text, audience }, _, data) {
    checkAudience(data);
    await put(ifVersion(path, version), { title, text: isHeaded ? headingOf(title) + text : text, audience });
    toast(t("Saved"));
  }
  return html`<${Loaded} from=${useOpened(`${path}/original`)}>
    ${(original) => html`<${EditForm} opened=${editable(original)} onDone=${close} ...${{ valuesOf, load, save }}>
      <${Fields} answer=${editable(original)} />
    <//>`}
  <//>`;
}

export function Changes({ document, class: kind, onDeleted }) {
  const { id, title, site, written } = document;
  return html`
    ${written &&
    html`<${Opens} label=${t("Edit")} title=${title} class=${kind}>
      ${(close) => html`<${EditAnswer} id=${id} close=${close} />`}
    <//>`}
    <${Opens} label=${t("Replace")} title=${title} class=${kind}>
      ${(close) => html`<${Upload} replacing=${document} close=${close} />`}
    <//>
    <${Confirm} label=${t("Delete")} run=${() => remove(`knowledge/${id}`).then(onDeleted)}>
      ${t("The assistant will stop using {name}.", { name: title })}
      ${site && ` ${t("Reading the site again will not bring it back.")}`}
    <//>
  `;
}
