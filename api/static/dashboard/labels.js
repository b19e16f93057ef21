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
  denied: [t("Denied by a rule"), "warn"],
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

export const role = labels(() => ({
  agent: [t("Agent")],
  approver: [t("Approver"), "good"],
  admin: [t("Admin"), "info"],
}));

export const keyKind = labels(() => ({
  secret: [t("Secret: for your server")],
  publishable: [t("Publishable: for the widget")],
  ci: [t("CI: files suggestions")],
}));

export const setting = labels(() => ({
  name: [t("Name")],
  allowed_origins: [t("Allowed origins")],
  plan: [t("Plan")],
  limits: [t("Limits")],
}));

export const auditEvent = labels(() => ({
  "action.staged": [t("Action prepared")],
  "action.referred": [t("Action sent to staff by a rule")],
  "action.denied": [t("Action denied by a rule")],
  "action.confirmed": [t("Action approved")],
  "action.rejected": [t("Action rejected")],
  "action.expired": [t("Action expired")],
  "action.succeeded": [t("Action succeeded")],
  "action.failed": [t("Action failed")],
  "action.unknown": [t("Action's result unknown")],
  "action.erased_in_doubt": [t("Action erased with its result unknown")],
  "catalog.replaced": [t("Tools changed")],
  "context_sections.replaced": [t("Context sections changed")],
  "conversation.handoff": [t("Conversation handed to staff")],
  "conversation.released": [t("Conversation released")],
  "channel.added": [t("Channel added")],
  "channel.changed": [t("Channel changed")],
  "channel.removed": [t("Channel removed")],
  "chat.linked": [t("Chat linked to an account")],
  "chat.unlinked": [t("Chat unlinked")],
  "conversation.assigned": [t("Conversation assigned")],
  "conversation.resolved": [t("Conversation resolved")],
  "conversation.reopened": [t("Conversation reopened")],
  "opening_hours.changed": [t("Opening hours changed")],
  "conversation.erased": [t("Conversation erased")],
  "crawl.started": [t("Reading of a site begun")],
  "crawl.deleted": [t("Site forgotten")],
  "crawl.start_deleted": [t("Part of a site forgotten")],
  "credential.stored": [t("Credential stored")],
  "credential.deleted": [t("Credential deleted")],
  "customer.exported": [t("Customer's data exported")],
  "customer.erased": [t("Customer's data erased")],
  "document.added": [t("Document added")],
  "document.replaced": [t("Document replaced")],
  "document.deleted": [t("Document deleted")],
  "event.redelivered": [t("Event sent again")],
  "instructions.registered": [t("Instructions published")],
  "instructions.restored": [t("Instructions restored")],
  "instructions.drafted": [t("Draft of the instructions saved")],
  "instructions.draft_discarded": [t("Draft of the instructions discarded")],
  "key.created": [t("Key made")],
  "key.revoked": [t("Key revoked")],
  "model.set": [t("Own model set")],
  "model.removed": [t("Own model removed")],
  "pack.registered": [t("Domain pack saved")],
  "pack.restored": [t("Domain pack restored")],
  "preferences.deleted": [t("Preferences deleted")],
  "signing_secret.rotated": [t("Signing secret rotated")],
  "staff.added": [t("Member added")],
  "staff.removed": [t("Member removed")],
  "staff.role_changed": [t("Role changed")],
  "staff.invited": [t("Invitation sent again")],
  "staff.link_issued": [t("Sign-in link made")],
  "staff.signed_in": [t("Signed in")],
  "suggestion.filed": [t("Suggestion received")],
  "suggestion.accepted": [t("Suggestion accepted")],
  "suggestion.dismissed": [t("Suggestion dismissed")],
  "tenant.created": [t("Account opened")],
  "tenant.changed": [t("Settings changed")],
  "tool.sampled": [t("Sample result fetched")],
  "webhook.disabled": [t("Webhook turned off")],
  "webhook.set": [t("Webhook set")],
  "webhook.removed": [t("Webhook removed")],
}));

/** A visitor's id is their proof of ownership, so only its end is shown. */
export function ownerName({ kind, id }) {
  if (kind === "visitor") return t("Visitor {id}", { id: id.slice(-4) });
  if (kind === "customer") return /^customer/i.test(id) ? id : t("Customer {id}", { id });
  return actorName(id);
}

const unnamedActor = labels(() => ({
  visitor: [t("A visitor")],
  customer: [t("A customer")],
  admin: [t("The operator")],
  tether: ["Tether"],
}));

export function actorName(actor) {
  if (!actor.includes(":")) return unnamedActor(actor);
  const id = actor.replace(/^staff:/, "");
  if (id.startsWith("key:")) return t("API key {id}", { id: id.slice(4, 12) });
  return id;
}

export const userName = ({ staff }) => (staff ? (staff.name ?? staff.email) : t("Secret key"));

/** Why a request was refused, where the cause is a sign-in, a role, a member or a key. */
export function accessRefusal(code) {
  const signedOut = t("You are signed out. Sign in again.");
  const sentences = {
    signed_out: signedOut,
    missing_key: signedOut,
    sign_in_changed: t("Someone else has signed in from another tab, so nothing was done."),
    invalid_link: t("This link has expired or was used. Ask for a new one."),
    rate_limited: t("That was asked for too often. Wait a little, and try again."),
    forbidden: t("Your role does not allow this. Ask an admin."),
    last_admin: t("This is the last admin. Make another member an admin first."),
    too_many_staff: t("There is no room for another member. Remove one first."),
    unknown_staff: t("This member has been removed."),
    last_secret_key: t("This is the last secret key. Rotate it instead."),
    unknown_key: t("This key has been revoked already."),
  };
  return new Map(Object.entries(sentences)).get(code);
}
