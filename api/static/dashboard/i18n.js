// A model wrote the Georgian; no native speaker has checked it.

import labels from "./ka/labels.js";
import parts from "./ka/parts.js";
import screens from "./ka/screens.js";

const georgian = { ...labels, ...parts, ...screens };

export let language = "en";

export function setLanguage(code) {
  language = document.documentElement.lang = code;
}

/** The English is its own key. `{name}` stands for one of `values`. */
export function t(english, values = {}) {
  const text = (language === "ka" && georgian[english]) || english;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
