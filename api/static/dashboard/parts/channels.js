// What the inbox and the Channels screen both say of a channel.

import { html } from "../html.js";
import { language, t } from "../i18n.js";
import { Note } from "./basics.js";

export function platformName(kind) {
  const names = { telegram: "Telegram", whatsapp: "WhatsApp", messenger: "Messenger", instagram: "Instagram" };
  return kind === "email" ? t("Email") : (names[kind] ?? kind);
}

/** A platform's failure in the page's language. The API's words follow where they say more. */
export function whyUndelivered({ code, message }) {
  const whole = {
    window_closed: t("Meta allows a reply only within 24 hours of the customer's last message. Reach them another way, or wait until they write."),
    blocked: t("The customer has blocked you, or can no longer be reached here."),
    not_live: t("Your Meta app may write only to its testers. Publish it."),
    rate_limited: t("The platform has asked for a pause."),
    bad_token: t("The token is wrong or has expired. Paste a new one."),
    bad_app_secret: t("This is not the secret of the app that made the token."),
    unknown_id: t("Meta does not know this ID, or the token is for another account."),
    webhook_taken: t("Another program takes this bot's messages. Stop it, and save the channel again."),
    bot_in_use: t("Another program takes this bot's messages. Stop it, and save the channel again."),
    webhook_refused: t("Telegram cannot reach this Tether. Choose to have Tether fetch the messages."),
    channel_exists: t("This account is connected already."),
    another_account: t("These details are another account's. Add a channel for it."),
    chat_gone: t("Its channel was removed, or its chat was erased."),
    unlinked: t("The chat is no longer linked to this customer."),
  }[code];
  const begun = {
    bad_password: t("The mail server refused the user name or the password."),
    no_tls: t("No secure connection could be made to the mail server."),
    private_address: t("The mail server is on a private network."),
    bounced: t("The customer's address did not take the mail."),
    not_permitted: t("This account lacks the permission to send."),
    restricted: t("Meta has restricted this account."),
    unreachable: t("The server did not answer."),
    unavailable: t("The platform is out of order."),
    refused: t("The platform refused it."),
  }[code];
  return whole ?? (begun && language !== "en" ? `${begun} (${message})` : message);
}

/** Under a message that has not reached its platform. */
export function Undelivered({ delivery }) {
  if (!delivery?.failure) return null;
  const hasFailed = delivery.status === "failed";
  return html`<${Note} tone="undelivered ${hasFailed ? "bad" : "warn"}">
    <span>
      <b>${hasFailed ? t("Not delivered.") : t("Not delivered yet. Tether keeps trying.")}</b>
      ${" "}${whyUndelivered(delivery.failure)}
    </span>
  <//>`;
}
