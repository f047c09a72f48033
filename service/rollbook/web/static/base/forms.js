// Fields, buttons, forms and dialogs.

import { el, fill } from "./dom.js";
import { attempt, explain, Slip } from "./feedback.js";
import { say } from "./language.js";

let labelled = 0;

export function field(label, control) {
  control.id ||= `field-${(labelled += 1)}`;
  return el("div.field", el("label", { for: control.id }, label), control);
}

export const textInput = (name, attributes) => el("input", { name, autocomplete: "off", ...attributes });
/** Not `type="number"`, which drops what it cannot read and on a phone offers no minus. */
export const numberInput = (name, attributes = {}) =>
  textInput(name, { inputmode: attributes.min >= 0 ? "numeric" : null, ...attributes, min: null });
export const textArea = (name, text = "", attributes = {}) =>
  el("textarea", { name, rows: 3, ...attributes }, text);
export const row = (...fields) => el("div.row", fields);

/**
 * `options` are pairs of a value and its words.
 * @type {(name: string, options: any[], attributes?: Record<string, any>) => any}
 */
export const select = (name, options, { chosen = null, ...attributes } = {}) =>
  el("select", { name, ...attributes }, optionsOf(options, chosen));
export const optionsOf = (options, chosen = null) =>
  options.map(([value, words]) => el("option", { value, selected: value === chosen }, words));
export const byName = (things) => things.map(({ id, name }) => [id, name]);

export const tick = (name, value, words, attributes) =>
  el("label.tick", el("input", { type: "checkbox", name, value, ...attributes }), words);

export const group = (legend, ...children) => el("fieldset", el("legend", legend), children);

const DOUBLE_CLICK_MS = 500;
/** When each control may be pressed again. A redrawn one is known by its `data-key`. */
const freeAt = new Map();

/** Takes two quick presses for one. `disabled` would throw the keyboard's focus away. */
function oneAtATime(task) {
  return async (event) => {
    const node = event.currentTarget;
    const [control, pressed] = [node.dataset.key ?? node, performance.now()];
    event.preventDefault();
    if (pressed < freeAt.get(control)) return;
    freeAt.set(control, Infinity);
    node.ariaBusy = "true";
    await task(event).finally(() => (node.ariaBusy = null));
    const rest = "once" in node.dataset ? pressed + DOUBLE_CLICK_MS - performance.now() : 0;
    setTimeout(() => freeAt.delete(control), rest);
    if (rest <= 0) freeAt.delete(control);
  };
}

/** The attributes of a control that writes at once, with no dialog between. */
export const once = (key) => ({ "data-key": key, "data-once": true });

export const button = (classes, content, press, attributes) =>
  el(
    `button${classes}`,
    { type: "button", onclick: oneAtATime(() => attempt(press)), ...attributes },
    content,
  );

export const submit = (words) => el("button.primary", { type: "submit" }, words);

/** A refusal is shown in the form, which keeps what was typed. */
export function form(classes, send, ...children) {
  const problem = el("p.problem", { role: "alert" });
  const onsubmit = oneAtATime(async () => {
    fill(problem);
    try {
      await send(new FormData(node), node);
    } catch (error) {
      if (error.name === "AbortError") return;
      fill(problem, explain(error));
      const control = node.elements[error.field];
      control?.closest?.("details")?.setAttribute("open", "");
      control?.focus?.();
      problem.scrollIntoView({ block: "nearest" });
    }
  });
  const node = el(`form${classes}`, { onsubmit }, children, problem);
  return node;
}

/** A form in a modal dialog, which closes once `send` has succeeded. */
export function ask(title, fields, confirm, send) {
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const sendAndClose = async (values) => {
    await send(values);
    dialog.close();
  };
  const cancel = button(".quiet", say("Cancel", "Отмена"), () => dialog.close());
  const actions = el("div.actions", cancel, submit(confirm));
  dialog.append(form(".stack", sendAndClose, el("h2", title), fields, actions));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Resolves to whether the reader agreed. */
export const confirmed = (title, text, confirm) =>
  new Promise((resolve) =>
    ask(title, el("p", text), confirm, () => resolve(true)).addEventListener("close", () => resolve(false)),
  );

/** Null for an empty field, which the API takes as left out. */
export const textIn = (values, name) => values.get(name)?.trim() || null;

function wholeNumber(text, name) {
  const plain = text.replace(/[−–]/, "-").replace(/\s/g, "");
  if (/^[+-]?\d{1,10}$/.test(plain)) return Number(plain);
  throw new Slip(say(`“${text}” is not a whole number.`, `«${text}» — не целое число.`), name);
}

export const numberIn = (values, name) =>
  textIn(values, name) === null ? null : wholeNumber(values.get(name), name);
export const numbersIn = (values, name) =>
  textIn(values, name)
    ?.split(/[\s,;]+/)
    .filter(Boolean)
    .map((each) => wholeNumber(each, name));
