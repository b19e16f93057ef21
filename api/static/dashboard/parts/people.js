import { useGet } from "../hooks.js";
import { t } from "../i18n.js";
import { actorName, ownerName } from "../labels.js";

export const nameOf = (conversation) => conversation.owner_name ?? ownerName(conversation.owner);

/** The members, and what to call a staff id. Whoever signed in with a key is no member. */
export function useTeam(session) {
  const members = useGet("staff?limit=200").data?.staff ?? [];
  const me = session.user_id;
  function name(id) {
    const member = members.find(({ user_id }) => user_id === id);
    return member ? (member.name ?? member.email) : id === me ? t("You") : actorName(id);
  }
  return { me, name, ids: members.map(({ user_id }) => user_id) };
}
