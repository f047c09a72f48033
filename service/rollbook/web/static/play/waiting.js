// What waits for whom: attacks, requests and the turn. Whoever is waited for sees it on every view.

import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { button } from "../base/forms.js";
import { say } from "../base/language.js";
import { diceOf } from "../timeline/throws.js";
import { chanceOf, chanceWords, moveButton } from "./moves.js";

const MOST_ANSWERED_FOR = 8;

async function answers(table, entry, character) {
  const moves = (await table.movesOf(character.id)).filter(({ answers: index }) => index === entry.index);
  const buttons = moves.map(async (move) => {
    const chance = chanceWords(await chanceOf(table, character.id, move));
    return moveButton(table, character, move, ".answer", [el("span.name", move.name), el("small", chance)]);
  });
  return el("div.answers", await Promise.all(buttons));
}

async function waitingEntry(table, entry) {
  const awaited = entry.awaitingIds.map((id) => table.characters.get(id)).filter(Boolean);
  const own = awaited.filter((character) => table.controls(character)).slice(0, MOST_ANSWERED_FOR);
  const names = awaited.map(({ name }) => name).join(", ");
  const lines = own.map(async (each) => [
    awaited.length > 1 && el("h3", each.name),
    await answers(table, entry, each),
  ]);
  const nameOf = (id) => table.characters.get(id)?.name;
  const what = entry.characterId
    ? `${nameOf(entry.characterId)} → ${entry.targetIds.map(nameOf).join(", ")}`
    : entry.summary;
  return el(
    "section.card.stack.decision",
    { "data-mine": own.length > 0 && (!table.isGm || own.some(({ ownerId }) => !ownerId)) },
    el("h2", say(`Waiting for ${names}`, `Ждём: ${names}`)),
    el("div.outcome", el("p", what), diceOf(entry)),
    await Promise.all(lines),
  );
}

async function ownTurn(table, character) {
  const moves = (await table.movesOf(character.id)).filter(
    ({ kind }) => kind === "ATTACK" || kind === "END_TURN",
  );
  return el(
    "section.card.stack.decision",
    { "data-mine": true },
    el("h2", say(`Your turn: ${character.name}`, `Ваш ход: ${character.name}`)),
    el(
      "div.answers",
      moves.map((move) => moveButton(table, character, move, ".answer")),
    ),
  );
}

/** Stands at the screen's edge while something waits for the reader in a panel that is scrolled away. */
function reminder(panel) {
  const words = say("It is your move ↑", "Ждём вашего хода ↑");
  const node = button(".primary.reminder", words, () => panel.scrollIntoView({ block: "center" }));
  new IntersectionObserver((seen) => (node.hidden = seen.at(-1).isIntersecting)).observe(panel);
  return node;
}

export function waitingPanel(table) {
  const panel = el("div.stack.decisions", { "aria-live": "polite" });
  let drawn;
  table.watch(
    coalesced(async () => {
      const isOwn = ({ current }) => table.controls(current) && (!table.isGm || !current.ownerId);
      const turns = table.running.filter(isOwn).map(({ current }) => ownTurn(table, current));
      const cards = await Promise.all([
        ...table.pending.map((entry) => waitingEntry(table, entry)),
        ...turns,
      ]);
      // A screen reader would read the same cards out again. Their moves are read anew all the same.
      panel.ariaLive = drawn === (drawn = cards.map((card) => card.textContent).join()) ? "off" : "polite";
      fill(panel, cards);
    }),
  );
  return [panel, reminder(panel)];
}
