// New work makes a sound and a notification, on any screen and in a tab that is hidden.

import { useEffect, useState } from "preact/hooks";
import { get, pause } from "../api.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { go, link } from "../route.js";
import { Note } from "./basics.js";
import { Opens } from "./dialog.js";
import { Check } from "./forms.js";

const EVERY_SECONDS = 5;
const MUTED = "tether.alerts.muted";
const NOTIFYING = "tether.alerts.notifying";
const LAST_CALL = "tether.alerts.last";

const mayNotify = () => window.Notification?.permission === "granted" && NOTIFYING in localStorage;
const remember = (name, isOn) => (isOn ? localStorage.setItem(name, "yes") : localStorage.removeItem(name));
const pathOf = ({ kind, id }) => `${kind === "action" ? "approvals" : "inbox"}/${id}`;

/** A browser plays nothing until its page has been clicked or typed in. */
const maySound = () => !(MUTED in localStorage) && navigator.userActivation?.hasBeenActive !== false;

let audio;

function chime() {
  audio ??= new AudioContext();
  audio.resume();
  for (const [delay, frequency] of [[0, 660], [0.14, 880]]) {
    const start = audio.currentTime + delay;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}

/** It quotes nobody, as it may be shown on a locked screen. */
function notify(call, business) {
  const body = {
    reply: t("A customer is waiting for a reply."),
    assigned: t("A conversation was assigned to you."),
    action: t("An action needs a decision."),
  }[call.kind];
  const notification = new Notification(business, { body, tag: call.key });
  notification.onclick = () => {
    window.focus();
    go(pathOf(call));
    notification.close();
  };
}

function announce(calls, business) {
  const isInView = (call) => document.hasFocus() && location.hash.startsWith(link(pathOf(call)));
  const call = calls.find((each) => !isInView(each));
  // Every tab hears of it, and the first one that can tell does.
  if (!call || localStorage.getItem(LAST_CALL) === call.key || !(maySound() || mayNotify())) return;
  localStorage.setItem(LAST_CALL, call.key);
  if (maySound()) chime();
  if (mayNotify()) notify(call, business);
}

export function useAlerts(business) {
  useEffect(() => {
    let isWanted = true;
    (async () => {
      let known;
      for (; isWanted; await pause(EVERY_SECONDS)) {
        try {
          const { calls } = await get("inbox");
          const fresh = calls.filter(({ key }) => known && !known.has(key));
          known = new Set(calls.map(({ key }) => key));
          announce(fresh, business);
        } catch {
          // The screen says when Tether is out of reach, and a phone may refuse to notify.
        }
      }
    })();
    return () => (isWanted = false);
  }, [business]);
}

function Choices() {
  const [isBlocked, setBlocked] = useState(false);
  function onSound({ target }) {
    remember(MUTED, !target.checked);
    if (target.checked) chime();
  }
  async function onNotify({ target }) {
    const isGranted = target.checked && (await window.Notification?.requestPermission()) === "granted";
    setBlocked(target.checked && !isGranted);
    remember(NOTIFYING, (target.checked = isGranted));
  }
  return html`
    <p class="muted">${t("In this browser, when a customer waits for you or for anyone, or an action needs you.")}</p>
    <div>
      <${Check} label=${t("Play a sound")} checked=${!(MUTED in localStorage)} onChange=${onSound} />
      <${Check} label=${t("Show a notification")} checked=${mayNotify()} onChange=${onNotify} />
    </div>
    ${isBlocked && html`<${Note} tone="warn">${t("This browser blocks notifications. Allow them in the site's settings.")}<//>`}
  `;
}

export function AlertChoices() {
  const label = html`<span class="unseen">${t("Alerts")}</span>`;
  return html`<${Opens} class="quiet" icon="bell" label=${label} title=${t("Alerts")}>
    ${() => html`<${Choices} />`}
  <//>`;
}
