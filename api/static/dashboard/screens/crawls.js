import { useState } from "preact/hooks";
import { patch, post, remove } from "../api.js";
import { dateTime, number } from "../format.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { status } from "../labels.js";
import { Badge, Card, Loaded, Note, When } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { Act, Confirm, Field, Form } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { plainly } from "../refusals.js";

const INTERVALS = [1, 7, 30, 0];

const isRunning = (crawl) => ["crawling", "indexing"].includes(crawl.status);

const readAgain = ({ url, max_pages }, restore = []) => post("preview", { url, max_pages, restore });

function LeftOut({ id }) {
  const entry = ({ url, reason }) => html`<li><code>${url}</code><small lang="en">${reason}</small></li>`;
  return html`<${Loaded} from=${useGet(`preview/${id}`)}>
    ${(crawl) => html`<ul class="entries">${crawl.left_out.map(entry)}</ul>`}
  <//>`;
}

function Deleted({ site: { deleted, starts }, isBusy, close }) {
  const restore = ({ path, start }) => readAgain(starts.find((crawl) => crawl.start === start), [path]).then(close);
  const entry = (page) => html`<li key=${page.path} class="row spread">
    <code>${readable(page.path)}</code>
    ${!isBusy && html`<${Act} class="quiet" label=${t("Restore")} run=${() => restore(page)} />`}
  </li>`;
  return html`
    ${isBusy && html`<${Note}>${t("You can restore a page once the site has been read.")}<//>`}
    <ul class="entries">${deleted.map(entry)}</ul>
  `;
}

function readable(path) {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

function Schedule({ crawls }) {
  const [{ id, every_days: days }] = crawls;
  const [refusals, setRefusals] = useState(0);
  const [next] = crawls.map((crawl) => crawl.next_read_at).filter(Boolean).sort();
  const named = (n) =>
    ({ 0: t("Only when I ask"), 1: t("Every day"), 7: t("Every week") })[n] ?? t("Every {n} days", { n: number(n) });
  async function change({ target }) {
    try {
      await patch(`preview/${id}`, { every_days: Number(target.value) });
      toast(t("Saved"));
    } catch (error) {
      toast(plainly(error), "bad");
      setRefusals(refusals + 1);
    }
  }
  // A new key shows what is stored in place of what was chosen.
  return html`<${Field}
    key=${refusals}
    label=${t("Read again")}
    options=${[...new Set([...INTERVALS, days])].map((n) => [n, named(n)])}
    value=${days}
    hint=${next && t("Next: {when}", { when: dateTime(next) })}
    onChange=${change}
  />`;
}

/** `crawl` is the newest from the start. */
function Start({ crawl, isBusy, isAlone }) {
  const { read, queued, skipped, failed } = crawl.pages;
  const expected = Math.min(read + queued, crawl.max_pages);
  const start = readable(crawl.start);
  return html`<li>
    <div class="row spread">
      <code>${start}</code>
      <${Badge} of=${status} code=${crawl.status} />
    </div>
    ${isRunning(crawl) &&
    html`<progress aria-label=${status(crawl.status)} value=${read} max=${expected || 1}></progress>`}
    ${crawl.reason && html`<small class="reason" lang="en">${crawl.reason}</small>`}
    <div class="row spread">
      <small>
        ${t("Pages read: {n}", { n: read })} · <${When} at=${crawl.created_at} />
        ${crawl.stopped_by && ` · ${t("stopped at its limit")}`}
      </small>
      <div class="row">
        ${skipped + failed > 0 &&
        html`<${Opens} class="quiet" label="${t("Skipped")}: ${skipped + failed}">
          ${() => html`<${LeftOut} id=${crawl.id} />`}
        <//>`}
        ${!isBusy && html`<${Act} class="quiet" label=${t("Read now")} run=${() => readAgain(crawl)} />`}
        ${!isAlone &&
        html`<${Confirm} label=${t("Remove")} run=${() => remove(`preview/${crawl.id}?only=start`)}>
          ${t("{start} will not be read again, and the pages that only it leads to will be forgotten.", { start })}
        <//>`}
      </div>
    </div>
  </li>`;
}

function Site({ site }) {
  const { starts, pages, deleted } = site;
  const isBusy = starts.some((crawl) => crawl.status === "crawling"); // A site has one crawl at a time.
  return html`<li>
    <div class="row spread">
      <span><strong>${site.site}</strong> · ${t("Pages: {n}", { n: number(pages) })}</span>
      <div class="row">
        ${deleted.length > 0 &&
        html`<${Opens} class="quiet" label=${t("Deleted pages: {n}", { n: number(deleted.length) })}>
          ${(close) => html`<${Deleted} ...${{ site, isBusy, close }} />`}
        <//>`}
        <${Confirm} label=${t("Delete the site")} run=${() => remove(`preview/${starts[0].id}`)}>
          ${t("Every page read from {site} will be forgotten.", site)}
        <//>
      </div>
    </div>
    <${Schedule} crawls=${starts} />
    <ul class="entries starts">
      ${starts.map(
        (crawl) => html`<${Start} key=${crawl.start} crawl=${crawl} isBusy=${isBusy} isAlone=${starts.length === 1} />`,
      )}
    </ul>
  </li>`;
}

export function Crawls() {
  const every = (rows) => (rows.some(({ starts }) => starts.some(isRunning)) ? 1 : 5);
  const sites = useList("preview/sites", "sites", { every });
  async function start(data, form) {
    await post("preview", { url: data.get("url").trim(), max_pages: Number(data.get("max_pages")) || null });
    form.reset();
  }
  return html`<${Card} title=${t("Read a site")} about=${t("Read it again whenever it changes.")}>
    <${Form} class="inline" submit=${t("Read")} run=${start}>
      <${Field} label=${t("Address")} name="url" inputmode="url" placeholder="https://shop.example" required />
      <${Field} label=${t("Most pages")} name="max_pages" type="number" min="1" />
    <//>
    <${Loaded} from=${sites} empty=${null}>
      ${(all) => html`<ul class="entries">${all.map((site) => html`<${Site} key=${site.site} site=${site} />`)}</ul>`}
    <//>
  <//>`;
}
