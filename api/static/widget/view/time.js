/** The time of day, and the date too unless it is today's. */
export function when(moment, language) {
  const at = new Date(moment);
  const isToday = at.toDateString() === new Date().toDateString();
  // Some browsers have no Georgian formats, and in digits the Russian ones are the same.
  const locales = [language, "ru"];
  return at.toLocaleString(locales, { timeStyle: "short", dateStyle: isToday ? undefined : "short" });
}
