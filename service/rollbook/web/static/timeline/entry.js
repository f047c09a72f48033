// One entry of the timeline.

import { link } from "../base/address.js";
import { el } from "../base/dom.js";
import { dateOf, momentOf, say } from "../base/language.js";
import { avatar } from "../characters/vitals.js";
import { amendmentsOf } from "./amendments.js";
import { NO_FILTER } from "./filters.js";
import { effectsOf, marksOf, verdictOf } from "./marks.js";
import { diceOf } from "./throws.js";

/** All others are bookkeeping, and get one quiet line. */
const PLAY = new Set([
  ...["ROLL", "CHECK", "OPPOSED_CHECK", "ATTACK", "ATTACK_RESOLVED", "ACTION"],
  ...["NOTE", "CHARACTER_ADJUSTED", "ENCOUNTER_STARTED", "EFFECT", "CHECK_REQUESTED"],
]);

const SIGNED = new Set(["DICE_CUT", "VOIDED", "REVEALED", "INVITATION_ACCEPTED"]);

const linkTo = (index, words, title) =>
  link("", { ...NO_FILTER, view: null, entry: index }, { title }, words);

export function entryItem(entry, table) {
  const { index, kind, dice, voided } = entry;
  if (dice.length)
    table.shownDice.set(
      index,
      dice.map(({ sides, face }) => [sides, face]),
    );
  const isCard = PLAY.has(kind) || dice.length > 0;
  return el(
    isCard ? "li.entry.card" : "li.entry.line",
    { "data-index": index, "data-kind": kind, "data-voided": voided, tabindex: -1 },
    isCard ? cardOf(entry, table) : lineOf(entry, table),
  );
}

/** The log holds no member's name, so a summary cannot say who joined. */
export const memberConcerned = ({ kind, detail }, table) =>
  kind.startsWith("MEMBER_") ? table.members.get(detail.id) : table.members.get(detail?.issuerId);

function lineOf(entry, table) {
  const member = memberConcerned(entry, table);
  return [
    el("p.summary", entry.summary, member && ` (${member.name})`),
    marksOf(entry),
    footOf(entry, table, SIGNED.has(entry.kind) && table.members.get(entry.memberId)),
  ];
}

function cardOf(entry, table) {
  const { kind, label, summary } = entry;
  const character = table.characters.get(entry.characterId);
  const member = table.members.get(entry.memberId);
  const prefix = `${label} — `;
  const isTitled = label && summary.startsWith(prefix);
  const words = kind === "NOTE" ? label : isTitled ? summary.slice(prefix.length) : summary;
  return [
    avatar(character ?? member),
    el(
      "div.telling",
      el("p.who", el("strong", (character ?? member)?.name), isTitled && el("span.label", label)),
      el("p.summary", words),
    ),
    el("div.outcome", diceOf(entry), verdictOf(entry)),
    el("div.small-print", marksOf(entry), effectsOf(entry, table), footOf(entry, table, character && member)),
  ];
}

function footOf(entry, table, member) {
  const { index, time, refersTo, characterId, tags } = entry;
  const then = { view: "characters", sheet: characterId, asOf: index };
  return el(
    "span.foot",
    tags.map((tag) => link("", { tag, entry: null }, `#${tag}`)),
    member && el("span", say(`by ${member.name}`, `автор: ${member.name}`)),
    refersTo !== null && linkTo(refersTo, say(`see ${refersTo}`, `см. ${refersTo}`)),
    amendmentsOf(entry, table),
    member &&
      characterId &&
      link(
        "",
        then,
        { title: say("The sheet as of this entry", "Лист на момент этой записи") },
        say("Sheet", "Лист"),
      ),
    el("time", { datetime: time, title: dateOf(time) }, momentOf(time)),
    linkTo(index, `№ ${index}`, say("A link to this entry", "Ссылка на эту запись")),
  );
}
