// What the games with attributes and weapons share.

import { el } from "../base/dom.js";
import { field, numberIn, numberInput, row, select, textIn, textInput } from "../base/forms.js";
import { say } from "../base/language.js";
import { modifierField, modifiersIn } from "../play/fields.js";

const attributesOf = (system) => system.stats.filter(({ group }) => group === "attribute");

export const attributeFields = (system) =>
  el(
    "div.attributes",
    attributesOf(system).map(({ key, name }) => field(name, numberInput(key))),
  );

export function attributesIn(values, system) {
  const typed = attributesOf(system).map(({ key }) => [key, numberIn(values, key)]);
  return Object.fromEntries(typed.filter(([, value]) => value !== null));
}

export const weaponFields = (kind) =>
  row(
    field(say("Weapon", "Оружие"), textInput("weapon", { maxlength: 200 })),
    field(say("Damage", "Урон"), textInput("damage", { value: "d6" })),
    field(say("Kind", "Вид"), kind),
  );

export const weaponsIn = (values, kind) =>
  textIn(values, "weapon") ? [{ name: textIn(values, "weapon"), damage: values.get("damage"), ...kind }] : [];

export const protectionField = () => field(say("Armour", "Броня"), numberInput("protection", { min: 0 }));

export const weaponGear = ({ weapons }) => weapons.map(({ name, damage }) => [name, damage]);

export const statCheck = (rolls) => ({
  rolls,
  fields: modifierField,
  read: (values, stat) => ({ stat, modifiers: modifiersIn(values) }),
});

export const weaponAttack = {
  fields({ sheet }) {
    const names = sheet.weapons.map(({ name }) => [name, name]);
    const options = [
      ["", say("The one in hand", "То, что в руках")],
      ...names,
      ["unarmed", say("Unarmed", "Без оружия")],
    ];
    return row(field(say("Weapon", "Оружие"), select("weapon", options)), modifierField());
  },
  read: (values) => ({ weapon: textIn(values, "weapon"), modifiers: modifiersIn(values) }),
};
