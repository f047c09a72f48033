// The dialogs that make a character, and wound or heal one.

import { goTo } from "../base/address.js";
import {
  ask,
  field,
  group,
  numberIn,
  numberInput,
  row,
  select,
  textIn,
  textInput,
  tick,
} from "../base/forms.js";
import { say } from "../base/language.js";
import { byName } from "../play/fields.js";
import { conditionName } from "./vitals.js";

export function askToCreate(table) {
  const { game, system } = table;
  const players = table.campaign.members.filter(({ role, revoked }) => role === "PLAYER" && !revoked);
  const owners = [["", say("Nobody (hidden at first)", "Никто (поначалу скрыт)")], ...byName(players)];
  const identity = row(
    field(say("Name", "Имя"), textInput("name", { required: true, maxlength: 200 })),
    table.isGm && field(say("Played by", "Кто играет"), select("ownerId", owners)),
  );
  const title = say("New character", "Новый персонаж");
  ask(title, [identity, game.sheet.fields(system)], say("Create", "Создать"), async (values) => {
    const { character } = await table.write("characters", {
      name: values.get("name"),
      ownerId: textIn(values, "ownerId") ?? undefined,
      sheet: { [system.id]: game.sheet.read(values, system) },
    });
    goTo({ sheet: character.id, asOf: null });
  });
}

export function askToAdjust({ id, name, conditions }, table) {
  const fields = [
    row(
      field(say("Damage", "Урон"), numberInput("damage", { min: 0 })),
      field(say("Healing", "Лечение"), numberInput("healing", { min: 0 })),
      field(say("New condition", "Новое состояние"), textInput("condition", { maxlength: 200 })),
    ),
    conditions.length > 0 &&
      group(
        say("No longer", "Снять состояние"),
        conditions.map((each) => tick("lifted", each, conditionName(each))),
      ),
    field(say("Why", "Причина"), textInput("label", { maxlength: 500 })),
  ];
  ask(name, fields, say("Apply", "Применить"), (values) =>
    table.write(`characters/${id}/adjustments`, {
      lifeChange: numberIn(values, "healing") - numberIn(values, "damage") || null,
      addConditions: [textIn(values, "condition")].filter(Boolean),
      removeConditions: values.getAll("lifted"),
      label: textIn(values, "label"),
    }),
  );
}
