import { useState } from "preact/hooks";
import { ask } from "../api.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { LanguageSwitch, Note } from "../parts/basics.js";
import { Field, Form } from "../parts/forms.js";
import { signIn } from "../session.js";

/** Where a mailed link is to lead: to this screen, in whichever tab or browser it is opened. */
function placeOf({ screen, id }) {
  const place = id ? `${screen}/${id}` : screen;
  return place !== "overview" && /^[a-z]{1,20}(\/[\w-]{1,64})?$/.test(place) ? place : undefined;
}

export function SignIn({ route }) {
  const [isMailed, setMailed] = useState(false);

  async function mailLink(data) {
    setMailed(false);
    await ask("POST", "sign-in/link", { email: data.get("email"), next: placeOf(route) });
    setMailed(true);
  }

  const signInByKey = (data) => signIn({ secret_key: data.get("key") });

  return html`
    <${Form} submit=${t("Email me a link")} run=${mailLink}>
      <${Field} label=${t("Email")} name="email" type="email" autocomplete="email" required />
      <div role="status">
        ${isMailed &&
        html`<${Note} tone="good">
          ${t("If this address belongs to staff, a link is on its way. It works once, for 15 minutes.")}
        <//>`}
      </div>
    <//>
    <details>
      <summary>${t("Setting up? Use the secret key")}</summary>
      <${Form} submit=${t("Sign in")} run=${signInByKey}>
        <${Field} label=${t("Secret key")} name="key" type="password" placeholder="tsk_…" required />
      <//>
    </details>
  `;
}

export function SignInPage({ route, problem, onLanguage }) {
  document.title = t("Sign in to Tether");
  return html`<main class="doorway">
    <div class="card">
      <img src="dashboard/logo.svg" alt="" width="44" height="44" />
      <h1>${t("Sign in to Tether")}</h1>
      ${problem && html`<${Note} tone="bad">${problem.message}<//>`}
      <${SignIn} route=${route} />
    </div>
    <${LanguageSwitch} onLanguage=${onLanguage} />
  </main>`;
}
