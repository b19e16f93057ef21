import { patch, post, remove } from "../api.js";
import { dateTime } from "../format.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { role } from "../labels.js";
import { Badge, Card, Empty, Facts, Loaded, Note, Page, Table, When } from "../parts/basics.js";
import { Opens } from "../parts/dialog.js";
import { Act, Confirm, Field, Form } from "../parts/forms.js";
import { reveal } from "../parts/secret.js";
import { toast } from "../parts/toasts.js";

const sayInvited = (member) => toast(t("An invitation is on its way to {email}.", member));

async function invite(member) {
  const { mailed, url, expires_at: expiry } = await post(`staff/${member.id}/invitation`);
  if (mailed) return sayInvited(member);
  const values = { ...member, when: dateTime(expiry) };
  reveal(url, t("Give this link to {email} alone. It signs them in once, until {when}.", values));
}

function Roles() {
  const facts = [
    [role("agent"), t("Reads conversations and replies.")],
    [role("approver"), t("Also approves and rejects actions.")],
    [role("admin"), t("Does everything, including settings, keys and staff.")],
  ];
  return html`<${Facts} facts=${facts} />`;
}

function Addition({ isFirst, sendsMail }) {
  async function add(data, form) {
    const member = await post("staff", Object.fromEntries([...data].filter(([, value]) => value.trim())));
    form.reset();
    if (sendsMail) sayInvited(member);
    else await invite(member);
  }

  return html`<${Card} title=${t("Add a member")}>
    ${!sendsMail &&
    html`<${Note}>${t("This Tether sends no mail, so you give each member their sign-in link yourself.")}<//>`}
    <${Form} class="inline" submit=${t("Add")} run=${add}>
      <${Field} label=${t("Email")} name="email" type="email" autocomplete="off" required />
      <${Field} label=${t("Name")} name="name" autocomplete="off" />
      <${Field} label=${t("User id")} name="user_id" placeholder=${t("Optional")} />
      <${Field} label=${t("Role")} name="role" options=${role.options()} value=${isFirst ? "admin" : "agent"} />
    <//>
    <${Roles} />
  <//>`;
}

function RoleChange({ member, isYou }) {
  const change = (data) => patch(`staff/${member.id}`, { role: data.get("role") });
  return html`<${Opens} label=${t("Change role")} title=${member.name ?? member.email} class="quiet">
    ${(close) => html`<${Form} submit=${t("Change role")} run=${(data) => change(data).then(close)}>
      <${Field} label=${t("Role")} name="role" options=${role.options()} value=${member.role} />
      <${Roles} />
      ${isYou && html`<${Note} tone="warn">${t("This is your own role. Only an admin could give it back.")}<//>`}
    <//>`}
  <//>`;
}

function Buttons({ member, session }) {
  const isYou = member.id === session.staff?.id;
  const invitation = session.sends_mail ? !member.signed_in_at && t("Invite again") : t("Sign-in link");
  return html`<div class="member-buttons">
    ${invitation && html`<${Act} class="quiet" label=${invitation} run=${() => invite(member)} />`}
    <${RoleChange} member=${member} isYou=${isYou} />
    <${Confirm} label=${t("Remove")} run=${() => remove(`staff/${member.id}`)}>
      ${t("{email} will be signed out at once. Keys that they made go on working.", member)}
    <//>
  </div>`;
}

function Member({ member: { name, email, user_id: userId } }) {
  const others = [name && email, userId !== email && userId].filter(Boolean);
  return html`${name ?? email}${others.length > 0 && html`<small>${others.join(" · ")}</small>`}`;
}

export function Staff({ session }) {
  const staff = useList("staff", "staff");
  const columns = [
    [t("Member"), (member) => html`<${Member} member=${member} />`],
    [t("Role"), (member) => html`<${Badge} of=${role} code=${member.role} />`],
    [t("Last sign-in"), ({ signed_in_at: at }) => (at ? html`<${When} at=${at} />` : t("Not yet"))],
    ["", (member) => html`<${Buttons} ...${{ member, session }} />`],
  ];
  const empty = html`<${Empty} icon="users">${t("No staff yet. Add yourself first.")}<//>`;
  return html`<${Page} title=${t("Staff")} about=${t("Who may sign in here, and what each may do.")}>
    <${Addition} isFirst=${staff.data?.length === 0} sendsMail=${session.sends_mail} />
    <${Card}>
      <${Loaded} from=${staff} empty=${empty}>
        ${(rows) => html`<${Table} rows=${rows} columns=${columns} />`}
      <//>
    <//>
  <//>`;
}
