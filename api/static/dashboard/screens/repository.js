import { post } from "../api.js";
import { useGet, useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { status } from "../labels.js";
import { Card, Chips, Code, Empty, Facts, Loaded, Page, Tabs, When, tetherUrl } from "../parts/basics.js";
import { Act } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { link } from "../route.js";

const STATUSES = ["pending", "accepted", "dismissed"];

/** Accepting adds whole domains, and only those that the pack does not name. */
function isPassedOver({ status: standing, lexicon, addedDomains }, domain, known) {
  if (addedDomains) return !addedDomains.includes(domain);
  if (standing === "dismissed" || !Object.hasOwn(known, domain)) return false;
  // One that an earlier release accepted has no record, so the pack must tell.
  return standing === "pending" || !lexicon[domain].every((word) => known[domain].includes(word));
}

function Suggestion({ suggestion, known }) {
  const isPending = suggestion.status === "pending";
  const decide = (decision) => post(`domain-pack/suggestions/${suggestion.id}/${decision}`);
  async function accept() {
    const { addedDomains } = await decide("accept");
    toast(t("Domains added to the pack: {n}", { n: addedDomains.length }));
  }
  const facts = Object.entries(suggestion.lexicon).map(([domain, words]) => [
    domain,
    isPassedOver(suggestion, domain, known)
      ? html`<span class="muted">${t("Already in the pack, and left as it is.")}</span>`
      : html`<${Chips} items=${words} />`,
  ]);
  const buttons = html`
    <${Act} class="primary" label=${t("Accept")} run=${accept} />
    <${Act} label=${t("Dismiss")} run=${() => decide("dismiss")} done=${t("Dismissed")} />
  `;
  return html`<${Card}
    title=${suggestion.source ?? t("Suggested vocabulary")}
    about=${html`<${When} at=${suggestion.createdAt} />`}
    actions=${isPending && buttons}
  >
    <${Facts} facts=${facts} />
  <//>`;
}

export function Repository({ query }) {
  const wanted = STATUSES.find((code) => code === query.status) ?? "pending";
  const suggestions = useList("domain-pack/suggestions", "suggestions", { query: { status: wanted }, every: 10 });
  const known = useGet("domain-pack").data?.lexicon ?? {};
  const tabs = STATUSES.map((code) => [link("repository", { status: code }), status(code), code === wanted]);
  const empty = html`<${Card}><${Empty} icon="git-branch">${t("No suggestions here.")}<//><//>`;
  return html`<${Page}
    title=${t("Repository")}
    about=${t("Words found in your source code wait here before they join the domain pack.")}
    actions=${html`<${Tabs} label=${t("Status")} tabs=${tabs} />`}
  >
    <${Loaded} from=${suggestions} empty=${empty}>
      ${(all) => all.map((each) => html`<${Suggestion} key=${each.id} suggestion=${each} known=${known} />`)}
    <//>
    <${Card} title=${t("Send suggestions from your build")} about=${t("Only the words leave your repository, never the code.")}>
      <${Code} text="TETHER_URL=${tetherUrl()} TETHER_CI_KEY=… tether analyze . --suggest" />
    <//>
  <//>`;
}
