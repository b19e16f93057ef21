import { useState } from "preact/hooks";
import { put, remove } from "../api.js";
import { dateTime, items } from "../format.js";
import { useGet } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Icon, Loaded, Note, Page } from "../parts/basics.js";
import { Confirm, Field, Form, Group } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";
import { mistake } from "../refusals.js";

const dayNames = () => ({
  monday: t("Monday"),
  tuesday: t("Tuesday"),
  wednesday: t("Wednesday"),
  thursday: t("Thursday"),
  friday: t("Friday"),
  saturday: t("Saturday"),
  sunday: t("Sunday"),
});

const usualShift = (day) => ({ day, opens: "09:00", closes: "18:00" });

function usualHours() {
  const shifts = Object.keys(dayNames()).slice(0, 5).map(usualShift);
  return { time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone, shifts, holidays: [] };
}

const isADate = (typed) => /^\d{4}-\d\d-\d\d$/.test(typed) && new Date(typed).toJSON()?.startsWith(typed);

function Day({ day, name, shifts, setShifts }) {
  const own = shifts.filter((shift) => shift.day === day);
  const clock = (shift, end, label) => html`<input
    type="time"
    aria-label="${name}: ${label}"
    value=${shift[end].replace("24:00", "00:00")}
    onInput=${({ target }) => setShifts(shifts.map((each) => (each === shift ? { ...shift, [end]: target.value } : each)))}
  />`;
  const button = (icon, label, changed) =>
    html`<button type="button" class="quiet" aria-label="${name}: ${label}" title=${label} onClick=${() => setShifts(changed)}>
      <${Icon} name=${icon} />
    </button>`;
  return html`<div class="day">
    <span>${name}</span>
    <div>
      ${own.map(
        (shift) => html`<div>
          ${clock(shift, "opens", t("opens"))} – ${clock(shift, "closes", t("closes"))}
          ${button("x", t("Remove"), shifts.filter((each) => each !== shift))}
        </div>`,
      )}
      ${!own.length && html`<div class="muted">${t("Closed")}</div>`}
    </div>
    ${button("plus", t("Add hours"), [...shifts, usualShift(day)])}
  </div>`;
}

function Editor({ hours }) {
  const [shifts, setShifts] = useState(hours.shifts);
  const zones = [...new Set([hours.time_zone, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();

  async function save(data) {
    const holidays = items(data.get("holidays"));
    const typo = holidays.find((day) => !isADate(day));
    if (!shifts.length) throw mistake("shifts", t("Give the hours of at least one day."));
    if (shifts.some(({ opens, closes }) => !opens || !closes)) throw mistake("shifts", t("Fill in both times of each day."));
    if (typo) throw mistake("holidays", t("{typed} is not a date. Write one such as 2027-01-07.", { typed: typo }));
    await put("opening-hours", { time_zone: data.get("time_zone"), shifts, holidays });
    toast(t("Saved"));
  }

  return html`<${Form} class="hours" submit=${t("Save")} run=${save}>
    <${Field}
      label=${t("Time zone")}
      name="time_zone"
      value=${hours.time_zone}
      options=${zones.map((zone) => [zone, zone.replaceAll("_", " ")])}
      expected=${t("Tether does not know this time zone. Choose another with the same time.")}
    />
    <${Group} label=${t("Each week")} name="shifts" hint=${t("Hours that close before they open run into the next day.")}>
      ${Object.entries(dayNames()).map(([day, name]) => html`<${Day} ...${{ day, name, shifts, setShifts }} />`)}
    <//>
    <${Field}
      label=${t("Holidays")}
      name="holidays"
      rows="3"
      value=${hours.holidays.join("\n")}
      hint=${t("Days on which nobody is in, one on each line, such as 2027-01-07.")}
    />
  <//>`;
}

function standing({ hours, staff_back_at: backAt }) {
  if (!hours) return t("No hours are set, so your staff count as always in.");
  return backAt ? t("Your staff are away until {when}, your time.", { when: dateTime(backAt) }) : t("Your staff are in now.");
}

export function Hours() {
  const found = useGet("opening-hours", { every: 60 });
  const removal =
    found.data?.hours &&
    html`<${Confirm} label=${t("Remove the hours")} run=${() => remove("opening-hours")}>
      ${t("Customers who ask for a person will then always wait for one, with the assistant silent.")}
    <//>`;
  return html`<${Page}
    title=${t("Opening hours")}
    about=${t("Out of hours, a customer who asks for a person is told when to expect one, and the assistant goes on helping.")}
    actions=${removal}
  >
    <${Loaded} from=${found}>
      ${(data) => html`
        <${Note}>${standing(data)}<//>
        <${Card}><${Editor} hours=${data.hours ?? usualHours()} /><//>
      `}
    <//>
  <//>`;
}
