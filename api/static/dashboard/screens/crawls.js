import { post, remove } from "../api.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { status } from "../labels.js";
import { Badge, Card, Loaded, When } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { Confirm, Field, Form } from "../parts/forms.js";

const isRunning = (crawl) => ["crawling", "indexing"].includes(crawl.status);

function LeftOut({ id }) {
  return html`<${Loaded} from=${useGet(`preview/${id}`)}>
    ${(crawl) => html`<ul class="entries">
      ${crawl.left_out.map(({ url, reason }) => html`<li><code>${url}</code><small>${reason}</small></li>`)}
    </ul>`}
  <//>`;
}

function Crawl({ crawl }) {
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
        <${Confirm} label=${t("Delete")} run=${() => remove(`preview/${crawl.id}`)}>
          ${t("Every page read from {site} will be forgotten.", crawl)}
        <//>
      </div>
    </div>
  </li>`;
}

export function Crawls() {
  const crawls = useList("preview", "crawls", { every: (rows) => rows.some(isRunning) && 1 });
  async function start(data, form) {
    await post("preview", { url: data.get("url").trim(), max_pages: Number(data.get("max_pages")) || null });
    form.reset();
  }
  const isNewestOfItsSite = (crawl, _, all) => all.find(({ site }) => site === crawl.site) === crawl;
  return html`<${Card} title=${t("Read a site")} about=${t("Read it again whenever it changes.")}>
    <${Form} class="inline" submit=${t("Read")} run=${start}>
      <${Field} label=${t("Address")} name="url" inputmode="url" placeholder="https://shop.example" required />
      <${Field} label=${t("Most pages")} name="max_pages" type="number" min="1" />
    <//>
    <${Loaded} from=${crawls} empty=${null}>
      ${(all) => html`<ul class="entries">
        ${all.filter(isNewestOfItsSite).map((crawl) => html`<${Crawl} key=${crawl.id} crawl=${crawl} />`)}
      </ul>`}
    <//>
  <//>`;
}
