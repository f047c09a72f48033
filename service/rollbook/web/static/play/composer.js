// The box for a dice expression or a note.

import { el, fill } from "../base/dom.js";
import { ask, button, field, form, optionsOf, select, submit, textInput } from "../base/forms.js";
import { say } from "../base/language.js";
import { die } from "../timeline/dice.js";
import { byName, visibilityField } from "./fields.js";

const SIZES = [4, 6, 8, 10, 12, 20];

/** One more die: `2d6` becomes `3d6`, and anything else gains `+ 1d6`. A label stays at the end. */
function withDie(text, sides) {
  const [, expression, label] = /^([^#]*?)\s*(#.*)?$/s.exec(text);
  const last = new RegExp(`(^|\\+\\s*)(\\d*)d${sides}$`, "i");
  const grown = last.test(expression)
    ? expression.replace(last, (_, plus, count) => `${plus}${Number(count || 1) + 1}d${sides}`)
    : `${expression}${expression && " + "}1d${sides}`;
  return label ? `${grown} ${label}` : grown;
}

export function composer(table) {
  const expression = textInput("expression", {
    required: true,
    autocapitalize: "off",
    spellcheck: "false",
    "aria-label": say("Dice to roll", "Что бросить"),
    placeholder: say("2d6 + 3 # what for", "2к6 + 3 # зачем"),
  });
  const speaker = select("characterId", []);
  const visibility = visibilityField();
  let isFirstOffer = true;
  table.watch(() => {
    const own = table.cast.filter((character) => table.controls(character));
    const chosen = isFirstOffer && !table.isGm ? own[0]?.id : speaker.value;
    fill(speaker, optionsOf([["", table.me.name], ...byName(own)]));
    speaker.value = own.some(({ id }) => id === chosen) ? chosen : "";
    isFirstOffer &&= own.length === 0;
  });

  // What was just rolled stays, to be rolled again, until a die is picked for something new.
  let rolled = null;
  const who = () => ({ characterId: speaker.value || null, visibility: visibility.lastChild.value });
  async function roll() {
    await table.write("rolls", { expression: expression.value, ...who() });
    rolled = expression.value;
    if (document.activeElement === expression) expression.select();
  }
  const pick = (sides) => {
    expression.value = withDie(expression.value === rolled ? "" : expression.value, sides);
    rolled = null;
  };
  const writeNote = () => {
    const text = field(
      say("What happened", "Что произошло"),
      el("textarea", { name: "text", required: true, rows: 4 }),
    );
    ask(say("Note", "Заметка"), text, say("Add note", "Записать"), (values) =>
      table.write("notes", { text: values.get("text"), ...who() }),
    );
  };
  const dieButton = (sides) =>
    button(".pick", die({ sides, face: sides }), () => pick(sides), {
      "aria-label": say(`Add a d${sides}`, `Добавить d${sides}`),
    });

  return form(
    ".composer.card",
    roll,
    el("div.toolbar", expression, submit(say("Roll", "Бросить"))),
    el(
      "div.options",
      el("div.dice", SIZES.map(dieButton), button(".quiet", say("Note", "Заметка"), writeNote)),
      el("div.audience", field(say("As", "За кого"), speaker), visibility),
    ),
  );
}
