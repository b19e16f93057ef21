import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { html } from "./html.js";
import { setLanguage, t } from "./i18n.js";
import { userName } from "./labels.js";
import { Spinner } from "./parts/basics.js";
import { Dialog } from "./parts/dialog.js";
import { useSecretDialog } from "./parts/secret.js";
import { toast } from "./parts/toasts.js";
import { useRoute } from "./route.js";
import { SignIn, SignInPage } from "./screens/sign-in.js";
import { useSession } from "./session.js";
import { Shell } from "./shell.js";

/** A choice that this browser remembers. */
function useChoice(name) {
  const [value, setValue] = useState(() => localStorage.getItem(`tether.${name}`));
  function choose(chosen) {
    localStorage.setItem(`tether.${name}`, chosen);
    setValue(chosen);
  }
  return [value, choose];
}

function App() {
  const route = useRoute();
  const secretDialog = useSecretDialog();
  const { session, problem, hasLapsed, isAnothers } = useSession(route, Boolean(secretDialog));
  const [chosenLanguage, onLanguage] = useChoice("language");
  const [theme, onTheme] = useChoice("theme");

  setLanguage(chosenLanguage ?? session?.language ?? (/^ka/.test(navigator.language) ? "ka" : "en"));
  document.documentElement.dataset.theme = theme ?? "auto";
  useEffect(() => {
    if (!isAnothers) return;
    toast(t("You are now signed in to {name} as {user}.", { ...session.tenant, user: userName(session) }));
  }, [session]);

  if (session === undefined || (route.screen === "sign-in" && route.id)) return html`<${Spinner} />`;
  if (!session) return html`<${SignInPage} ...${{ route, problem, onLanguage }} />`;
  // A lapsed sign-in is renewed over the screen, which keeps what was typed there.
  const renewal =
    hasLapsed &&
    html`<${Dialog} key="renewal" title=${t("Sign in again")} onClose=${() => location.reload()}>
      <${SignIn} route=${route} />
    <//>`;
  return html`
    <${Shell} ...${{ route, session, theme, onTheme, onLanguage }} />
    ${secretDialog ?? renewal}
  `;
}

render(html`<${App} />`, document.getElementById("app"));
