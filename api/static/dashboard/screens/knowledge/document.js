import { number } from "../../format.js";
import { useGet, useList } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { audience, status } from "../../labels.js";
import { Badge, Card, Chips, Facts, Loaded, Note, Outside, Page, When } from "../../parts/basics.js";
import { go, link } from "../../route.js";
import { Changes } from "./changes.js";
import { Reading } from "./reading.js";

export function Status({ document }) {
  const isBehind = document.status !== "ready" && document.serving_version !== null;
  return html`
    <${Badge} of=${status} code=${document.status} />
    ${isBehind && html` <small>${t("The old version still answers")}</small>`}
  `;
}

function Text({ id }) {
  return html`<${Card} title=${t("As Tether read it")} about=${t("Answers draw on this text, so check its figures.")}>
    <${Loaded} from=${useList(`knowledge/${id}/text`, "chunks")}>${(chunks) => html`<${Reading} chunks=${chunks} />`}<//>
  <//>`;
}

function Details({ document }) {
  const { id, url, reason, warnings, serving_version: version } = document;
  const facts = [
    [t("Status"), html`<${Status} document=${document} />`],
    [t("Address"), url && html`<${Outside} url=${url}>${url}<//>`],
    [t("Audience"), html`<${Chips} items=${document.audience.map((kind) => audience(kind))} />`],
    [t("Passages"), number(document.chunks)],
    [t("Changed"), html`<${When} at=${document.updated_at} />`],
  ];
  return html`
    <${Card}>
      <${Facts} facts=${facts} />
      ${reason && html`<${Note} tone="bad" lang="en">${reason}<//>`}
      ${warnings.map((warning) => html`<${Note} tone="warn" lang="en">${warning}<//>`)}
    <//>
    ${version !== null && html`<${Text} key=${version} id=${id} />`}
  `;
}

export function Document({ id }) {
  const found = useGet(`knowledge/${id}`, { every: (document) => (document.status === "indexing" ? 1 : 5) });
  const changes = found.data && html`<${Changes} document=${found.data} onDeleted=${() => go("knowledge")} />`;
  return html`<${Page} title=${found.data?.title ?? t("Document")} back=${link("knowledge")} actions=${changes}>
    <${Loaded} from=${found}>${(document) => html`<${Details} document=${document} />`}<//>
  <//>`;
}
