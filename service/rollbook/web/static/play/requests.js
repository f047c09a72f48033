// The dialog in which a GM asks several characters for a check, or rolls it for them.

import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { field, optionsOf, row, select, textIn } from "../base/forms.js";
import { say } from "../base/language.js";
import { fieldValues, formFields } from "../forms/fields.js";
import { askAtTable, labelField, pickCharacters, visibilityField } from "./dialogs.js";

export function askForCheck(table) {
  const who = pickCharacters(say("Who", "Кто"), "characterIds", table.cast, ({ ownerId }) =>
    Boolean(ownerId),
  );
  const fields = el("div");
  let moves = [];
  const showFields = () => {
    const move = moves.find(({ key }) => key === which.value);
    fill(fields, move && formFields(move.fields.filter(({ key }) => !key.startsWith("against"))));
  };
  const which = select("move", [], { required: true, onchange: showFields });
  const offer = coalesced(async () => {
    const lists = await Promise.all(
      [...who.querySelectorAll(":checked")].map(({ value }) => table.movesOf(value)),
    );
    const isShared = ({ key }) => lists.every((list) => list.some((move) => move.key === key));
    moves = (lists[0] ?? []).filter((move) => move.kind === "CHECK" && isShared(move));
    const chosen = which.value;
    fill(
      which,
      optionsOf(
        moves.map(({ key, name }) => [key, name]),
        chosen,
      ),
    );
    if (which.value !== chosen) showFields();
  });
  who.addEventListener("change", offer);
  offer();
  const ways = [
    ["check-requests", say("Their players", "Их игроки")],
    ["group-checks", say("I do, now", "Я, сейчас")],
  ];
  askAtTable(table, {
    title: say("A check for several", "Проверка для нескольких"),
    fields: [
      who,
      row(
        field(say("Check", "Проверка"), which),
        field(say("Who rolls", "Кто бросает"), select("route", ways)),
      ),
      fields,
      row(labelField(), visibilityField()),
    ],
    confirm: say("Go", "Вперёд"),
    send: (values) =>
      table.write(values.get("route"), {
        characterIds: values.getAll("characterIds"),
        check: { move: { move: which.value, values: fieldValues(fields) } },
        visibility: values.get("visibility"),
        label: textIn(values, "label"),
      }),
  });
}
