// Fields that several rolls have in common.

import { field, numberIn, numberInput, select } from "../base/forms.js";
import { say } from "../base/language.js";

export const visibilityField = () =>
  field(
    say("Who sees it", "Кто увидит"),
    select("visibility", [
      ["PUBLIC", say("Everybody", "Все")],
      ["PRIVATE", say("Me and the GM", "Я и ведущий")],
      ["BLIND", say("Only the GM", "Только ведущий")],
    ]),
  );

export const modifierField = () =>
  field(say("Modifier", "Модификатор"), numberInput("modifier", { placeholder: "0" }));

export function modifiersIn(values) {
  const value = numberIn(values, "modifier");
  return value ? [{ value }] : [];
}

export const byName = (characters) => characters.map(({ id, name }) => [id, name]);
