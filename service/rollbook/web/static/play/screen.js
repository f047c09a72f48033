// The GM's screen: everybody's life, conditions and resources, with what can be done to them.

import { el, fill } from "../base/dom.js";
import { button } from "../base/forms.js";
import { say } from "../base/language.js";
import { characterRow } from "../characters/party.js";
import { resourceMarks } from "../characters/vitals.js";
import { composer } from "./composer.js";
import { askForEffect, askToAdjust } from "./effects.js";
import { askForCheck } from "./requests.js";

export function screenView(table) {
  const lists = el("div.stack");
  const line = (character) =>
    el(
      "li",
      characterRow(character, "screen"),
      el("span.resources", resourceMarks(character)),
      button(".quiet", say("Adjust", "Изменить"), () => askToAdjust(table, character), {
        "data-key": `adjust-${character.id}`,
        "aria-label": say(`Adjust ${character.name}`, `Изменить: ${character.name}`),
      }),
    );
  const card = (title, characters) =>
    characters.length > 0 && el("section.card", el("h2", title), el("ul.rows.screen", characters.map(line)));
  table.watch(() => {
    const [party, others] = [true, false].map((isPlayed) =>
      table.cast.filter(({ ownerId }) => Boolean(ownerId) === isPlayed),
    );
    const nobody = el("p.empty", say("There are no characters yet.", "Персонажей пока нет."));
    fill(
      lists,
      card(say("The party", "Отряд"), party),
      card(say("Everybody else", "Остальные"), others),
      table.cast.length === 0 && nobody,
    );
  });
  const actions = el(
    "div.actions",
    button("", say("Ask for a check", "Попросить проверку"), () => askForCheck(table)),
    button("", say("Apply an effect", "Воздействие"), () => askForEffect(table)),
  );
  return { node: el("div.stack", composer(table), actions, lists) };
}
