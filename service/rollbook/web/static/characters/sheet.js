// One character's sheet. It is drawn again as the character changes; what was typed for the next roll stays.

import { link } from "../base/address.js";
import { el, fill } from "../base/dom.js";
import { button, field, form, submit, textIn, textInput } from "../base/forms.js";
import { say } from "../base/language.js";
import { askToAttack, targetsOf } from "../play/attacks.js";
import { visibilityField } from "../play/fields.js";
import { NO_FILTER } from "../timeline/filters.js";
import { askToAdjust } from "./changes.js";
import { statGroups } from "./stats.js";
import { avatar, conditionMarks, lifeBar } from "./vitals.js";

export function sheetFor(characterId, table) {
  const { check } = table.game;
  const head = el("header");
  const body = el("div.stack");
  const picked = new Set();
  const options =
    check &&
    el(
      "div.roll-options",
      el(
        "p.hint",
        check.pools
          ? say("Pick the sources that help, then roll.", "Отметьте подходящие источники и бросайте.")
          : say("Click a stat to roll a check.", "Нажмите на характеристику, чтобы бросить проверку."),
      ),
      field(say("What for", "Зачем"), textInput("label", { maxlength: 500 })),
      check.fields(),
      visibilityField(),
      check.pools && submit(say("Roll", "Бросить")),
    );

  function roll(stat) {
    const values = new FormData(node);
    return table.write("checks", {
      characterId,
      check: { [table.campaign.system]: check.read(values, stat) },
      visibility: values.get("visibility"),
      label: textIn(values, "label"),
    });
  }
  const node = form(".card.stack.sheet", () => check?.pools && roll(), head, options, body);

  function draw(character) {
    const isInHand = character.asOf === null && !character.archived && table.controls(character);
    const roller = isInHand && check ? { check, roll, picked } : null;
    if (options) options.hidden = !roller;
    fill(head, heading(character, table, isInHand));
    const secret = say("You know this character by name only.", "Вам известно только имя этого персонажа.");
    fill(body, character.stats ? statGroups(character, table, roller) : el("p.empty", secret));
  }
  return { characterId, node, draw };
}

function heading(character, table, isInHand) {
  const { id, name, owner } = character;
  const entries = { ...NO_FILTER, view: null, asOf: null, entry: null, characterId: id };
  const mayAttack = isInHand && table.game.attack && targetsOf(character, table).length > 0;
  return [
    avatar(character),
    el(
      "div.grow",
      el("div.name", el("h2", name), conditionMarks(character)),
      el(
        "p.hint",
        owner
          ? say(`Played by ${owner.name}`, `Играет ${owner.name}`)
          : say("Non-player character", "Персонаж ведущего"),
      ),
      lifeBar(character),
    ),
    el(
      "div.actions",
      mayAttack &&
        button("", say("Attack", "Атака"), () => askToAttack(character, table), { "data-key": "attack" }),
      isInHand &&
        button("", say("Wounds", "Ранения"), () => askToAdjust(character, table), { "data-key": "adjust" }),
      link(".button.quiet", entries, { "data-key": "entries" }, say("Entries", "Записи")),
    ),
  ];
}
