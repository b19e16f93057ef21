import { post, remove } from "../api.js";
import { useList } from "../hooks.js";
import { html } from "../html.js";
import { t } from "../i18n.js";
import { Card, Empty, Loaded, Page, Table, When } from "../parts/basics.js";
import { Confirm, Field, Form } from "../parts/forms.js";
import { toast } from "../parts/toasts.js";

async function add(data, form) {
  const member = await post("staff", Object.fromEntries([...data].filter(([, value]) => value.trim())));
  toast(t("{email} can now sign in.", member));
  form.reset();
}

export function Staff() {
  const columns = [
    [t("Member"), ({ name, email }) => html`${name ?? email}${name && html`<small>${email}</small>`}`],
    [t("User id"), ({ user_id }) => html`<code>${user_id}</code>`],
    [t("Added"), ({ created_at }) => html`<${When} at=${created_at} />`],
    [
      "",
      (member) => html`<${Confirm} label=${t("Remove")} run=${() => remove(`staff/${member.id}`)}>
        ${t("{email} will be signed out at once. Keys that they made go on working.", member)}
      <//>`,
    ],
  ];
  const empty = html`<${Empty} icon="users">${t("No staff yet. Add yourself first.")}<//>`;
  return html`<${Page}
    title=${t("Staff")}
    about=${t("Members sign in by a mailed link, get notices, and can do everything here.")}
  >
    <${Card} title=${t("Add a member")}>
      <${Form} class="inline" submit=${t("Add")} run=${add}>
        <${Field} label=${t("Email")} name="email" type="email" autocomplete="off" required />
        <${Field} label=${t("Name")} name="name" autocomplete="off" />
        <${Field} label=${t("User id")} name="user_id" placeholder=${t("Optional")} />
      <//>
    <//>
    <${Card}>
      <${Loaded} from=${useList("staff", "staff")} empty=${empty}>
        ${(rows) => html`<${Table} rows=${rows} columns=${columns} />`}
      <//>
    <//>
  <//>`;
}
