// The usual expressions. Each is written from a few answers, and can be read back into them.

import { t } from "../../i18n.js";

const NAME = /^(?!(?:in|true|false|null)$)[A-Za-z_]\w*$/;
const TEXT = String.raw`"(?:[^"\\]|\\.)*"`;
const STEP = String.raw`\.\w+|\[${TEXT}\]`;
const NUMBER = String.raw`-?\d+(?:\.\d+)?`;

/** `result.order-id` becomes `result["order-id"]`. */
export function reference(path) {
  const [root, ...names] = path.split(".");
  return root + names.map((name) => (NAME.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`)).join("");
}

function pathOf(written) {
  const named = (step) => (step.startsWith(".") ? step : `.${JSON.parse(step.slice(1, -1))}`);
  return written.replace(new RegExp(STEP, "g"), named);
}

/** An answer that is a field of one of `roots`. With one root, it is given without it. */
function field(label, ...roots) {
  const prefix = roots.length === 1 ? `${roots[0]}.` : "";
  return {
    label,
    roots,
    prefix,
    pattern: `(?:${roots.join("|")})(?:${STEP})+`,
    write: (path) => reference(prefix + path),
    read: (written) => pathOf(written).slice(prefix.length),
  };
}

const amount = (label) => ({
  label,
  type: "number",
  pattern: NUMBER,
  write: (typed) => (new RegExp(`^${NUMBER}$`).test(typed) ? typed.replace(/^(-?)0+(?=\d)/, "$1") : String(Number(typed))),
  read: String,
});

const value = (label) => ({
  label,
  pattern: `${TEXT}|true|false`,
  write: (typed) => (["true", "false"].includes(typed) ? typed : JSON.stringify(typed)),
  read: (written) => String(JSON.parse(written)),
});

/** `parts` are fixed words, and the answers between them. */
function shape(label, ...parts) {
  const answers = parts.filter((part) => part.pattern);
  const pattern = parts.map((part) => (part.pattern ? `(${part.pattern})` : part.replace(".", "\\."))).join("\\s*");

  function write(given) {
    if (answers.some((_, place) => !given[place])) return "";
    return parts.map((part) => (part.pattern ? part.write(given[answers.indexOf(part)]) : part)).join(" ");
  }

  /** The answers, if writing them gives the same expression again. */
  function read(expression) {
    const found = new RegExp(`^\\s*${pattern}\\s*$`).exec(expression)?.slice(1);
    try {
      const given = found?.map((written, place) => answers[place].read(written));
      return given?.every((each, place) => each && answers[place].write(each) === found[place]) ? given : null;
    } catch {
      return null; // An escape that CEL has and JSON lacks.
    }
  }

  return { label, answers, write, read };
}

export const nothing = (label) => shape(label);

export const theirOwn = (root) =>
  shape(t("Only their own"), field(t("Field that holds the customer's id"), root), "==", "owner.id");

export function ruleShapes() {
  const any = (label) => field(label, "arguments", "facts");
  return [
    shape(t("Over an amount"), any(t("Field")), ">", amount(t("Amount"))),
    shape(t("More than another field"), any(t("Field")), ">", any(t("Other field"))),
    shape(t("A field has a value"), any(t("Field")), "==", value(t("Value"))),
    shape(t("A field has any other value"), any(t("Field")), "!=", value(t("Value"))),
    shape(t("It is not their own"), any(t("Field that holds the customer's id")), "!=", "owner.id"),
  ];
}

export const sumShapes = () => [
  shape(t("An amount"), field(t("Field"), "arguments", "facts")),
  shape(t("How many times it runs"), "1"),
];

export const lookupShapes = () => [
  nothing(t("Left out")),
  shape(t("A value from the request"), field(t("Field"), "arguments")),
  shape(t("The person's own id"), "owner.id"),
];
