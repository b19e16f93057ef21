// Tells the owner that visitors were turned away, and by which limit.

import { number } from "../format.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Note } from "../parts/basics.js";

export function LimitedVisitors({ usage: { visitors: days, limits } }) {
  const total = (count) => days.reduce((sum, day) => sum + day[count], 0);
  const [byAddress, byShare] = [total("refused_by_address"), total("refused_by_share")];
  if (!byAddress && !byShare) return null;
  return html`<${Note} tone="warn">
    <div>
      <p><b>${t("Some visitors' messages were turned away in the last {n} days.", { n: days.length })}</b></p>
      ${byAddress > 0 &&
      html`<p>
        ${t("Too many from one address: {n}. The limit is {minute} a minute and {day} a day.", {
          n: number(byAddress),
          minute: number(limits.address_turns_per_minute),
          day: number(limits.address_turns_per_day),
        })}
      </p>`}
      ${byShare > 0 &&
      html`<p>
        ${t("The visitors' share was used up: {n}. Together they may have {turns} turns a day and {percent}% of the budget.", {
          n: number(byShare),
          turns: number(limits.visitor_daily_turns),
          percent: limits.visitor_share_percent,
        })}
      </p>`}
      <p>${t("These limits keep room for customers who sign in. A developer can change them with PATCH /v1/tenant.")}</p>
    </div>
  <//>`;
}
