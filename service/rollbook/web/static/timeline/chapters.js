// Lays entries out by play session, and within it by round.

import { link } from "../base/address.js";
import { arrange, el, fill } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { dateOf, say } from "../base/language.js";
import { entryItem, memberConcerned } from "./entry.js";
import { playSessionName } from "./filters.js";

/** Runs of neighbours that have the same key. */
function runs(items, keyOf) {
  const found = [];
  for (const item of items) {
    if (found.length && found.at(-1).key === keyOf(item)) found.at(-1).items.push(item);
    else found.push({ key: keyOf(item), items: [item] });
  }
  return found;
}

/** An entry with no round, such as a sealed one, stays in the round that it interrupted. */
function placesOf(entries, table) {
  const places = new Map();
  let newer = null;
  let between = [];
  for (const entry of entries) {
    between.push(entry);
    if (!entry.encounterId) continue;
    const goesOn = newer
      ? newer.encounterId === entry.encounterId
      : !table.encounters.get(entry.encounterId)?.ended;
    for (const each of goesOn ? between : [entry]) places.set(each, `${entry.encounterId} ${entry.round}`);
    [newer, between] = [entry, []];
  }
  return places;
}

export class Chapters {
  node = el("div.chapters");
  #table;
  /** What the last drawing made, to be used again. */
  #made = new Map();

  constructor(table) {
    this.#table = table;
  }

  /** Entries above the index `freshAfter` roll in. */
  draw(entries, freshAfter = Infinity, isTopDown = false) {
    const inOrder = (items) => (isTopDown ? items.toReversed() : items);
    const before = this.#made;
    this.#made = new Map();
    const once = (key, make) => this.#made.set(key, before.get(key) ?? make()).get(key);
    const item = (entry) =>
      once(this.#signature(entry), () => {
        const node = entryItem(entry, this.#table);
        node.classList.toggle("fresh", entry.index > freshAfter);
        node.addEventListener(
          "animationend",
          ({ target }) => target === node && node.classList.remove("fresh"),
        );
        return node;
      });

    const newestFirst = [...entries].sort((a, b) => b.index - a.index);
    const chapters = runs(newestFirst, (entry) => entry.playSession).map(({ key: number, items }) => {
      const places = placesOf(items, this.#table);
      const rounds = runs(items, (entry) => places.get(entry)).map(({ key, items: run }) => {
        const round = once(`round ${key} ${run.at(-1).index}`, () =>
          key ? el("section.round", el("h3"), el("ol")) : el("div", el("ol")),
        );
        if (key) fill(round.firstChild, this.#roundHeading(run.find((entry) => entry.encounterId)));
        arrange(round.lastChild, inOrder(run.map(item)));
        return round;
      });
      const chapter = once(`chapter ${number}`, () => el("section.chapter", el("header")));
      fill(chapter.firstChild, this.#chapterHeading(number));
      arrange(chapter, [chapter.firstChild, ...inOrder(rounds)]);
      return chapter;
    });
    arrange(this.node, inOrder(chapters));
  }

  /** All that can change about an entry once it is drawn. */
  #signature(entry) {
    const { index, kind, voided, pending, rerolledBy, visibility, memberId, effects } = entry;
    const { characters, members } = this.#table;
    const names = [
      ...[entry, ...effects].map(({ characterId }) => characters.get(characterId)),
      members.get(memberId),
      memberConcerned(entry, this.#table),
    ].map((somebody) => somebody?.name);
    names.push(characters.get(entry.characterId)?.resources?.length);
    return JSON.stringify([index, kind, voided, pending, rerolledBy, visibility, names]);
  }

  #chapterHeading(number) {
    const session = this.#table.playSessions.get(number) ?? { number };
    const state = session.closedAt ? say("closed", "окончена") : say("in play", "идёт сейчас");
    return [
      el("h2", playSessionName(session)),
      session.openedAt && el("span.hint", `${dateOf(session.firstPlayedAt ?? session.openedAt)} · ${state}`),
      link("", { view: "recap", recap: number }, { "data-key": `recap-${number}` }, say("Recap", "Итоги")),
    ];
  }

  #roundHeading({ encounterId, round }) {
    const name = this.#table.encounters.get(encounterId)?.name;
    return [icon("swords"), el("span", say(`Round ${round}`, `Раунд ${round}`)), el("span.hint", name)];
  }
}
