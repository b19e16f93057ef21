import georgian from "./ka.js";

export let language = "en";

export function setLanguage(code) {
  language = document.documentElement.lang = code;
}

/** The English is its own key. `{name}` stands for one of `values`. */
export function t(english, values = {}) {
  const text = (language === "ka" && georgian[english]) || english;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
