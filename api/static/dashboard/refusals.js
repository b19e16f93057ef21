// The API's refusals in people's words. One that is not listed keeps the API's own.

import { number } from "./format.js";
import { t } from "./i18n.js";

const USUAL_FIELDS = {
  invalid_url: "url",
  already_crawling: "url",
  too_many_pages: "max_pages",
  already_staff: "email",
  invalid_document: "document",
  remote_ref: "document",
  unknown_operation: "read",
  empty_prompt: "prompt",
};

/** A mistake that the page found by itself, in the shape of the API's. */
export function mistake(field, message, details = {}) {
  return Object.assign(new Error(message), { body: { field, ...details } });
}

/** What the browser holds against a control. Its own bubble would not be in the page's language. */
export function mistakeIn({ name, validity, validationMessage, min, max, minLength, maxLength }) {
  const [, kind, limit] = [
    [validity.badInput, "not_a_number"],
    [validity.valueMissing, "missing"],
    [validity.tooShort, "too_short", minLength],
    [validity.tooLong, "too_long", maxLength],
    [validity.rangeUnderflow, "too_small", Number(min) || min],
    [validity.rangeOverflow, "too_big", Number(max) || max],
    [validity.stepMismatch, "not_whole"],
    [true, "malformed"],
  ].find(([holds]) => holds);
  return mistake(name, validationMessage, { kind, limit });
}

export const fieldOf = ({ body = {} }) => body.field ?? USUAL_FIELDS[body.error];

export const isStale = (error) => error?.body?.error === "stale_version";

function byKind({ kind, limit, reason }, expected) {
  const [isLimited, values] = [limit !== null && limit !== undefined, { limit: number(limit ?? 0) }];
  const unusable = t("This cannot be used as it is written.");
  return {
    missing: t("Fill this in."),
    too_short: limit > 1 ? t("Use at least {limit} characters.", values) : t("Fill this in."),
    too_long: t("Shorten this to {limit} characters or fewer.", values),
    too_few: t("Choose at least {limit}.", values),
    too_many: t("There can be at most {limit} of these.", values),
    too_small: isLimited ? t("Use {limit} or more.", values) : t("Use a larger number."),
    too_big: isLimited ? t("Use {limit} or less.", values) : t("Use a smaller number."),
    not_whole: t("Use a whole number."),
    not_a_number: t("Use a number."),
    not_a_choice: t("Choose one of those offered."),
    not_a_url: expected ?? t("Write a full address, such as https://shop.example/path."),
    private_url: t("This address is on a private network, which this Tether may not call. Use a public one."),
    taken: t("Another one has this name already."),
    malformed: expected ?? unusable,
    invalid: expected ?? `${unusable} (${reason})`,
  }[kind];
}

function byCode(body) {
  return {
    stale_version: t("Someone else changed this after you opened it, so nothing was saved. What you typed is still here."),
    not_found: t("This does not exist, or has been deleted."),
    unknown_document: t("This does not exist, or has been deleted."),
    too_large: t("This is too large. Split it, or send less."),
    internal_error: t("Something went wrong in Tether. Try again, and if it repeats, tell whoever runs it."),
    unavailable: t("Tether's database is not answering. Try again shortly."),
    empty_prompt: t("Fill this in."),
    prompt_too_long: t("This message is too long. Shorten it."),
    already_staff: t("A member already has this email or user id."),
    already_decided: t("Someone has decided this already."),
    already_crawling: t("This site is being read now. Wait until that ends."),
    too_many_crawls: t("Several sites are being read now. Wait until one is done."),
    too_many_pages: t("That is more pages than this Tether reads. Use a smaller number."),
    too_many_sections: t("There is no room for another section. Delete one first."),
    too_many_tools: t("That would be too many tools. Import a smaller document."),
    invalid_document: `${t("This file is not an OpenAPI document that Tether can read.")} (${body.message})`,
    remote_ref: t("This document refers to other files. Bundle it into one, and choose that."),
    base_url_required: t("The document does not say where your API is. Write its address here."),
    unknown_operation: t("There is no tool named {name}. There are: {known}.", body),
    mcp_unavailable:
      body.field === "credential"
        ? t("The server did not let Tether in. Check the credential.")
        : `${t("No MCP server answered at this address.")} (${body.reason})`,
    no_token: `${t("Tether got no token. Check this field.")} (${body.reason})`,
    webhook_disabled: t("Turn the webhook on first."),
    encryption_key_missing: t("This Tether cannot store credentials until whoever runs it sets TETHER_ENCRYPTION_KEY."),
    invalid_arguments: `${t("These values do not suit the tool.")} (${body.reason})`,
    invalid_expression: `${t("This cannot be understood at character {position}.", body)} (${body.message?.replace(/.*?\d, /, "")})`,
    invalid_lookup: `${t("A write would lose the tool that it looks things up with.")} (${body.message})`,
    unknown_price: t("Tether knows no price for this model. Fill in both; 0 is a price."),
    api_key_required: t("The stored key is never sent to a new address. Enter the key again."),
    over_budget: t("The budget has no room for this."),
    no_draft: t("There is no draft of the instructions. Save one first."),
    deep_not_allowed: t("Your plan has no deep analysis."),
    no_webhook: t("Save the webhook's address first."),
    mail_not_configured: t("This Tether sends no mail. Sign in with the secret key."),
    invalid_key: t("This is not a secret key in use. One begins with tsk_."),
  }[body.error];
}

/** For beside the field at fault. `expected` says how that field is written. */
export function besideField(error, expected) {
  return byKind(error.body, expected) ?? plainly(error);
}

/** For where no field is shown, so one about a field goes on naming it. */
export function plainly({ body, message }) {
  if (!body) return message;
  const sentence = byKind(body);
  return sentence ? [body.field, sentence].filter(Boolean).join(": ") : (byCode(body) ?? message);
}
