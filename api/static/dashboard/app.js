import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask, get, news, setSession } from "./api.js";
import { useListener } from "./hooks.js";
import { html } from "./html.js";
import { setLanguage, t } from "./i18n.js";
import { Spinner } from "./parts/basics.js";
import { Dialog } from "./parts/dialog.js";
import { useRoute } from "./route.js";
import { SignIn, SignInPage } from "./screens/sign-in.js";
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

/** `session` is undefined until it is known, and null for nobody. */
function useSession({ screen, id }) {
  const [state, setState] = useState({});
  const token = screen === "sign-in" && id;

  function begin(session) {
    setSession(session);
    setState({ session });
    news.dispatchEvent(new Event("written"));
  }

  async function open() {
    let problem;
    if (token) {
      location.replace("#/"); // Out of the address bar and the history.
      try {
        return begin(await ask("POST", "sign-in", { token }));
      } catch (error) {
        problem = error;
      }
    }
    // A used link is no reason to turn away someone who is still signed in.
    await get("sign-in").then(begin, (error) =>
      setState({ session: null, problem: error.isPassing ? error : problem }),
    );
  }

  const [wasOpened, setOpened] = useState(false);
  useEffect(() => {
    if (token || !wasOpened) open();
    setOpened(true);
  }, [token]);
  useListener(news, "signed-out", () => state.session && setState({ ...state, hasLapsed: true }));
  return { ...state, begin };
}

function App() {
  const route = useRoute();
  const { session, problem, hasLapsed, begin } = useSession(route);
  const [chosenLanguage, onLanguage] = useChoice("language");
  const [theme, onTheme] = useChoice("theme");

  setLanguage(chosenLanguage ?? session?.language ?? (/^ka/.test(navigator.language) ? "ka" : "en"));
  document.documentElement.dataset.theme = theme ?? "auto";

  if (session === undefined || (route.screen === "sign-in" && route.id)) return html`<${Spinner} />`;
  if (!session) return html`<${SignInPage} ...${{ problem, onLanguage }} onSignedIn=${begin} />`;
  // A lapsed sign-in is renewed over the screen, which keeps what was typed there.
  return html`
    <${Shell} key=${session.tenant.id} ...${{ route, session, theme, onTheme, onLanguage }} />
    ${hasLapsed &&
    html`<${Dialog} title=${t("Sign in again")} onClose=${() => location.reload()}>
      <${SignIn} onSignedIn=${begin} />
    <//>`}
  `;
}

render(html`<${App} />`, document.getElementById("app"));
