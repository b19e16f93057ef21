import { useState } from "preact/hooks";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Icon } from "../parts/basics.js";
import { link } from "../route.js";

function useHasAny(path, name) {
  const { data } = useGet(path);
  return data && data[name].length > 0;
}

function useSteps() {
  return [
    {
      isDone: useHasAny("knowledge?limit=1", "documents"),
      screen: "knowledge",
      title: t("Give it something to know"),
      about: t("Read your site, or upload your delivery and returns policies."),
    },
    {
      isDone: useHasAny("tools", "tools"),
      screen: "tools",
      title: t("Connect your system"),
      about: t("Import your API, so that it can look up orders and act on them."),
    },
    {
      isDone: useHasAny("turns?limit=1", "turns"),
      screen: "playground",
      title: t("Ask it a question"),
      about: t("See what it answers, and why, before your customers do."),
    },
    {
      isDone: useHasAny("staff?limit=1", "staff"),
      screen: "staff",
      title: t("Add your staff"),
      about: t("They sign in by email, and hear when a person is needed."),
    },
    {
      isDone: useHasAny("tenant", "allowed_origins"),
      screen: "widget",
      title: t("Put it on your site"),
      about: t("Allow your site's address and paste one script tag."),
    },
  ];
}

function Steps({ hide }) {
  const steps = useSteps();
  const done = steps.filter(({ isDone }) => isDone).length;
  if (done === steps.length || steps.some(({ isDone }) => isDone === undefined)) return null;
  return html`<${Card}
    title=${t("Set up your assistant")}
    about=${t("{done} of {all} done", { done, all: steps.length })}
    actions=${html`<button class="quiet" onClick=${hide}>${t("Hide")}</button>`}
  >
    <ol class="checklist">
      ${steps.map(
        ({ isDone, screen, title, about }, index) => html`<li class=${isDone ? "done" : null}>
          <a href=${link(screen)}>
            <span class="step">${isDone ? html`<${Icon} name="check" />` : index + 1}</span>
            <strong>${title}${isDone && html`<span class="unseen"> (${t("Done")})</span>`}</strong>
            <small>${about}</small>
          </a>
        </li>`,
      )}
    </ol>
  <//>`;
}

/** Shown until every step is done, or it is hidden in this browser. */
export function Checklist({ tenant }) {
  const key = `tether.checklist.${tenant.id}`;
  const [isHidden, setHidden] = useState(key in localStorage);
  function hide() {
    localStorage.setItem(key, "hidden");
    setHidden(true);
  }
  return !isHidden && html`<${Steps} hide=${hide} />`;
}
