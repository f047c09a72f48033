// The dialogs that start a fight and strike a blow.

import { ask, field, group, select, textIn, textInput, tick } from "../base/forms.js";
import { say } from "../base/language.js";
import { byName } from "./fields.js";

const fightOf = (character, table) =>
  table.running.find(({ combatants }) => combatants.some(({ characterId }) => characterId === character.id));

const ticks = (name, characters) => byName(characters).map(([id, words]) => tick(name, id, words));

/** A combatant can reach only its own fight, and anybody else only those who are in none. */
export const targetsOf = (attacker, table) =>
  table.cast.filter((each) => each.id !== attacker.id && fightOf(each, table) === fightOf(attacker, table));

export function askToAttack(attacker, table) {
  const { attack } = table.game;
  const isAlly = ({ ownerId }) => Boolean(ownerId) === Boolean(attacker.ownerId);
  const targets = targetsOf(attacker, table).sort((a, b) => a.down - b.down || isAlly(a) - isAlly(b));
  const targetField = attack.manyTargets
    ? group(say("Targets", "Цели"), ticks("target", targets))
    : field(say("Target", "Цель"), select("target", byName(targets), { required: true }));
  const title = say(`${attacker.name} attacks`, `${attacker.name} атакует`);
  ask(title, [targetField, attack.fields(attacker)], say("Attack", "Атаковать"), (values) =>
    table.write("attacks", {
      attackerId: attacker.id,
      targetIds: values.getAll("target"),
      attack: { [table.campaign.system]: attack.read(values) },
    }),
  );
}

export const outOfFights = (table) => table.cast.filter((character) => !fightOf(character, table));

export function askToStartFight(table) {
  const unnamed = say("Encounter", "Столкновение");
  const fields = [
    field(say("Name", "Название"), textInput("name", { placeholder: unnamed, maxlength: 200 })),
    group(say("Who takes part", "Кто участвует"), ticks("combatant", outOfFights(table))),
  ];
  ask(
    say("New encounter", "Новое столкновение"),
    fields,
    say("Roll initiative", "Бросить инициативу"),
    (values) =>
      table.write("encounters", {
        name: textIn(values, "name") ?? unnamed,
        combatants: values.getAll("combatant").map((characterId) => ({ characterId })),
      }),
  );
}
