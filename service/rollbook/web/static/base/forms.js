// Fields, buttons, forms and dialogs.

import { el, fill } from "./dom.js";
import { attempt, explain, toast } from "./feedback.js";
import { say } from "./language.js";

let labelled = 0;

export function field(label, control) {
  control.id ||= `field-${(labelled += 1)}`;
  return el("div.field", el("label", { for: control.id }, label), control);
}

export const textInput = (name, attributes) => el("input", { name, autocomplete: "off", ...attributes });
export const numberInput = (name, attributes) =>
  el("input", { name, type: "number", step: 1, ...attributes });
export const row = (...fields) => el("div.row", fields);

/** `options` are pairs of a value and its words. */
export const select = (name, options, attributes) =>
  el("select", { name, ...attributes }, optionsOf(options));
export const optionsOf = (options) => options.map(([value, words]) => el("option", { value }, words));

export const tick = (name, value, words, attributes) =>
  el("label.tick", el("input", { type: "checkbox", name, value, ...attributes }), words);

export const group = (legend, ...children) => el("fieldset", el("legend", legend), children);

/** Ignores a second press while the first is at work. `disabled` would throw the keyboard's focus away. */
function oneAtATime(task) {
  return async (event) => {
    const node = event.currentTarget;
    event.preventDefault();
    if (node.ariaBusy) return;
    node.ariaBusy = "true";
    await task(event).finally(() => (node.ariaBusy = null));
  };
}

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
      if (error.name !== "AbortError") fill(problem, explain(error));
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
}

/** Null for an empty field, which the API takes as left out. */
export const textIn = (values, name) => values.get(name)?.trim() || null;
export const numberIn = (values, name) => (textIn(values, name) === null ? null : Number(values.get(name)));

/** A link that is shown once, ready to copy. */
export function linkToCopy(label, link) {
  const input = textInput("link", { value: link, readonly: true, onfocus: () => input.select() });
  const copy = button("", say("Copy", "Копировать"), async () => {
    input.select();
    // Without HTTPS there is only the old way.
    if (navigator.clipboard) await navigator.clipboard.writeText(link);
    else document.execCommand("copy");
    toast(say("The link is copied.", "Ссылка скопирована."));
  });
  const warning = say(
    "It is shown only now. Whoever has it can act as this person.",
    "Она показывается один раз. Любой, у кого она есть, может действовать от имени этого человека.",
  );
  return el("div.issued", row(field(label, input), copy), el("p.hint", warning));
}
