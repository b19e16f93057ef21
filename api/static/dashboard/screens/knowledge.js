import { useState } from "preact/hooks";
import { ask } from "../api.js";
import { number } from "../format.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { audience } from "../labels.js";
import { Card, Chips, Empty, Loaded, Page, Table } from "../parts/basics.js";
import { Dialog, Opens } from "../parts/dialog.js";
import { Passages } from "../parts/explanation.js";
import { Field, Form } from "../parts/forms.js";
import { go, link } from "../route.js";
import { Crawls } from "./crawls.js";
import { Changes, NewAnswer, Upload } from "./knowledge/changes.js";
import { Document, Status } from "./knowledge/document.js";

function Documents() {
  const every = (rows) => (rows.some((row) => row.status === "indexing") ? 1 : 5);
  const columns = [
    [
      t("Document"),
      ({ id, title, reason, warnings }) => html`
        <a href=${link(`knowledge/${id}`)} dir="auto">${title}</a>
        ${warnings.length > 0 &&
        html`<small><span class="badge warn">${t("Warnings: {n}", { n: warnings.length })}</span></small>`}
        ${reason && html`<small class="reason" lang="en">${reason}</small>`}
      `,
    ],
    [t("Status"), (row) => html`<${Status} document=${row} />`],
    [t("Audience"), (row) => html`<${Chips} items=${row.audience.map((kind) => audience(kind))} />`],
    [t("Passages"), ({ chunks }) => number(chunks)],
    ["", (row) => html`<${Changes} document=${row} class="quiet" />`],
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

export function Knowledge({ id, query }) {
  return id ? html`<${Document} key=${id} id=${id} />` : html`<${Library} question=${query.question} />`;
}

function Library({ question }) {
  const leave = () => go("knowledge");
  const additions = html`
    <${Opens} label=${t("Write an answer")}>${(close) => html`<${NewAnswer} close=${close} />`}<//>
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
      <${NewAnswer} question=${question} close=${leave} />
    <//>`}
  <//>`;
}
