// The fields of each kind of account, for a new channel and for mending one.

import { html } from "../../html.js";
import { t } from "../../i18n.js";
import { whyUndelivered } from "../../parts/channels.js";
import { Field, Form } from "../../parts/forms.js";
import { mistake } from "../../refusals.js";
import { guides } from "./guides.js";

const TLS_PORTS = ["993", "465"];
const KNOWN_MAIL_SERVERS = {
  "gmail.com": ["imap.gmail.com", "smtp.gmail.com"],
  "yahoo.com": ["imap.mail.yahoo.com", "smtp.mail.yahoo.com"],
  "yandex.ru": ["imap.yandex.ru", "smtp.yandex.ru"],
  "mail.ru": ["imap.mail.ru", "smtp.mail.ru"],
};

/** A browser would offer the dashboard's own key for a field that it takes for a sign-in's. */
function Secret({ isKept, ...field }) {
  const hint = isKept ? t("Leave it empty to keep the one that is stored.") : field.hint;
  return html`<${Field} type="password" autocomplete="new-password" required=${!isKept} ...${field} hint=${hint} />`;
}

function ApiUrl({ channel }) {
  return html`<details>
    <summary>${t("Use another API server")}</summary>
    <${Field} label=${t("API address")} name="api_url" inputmode="url" value=${channel?.api_url} hint=${t("For a server of your own. Changing it needs the secrets again.")} />
  </details>`;
}

function Telegram({ channel }) {
  const ways = [
    ["webhook", t("Telegram sends them to Tether's public address")],
    ["poll", t("Tether fetches them, which works anywhere")],
  ];
  const usual = location.protocol === "https:" ? "webhook" : "poll";
  return html`
    <${Secret} label=${t("Bot token")} name="bot_token" isKept=${channel} expected=${t("Paste the whole token: digits, a colon, then letters.")} />
    <${Field} label=${t("How messages arrive")} name="receive" options=${ways} value=${channel?.receive ?? usual} />
    <${ApiUrl} channel=${channel} />
  `;
}

function Meta({ kind, channel }) {
  const [name, label] = guides()[kind].id;
  const expected = t("Paste it as Meta shows it, with no spaces.");
  return html`
    <${Field} ...${{ label, name, expected }} inputmode="numeric" value=${channel?.[name]} readonly=${Boolean(channel)} required />
    <${Secret} label=${t("Access token")} name="access_token" isKept=${channel} expected=${expected} />
    <${Secret} label=${t("App secret")} name="app_secret" isKept=${channel} expected=${expected} />
    <${ApiUrl} channel=${channel} />
  `;
}

function MailServer({ protocol, label, portLabel, port }) {
  const example = `${protocol}.shop.example`;
  return html`<div class="mail-server">
    <${Field}
      label=${label}
      name="${protocol}_host"
      field="${protocol}_url"
      placeholder=${example}
      expected=${t("Write the server's name alone, such as {example}.", { example })}
      pattern="\\s*[^\\s\\/:@]+\\s*"
      autocapitalize="none"
      required
    />
    <${Field} label=${portLabel} name="${protocol}_port" type="number" min="1" max="65535" value=${port} required />
  </div>`;
}

function suggestServers({ target: { value, form } }) {
  const hosts = KNOWN_MAIL_SERVERS[value.toLowerCase().split("@")[1]] ?? [];
  form.imap_host.value ||= hosts[0] ?? "";
  form.smtp_host.value ||= hosts[1] ?? "";
}

function Email({ channel }) {
  return html`
    <${Field} label=${t("Email")} name="address" type="email" value=${channel?.address} readonly=${Boolean(channel)} onChange=${suggestServers} required />
    <${Field} label=${t("User name")} name="user" hint=${t("Only if it is not the address.")} autocomplete="off" autocapitalize="none" />
    <${Secret} label=${t("Password")} name="password" />
    <${MailServer} protocol="imap" label=${t("Incoming server (IMAP)")} portLabel=${t("IMAP port")} port="993" />
    <${MailServer} protocol="smtp" label=${t("Outgoing server (SMTP)")} portLabel=${t("SMTP port")} port="587" />
  `;
}

function mailAccount(data) {
  const typed = (name) => data.get(name).trim();
  const login = [typed("user") || typed("address"), data.get("password")].map(encodeURIComponent).join(":");
  function url(protocol) {
    const port = typed(`${protocol}_port`);
    return `${protocol}${TLS_PORTS.includes(port) ? "s" : ""}://${login}@${typed(`${protocol}_host`)}:${port}`;
  }
  return { address: typed("address"), imap_url: url("imap"), smtp_url: url("smtp") };
}

function otherAccount(data) {
  const typed = [...data].map(([name, value]) => [name, value.trim()]);
  return { api_url: null, ...Object.fromEntries(typed.filter(([, value]) => value)) };
}

/** A platform's refusal, beside the field that it is about. */
export function placed(error, kind) {
  const { error: code, message } = error.body ?? {};
  const why = whyUndelivered({ code, message });
  const field = {
    bad_token: kind === "telegram" ? "bot_token" : "access_token",
    bad_app_secret: "app_secret",
    unknown_id: guides()[kind].id?.[0],
    webhook_refused: "receive",
    bad_password: "password",
  }[code];
  return field || why !== message ? mistake(field, why) : error;
}

/** `save` gets the account's fields, as the API names them. */
export function AccountForm({ kind, channel, submit, save }) {
  const Fields = { telegram: Telegram, email: Email }[kind] ?? Meta;
  const run = (data, form) =>
    save(kind === "email" ? mailAccount(data) : otherAccount(data), form).catch((error) => {
      throw placed(error, kind);
    });
  return html`<${Form} submit=${submit} run=${run}><${Fields} ...${{ kind, channel }} /><//>`;
}
