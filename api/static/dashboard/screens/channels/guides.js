// What an owner does at each platform. Its own menus keep their English names.

import { t } from "../../i18n.js";

export function guides() {
  const meta = { site: "https://developers.facebook.com/apps", siteName: "Meta for Developers" };
  const app = (product) => t("Create an app at Meta, and add the product {product} to it.", { product });
  const secret = t("Copy the app secret from App settings → Basic.");
  const subscribing = t("Subscribe to messages and messaging_postbacks, and turn the subscription on for your account.");
  return {
    telegram: {
      needs: t("A bot's token. It works from a laptop too."),
      site: "https://t.me/BotFather",
      siteName: "@BotFather",
      steps: [
        t("In Telegram, send /newbot to @BotFather."),
        t("Choose the name that customers will see, and a user name that ends in “bot”."),
        t("Copy the token from its reply."),
      ],
    },
    whatsapp: {
      ...meta,
      needs: t("A Meta app and a business phone number."),
      steps: [
        app("WhatsApp"),
        t("Under WhatsApp → API Setup, add your number and copy its Phone number ID."),
        t("In Business settings → System users, generate a token that never expires, with whatsapp_business_messaging and whatsapp_business_management."),
        secret,
      ],
      id: ["phone_number_id", t("Phone number ID")],
      webhooksAt: "WhatsApp → Configuration",
      subscribing: t("Under Webhook fields, subscribe to messages."),
    },
    messenger: {
      ...meta,
      needs: t("A Meta app and your Facebook page."),
      steps: [app("Messenger"), t("Under Messenger API Settings, connect your page, copy its ID, and generate its token."), secret],
      id: ["page_id", t("Page ID")],
      webhooksAt: "Messenger API Settings",
      subscribing,
    },
    instagram: {
      ...meta,
      needs: t("A Meta app and a professional account."),
      steps: [
        app("Instagram"),
        t("Under Instagram → API setup, add your account, copy its ID, and generate its token. Such a token lasts 60 days; that of a linked Facebook page does not expire."),
        t("Copy the Instagram app secret from the same screen. With a page's token, take the one from App settings → Basic."),
        t("In Instagram's own settings for messages, allow access to connected tools."),
      ],
      id: ["page_id", t("Instagram account ID")],
      webhooksAt: "Instagram → API setup",
      subscribing,
    },
    email: {
      needs: t("A mailbox with IMAP and SMTP."),
      steps: [
        t("Choose a mailbox that only customers write to. Every new mail from a person is answered; old mail is left alone."),
        t("Find its IMAP and SMTP servers in your provider's help."),
        t("Gmail and many others need an app password, made in the account's security settings. Microsoft 365 cannot be connected."),
      ],
    },
  };
}
