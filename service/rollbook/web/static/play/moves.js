// A character's moves: a button for each, and a dialog that shows its chance before the roll.

import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { button, once, row } from "../base/forms.js";
import { percent, say } from "../base/language.js";
import { fieldValues, formFields } from "../forms/fields.js";
import { askAtTable, facesField, isHidden, labelField, rolling, visibilityField } from "./dialogs.js";

/** Null where there is nothing to pass or fail, or it rests on a sheet that the reader may not see. */
export const chanceOf = (table, characterId, move, values = []) =>
  table.api.send(table.path("move-odds"), { characterId, move: move.key, values }).catch((error) => {
    if (!error.code || error.status >= 429) throw error;
    return null;
  });

export const chanceWords = (chance) =>
  chance && say(`${percent(chance.probability)} chance`, `шанс ${percent(chance.probability)}`);

function askToMove(table, character, move) {
  const fields = formFields(move.fields);
  const odds = el("p.odds", { role: "status" });
  const showOdds = coalesced(async () =>
    fill(odds, chanceWords(await chanceOf(table, character.id, move, fieldValues(fields)))),
  );
  fields.addEventListener("input", showOdds);
  showOdds();
  const asked = table.pending.find(({ index }) => index === move.answers)?.detail.answeredAs;
  const dialog = askAtTable(table, {
    title: `${character.name}: ${move.name}`,
    subject: character,
    isSealedFor: Boolean(asked) && asked !== "PUBLIC",
    fields: [
      fields,
      row(labelField(), move.kind === "CHECK" && visibilityField(isHidden(character)), facesField(table)),
      odds,
    ],
    confirm: say("Roll", "Бросить"),
    send: (values) =>
      table.roll("moves", {
        characterId: character.id,
        move: move.key,
        values: fieldValues(fields),
        visibility: values.get("visibility") ?? "PUBLIC",
        ...rolling(values),
      }),
  });
  dialog.querySelector(".primary").focus();
  return dialog;
}

export function moveButton(table, character, move, classes = "", content = [el("span.name", move.name)]) {
  const key = `move-${character.id}-${move.key}`;
  if (move.kind !== "END_TURN")
    return button(classes, content, () => askToMove(table, character, move), {
      "data-key": key,
      "data-move": move.key,
    });
  return button(
    classes,
    content,
    () => table.write("moves", { characterId: character.id, move: move.key }),
    once(key),
  );
}

/** Every move under its group's heading. */
export const moveGroups = (table, character, moves) =>
  [...Map.groupBy(moves, (move) => move.group)].map(([heading, members]) =>
    el(
      "section",
      el("h3", heading),
      el(
        "div.stats",
        members.map((move) => moveButton(table, character, move, ".stat")),
      ),
    ),
  );
