// The files that will go with the next message. Each is uploaded as soon as it is chosen.

import { Refused } from "./api.js";

const PROBLEMS = {
  too_large: "fileTooBig",
  too_long: "fileTooBig",
  unsupported_file: "fileRefused",
  unreadable_file: "fileRefused",
  too_many_attachments: "noFiles",
  attachments_full: "noFiles",
};
const LONGEST_RECORDING_MS = 290_000; // Just within what Tether takes by default.

export const CAN_RECORD = Boolean(navigator.mediaDevices && window.MediaRecorder);

export class Tray {
  recorder = null;
  problem = null;
  #person;
  #uploading = new Set();
  #queue = Promise.resolve();

  constructor(person) {
    this.#person = person;
  }

  /** As Tether describes them. They outlast a reload, like the draft. */
  get uploaded() {
    return this.#person.memory.get("tray") ?? [];
  }

  set uploaded(files) {
    this.#person.memory.set("tray", files.length ? files : null);
    this.#person.changed();
  }

  get files() {
    return [...this.uploaded, ...this.#uploading];
  }

  get isBusy() {
    return Boolean(this.#uploading.size || this.recorder);
  }

  /** One at a time, which keeps their order. */
  add(file) {
    this.#uploading.add(file);
    this.#report(null);
    this.#queue = this.#queue.then(() => this.#uploading.has(file) && this.#upload(file));
  }

  async #upload(file) {
    const person = this.#person;
    const form = new FormData();
    form.append("file", file);
    try {
      await person.api.checkSignIn();
      const stored = await person.api.upload(form, person.conversation.sessionId);
      if (this.#uploading.delete(file)) this.uploaded = [...this.uploaded, stored];
    } catch (error) {
      const problem = error instanceof Refused ? (PROBLEMS[error.body.error] ?? error.problem) : "undelivered";
      // A proxy's refusal of the size has no code of Tether's.
      if (this.#uploading.delete(file)) this.#report(problem === "tooLong" ? "fileTooBig" : problem, file.name);
    }
  }

  remove(file) {
    this.#uploading.delete(file);
    this.uploaded = this.uploaded.filter(({ id }) => id !== file.id);
  }

  take() {
    const { uploaded } = this;
    this.problem = null;
    this.uploaded = [];
    return uploaded;
  }

  async record() {
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
      const release = () => stream.getTracks().forEach((track) => track.stop());
      if (this.recorder || !this.#person.isReading || this.#person.api.isClosed) return release();
      const recorder = (this.recorder = new MediaRecorder(stream));
      const limit = setTimeout(() => recorder.stop(), LONGEST_RECORDING_MS);
      recorder.ondataavailable = ({ data }) => {
        clearTimeout(limit);
        release();
        this.recorder = null;
        this.add(new File([data], "voice"));
      };
      recorder.start();
      this.#report(null);
    } catch {
      this.#report("noMicrophone");
    }
  }

  #report(word, name) {
    this.problem = word && { word, name };
    this.#person.changed();
  }
}
