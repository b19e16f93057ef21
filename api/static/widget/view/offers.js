// What is offered above the composer: to be mailed staff's reply, or to rate the conversation.

import { Component, Icon, IconButton, html } from "./html.js";
import { when } from "./time.js";

const SCORES = [1, 2, 3, 4, 5];

export function Offers(props) {
  const { facts, messages } = props.conversation;
  if (facts.staff_back_at) return html`<${EmailOffer} ...${props} />`;
  const isAnswered = messages.some(({ role }) => ["assistant", "staff"].includes(role));
  return isAnswered && !facts.handed_off && html`<${RatingOffer} ...${props} />`;
}

/** A quiet line that opens into a form. It opens by itself once for each `occasion`. */
class Offer extends Component {
  state = { isAsked: false, problem: null };
  #saving = Promise.resolve();

  /** One after another, so that the last thing chosen is the one kept. */
  save(request, onSaved) {
    this.setState({ isAsked: true, problem: null });
    this.#saving = this.#saving.then(request).then(onSaved, (error) => {
      this.setState({ problem: error.status === 400 ? "invalid" : (error.problem ?? "undelivered") });
    });
  }

  close = () => {
    if (this.occasion) this.props.person.memory.set(this.#declined, this.occasion);
    this.props.keepFocus();
    this.setState({ isAsked: false, problem: null });
  };

  get #declined() {
    return `declined/${this.props.conversation.sessionId}`;
  }

  /** The line and the form share an element, so that the focus has somewhere to stay. */
  #open = ({ target }) => {
    target.closest(".offer").focus();
    this.setState({ isAsked: true });
  };

  #submit = (event) => {
    event.preventDefault();
    this.submit(event.target.querySelector("input").value.trim());
  };

  render({ person, words }, { isAsked, problem }) {
    const { occasion, line, question } = this;
    if (!isAsked && (!occasion || occasion === person.memory.get(this.#declined))) {
      return html`<form class="offer" tabindex="-1">
        <button type="button" class="note" onClick=${this.#open}>${line}</button>
      </form>`;
    }
    return html`<form class="offer open" tabindex="-1" aria-label=${question} onSubmit=${this.#submit}>
      <p>${question}</p>
      <${IconButton} class="dismiss" icon="cross" label=${words.dismiss} onClick=${this.close} />
      ${this.fields()}
      ${problem && html`<p class="problem" role="alert">${words[problem]}</p>`}
    </form>`;
  }
}

const Field = ({ label, words, ...rest }) =>
  html`<div class="entry">
    <input aria-label=${label} placeholder=${label} ...${rest} />
    <button class="chip">${words.save}</button>
  </div>`;

class EmailOffer extends Offer {
  get occasion() {
    const { email, handed_off_at } = this.props.conversation.facts;
    return !email && handed_off_at;
  }

  get line() {
    const { conversation, words } = this.props;
    const { email } = conversation.facts;
    return email ? words.willMail.replace("{email}", () => email) : words.mailMe;
  }

  get question() {
    const { conversation, words } = this.props;
    return words.staffAway.replace("{time}", when(conversation.facts.staff_back_at, words.language));
  }

  submit(email) {
    this.save(() => this.props.conversation.leaveEmail(email || null), this.close);
  }

  fields() {
    const { conversation, words } = this.props;
    return html`<${Field}
      type="email"
      autocomplete="email"
      defaultValue=${conversation.facts.email}
      label=${words.email}
      words=${words}
    />`;
  }
}

class RatingOffer extends Offer {
  get occasion() {
    const { rating, resolved_at } = this.props.conversation.facts;
    return !rating && resolved_at;
  }

  get line() {
    const { conversation, words } = this.props;
    return conversation.facts.rating ? words.rated : words.rate;
  }

  get question() {
    return this.props.words.howWasIt;
  }

  get #rating() {
    return this.props.conversation.facts.rating ?? {};
  }

  /** A score counts at once, since most people write no comment. */
  #rate(change, onSaved) {
    const changed = () => ({ score: this.#rating.score, comment: this.#rating.comment ?? "", ...change });
    this.save(() => this.props.conversation.rate(changed()), onSaved);
  }

  submit(comment) {
    this.#rate({ comment }, this.close);
  }

  fields() {
    const { words } = this.props;
    const { score, comment } = this.#rating;
    const star = (each) =>
      html`<button
        type="button"
        class=${each <= score ? "lit" : null}
        aria-label=${words.score.replace("{score}", each)}
        aria-pressed=${each === score}
        onClick=${() => this.#rate({ score: each }, () => this.forceUpdate())}
      >
        <${Icon} name="star" />
      </button>`;
    return html`
      <div class="stars">${SCORES.map(star)}</div>
      ${score &&
      html`<${Field} maxlength="2000" defaultValue=${comment} label=${words.comment} words=${words} />`}
    `;
  }
}
