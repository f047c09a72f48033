// Characters in a list, each a link to its sheet.

import { link } from "../base/address.js";
import { el, fill } from "../base/dom.js";
import { say } from "../base/language.js";
import { avatar, conditionMarks, lifeBar } from "./vitals.js";

/** `notes` stand beside its name. */
export const characterRow = (character, list, notes = []) =>
  link(
    ".character",
    { view: "characters", sheet: character.id, ...(list !== "cast" && { asOf: null }) },
    { "data-key": `${list}-${character.id}`, "data-down": character.down },
    avatar(character),
    el(
      "span.grow",
      el(
        "span.name",
        el("strong", character.name),
        conditionMarks(character),
        notes.filter(Boolean).map((note) => el("small", note)),
      ),
      lifeBar(character),
    ),
  );

/** The players' characters that no turn order shows already. */
export function partyPanel(table) {
  const list = el("ul.roster");
  const panel = el("section.card.stack.party", el("h2", say("The party", "Отряд")), list);
  table.watch(() => {
    const party = table.outOfFights.filter(({ ownerId }) => ownerId);
    panel.hidden = party.length === 0;
    fill(
      list,
      party.map((character) => el("li", characterRow(character, "party"))),
    );
  });
  return panel;
}
