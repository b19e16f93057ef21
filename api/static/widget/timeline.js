// What the thread shows, in order: stored messages, answers being written, and the outbox.

export function timeline({ person, sessionId, messages, turns, facts, isWithStaff }) {
  const entries = [];
  const unplaced = new Map(turns);
  // While the staff have it, an answer is only a receipt, and the header says as much.
  const addReply = (turn) => isWithStaff || entries.push(reply(turn));

  for (const message of messages) {
    const isAnswer = message.role === "assistant" && message.turn_id;
    entries.push({ ...message, key: isAnswer ? message.turn_id : message.id });
    if (unplaced.delete(message.turn_id)) addReply(turns.get(message.turn_id));
  }
  for (const turn of unplaced.values()) {
    entries.push({ key: `${turn.id}:prompt`, role: "user", turn_id: turn.id, ...turn.asked });
    addReply(turn);
  }
  // A turn that goes on after an action has no message to follow it from, and arrives whole.
  if (facts.open_turns?.length && !turns.size) addReply({ id: "continuation", draft: "" });
  for (const unsent of person.outbox.of(sessionId)) {
    if (hasArrived(unsent, messages)) continue;
    const { key, text, attachments, problem } = unsent;
    const next = problem ? entries.findIndex((entry) => cameAfter(entry, unsent)) : -1;
    entries.splice(next < 0 ? entries.length : next, 0, { key, role: "user", text, attachments, unsent });
  }
  return entries;
}

/** For each action's id, the key of the last entry that shows it. */
export function lastShown(entries) {
  const actionsOf = ({ blocks = [] }) => blocks.filter(({ type }) => type === "action");
  return new Map(entries.flatMap((entry) => actionsOf(entry).map(({ id }) => [id, entry.key])));
}

function reply({ id, status, draft, answer }) {
  const entry = { key: id, role: "assistant", turn_id: id };
  if (!answer) return { ...entry, status, draft };
  return { ...entry, blocks: answer.blocks, ...answer.meta };
}

/** The browser's clock may be wrong, so it decides only for a message whose place was not noted. */
function cameAfter({ unsent, number, turn_id, created_at }, { refusal, at }) {
  const after = refusal?.after;
  if (unsent) return false;
  if (!after) return Date.parse(created_at) > at;
  return !(number <= after.number || after.turns.includes(turn_id));
}

/** The transcript can show a message before the request that sent it is answered. */
function hasArrived({ text, attachments, request }, messages) {
  const isIt = (stored) =>
    stored.role === "user" && stored.text === text && stored.attachments[0]?.id === attachments?.[0]?.id;
  return messages.some((stored) => stored.number > (request?.after ?? Infinity) && isIt(stored));
}
