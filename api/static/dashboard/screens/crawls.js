import { useState } from "preact/hooks";
import { patch, post, remove } from "../api.js";
import { dateTime, number } from "../format.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { status } from "../labels.js";
import { Badge, Card, Loaded, When } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { Act, Confirm, Field, Form } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { plainly } from "../refusals.js";

const INTERVALS = [1, 7, 30, 0];

const isRunning = (crawl) => ["crawling", "indexing"].includes(crawl.status);

const pathOf = (url) => url.replace(/^https?:\/\/[^/]*/, "");
const readAgain = ({ url, max_pages }, restore = []) => post("preview", { url, max_pages, restore });

function LeftOut({ id, close }) {
  const entry = (crawl, { url, reason }) => html`<li>
    <code>${url}</code>
    <div class="row spread">
      <small>${reason}</small>
      ${crawl.deleted.includes(pathOf(url)) &&
      html`<${Act} class="quiet" label=${t("Restore")} run=${() => readAgain(crawl, [url]).then(close)} />`}
    </div>
  </li>`;
  return html`<${Loaded} from=${useGet(`preview/${id}`)}>
    ${(crawl) => html`<ul class="entries">${crawl.left_out.map((page) => entry(crawl, page))}</ul>`}
  <//>`;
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

/** `crawls` are one site's, newest first. */
function Site({ crawls }) {
  const [crawl] = crawls;
  const starts = new Set(crawls.filter((each) => each.pages.read > 0).map(({ url }) => pathOf(url)));
  const { read, queued, skipped, failed } = crawl.pages;
  const expected = Math.min(read + queued, crawl.max_pages);
  return html`<li>
    <div class="row spread">
      <strong>${crawl.site}</strong>
      <${Badge} of=${status} code=${crawl.status} />
    </div>
    ${isRunning(crawl) &&
    html`<progress aria-label=${status(crawl.status)} value=${read} max=${expected || 1}></progress>`}
    ${crawl.reason && html`<small class="reason">${crawl.reason}</small>`}
    ${starts.size > 1 && html`<small>${t("Read from: {addresses}", { addresses: [...starts].join(", ") })}</small>`}
    <div class="row spread">
      <small>
        ${t("Pages read: {n}", { n: read })} · <${When} at=${crawl.created_at} />
        ${crawl.stopped_by && ` · ${t("stopped at its limit")}`}
      </small>
      <div class="row">
        ${skipped + failed > 0 &&
        html`<${Opens} class="quiet" label="${t("Skipped")}: ${skipped + failed}">
          ${(close) => html`<${LeftOut} id=${crawl.id} close=${close} />`}
        <//>`}
        ${!isRunning(crawl) && starts.size < 2 &&
        html`<${Act} class="quiet" label=${t("Read now")} run=${() => readAgain(crawl)} />`}
        <${Confirm} label=${t("Delete")} run=${() => remove(`preview/${crawl.id}`)}>
          ${t("Every page read from {site} will be forgotten.", crawl)}
        <//>
      </div>
    </div>
    <${Schedule} crawls=${crawls} />
  </li>`;
}

export function Crawls() {
  const crawls = useList("preview", "crawls", { every: (rows) => rows.some(isRunning) && 1 });
  async function start(data, form) {
    await post("preview", { url: data.get("url").trim(), max_pages: Number(data.get("max_pages")) || null });
    form.reset();
  }
  const sitesOf = (all) => [...new Set(all.map(({ site }) => site))];
  return html`<${Card} title=${t("Read a site")} about=${t("Read it again whenever it changes.")}>
    <${Form} class="inline" submit=${t("Read")} run=${start}>
      <${Field} label=${t("Address")} name="url" inputmode="url" placeholder="https://shop.example" required />
      <${Field} label=${t("Most pages")} name="max_pages" type="number" min="1" />
    <//>
    <${Loaded} from=${crawls} empty=${null}>
      ${(all) => html`<ul class="entries">
        ${sitesOf(all).map((site) => html`<${Site} key=${site} crawls=${all.filter((each) => each.site === site)} />`)}
      </ul>`}
    <//>
  <//>`;
}
