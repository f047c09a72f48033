// Draws any form that the API describes, and reads it back. This is all that the page knows of any game.

import { el } from "../base/dom.js";
import { button, field, group, numberInput, select, textInput, tick } from "../base/forms.js";
import { number, say } from "../base/language.js";

const MOST_UNFOLDED = 12;

function control({ name: label, kind, required, min, max, choices, default: usual }, key, values) {
  const options = choices.map(({ value, name }) => [value, name]);
  if (kind === "FLAG") {
    const states = [
      ["", "—"],
      ["true", say("yes", "да")],
      ["false", say("no", "нет")],
    ];
    return field(label, select(key, states, { chosen: values[0] }));
  }
  if (kind === "CHOICES" && min > 0) {
    // So many picks, which may repeat.
    return group(
      label,
      Array.from({ length: min }, (_, place) =>
        select(key, options, { chosen: values[place], "aria-label": `${label} ${place + 1}` }),
      ),
    );
  }
  if (kind === "CHOICES") {
    const chosen = values.length || !required ? values : [choices[0]?.value];
    return group(
      label,
      options.map(([value, words]) => tick(key, value, words, { checked: chosen.includes(value) })),
    );
  }
  if (kind === "CHOICE") {
    const other = values
      .filter((value) => !choices.some((each) => each.value === value))
      .map((value) => [value, value]);
    const blank = required || usual.length ? [] : [["", "—"]];
    return field(label, select(key, [...blank, ...options, ...other], { chosen: values[0] }));
  }
  const placeholder = min !== null && max !== null ? `${number(min)}…${number(max)}` : null;
  return field(
    label,
    (kind === "NUMBER" ? numberInput : textInput)(key, { value: values[0], placeholder, min: min ?? -1 }),
  );
}

/** What is left of a total that the rows share out. */
function remainder({ shares }, rows) {
  if (shares === null) return null;
  const node = el("output.hint");
  function count() {
    const left = [...rows.querySelectorAll("input")].reduce(
      (sum, { value }) => sum - (Number(value) || 0),
      shares,
    );
    node.value = say(`${number(left)} of ${shares} left`, `осталось ${number(left)} из ${shares}`);
  }
  for (const change of ["input", "click"]) rows.addEventListener(change, count);
  count();
  return node;
}

function table(described, key, held) {
  const rows = el("div.stack");
  let next = 0;
  function add(place = next) {
    next = Math.max(next, place + 1);
    const cells = controls(described.fields, held, `${key}.${place}.`);
    const remove = button(".quiet.square", "×", () => line.remove(), {
      "aria-label": say("Remove this row", "Убрать строку"),
    });
    const line = el("div.table-row", el("div.cells", cells), remove);
    rows.append(line);
    return line;
  }
  const cells = [...(held?.keys() ?? [])].filter((each) => each.startsWith(`${key}.`));
  new Set(
    cells.map((each) => Number(each.slice(key.length + 1).split(".")[0])).filter(Number.isInteger),
  ).forEach((place) => add(place));
  const more = button(".quiet", `+ ${described.name}`, () => add().querySelector("input, select").focus());
  return el("div.table", { "data-table": key }, rows, more, remainder(described, rows));
}

/** A row that is not among the `held` values is new, and gets the defaults. */
function controls(fields, held, prefix = "") {
  const isNew = !held || (prefix && ![...held.keys()].some((key) => key.startsWith(prefix)));
  return fields.map((each) => {
    const key = prefix + each.key;
    const node =
      each.kind === "ROWS"
        ? table(each, key, held)
        : control(each, key, isNew ? each.default : (held.get(key) ?? []));
    if (each.unless) node.dataset.unless = each.unless;
    return node;
  });
}

/** `values` are those of what is being changed; without them the fields have their defaults. */
export function formFields(fields, values = null) {
  const held = values && new Map(values.map((each) => [each.key, each.values]));
  const shown = fields.filter(({ key }) => !held || !fields.some(({ unless }) => unless === key));
  const sections = [...Map.groupBy(shown, (each) => each.group)].map(([heading, members]) => {
    const cells = el("div.cells", controls(members, held));
    const isFilled = members.some((each) => (held?.get(each.key) ?? each.default).length);
    return heading
      ? el("details", { open: isFilled && members.length <= MOST_UNFOLDED }, el("summary", heading), cells)
      : cells;
  });
  const node = el("div.stack.fields", sections);
  node.addEventListener("change", ({ target }) => {
    for (const each of node.querySelectorAll(`[data-unless="${CSS.escape(target.name)}"]`))
      each.hidden = target.value === "true";
  });
  return node;
}

/** The values as the API takes them. With `whole`, what is empty is sent too, and so cleared. */
export function fieldValues(node, { whole = false } = {}) {
  const values = new Map([...node.querySelectorAll("[data-table]")].map((each) => [each.dataset.table, []]));
  for (const { name, value, type, checked } of node.querySelectorAll("[name]")) {
    if (!values.has(name)) values.set(name, []);
    if (value.trim() && (type !== "checkbox" || checked)) values.get(name).push(value);
  }
  return [...values].filter(([, each]) => whole || each.length).map(([key, each]) => ({ key, values: each }));
}
