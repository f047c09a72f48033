// Each running encounter's turn order.

import { el, fill } from "../base/dom.js";
import { button, once } from "../base/forms.js";
import { icon } from "../base/icons.js";
import { count, number, say } from "../base/language.js";
import { characterRow } from "../characters/party.js";
import {
  askForRound,
  askToAct,
  askToDelay,
  askToEnd,
  askToJoin,
  askToLeave,
  askToReorder,
  askToStart,
} from "./encounters.js";

export function turnOrderPanel(table) {
  const panel = el("div.stack.fights");
  const start = button(
    "",
    [icon("swords"), say("Start an encounter", "Начать столкновение")],
    () => askToStart(table),
    { "data-key": "start" },
  );
  table.watch(() =>
    fill(
      panel,
      table.running.map((encounter) => turnOrder(encounter, table)),
      table.isGm && table.outOfFights.length > 1 && start,
    ),
  );
  return panel;
}

function turnOrder(encounter, table) {
  const { id, name, round, current, currentId, combatants } = encounter;
  const act = (isOffered, words, ask, about = encounter) =>
    isOffered && button(".quiet", words, () => ask(table, about), { "data-key": `${ask.name}-${id}` });
  const nextTurn = () => table.write(`encounters/${id}/turns`, { currentId });
  const mayAct = table.controls(current);
  return el(
    "section.card.stack.turn-order",
    el("header", el("h2", name), el("span.hint", say(`Round ${round}`, `Раунд ${round}`))),
    el(
      "ol.roster",
      combatants.map((combatant) => place(combatant, currentId)),
    ),
    table.isGm && button("", say("Next turn", "Передать ход"), nextTurn, once(`turn-${id}`)),
    el(
      "div.actions",
      act(mayAct, say("Other action", "Действие"), askToAct, current),
      act(mayAct, say("Delay", "Отложить"), askToDelay),
      act(table.isGm && table.outOfFights.length > 0, say("Join", "Ввести"), askToJoin),
      act(
        combatants.some(({ character }) => table.controls(character)),
        say("Leave the fight", "Выйти из боя"),
        askToLeave,
      ),
      act(table.isGm, say("Initiative", "Инициатива"), askToReorder),
      act(table.isGm, say("Whole round", "Весь раунд"), askForRound),
      act(table.isGm, say("End", "Конец"), askToEnd),
    ),
  );
}

function place({ character, initiative, actionsLeft, side, surprised }, currentId) {
  const left =
    actionsLeft !== null &&
    count(actionsLeft, ["action left", "actions left"], ["действие", "действия", "действий"]);
  return el(
    "li",
    { "aria-current": character.id === currentId && "true" },
    characterRow(character, "fight", [side, surprised && say("surprised", "врасплох")]),
    el(
      "span.initiative",
      el("span", { title: say("Initiative", "Инициатива") }, number(initiative)),
      left &&
        el(
          "span.pips",
          { role: "img", title: left, "aria-label": left },
          "●".repeat(Math.min(actionsLeft, 5)) || "○",
        ),
    ),
  );
}
