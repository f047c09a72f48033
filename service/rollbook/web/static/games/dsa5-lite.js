// DSA5 Light.

import { el } from "../base/dom.js";
import { numberIn, select } from "../base/forms.js";
import { say } from "../base/language.js";
import * as armed from "./armed.js";

const FIGHTING = ["attack", "parry", "dodge"];

function answers({ detail }, answer) {
  const words = {
    PARRY: say("Parry", "Парировать"),
    DODGE: say("Dodge", "Уклониться"),
    NONE: say("Take the hit", "Принять удар"),
  };
  return detail.result.defences.map((defence) => ({
    words: words[defence],
    press: () => answer({ defence }),
  }));
}

const sheet = {
  fields: (system) => [
    armed.attributeFields(system),
    el(
      "p.hint",
      say(
        "Each from 8 to 13. Leave all empty to roll them.",
        "Каждый от 8 до 13. Оставьте все пустыми, чтобы бросить кости.",
      ),
    ),
    armed.weaponFields(
      select("weaponClass", [
        ["LIGHT", say("Light", "Лёгкое")],
        ["HEAVY", say("Heavy", "Тяжёлое")],
        ["RANGED", say("Ranged", "Дальнобойное")],
      ]),
    ),
    armed.protectionField(),
  ],
  read(values, system) {
    const attributes = armed.attributesIn(values, system);
    const protection = numberIn(values, "protection");
    return {
      ...(Object.keys(attributes).length ? { attributes } : { rollAttributes: true }),
      weapons: armed.weaponsIn(values, { weaponClass: values.get("weaponClass") }),
      armour: protection ? { protection } : null,
    };
  },
};

export const dsa5Lite = {
  check: armed.statCheck(({ key, group }) => group !== "combat" || FIGHTING.includes(key)),
  attack: armed.weaponAttack,
  answers,
  sheet,
  gear: ({ armour, ...rest }) => [
    ...armed.weaponGear(rest),
    ...(armour
      ? [
          [
            armour.name ?? say("Armour", "Броня"),
            say(`protection ${armour.protection}`, `защита ${armour.protection}`),
          ],
        ]
      : []),
  ],
};
