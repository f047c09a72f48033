// The timeline: the box to roll in, the filters, and the log.

import { indexInAddress, link } from "../base/address.js";
import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { explain } from "../base/feedback.js";
import { button } from "../base/forms.js";
import { say } from "../base/language.js";
import { composer } from "../play/composer.js";
import { Chapters } from "./chapters.js";
import { downloadMenu } from "./downloads.js";
import { Feed } from "./feed.js";
import { currentFilter, filterBar } from "./filters.js";

/** How many later entries are shown above one that a link leads to. */
const CONTEXT = 10;

export function timelineView(table) {
  const chapters = new Chapters(table);
  const filters = filterBar(table, () => load(), downloadMenu(table));
  const above = el("div.ending");
  const below = el("div.ending");
  const announcer = el("p.unseen", { "aria-live": "polite" });
  let feed = null;
  let loadedFor = null;
  let loading = null;
  let drawnThrough = table.headIndex;

  function draw() {
    if (!feed) return;
    const newest = link(".button", { entry: null }, say("Back to the newest", "К последним записям"));
    fill(above, !feed.isLive && newest);
    chapters.draw(feed.entries.values(), drawnThrough);
    for (const index of feed.entries.keys()) drawnThrough = Math.max(drawnThrough, index);
    const older = button("", say("Load older entries", "Показать более ранние"), loadOlder, {
      "data-key": "older",
    });
    const nothing = el("p.empty", say("No entry fits these filters.", "По этим условиям ничего не нашлось."));
    fill(below, feed.hasOlder ? older : feed.entries.size === 0 && nothing);
  }

  async function loadOlder() {
    await feed.loadOlder();
    draw();
  }

  const catchUp = coalesced(async () => {
    await feed?.catchUp();
    draw();
  });

  async function load(before = null) {
    const next = new Feed(table, currentFilter(), before);
    const headIndex = table.headIndex;
    loadedFor = JSON.stringify(currentFilter());
    loading = next;
    const error = await next.loadOlder().catch((refusal) => refusal);
    if (loading !== next) return;
    feed = error ? null : next;
    if (error) {
      chapters.draw([]);
      fill(below, el("p.problem", { role: "alert" }, explain(error)));
    }
    draw();
    if (table.headIndex > headIndex) catchUp();
  }

  async function show() {
    filters.show();
    const wanted = indexInAddress("entry");
    const isLoaded = wanted === null ? feed?.isLive : feed?.entries.has(wanted);
    if (!isLoaded || loadedFor !== JSON.stringify(currentFilter())) {
      await load(wanted !== null && wanted + CONTEXT < table.headIndex ? wanted + CONTEXT + 1 : null);
    }
    const target = chapters.node.querySelector(`[data-index="${wanted}"]`);
    target?.scrollIntoView({ block: "center" });
    target?.focus();
  }

  table.on("entry", (entry) => {
    for (const each of new Set([feed, loading])) each?.notice(entry);
    catchUp();
  });
  table.on("written", ({ summary }) => fill(announcer, summary));
  table.on("state", draw);
  table.on("reconnected", catchUp);
  const node = el(
    "div.stack",
    table.mayPlay && composer(table),
    filters.node,
    above,
    chapters.node,
    below,
    announcer,
  );
  return { node, show };
}
