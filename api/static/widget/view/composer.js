import { CAN_RECORD } from "../tray.js";
import { Tray } from "./attachments.js";
import { IconButton, html } from "./html.js";

const TYPES = "image/jpeg,image/png,image/webp,image/gif,audio/*,.pdf,.docx,.txt,.md,.csv";

export function Composer({ person, options, words, keepFocus }) {
  const { typed, tray } = person;
  const takesFiles = options.attachments !== "off";
  const isReady = !tray.isBusy && (typed.trim() || tray.uploaded.length > 0);

  function send(event) {
    event.preventDefault();
    if (tray.isBusy) return;
    person.send(typed, tray.take());
    person.type("");
    event.target.closest("form").querySelector("textarea").focus();
  }

  function keyDown(event) {
    // While an input method is composing, Enter chooses a word.
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) send(event);
  }

  function choose({ target }) {
    for (const file of target.files) tray.add(file);
    target.value = "";
  }

  /** Cells that are copied from a sheet come with a picture of themselves, and mean the text. */
  function receive(event) {
    const data = event.clipboardData ?? event.dataTransfer;
    if (!takesFiles || !data.files.length || data.types.includes("text/rtf")) return;
    event.preventDefault();
    for (const file of data.files) tray.add(file);
  }

  // The wrapper holds an unseen copy of the text, which makes the field grow with it.
  return html`<${Tray} tray=${tray} words=${words} keepFocus=${keepFocus} />
    <form class="composer" onSubmit=${send} onPaste=${receive} onDrop=${receive}>
      <div class="field" data-text=${typed.slice(0, 2000)}>
        <textarea
          rows="1"
          dir="auto"
          enterkeyhint="send"
          aria-label=${words.message}
          placeholder=${words.placeholder}
          value=${typed}
          onInput=${(event) => person.type(event.target.value)}
          onKeyDown=${keyDown}
        />
      </div>
      ${takesFiles &&
      html`<input type="file" hidden multiple accept=${TYPES} onChange=${choose} onCancel=${stop} />
        <${IconButton}
          class="tool"
          icon="clip"
          label=${words.attach}
          onClick=${(event) => event.currentTarget.previousSibling.click()}
        />
        ${CAN_RECORD &&
        (tray.recorder || !typed) &&
        html`<${IconButton}
          class=${tray.recorder ? "recording" : "tool"}
          icon=${tray.recorder ? "stop" : "microphone"}
          label=${tray.recorder ? words.stop : words.record}
          onClick=${() => (tray.recorder ? tray.recorder.stop() : tray.record())}
        />`}`}
      <${IconButton} type="submit" icon="up" label=${words.send} disabled=${!isReady} />
    </form>`;
}

/** Closing the file chooser sends a `cancel`, which the panel would take for its own. */
const stop = (event) => event.stopPropagation();
