// What went wrong between Tether and the tenant's own system, and where to mend it.

import { html } from "../html.js";
import { t } from "../i18n.js";
import { link } from "../route.js";
import { Note } from "./basics.js";
import { whyModelFailed } from "./model.js";

/** Why a call failed, from its `status` and `http_status`. */
export function whyFailed({ status, http_status: code }) {
  if (code === 401 || code === 403) {
    return t("Your system did not let Tether in (HTTP {code}). Check the credential or the signing secret.", { code });
  }
  if (code === 404) return t("Your system found nothing at that address (HTTP 404).");
  if (code) return t("Your system answered with an error (HTTP {code}).", { code });
  const causes = {
    timeout: t("Your system did not answer in time."),
    unreachable: t("Your system could not be reached. Check its address."),
    too_large: t("Your system's answer was too large."),
    blocked: t("Tether did not make the call. Check the address and the credential."),
  };
  return causes[status] ?? t("Your system did not complete the call.");
}

function Fault({ fault }) {
  const { kind, name, unknown, fields } = fault;
  const lists = { name, unknown: unknown?.join(", "), fields: fields?.join(", ") };
  const isLockedOut = [401, 403].includes(fault.http_status);
  // What a guard withholds is made to look like the host's own 404.
  const failure =
    fault.http_status === 404
      ? t("{name} found nothing, or its guard withheld the result.", fault)
      : `${t("{name} failed.", fault)} ${whyFailed(fault)}`;
  const [text, screen] = {
    no_model: [
      t("No model is connected, so only documents and tools with fields to show can answer. Whoever runs this Tether can connect one."),
      "model",
    ],
    model: [`${t("Your own model is failing.")} ${whyModelFailed(fault.status, fault.http_status)}`, "model"],
    section: [`${t("The context section {name} was left out.", fault)} ${whyFailed(fault)}`, "tools"],
    tool: [failure, isLockedOut ? "tools" : `tools/${name}`],
    fields: [t("{name} is set to show {unknown}, which its result lacks. It has: {fields}.", lists), `tools/${name}`],
  }[kind];
  return html`<${Note} tone="warn">
    <span>${text} ${screen && html`<a href=${link(screen)}>${t("Mend it")}</a>`}</span>
  <//>`;
}

/** `explain.faults`, which an evaluation has. */
export function Faults({ faults = [] }) {
  return faults.map((fault) => html`<${Fault} fault=${fault} />`);
}
