import { t } from "../i18n.js";

/** Why the tenant's own model gave no answer, and the mend. */
export function whyModelFailed(kind, code) {
  if (code === 404) return t("The provider knows no such model or address. Check both, or choose the other API.");
  const causes = {
    unavailable: code
      ? t("The provider is down or overloaded (HTTP {code}).", { code })
      : t("The provider did not answer in time, or no model was found at that address."),
    billing: t("The provider's account is out of credit. Add some there."),
    denied: t("The key was refused. Enter it again."),
    too_long: t("The request did not fit the model's window. Enter its true size."),
  };
  return causes[kind] ?? t("The provider refused the request. Choose a model that takes tools, or the other API.");
}
