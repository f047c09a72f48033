// Each running encounter's turn order.

import { el, fill } from "../base/dom.js";
import { ask, button } from "../base/forms.js";
import { icon } from "../base/icons.js";
import { count, number, say } from "../base/language.js";
import { characterRow } from "../characters/party.js";
import { askToAttack, askToStartFight, outOfFights } from "./attacks.js";

export function turnOrderPanel(table) {
  const panel = el("div.stack.fights");
  const start = button(
    "",
    [icon("swords"), say("Start an encounter", "Начать столкновение")],
    () => askToStartFight(table),
    {
      "data-key": "start",
    },
  );
  table.watch(() => {
    const orders = table.running.map((encounter) => turnOrder(encounter, table));
    fill(panel, orders, table.isGm && outOfFights(table).length > 1 && start);
  });
  return panel;
}

function turnOrder(encounter, table) {
  const { id, name, round, current, currentId, combatants } = encounter;
  const act = (classes, words, key, press) => button(classes, words, press, { "data-key": `${key}-${id}` });
  const nextTurn = () => table.write(`encounters/${id}/turns`, { currentId });
  const end = () =>
    ask(
      say("End the encounter?", "Закончить столкновение?"),
      el("blockquote", name),
      say("End it", "Закончить"),
      () => table.write(`encounters/${id}/end`, {}),
    );
  const mayAct = table.controls(current);
  return el(
    "section.card.stack.turn-order",
    el("header", el("h2", name), el("span.hint", say(`Round ${round}`, `Раунд ${round}`))),
    el(
      "ol.roster",
      combatants.map((combatant) => place(combatant, currentId)),
    ),
    (mayAct || table.isGm) &&
      el(
        "div.actions",
        mayAct &&
          table.game.attack &&
          act("", say("Attack", "Атака"), "attack", () => askToAttack(current, table)),
        act("", say("Next turn", "Передать ход"), "turn", nextTurn),
        table.isGm && act(".quiet", say("End", "Конец"), "end", end),
      ),
  );
}

function place({ character, initiative, actionsLeft }, currentId) {
  const left =
    actionsLeft !== null &&
    count(actionsLeft, ["action left", "actions left"], ["действие", "действия", "действий"]);
  return el(
    "li",
    { "aria-current": character.id === currentId && "true" },
    characterRow(character, "fight"),
    el(
      "span.initiative",
      el("span", { title: say("Initiative", "Инициатива") }, number(initiative)),
      left &&
        el("span.pips", { role: "img", title: left, "aria-label": left }, "●".repeat(actionsLeft) || "○"),
    ),
  );
}
