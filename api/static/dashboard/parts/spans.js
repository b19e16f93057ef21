import { number } from "../format.js";
import { t } from "../i18n.js";

/** A length of time that people wait, in its largest unit or two. */
export function span(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return t("{n} s", { n: Math.max(0, Math.round(seconds)) });
  if (hours < 1) return t("{n} min", { n: minutes });
  if (hours < 48) return t("{hours} h {minutes} min", { hours, minutes: minutes % 60 });
  return t("{n} days", { n: number(Math.floor(hours / 24)) });
}

export function waited(since) {
  const seconds = (Date.now() - new Date(since)) / 1000;
  return seconds < 60 ? t("Just asked") : t("Waiting {span}", { span: span(seconds) });
}
