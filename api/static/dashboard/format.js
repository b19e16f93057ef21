import { language, t } from "./i18n.js";

const MINUTE = 60_000;

// Some browsers have no Georgian formats. They get British ones, with months as numbers.
const locales = () => (language === "ka" ? ["ka", "en-GB"] : ["en-GB"]);
const month = () => (language === "ka" ? "2-digit" : "short");
const dated = (moment, options) => new Date(moment).toLocaleString(locales(), options);

export const number = (value, options) => value.toLocaleString(locales(), options);
export const percent = (share) => number(share, { style: "percent" });

/** A turn costs a fraction of a cent, so small sums keep two significant digits. */
export function dollars(sum) {
  const isSmall = sum > 0 && sum < 0.1;
  const cents = { minimumFractionDigits: Number.isInteger(sum) ? 0 : 2, maximumFractionDigits: 2 };
  return `$${number(sum, isSmall ? { maximumSignificantDigits: 2 } : cents)}`;
}

export function duration(ms) {
  if (ms < 1000) return t("{n} ms", { n: number(Math.round(ms)) });
  return t("{n} s", { n: number(ms / 1000, { maximumFractionDigits: 1 }) });
}

export const utcDay = (day) => dated(day, { day: "numeric", month: month(), timeZone: "UTC" });

export function dateTime(moment) {
  const isThisYear = new Date(moment).getFullYear() === new Date().getFullYear();
  const day = { year: isThisYear ? undefined : "numeric", day: "numeric", month: month() };
  return dated(moment, { ...day, hour: "2-digit", minute: "2-digit" });
}

export function ago(moment) {
  const minutes = Math.floor((Date.now() - new Date(moment)) / MINUTE);
  if (minutes < 1) return t("just now");
  if (minutes < 60) return t("{n} min ago", { n: minutes });
  if (minutes < 24 * 60) return t("{n} h ago", { n: Math.floor(minutes / 60) });
  return dateTime(moment);
}

/** As JSON, with characters that would hide or reorder their neighbours spelled out. */
export function exact(value) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const spelled = (character) => character.split("").map(escaped).join("");
  return JSON.stringify(value, null, 2).replace(/[^\P{C}\n]|[\p{Zl}\p{Zp}]/gu, spelled);
}

/** What people type as a list: with commas, or a line each. */
export function items(typed) {
  return typed.split(/[,\n]/).map((item) => item.trim()).filter(Boolean);
}
