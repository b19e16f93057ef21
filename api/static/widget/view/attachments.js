// Files: those of a message, and those that wait in the composer.

import { Component, Icon, IconButton, createRef, html } from "./html.js";

const ICONS = { photo: "photo", voice: "microphone" };
const SHOWN_PX = 480; // Twice its size on the screen.

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

const Label = ({ file: { kind, name, seconds }, words }) =>
  html`<${Icon} name=${ICONS[kind] ?? "page"} />
    <span dir="auto">${seconds ? `${words.voice} ${clock(Math.ceil(seconds))}` : name}</span>`;

export function Tray({ tray, words, keepFocus }) {
  const { files, problem, recorder } = tray;
  const row = (file) => html`<p class="file" aria-busy=${!file.id}>
    <${Label} file=${file} words=${words} />
    ${!file.id && words.sending}
    <${IconButton}
      icon="cross"
      label="${words.remove}: ${file.name}"
      onClick=${() => (keepFocus(), tray.remove(file))}
    />
  </p>`;
  return html`<div class="tray" aria-live="polite">
    ${recorder && html`<p class="problem">${words.recording}</p>`}
    ${problem && html`<p class="problem">${problem.name && `${problem.name}: `}${words[problem.word]}</p>`}
    ${files.map(row)}
  </div>`;
}

/** A photo is drawn on a canvas, which needs nothing of the page's `img-src`. */
export class Attachment extends Component {
  #canvas = createRef();
  #isDrawn = false;

  componentDidMount() {
    this.componentDidUpdate();
  }

  async componentDidUpdate() {
    const canvas = this.#canvas.current;
    if (!canvas || this.#isDrawn || !this.props.conversation.person.isReachable) return;
    this.#isDrawn = true;
    try {
      const picture = await createImageBitmap(await this.#fetch());
      canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
    } catch (error) {
      this.#isDrawn = Boolean(error.status); // What was not refused is tried again.
    }
  }

  #fetch() {
    const { conversation, file } = this.props;
    return conversation.person.api.download(file.id, conversation.sessionId);
  }

  #save = async () => {
    const blob = await this.#fetch().catch(() => null);
    this.setState({ hasFailed: !blob });
    if (!blob) return;
    // With no type of its own, it cannot be opened as a page of this site.
    const href = URL.createObjectURL(blob.slice(0, blob.size, "application/octet-stream"));
    Object.assign(document.createElement("a"), { href, download: this.props.file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };

  render({ file, isSent, words }, { hasFailed }) {
    const { kind, name, width, height, transcript } = file;
    const scale = Math.min(1, SHOWN_PX / Math.max(width, height));
    return html`
      ${isSent && kind === "photo"
        ? html`<button class="photo" aria-label=${name} title=${name} onClick=${this.#save}>
            <canvas ref=${this.#canvas} width=${Math.ceil(width * scale)} height=${Math.ceil(height * scale)} />
          </button>`
        : html`<button class="file" disabled=${!isSent} onClick=${this.#save}>
            <${Label} file=${file} words=${words} />
          </button>`}
      ${transcript && html`<p class="transcript" dir="auto">${transcript}</p>`}
      ${hasFailed && html`<p class="problem" role="alert">${words.undelivered}</p>`}
    `;
  }
}
