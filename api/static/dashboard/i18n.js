// A model wrote the Georgian; no native speaker has checked it.

import access from "./ka/access.js";
import channels from "./ka/channels.js";
import desk from "./ka/desk.js";
import knowledge from "./ka/knowledge.js";
import labels from "./ka/labels.js";
import model from "./ka/model.js";
import parts from "./ka/parts.js";
import refusals from "./ka/refusals.js";
import setup from "./ka/setup.js";
import shared from "./ka/shared.js";
import tool from "./ka/tool.js";
import visitors from "./ka/visitors.js";

const georgian = Object.assign(
  {}, access, channels, desk, knowledge, labels, model, parts, refusals, setup, shared, tool, visitors,
);

export let language = "en";

export function setLanguage(code) {
  language = document.documentElement.lang = code;
}

/** The English is its own key. `{name}` stands for one of `values`. */
export function t(english, values = {}) {
  const text = (language === "ka" && georgian[english]) || english;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
