// The API's codes in people's words. A code that is not listed is shown as it is.

import { t } from "./i18n.js";

/** Each code gives its words and, for a badge, its tone. */
function labels(words) {
  const describe = (code) => new Map(Object.entries(words())).get(code) ?? [code];
  return Object.assign((code) => describe(code)[0], {
    tone: (code) => describe(code)[1] ?? "plain",
    options: () => Object.entries(words()).map(([code, [text]]) => [code, text]),
  });
}

export const outcome = labels(() => ({
  answered: [t("Answered"), "good"],
  direct: [t("Answered without a model"), "good"],
  greeting: [t("Greeting")],
  preference: [t("Preference")],
  action_decided: [t("Action decided"), "good"],
  handoff: [t("Handed to staff"), "info"],
  out_of_scope: [t("Out of scope"), "warn"],
  no_answer: [t("No answer"), "warn"],
  over_quota: [t("Over quota"), "bad"],
  over_budget: [t("Over budget"), "bad"],
  busy: [t("Busy"), "bad"],
}));

export const ceiling = labels(() => ({
  tool_turns: [t("Too many tool calls"), "warn"],
  output_tokens: [t("Answer too long"), "warn"],
  time: [t("Out of time"), "warn"],
}));

export const intent = labels(() => ({
  question: [t("Question"), "good"],
  navigation: [t("Navigation"), "good"],
  greeting: [t("Greeting")],
  preference: [t("Preference")],
  handoff: [t("Asks for a person"), "info"],
  out_of_scope: [t("Out of scope"), "warn"],
}));

export const status = labels(() => ({
  pending: [t("Waiting"), "warn"],
  executing: [t("Running"), "info"],
  succeeded: [t("Succeeded"), "good"],
  ok: [t("Succeeded"), "good"],
  failed: [t("Failed"), "bad"],
  unknown: [t("Result unknown"), "bad"],
  rejected: [t("Rejected")],
  expired: [t("Expired")],
  staged: [t("Awaits approval"), "info"],
  refused: [t("Refused"), "bad"],
  timeout: [t("Out of time"), "bad"],
  unreachable: [t("Unreachable"), "bad"],
  invalid_arguments: [t("Invalid arguments"), "bad"],
  skipped: [t("Skipped")],
  crawling: [t("Reading the site"), "info"],
  indexing: [t("Indexing"), "info"],
  ready: [t("Ready"), "good"],
  delivered: [t("Delivered"), "good"],
  accepted: [t("Accepted"), "good"],
  dismissed: [t("Dismissed")],
}));

export const languageName = labels(() => ({
  ka: [t("Georgian")],
  "ka-Latn": [t("Georgian in Latin letters")],
  ru: [t("Russian")],
  "ru-Latn": [t("Russian in Latin letters")],
  en: [t("English")],
  other: [t("Other")],
}));

export const audience = labels(() => ({
  visitor: [t("Visitors")],
  customer: [t("Customers")],
  staff: [t("Staff")],
}));

export const toolKind = labels(() => ({
  read: [t("Reads")],
  write: [t("Writes"), "warn"],
}));

export const approval = labels(() => ({
  owner: [t("The person who asked")],
  staff: [t("Staff")],
}));

export const keyKind = labels(() => ({
  secret: [t("Secret: for your server")],
  publishable: [t("Publishable: for the widget")],
  ci: [t("CI: files suggestions")],
}));

/** A visitor's id is their proof of ownership, so only its end is shown. */
export function ownerName({ kind, id }) {
  if (kind === "visitor") return t("Visitor {id}", { id: id.slice(-4) });
  if (kind === "customer") return t("Customer {id}", { id });
  return actorName(id);
}

export function actorName(actor) {
  const id = actor.replace(/^staff:/, "");
  if (id.startsWith("key:")) return t("API key {id}", { id: id.slice(4, 12) });
  return id;
}
