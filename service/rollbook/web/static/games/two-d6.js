// 2d6 against a target number.

import { el } from "../base/dom.js";
import { numberIn, select } from "../base/forms.js";
import { say } from "../base/language.js";
import * as armed from "./armed.js";

const sheet = {
  fields: (system) => [
    armed.attributeFields(system),
    el("p.hint", say("Share 21 points, from 1 to 6 each.", "Распределите 21 очко: от 1 до 6 на атрибут.")),
    armed.weaponFields(
      select("ranged", [
        ["", say("Melee", "Ближний бой")],
        ["yes", say("Ranged", "Дальнобойное")],
      ]),
    ),
    armed.protectionField(),
  ],
  read: (values, system) => ({
    attributes: armed.attributesIn(values, system),
    weapons: armed.weaponsIn(values, { ranged: Boolean(values.get("ranged")) }),
    armour: numberIn(values, "protection") ?? 0,
  }),
};

export const twoD6 = {
  check: armed.statCheck(({ group }) => group === "attribute" || group === "roll"),
  attack: armed.weaponAttack,
  sheet,
  gear: ({ armour, features, ...rest }) => [
    ...armed.weaponGear(rest),
    ...(armour ? [[say("Armour", "Броня"), armour]] : []),
    ...features.map(({ name }) => [name, say("feature", "особенность")]),
  ],
};
