import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { may } from "./api.js";
import { useGet } from "./hooks.js";
import { html } from "./html.js";
import { t } from "./i18n.js";
import { role, userName } from "./labels.js";
import { useAlerts } from "./parts/alerts.js";
import { Empty, Icon, LanguageSwitch, Page } from "./parts/basics.js";
import { Dialog } from "./parts/dialog.js";
import { Act } from "./parts/forms.js";
import { Toasts } from "./parts/toasts.js";
import { link } from "./route.js";
import { Approvals } from "./screens/approvals.js";
import { Audit } from "./screens/audit.js";
import { Channels } from "./screens/channels.js";
import { Hours } from "./screens/hours.js";
import { Inbox } from "./screens/inbox.js";
import { Instructions } from "./screens/instructions.js";
import { Keys } from "./screens/keys.js";
import { Knowledge } from "./screens/knowledge.js";
import { Model } from "./screens/model.js";
import { Overview } from "./screens/overview.js";
import { Pack } from "./screens/pack.js";
import { Playground } from "./screens/playground.js";
import { Repository } from "./screens/repository.js";
import { Staff } from "./screens/staff.js";
import { Tools } from "./screens/tools.js";
import { Turns } from "./screens/turns.js";
import { Webhook } from "./screens/webhook.js";
import { Widget } from "./screens/widget.js";
import { signOut } from "./session.js";

const THEMES = ["auto", "light", "dark"];
const ON_THE_TAB_BAR = 3;

function sections({ conversations = 0, approvals = 0, unknown_actions = 0, suggestions = 0, failing_webhooks = 0, failing_channels = 0, failing_models = 0 }) {
  const screen = (name, icon, title, Screen, count = 0) => ({ name, icon, title, Screen, count });
  return [
    {
      screens: [
        screen("overview", "chart-column", t("Overview"), Overview),
        screen("inbox", "inbox", t("Inbox"), Inbox, conversations),
        screen("approvals", "shield-check", t("Approvals"), Approvals, approvals + unknown_actions),
        screen("turns", "scan-search", t("Turns"), Turns),
      ],
    },
    {
      title: t("Assistant"),
      needs: "manage",
      screens: [
        screen("playground", "flask-conical", t("Playground"), Playground),
        screen("instructions", "scroll-text", t("Instructions"), Instructions),
        screen("knowledge", "book-open", t("Knowledge"), Knowledge),
        screen("tools", "wrench", t("Tools"), Tools),
        screen("pack", "languages", t("Domain pack"), Pack),
        screen("repository", "git-branch", t("Repository"), Repository, suggestions),
      ],
    },
    {
      title: t("Settings"),
      needs: "manage",
      screens: [
        screen("widget", "code", t("Widget"), Widget),
        screen("channels", "message-square-text", t("Channels"), Channels, failing_channels),
        screen("model", "sparkles", t("Model"), Model, failing_models),
        screen("staff", "users", t("Staff"), Staff),
        screen("hours", "clock", t("Opening hours"), Hours),
        screen("keys", "key-round", t("Keys and limits"), Keys),
        screen("webhook", "webhook", t("Webhook"), Webhook, failing_webhooks),
        screen("audit", "scroll-text", t("Audit"), Audit),
      ],
    },
  ];
}

const isOpen = ({ needs }) => !needs || may(needs);
/** Those who decide nothing can still follow a link to an action, and read it. */
const isOffered = ({ name }) => name !== "approvals" || may("decide");
const screensOf = (menu) => menu.flatMap((section) => section.screens);

function Entry({ screen, route }) {
  return html`<a href=${link(screen.name)} aria-current=${screen.name === route.screen && "page"}>
    <${Icon} name=${screen.icon} />
    <span>${screen.title}</span>
    ${screen.count > 0 && html`<span class="count">${screen.count}</span>`}
  </a>`;
}

function Menu({ menu, route, session, theme, onTheme, onLanguage }) {
  const themeNames = { auto: t("Auto"), light: t("Light"), dark: t("Dark") };
  const current = theme ?? "auto";
  const nextTheme = THEMES[(THEMES.indexOf(current) + 1) % THEMES.length];

  return html`
    <nav class="menu" aria-label=${t("All screens")}>
      ${menu.map(
        ({ title, screens }) => html`
          ${title && html`<p>${title}</p>`}
          ${screens.map((screen) => html`<${Entry} screen=${screen} route=${route} />`)}
        `,
      )}
    </nav>
    <div class="account">
      <div class="row">
        <${LanguageSwitch} onLanguage=${onLanguage} />
        <button class="quiet" title=${t("Theme")} onClick=${() => onTheme(nextTheme)}>
          <${Icon} name="sun-moon" />${themeNames[current]}
        </button>
      </div>
      <div class="row spread">
        <div class="user">
          <div class="clipped" title=${userName(session)}>${userName(session)}</div>
          <div class="clipped muted">${role(session.role)}</div>
        </div>
        <${Act} class="quiet" icon="log-out" label=${t("Sign out")} run=${signOut} />
      </div>
    </div>
  `;
}

function NotFound() {
  return html`<${Page} title=${t("Not found")}>
    <${Empty} icon="scan-search">${t("The dashboard has no such screen.")}<//>
  <//>`;
}

function NotForYourRole() {
  return html`<${Page} title=${t("Not for your role")}>
    <${Empty} icon="key-round">${t("Only an admin can open this screen.")}<//>
  <//>`;
}

export function Shell(props) {
  const { route, session } = props;
  const waiting = useGet("insights/waiting", { every: 5 }).data ?? {};
  const [isMenuOpen, setMenuOpen] = useState(false);
  const main = useRef();
  const all = sections(waiting);
  const open = all.filter(isOpen);
  const menu = open.map((section) => ({ ...section, screens: section.screens.filter(isOffered) }));
  const screens = screensOf(menu);
  const isCurrent = ({ name }) => name === route.screen;
  const Missing = screensOf(all).some(isCurrent) ? NotForYourRole : NotFound;
  const { Screen = Missing, title } = screensOf(open).find(isCurrent) ?? {};
  const urgent = screens.slice(0, ON_THE_TAB_BAR).reduce((sum, { count }) => sum + count, 0);

  useAlerts(session.tenant.name);
  useEffect(() => {
    document.title = `${urgent ? `(${urgent}) ` : ""}${title ?? "Tether"} · ${session.tenant.name}`;
  });
  // As a page load would, so that a screen reader starts on the new screen.
  useLayoutEffect(() => {
    main.current.scrollTo(0, 0);
    if (!main.current.contains(document.activeElement)) main.current.focus();
  }, [route.screen, route.id]);

  return html`
    <div class="shell">
      <button class="skip primary" onClick=${() => main.current.focus()}>
        ${t("Skip to the content")}
      </button>
      <header class="sidebar">
        <a class="brand" href=${link("overview")}>
          <img src="dashboard/logo.svg" alt="" width="28" height="28" />
          <span class="clipped">${session.tenant.name}</span>
        </a>
        <${Menu} menu=${menu} ...${props} />
      </header>
      <main ref=${main} tabindex="0">
        <${Screen} id=${route.id} query=${route.query} ...${{ waiting, session }} />
      </main>
      <nav class="tab-bar" aria-label=${t("Main screens")}>
        ${screens
          .slice(0, ON_THE_TAB_BAR)
          .map((screen) => html`<${Entry} screen=${screen} route=${route} />`)}
        <button onClick=${() => setMenuOpen(true)}><${Icon} name="ellipsis" />${t("More")}</button>
      </nav>
      ${isMenuOpen &&
      html`<${Dialog} title=${session.tenant.name} onClose=${() => setMenuOpen(false)}>
        <div onClick=${({ target }) => target.closest("a") && setMenuOpen(false)}>
          <${Menu} menu=${menu} ...${props} />
        </div>
      <//>`}
      <${Toasts} />
    </div>
  `;
}
