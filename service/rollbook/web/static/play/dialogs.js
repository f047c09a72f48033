// What the dialogs of play share: who will see the entry, physical dice, and picking characters.

import { el, fill } from "../base/dom.js";
import { ask, field, group, numbersIn, select, textIn, textInput, tick } from "../base/forms.js";
import { say } from "../base/language.js";

export const isHidden = (character) => character?.exposure === "HIDDEN";

export const visibilityField = (isSecret = false) =>
  field(
    say("Seen by", "Кто видит"),
    select(
      "visibility",
      [
        ["PUBLIC", say("Everybody", "Все")],
        ["PRIVATE", say("Me and the GM", "Я и ведущий")],
        ["BLIND", say("The GM only", "Только ведущий")],
      ],
      { chosen: isSecret ? "PRIVATE" : "PUBLIC" },
    ),
  );

export const labelField = () => field(say("What for", "Зачем"), textInput("label", { maxlength: 500 }));

export const facesField = (table) =>
  (table.isGm || table.campaign.physicalDice) &&
  field(
    say("Physical dice", "Настоящие кости"),
    textInput("faces", { inputmode: "decimal", placeholder: "3, 5" }),
  );

export const rolling = (values) => ({ label: textIn(values, "label"), faces: numbersIn(values, "faces") });

export const pickCharacters = (legend, name, characters, isPicked = (_) => false) =>
  group(
    legend,
    characters.map((each) => tick(name, each.id, each.name, { checked: isPicked(each) })),
  );

/**
 * A dialog that writes to the log. It says when its text will be public, and asks before that names a hidden character:
 * `subject`, or any that one of its controls has picked. With `isSealedFor`, a hidden subject's entry is secret anyway.
 */
export function askAtTable(table, { title, subject = null, fields, confirm, send, isSealedFor = false }) {
  const notice = el("div.stack");
  const dialog = ask(title, [fields, notice], confirm, send);
  let shown;
  function warn() {
    const values = new FormData(dialog.querySelector("form"));
    const isPublic =
      (values.get("visibility") ?? "PUBLIC") === "PUBLIC" && !(isSealedFor && isHidden(subject));
    const named = [subject, ...[...values.values()].map((value) => table.characters.get(value))];
    const names = [...new Set(named.filter(isHidden).map(({ name }) => name))].join(", ");
    if (shown === (shown = `${isPublic} ${names}`)) return;
    const exposing = say(
      `Everybody will learn of ${names}, for good`,
      `Все навсегда узнают о персонаже: ${names}`,
    );
    fill(
      notice,
      isPublic &&
        el(
          "p.hint",
          say(
            "Everybody will see this, and what you type here.",
            "Это увидят все, вместе с тем, что вы здесь впишете.",
          ),
        ),
      isPublic && names && tick("", "", exposing, { required: true }),
    );
  }
  dialog.addEventListener("change", warn);
  warn();
  return dialog;
}
