// One visitor's or customer's side of the widget: their conversations, and the one that is on show.

import { Api } from "./api.js";
import { Conversation } from "./conversation.js";
import { List } from "./list.js";
import { Memory, VISITOR, lines } from "./memory.js";
import { Outbox } from "./outbox.js";
import { Tray } from "./tray.js";

const BLANK = ""; // Stored as the session by someone who asked for a new conversation.
const HEAD_START_MS = 2000; // For the tab in which a message was written to send it.

export class Person {
  isOpen = false;
  isListing = false;
  isReachable = true;

  constructor(tether, key, identity, onChange, words) {
    this.words = words;
    this.isCustomer = identity.owner !== VISITOR;
    this.wasSignedOut = identity.hasLapsed;
    this.memory = new Memory(key, identity.owner);
    this.api = new Api(tether, key, identity, this.memory);
    this.changed = () => this.api.isClosed || onChange();
    this.typed = this.memory.get("draft") ?? "";
    this.outbox = new Outbox(this);
    this.tray = new Tray(this);
    this.list = new List(this);
    this.conversation = new Conversation(this, this.memory.get("session") || null);
  }

  /** Whether the conversation is before their eyes. */
  get isReading() {
    return this.isOpen && !this.isListing && !document.hidden;
  }

  get others() {
    return this.list.entries.filter(({ session_id }) => session_id !== this.conversation.sessionId);
  }

  get unread() {
    return this.others.reduce((sum, { unread }) => sum + unread, this.conversation.unread);
  }

  /** At the start, when the page is shown, and when it gives a new token. */
  resume() {
    for (const message of this.outbox.messages) {
      if (message.problem === "signedOut") this.outbox.retry(message);
    }
    this.outbox.flush();
    this.list.refresh();
  }

  /** The widget was opened or closed, or the page was shown or hidden. */
  attend(isOpen) {
    this.isOpen = isOpen;
    this.isListing &&= isOpen;
    if (!this.isReading) this.tray.recorder?.stop(); // Nothing listens out of sight.
    this.conversation.attend();
    this.changed();
  }

  /** Another tab has written this name in the storage. */
  hear(name) {
    if (name.includes(":outbox/")) setTimeout(() => this.outbox.flush(), HEAD_START_MS);
    if (/:(session|read):/.test(name)) {
      this.list.refresh();
      this.conversation.attend();
    }
    const session = this.memory.get("session");
    if (session && this.#isBlank) this.#show(session);
    this.changed();
  }

  end() {
    this.api.close();
    this.list.end();
    this.tray.recorder?.stop();
  }

  showList() {
    this.isListing = true;
    this.tray.recorder?.stop();
    this.list.refresh();
    this.changed();
  }

  /** Null is a new conversation. */
  select(session) {
    this.isListing = false;
    this.memory.set("session", session ?? BLANK);
    this.#show(session);
    this.list.refresh();
  }

  /** The launcher's badge leads to what it counts. */
  selectUnread() {
    const other = this.others.find(({ unread }) => unread);
    if (other && !this.conversation.unread) this.select(other.session_id);
  }

  type(text) {
    this.typed = text;
    this.memory.set("draft", text || null);
    this.changed();
  }

  send(text, attachments = []) {
    if (!text.trim() && !attachments.length) return;
    const { sessionId } = this.conversation;
    this.isListing = this.wasSignedOut = false;
    this.memory.set("session", sessionId ?? BLANK);
    this.outbox.add(text.trim(), attachments, sessionId);
  }

  /** Takes a message that was refused back into the composer. */
  edit(message) {
    this.type(lines(message.text, this.typed));
    if (message.problem !== "fileGone") this.tray.uploaded = [...(message.attachments ?? []), ...this.tray.uploaded];
    this.outbox.remove(message);
  }

  accepted(message, { turn_id, session_id }, events) {
    if (!message.session) {
      if (!this.isCustomer) this.memory.sessions = [...this.memory.sessions, session_id];
      this.memory.set("session", session_id);
      this.conversation.sessionId ??= session_id;
      this.outbox.move(null, session_id);
    }
    this.isReachable = true;
    if (this.conversation.sessionId === session_id) {
      this.conversation.accepted(turn_id, message, events);
    } else {
      events.return();
      this.list.refresh([session_id]);
    }
  }

  /** In a browser that is new to them, a customer finds the conversation in which they left staff. */
  listed() {
    const isAwaited = ({ owner, unread, handed_off }) => owner.kind === "customer" && (unread || handed_off);
    const awaited = this.list.entries.find(isAwaited);
    if (awaited && this.#isBlank && this.memory.get("session") === null) this.#show(awaited.session_id);
    this.changed();
  }

  reached(isReachable) {
    this.isReachable = isReachable;
    this.changed();
  }

  /** Tether no longer has this conversation. What was written for it begins another. */
  erased(session) {
    if (this.memory.get("session") === session) this.memory.set("session", null);
    this.memory.sessions = this.memory.sessions.filter((other) => other !== session);
    this.list.remove(session);
    this.outbox.move(session, null);
    if (this.conversation.sessionId === session) this.#show(null);
  }

  get #isBlank() {
    return !this.conversation.sessionId && !this.outbox.of(null).length;
  }

  #show(session) {
    if (session !== this.conversation.sessionId) {
      this.conversation.end();
      this.conversation = new Conversation(this, session);
    }
    this.attend(this.isOpen);
  }
}
