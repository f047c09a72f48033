// The panel: my characters and their moves, what waits, the order, the latest entries and the command box.

import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { staleBanner } from "../base/feedback.js";
import { byName, field, optionsOf, select } from "../base/forms.js";
import { say } from "../base/language.js";
import { conditionMarks, lifeBar, resourceMarks } from "../characters/vitals.js";
import { composer } from "../play/composer.js";
import { moveGroups } from "../play/moves.js";
import { turnOrderPanel } from "../play/turn-order.js";
import { waitingPanel } from "../play/waiting.js";
import { entryItem } from "../timeline/entry.js";
import { alarmBanner } from "../verify/alarm.js";

const LATEST = 8;

/** The move with the host's target as its default. */
const aimed = (move, target) => ({
  ...move,
  fields: move.fields.map((each) =>
    each.key === "target" && each.choices.some(({ value }) => value === target)
      ? { ...each, default: [target] }
      : each,
  ),
});

function latestEntries(table) {
  const list = el("ol");
  const draw = coalesced(async () => {
    const { nodes } = await table.get("entries", { last: LATEST });
    fill(
      list,
      nodes.toReversed().map((entry) => entryItem(entry, table)),
    );
  });
  table.on("entry", draw);
  table.watch(draw);
  return el("section.chapter", list);
}

/** Returns `{ node, choose }`. */
export function panelView(table) {
  const picker = select("character", [], { onchange: () => draw() });
  const [vitals, moves] = [el("div"), el("div.stack")];
  const card = el(
    "section.card.stack.sheet",
    field(say("Character", "Персонаж"), picker),
    vitals,
    el("details", { open: true }, el("summary", say("Moves", "Ходы")), moves),
  );
  let target = null;
  const draw = coalesced(async () => {
    fill(picker, optionsOf(byName(table.own), picker.value));
    const character = table.characters.get(picker.value);
    card.hidden = !character;
    if (!character) return;
    const listed = (await table.movesOf(character.id)).map((move) => aimed(move, target));
    fill(
      vitals,
      lifeBar(character),
      el("span.resources", conditionMarks(character), resourceMarks(character)),
    );
    fill(moves, moveGroups(table, character, listed));
  });
  table.watch(draw);

  function choose(type, character) {
    if (type === "target" || !table.controls(character)) target = character?.id;
    else picker.value = character.id;
    draw();
  }

  const parts = [
    waitingPanel(table),
    table.mayPlay && composer(table),
    card,
    turnOrderPanel(table),
    latestEntries(table),
  ];
  return { node: el("main.stack", staleBanner(), alarmBanner(table), parts), choose };
}
