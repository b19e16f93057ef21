import { t } from "../i18n.js";

const sentences = () => ({
  over_budget: t("The budget has no room for this now."),
  service_unavailable: t("The model did not answer. Try again."),
  too_many_notes: t("There is no room for another note. Delete one first."),
  too_many_saved_replies: t("There is no room for another saved reply. Delete one first."),
  unknown_saved_reply: t("Someone has deleted this saved reply."),
  unknown_conversation: t("This conversation does not exist, or has been erased."),
  unknown_staff: t("This person is no longer a member."),
  instructions_full: t("The instructions have no room for this. Shorten them first."),
  facts_changed: t("The details have changed, so nothing was done. Read them and decide again."),
  action_denied: t("A rule forbids this now, so nothing was done."),
  lookup_failed: t("Your system did not answer, so nothing was done. Try again."),
});

/** The same request, whose refusals in daily work are in people's words. */
export async function explained(request) {
  try {
    return await request;
  } catch (error) {
    error.message = sentences()[error.body?.error] ?? error.message;
    throw error;
  }
}
