// Voiding and revealing.

import { el } from "../base/dom.js";
import { ask, button, field, textInput } from "../base/forms.js";
import { say } from "../base/language.js";

const ROLLS = ["ROLL", "CHECK", "OPPOSED_CHECK"];
const VOIDABLE = new Set([
  ...ROLLS,
  ...["NOTE", "ACTION", "ATTACK", "ATTACK_RESOLVED", "CHARACTER_ADJUSTED", "CHARACTER_UPDATED"],
  ...["ENCOUNTER_UPDATED", "TURN_STARTED", "ENCOUNTER_ENDED"],
]);

function mayReveal({ kind, visibility, memberId }, table) {
  if (table.isGm) return visibility === "PRIVATE" || visibility === "BLIND";
  return table.mayPlay && visibility === "PRIVATE" && memberId === table.me.id && ROLLS.includes(kind);
}

function askToVoid({ index, summary }, table) {
  const reason = field(say("Reason", "Причина"), textInput("reason", { required: true, maxlength: 500 }));
  const note = say(
    "It stays in the log, struck out, and its effects are undone.",
    "Запись останется в журнале зачёркнутой, а её последствия будут отменены.",
  );
  ask(
    say(`Void entry ${index}`, `Отмена записи ${index}`),
    [el("blockquote", summary), reason, el("p.hint", note)],
    say("Void", "Отменить запись"),
    (values) => table.write(`entries/${index}/void`, { reason: values.get("reason") }),
  );
}

function askToReveal({ index, kind, summary }, table) {
  const note =
    kind === "HIDDEN_SEED"
      ? say(
          "Everybody will be able to work out all the hidden dice of that play session.",
          "Каждый сможет вычислить все скрытые броски этой встречи.",
        )
      : say(
          "Everybody will see it. That cannot be undone.",
          "Запись увидят все. Скрыть её снова будет нельзя.",
        );
  ask(
    say(`Reveal entry ${index}`, `Раскрытие записи ${index}`),
    [el("blockquote", summary), el("p.hint", note)],
    say("Reveal", "Раскрыть"),
    () => table.write(`entries/${index}/reveal`, {}),
  );
}

export const amendmentsOf = (entry, table) => [
  mayReveal(entry, table) && button(".link", say("Reveal", "Раскрыть"), () => askToReveal(entry, table)),
  table.isGm &&
    VOIDABLE.has(entry.kind) &&
    !entry.voided &&
    button(".link", say("Void", "Отменить"), () => askToVoid(entry, table)),
];
