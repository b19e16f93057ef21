import { IconButton, html } from "./html.js";

export function Composer({ person, words }) {
  const { typed } = person;

  function send(event) {
    event.preventDefault();
    person.send(typed);
    person.type("");
    event.target.closest("form").querySelector("textarea").focus();
  }

  function keyDown(event) {
    // While an input method is composing, Enter chooses a word.
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) send(event);
  }

  // The wrapper holds an unseen copy of the text, which makes the field grow with it.
  return html`<form class="composer" onSubmit=${send}>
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
    <${IconButton} type="submit" icon="up" label=${words.send} disabled=${!typed.trim()} />
  </form>`;
}
