// Puts the widget on the page, for whoever is signed in.

import { BackButton } from "./back.js";
import { Identity, tokenAt } from "./identity.js";
import { load, save } from "./memory.js";
import { Person } from "./person.js";
import { html, render } from "./view/html.js";
import { Messenger, PHONE } from "./view/messenger.js";
import { wordsFor } from "./words.js";

export async function mount(tether, options) {
  if (!options.key) throw new Error("Tether: give the script tag a data-key, the publishable key.");
  const widget = new Widget(tether, options, await isolatedRoot());
  if (!("awaitIdentify" in options)) widget.identifyByTag();
  return widget;
}

/** A shadow root. Its sheet is a constructed one, to which a page's `style-src` does not apply. */
async function isolatedRoot() {
  const root = document.createElement("tether-widget").attachShadow({ mode: "open" });
  const styles = await fetch(new URL("styles.css", import.meta.url));
  root.adoptedStyleSheets = [await new CSSStyleSheet().replace(await styles.text())];
  // To the page, typing here does not look like typing in a field, and would set off its shortcuts.
  for (const type of ["keydown", "keypress", "keyup"]) {
    root.addEventListener(type, (event) => event.stopPropagation());
  }
  if (document.readyState === "loading") {
    await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
  }
  document.body.append(root.host);
  return root;
}

class Widget {
  #tether;
  #options;
  #root;
  #person;
  #identity;
  #identified = Promise.withResolvers();
  #back = new BackButton(() => this.close());
  #isOpen = !PHONE.matches && load("tether:open", "sessionStorage") === true;
  #summons = 0; // Counts the times it was opened on purpose. Only those take the focus.

  constructor(tether, options, root) {
    this.#tether = tether;
    this.#options = options;
    this.#root = root;
    this.#identity = new Identity(options.key, this.#begin);
    PHONE.addEventListener("change", this.#draw);
    new MutationObserver(this.#draw).observe(document.documentElement, { attributeFilter: ["lang"] });
    for (const type of ["online", "offline"]) addEventListener(type, this.#draw);
    addEventListener("storage", this.#hear);
    addEventListener("focus", () => this.#identity.check());
    document.addEventListener("visibilitychange", this.#attend);
  }

  open = () => {
    this.#summons += 1;
    this.#show(true);
  };

  close = () => this.#show(false);

  #words = () => wordsFor(this.#options.language, document.documentElement.lang, navigator.language);

  async ask(text) {
    await this.#identified.promise;
    this.open();
    this.#person.send(String(text));
  }

  configure(options) {
    this.#options = { ...this.#options, ...options, key: this.#options.key };
    this.#draw();
  }

  /** Takes a customer token, a function that gives one, or nothing for a visitor. */
  identify(source) {
    return this.#identify(typeof source === "function" ? source : () => source, false);
  }

  identifyByTag() {
    const { token, tokenUrl } = this.#options;
    this.#identify(() => (tokenUrl ? tokenAt(tokenUrl) : token), Boolean(tokenUrl));
  }

  async #identify(fetchToken, isEndpoint) {
    const earlier = this.#identified;
    const identified = (this.#identified = Promise.withResolvers());
    earlier.resolve(identified.promise);
    const before = this.#person;
    await this.#identity.use(fetchToken, isEndpoint);
    if (before === this.#person) {
      before?.resume();
      before?.attend(this.#isOpen);
    }
    identified.resolve();
  }

  #begin = () => {
    this.#person?.end();
    this.#person = new Person(this.#tether, this.#options.key, this.#identity, this.#draw, this.#words);
    this.#person.resume();
    this.#person.attend(this.#isOpen);
  };

  #hear = ({ key }) => {
    if (!key?.startsWith(`tether:${this.#options.key}`)) return;
    this.#identity.hear();
    this.#person?.hear(key);
  };

  /** A page that Back restores has heard nothing of what happened while it was away. */
  #attend = () => {
    if (!document.hidden) {
      this.#identity.hear();
      this.#identity.check();
      this.#person?.resume();
    }
    this.#person?.attend(this.#isOpen);
  };

  #launch = () => {
    this.#person.selectUnread();
    this.open();
  };

  /** Not for a script's `close`: going back would cancel a navigation that follows it. */
  #dismiss = () => {
    this.close();
    this.#back.leave();
  };

  #show(isOpen) {
    this.#isOpen = isOpen;
    save("tether:open", isOpen, "sessionStorage");
    this.#person?.attend(isOpen);
  }

  #draw = () => {
    if (!this.#person) return;
    this.#back.cover(this.#isOpen && PHONE.matches);
    render(
      html`<${Messenger}
        person=${this.#person}
        options=${this.#options}
        words=${this.#words()}
        summons=${this.#summons}
        onOpen=${this.#launch}
        onClose=${this.#dismiss}
      />`,
      this.#root,
    );
  };
}
