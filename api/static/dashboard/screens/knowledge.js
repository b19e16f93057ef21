import { useState } from "preact/hooks";
import { ask, post, remove, upload } from "../api.js";
import { number, percent } from "../format.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience, status } from "../labels.js";
import { Badge, Card, Chips, Empty, Loaded, Outside, Page, Table } from "../parts/basics.js";
import { Dialog, Opens } from "../parts/dialog.js";
import { Passages } from "../parts/explanation.js";
import { Audience, Confirm, Field, Form } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { mistake } from "../refusals.js";
import { go } from "../route.js";
import { Crawls } from "./crawls.js";

/** An empty audience would count as left out, which opens a new document to everyone. */
function checkAudience(data) {
  if (!data.has("audience")) throw mistake("audience", t("Choose at least one audience."));
}

function Upload({ replacing, close }) {
  const [sent, setSent] = useState(null);
  async function send(data) {
    checkAudience(data);
    const [method, path] = replacing ? ["PUT", `knowledge/${replacing.id}`] : ["POST", "knowledge"];
    await upload(method, path, data, setSent).finally(() => setSent(null));
    close();
  }
  return html`<${Form} submit=${t("Upload")} run=${send}>
    <${Field} label=${t("File")} hint="PDF, DOCX, XLSX, PPTX, HTML, Markdown, CSV, TXT, EML" name="file" type="file" required />
    <${Field} label=${t("Title")} hint=${t("Optional. Answers name their sources by it.")} name="title" value=${replacing?.title} />
    <${Audience} value=${replacing?.audience} />
    ${sent !== null &&
    html`<label class="field">${t("Uploading")} ${percent(sent)}<progress value=${sent}></progress></label>`}
  <//>`;
}

/** The question leads the text, so that the same words find it next time. */
function Answer({ question = "", close }) {
  async function save(data) {
    checkAudience(data);
    const title = data.get("title");
    const text = `# ${title}\n\n${data.get("text")}`;
    await post("knowledge", { title, text, audience: data.getAll("audience") });
    toast(t("Saved"));
    close();
  }
  return html`<${Form} submit=${t("Save")} run=${save}>
    <${Field} label=${t("Question or title")} name="title" value=${question} required />
    <${Field} label=${t("Answer")} name="text" rows="7" required />
    <${Audience} />
  <//>`;
}

function Documents() {
  const every = (rows) => (rows.some((row) => row.status === "indexing") ? 1 : 5);
  const columns = [
    [
      t("Document"),
      ({ title, url, reason }) => html`
        <${Outside} url=${url}>${title}<//>
        ${reason && html`<small class="reason">${reason}</small>`}
      `,
    ],
    [t("Status"), (row) => html`<${Badge} of=${status} code=${row.status} />`],
    [t("Audience"), (row) => html`<${Chips} items=${row.audience.map((kind) => audience(kind))} />`],
    [t("Passages"), ({ chunks }) => number(chunks)],
    [
      "",
      (row) => html`
        <${Opens} label=${t("Replace")} title=${row.title} class="quiet">
          ${(close) => html`<${Upload} replacing=${row} close=${close} />`}
        <//>
        <${Confirm} label=${t("Delete")} run=${() => remove(`knowledge/${row.id}`)}>
          ${t("The assistant will stop using {name}.", { name: row.title })}
        <//>
      `,
    ],
  ];
  const empty = html`<${Empty} icon="book-open">
    ${t("No documents yet. Upload a file, write an answer or read your site.")}
  <//>`;
  return html`<${Card} title=${t("Documents")}>
    <${Loaded} from=${useList("knowledge", "documents", { every })} empty=${empty}>
      ${(rows) => html`<${Table} rows=${rows} columns=${columns} />`}
    <//>
  <//>`;
}

function Search() {
  const [results, setResults] = useState(null);
  async function search(data) {
    setResults((await ask("POST", "knowledge/search", Object.fromEntries(data))).results);
  }
  const verdict = ({ relevant }) =>
    html`<span class="badge ${relevant ? "good" : "plain"}">${relevant ? t("Would be used") : t("Weak match")}</span>`;
  return html`<${Card} title=${t("Try a search")} about=${t("The passages that an answer would draw on.")}>
    <${Form} class="inline" submit=${t("Search")} run=${search}>
      <${Field} label=${t("Question")} name="query" required />
      <${Field} label=${t("Asked by")} name="audience" options=${audience.options()} />
    <//>
    <div role="status">
      ${results?.length === 0 && html`<p class="muted">${t("Nothing matches.")}</p>`}
      ${results?.length > 0 && html`<${Passages} passages=${results} aside=${verdict} />`}
    </div>
  <//>`;
}

export function Knowledge({ query: { question } }) {
  const leave = () => go("knowledge");
  const additions = html`
    <${Opens} label=${t("Write an answer")}>${(close) => html`<${Answer} close=${close} />`}<//>
    <${Opens} label=${t("Upload a file")} icon="plus" class="primary">
      ${(close) => html`<${Upload} close=${close} />`}
    <//>
  `;
  return html`<${Page}
    title=${t("Knowledge")}
    about=${t("What the assistant answers from, such as your policies and guides.")}
    actions=${additions}
  >
    <div class="columns"><${Search} /><${Crawls} /></div>
    <${Documents} />
    ${question &&
    html`<${Dialog} title=${t("Write an answer")} onClose=${leave}>
      <${Answer} question=${question} close=${leave} />
    <//>`}
  <//>`;
}
