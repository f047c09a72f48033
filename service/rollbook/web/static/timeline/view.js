// The timeline: the box to roll in, the filters, and the log.

import { address, indexInAddress, link, setAddress } from "../base/address.js";
import { isPassing } from "../base/api.js";
import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { explain } from "../base/feedback.js";
import { button } from "../base/forms.js";
import { icon } from "../base/icons.js";
import { say } from "../base/language.js";
import { composer } from "../play/composer.js";
import { Chapters } from "./chapters.js";
import { downloadMenu } from "./downloads.js";
import { Feed } from "./feed.js";
import { currentFilter, filterBar } from "./filters.js";

const isTopDown = () => address().get("order") === "oldest";

/** Keeps what the reader is looking at in place while the page above it changes, as not every browser would. */
function keepingPlace(node, change) {
  const isInView = (entry) => entry.getBoundingClientRect().bottom > 0;
  const anchor = node.getBoundingClientRect().top < 0 && [...node.querySelectorAll(".entry")].find(isInView);
  const top = anchor && anchor.getBoundingClientRect().top;
  change();
  const moved = anchor && node.querySelector(`[data-index="${anchor.dataset.index}"]`);
  if (moved) scrollBy(0, moved.getBoundingClientRect().top - top);
}

export function timelineView(table) {
  const chapters = new Chapters(table);
  const flip = () => {
    setAddress({ order: isTopDown() ? null : "oldest", entry: null });
    return show();
  };
  const order = button("", [icon("order"), el("span.words", say("From the start", "С начала"))], flip);
  const filters = filterBar(table, () => update(), order, downloadMenu(table));
  const [above, below] = [el("div.ending"), el("div.ending")];
  const announcer = el("p.unseen", { "aria-live": "polite" });
  let feed = null;
  let loadedFor = null;
  let isLinkFollowed = false;
  let drawnThrough = table.headIndex;

  function draw() {
    if (!feed) return;
    const more = (words, load) =>
      button(
        "",
        words,
        async () => {
          await load();
          draw();
        },
        { "data-key": words },
      );
    const older =
      feed.hasOlder && more(say("Load older entries", "Показать более ранние"), () => feed.loadOlder());
    const newer = feed.hasNewer && [
      more(say("Load later entries", "Показать более поздние"), () => feed.loadNewer()),
      !isTopDown() && link(".button", { entry: null }, say("Back to the newest", "К последним записям")),
    ];
    const nothing =
      feed.entries.size === 0 &&
      el("p.empty", say("No entry fits these filters.", "По этим условиям ничего не нашлось."));
    keepingPlace(chapters.node, () => {
      fill(above, isTopDown() ? older : newer);
      chapters.draw(feed.entries.values(), drawnThrough, isTopDown());
      fill(below, isTopDown() ? newer : older, nothing);
    });
    for (const index of feed.entries.keys()) drawnThrough = Math.max(drawnThrough, index);
  }

  async function load(wanted) {
    feed = new Feed(table, currentFilter());
    try {
      await feed.begin(wanted, isTopDown());
    } catch (error) {
      feed = null;
      if (isPassing(error) || error.name === "AbortError") throw error;
      chapters.draw([]);
      fill(below, el("p.problem", { role: "alert" }, explain(error)));
    }
  }

  const update = coalesced(async () => {
    const [wanted, asked] = [indexInAddress("entry"), JSON.stringify([currentFilter(), isTopDown()])];
    const isLoaded =
      wanted === null ? isTopDown() || !feed?.hasNewer : isLinkFollowed || feed?.entries.has(wanted);
    if (feed && isLoaded && loadedFor === asked) await feed.catchUp();
    else await load(wanted);
    loadedFor = asked;
    draw();
    const target = !isLinkFollowed && chapters.node.querySelector(`[data-index="${wanted}"]`);
    isLinkFollowed = true;
    if (!target) return;
    target.scrollIntoView({ block: "center" });
    target.focus();
  });

  function show() {
    filters.show();
    order.ariaPressed = String(isTopDown());
    isLinkFollowed = false;
    return update();
  }

  table.on("entry", (entry) => {
    feed?.notice(entry);
    update();
  });
  table.on("written", ({ summary }) => fill(announcer, summary));
  table.on("state", update);
  table.on("reconnected", update);
  return {
    node: el(
      "div.stack",
      table.mayPlay && composer(table),
      filters.node,
      above,
      chapters.node,
      below,
      announcer,
    ),
    show,
  };
}
