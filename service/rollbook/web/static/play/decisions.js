// Attacks that wait, with the answers that their decider may give.

import { el, fill } from "../base/dom.js";
import { button } from "../base/forms.js";
import { say } from "../base/language.js";
import { diceOf } from "../timeline/throws.js";

export function decisionsPanel(table) {
  const panel = el("div.stack.decisions");
  table.watch(() =>
    fill(
      panel,
      table.pending.map((attack) => decision(attack, table)),
    ),
  );
  return panel;
}

function decision(attack, table) {
  const { index, awaitingId, characterId, targetIds } = attack;
  const decider = table.characters.get(awaitingId);
  const nameOf = (id) => table.characters.get(id)?.name;
  const answer = (choice) =>
    table.write(`attacks/${index}/resolution`, { choice: { [table.campaign.system]: choice } });
  const answerButton = ({ words, press }, place) =>
    button(".answer", words, press, { "data-key": `answer-${index}-${place}` });
  const answers = table.controls(decider) ? (table.game.answers?.(attack, answer, table) ?? []) : [];
  return el(
    "section.card.stack.decision",
    el("h2", say(`${decider?.name} must decide`, `Решает ${decider?.name}`)),
    el(
      "div.outcome",
      el("p", `${nameOf(characterId)} → ${targetIds.map(nameOf).join(", ")}`),
      diceOf(attack),
    ),
    answers.length > 0 && el("div.answers", answers.map(answerButton)),
  );
}
