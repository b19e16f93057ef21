// Puts the widget on the page, and keeps one conversation for whoever is signed in.

import { Api } from "./api.js";
import { Conversation } from "./conversation.js";
import { Identity, tokenAt } from "./identity.js";
import { Memory, load, save } from "./memory.js";
import { html, render } from "./view/html.js";
import { Messenger, PHONE } from "./view/messenger.js";
import { wordsFor } from "./words.js";

export async function mount(tether, options) {
  if (!options.key) throw new Error("Tether: give the script tag a data-key, the publishable key.");
  const widget = new Widget(tether, options, await isolatedRoot());
  if (!("awaitIdentify" in options)) {
    widget.identify(options.tokenUrl ? () => tokenAt(options.tokenUrl) : options.token);
  }
  return widget;
}

/** A shadow root. Its sheets are constructed ones, to which a page's `style-src` does not apply. */
async function isolatedRoot() {
  const root = document.createElement("tether-widget").attachShadow({ mode: "open" });
  root.adoptedStyleSheets = await Promise.all(
    ["view/messenger.css", "view/thread.css"].map(async (file) => {
      const response = await fetch(new URL(file, import.meta.url));
      return new CSSStyleSheet().replace(await response.text());
    }),
  );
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
  #conversation;
  #identity;
  #identified = Promise.withResolvers();
  #identifications = 0;
  #isOpen = !PHONE.matches && load("sessionStorage", "tether:open") === true;
  #summons = 0; // Counts the times it was opened on purpose. Only those take the focus.

  constructor(tether, options, root) {
    this.#tether = tether;
    this.#options = options;
    this.#root = root;
    PHONE.addEventListener("change", this.#draw);
    new MutationObserver(this.#draw).observe(document.documentElement, { attributeFilter: ["lang"] });
    for (const type of ["online", "offline"]) addEventListener(type, this.#draw);
    document.addEventListener("visibilitychange", () => this.#conversation?.attend(this.#isOpen));
  }

  open = () => {
    this.#summons += 1;
    this.#show(true);
  };

  close = () => this.#show(false);

  async ask(text) {
    await this.#identified.promise;
    this.open();
    this.#conversation.send(String(text));
  }

  configure(options) {
    this.#options = { ...this.#options, ...options, key: this.#options.key };
    this.#draw();
  }

  /** Takes a customer token, a function that gives one, or nothing for a visitor. */
  async identify(source) {
    const call = ++this.#identifications;
    const earlier = this.#identified;
    const identified = (this.#identified = Promise.withResolvers());
    earlier.resolve(identified.promise);
    const identity = await Identity.of(source);
    if (call !== this.#identifications) return;

    if (identity.owner === this.#identity?.owner) {
      Object.assign(this.#identity, identity);
      this.#conversation.resume();
    } else {
      this.#identity = identity;
      this.#begin();
    }
    identified.resolve();
  }

  #begin() {
    const { key } = this.#options;
    this.#conversation?.end();
    this.#conversation = new Conversation(
      new Api(this.#tether, key, this.#identity),
      new Memory(key, this.#identity.owner),
      this.#draw,
    );
    this.#conversation.resume();
    this.#conversation.attend(this.#isOpen);
  }

  #restart = () => {
    this.#conversation.memory.forget();
    this.#begin();
    this.open();
  };

  #show(isOpen) {
    this.#isOpen = isOpen;
    save("sessionStorage", "tether:open", isOpen);
    this.#conversation?.attend(isOpen);
  }

  #draw = () => {
    if (!this.#conversation) return;
    render(
      html`<${Messenger}
        conversation=${this.#conversation}
        options=${this.#options}
        words=${wordsFor(this.#options.language, document.documentElement.lang, navigator.language)}
        summons=${this.#summons}
        onOpen=${this.open}
        onClose=${this.close}
        onRestart=${this.#restart}
      />`,
      this.#root,
    );
  };
}
