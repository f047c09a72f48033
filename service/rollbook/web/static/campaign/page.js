// A campaign's frame: its name, the tabs, the open view, and the fight beside it.

import { address, link } from "../base/address.js";
import { el, fill } from "../base/dom.js";
import { staleBanner, toast } from "../base/feedback.js";
import { icon } from "../base/icons.js";
import { roleName, say } from "../base/language.js";
import { iconButton, masthead } from "../base/masthead.js";
import { partyPanel } from "../characters/party.js";
import { charactersView } from "../characters/view.js";
import { chartsView } from "../charts/view.js";
import { askToLeave } from "../entrance/leaving.js";
import { peopleView } from "../people/view.js";
import { screenView } from "../play/screen.js";
import { turnOrderPanel } from "../play/turn-order.js";
import { waitingPanel } from "../play/waiting.js";
import { recapView } from "../recap/view.js";
import { currentFilter } from "../timeline/filters.js";
import { diceOf } from "../timeline/throws.js";
import { timelineView } from "../timeline/view.js";
import { alarmBanner } from "../verify/alarm.js";
import { verifyView } from "../verify/view.js";

/** A view is built when first opened, and kept. It is `{ node, show }`, and `show` reads the address again. */
const VIEWS = {
  timeline: { build: timelineView, name: () => say("Timeline", "Хроника") },
  screen: { build: screenView, name: () => say("Screen", "Ширма"), isForGm: true },
  characters: { build: charactersView, name: () => say("Characters", "Персонажи") },
  charts: { build: chartsView, name: () => say("Charts", "Графики") },
  verify: { build: verifyView, name: () => say("Verify", "Проверка") },
  people: { build: peopleView, name: () => say("Table", "Стол") },
  recap: { build: recapView },
};

export function campaignPage(table, controls) {
  const views = new Map(Object.entries(VIEWS).filter(([, view]) => table.isGm || !("isForGm" in view)));
  const openView = () => (views.has(address().get("view")) ? address().get("view") : "timeline");
  const main = el("main");
  const aside = el("aside", waitingPanel(table), turnOrderPanel(table), partyPanel(table));
  // The fight comes first, or the keyboard would reach it only after every link of the timeline.
  const columns = el("div.columns", aside, main);
  const tabs = [...views].flatMap(([key, view]) => ("name" in view ? [tab(key, view.name())] : []));
  const built = {};
  const places = {};

  function route() {
    const view = openView();
    built[view] ??= views.get(view).build(table);
    if (!built[view].node.isConnected) {
      places[columns.dataset.view] = scrollY;
      main.replaceChildren(built[view].node);
      columns.dataset.view = view;
      scrollTo(0, places[view] ?? 0);
    }
    for (const each of tabs) each.ariaCurrent = each.dataset.view === view ? "page" : null;
    built[view].show?.();
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", route, { signal: table.api.signal });
  route();
  table.on("written", (entry) => {
    const isNarrowed =
      address().has("entry") || address().has("order") || Object.keys(currentFilter()).length > 0;
    if (entry.characterId || entry.dice.length || entry.kind === "DICE_CUT") {
      if (openView() !== "timeline" || isNarrowed) toast([diceOf(entry), el("p", entry.summary)]);
    }
  });
  const { role } = table.me;
  table.on("state", () => table.me.role !== role && controls.redraw());

  const leave = iconButton("leave", say("Leave", "Выйти"), () => askToLeave(table, controls));
  return el(
    "div.campaign",
    masthead(controls, heading(table), leave),
    el("nav.tabs", { "aria-label": say("Views", "Разделы") }, tabs),
    staleBanner(),
    alarmBanner(table),
    columns,
  );
}

const tab = (view, name) =>
  link("", { view, asOf: null, entry: null, recap: null }, { "data-view": view }, icon(view), name);

function heading(table) {
  const title = el("h1");
  const who = el("span");
  const connection = el("span.connection", { role: "status" });
  table.watch(() => {
    document.title = `${table.campaign.name} · Rollbook`;
    fill(title, table.campaign.name);
    fill(who, `${table.me.name}, ${roleName(table.me.role)} · ${table.campaign.gameName}`);
  });
  table.on("connection", (live) => {
    connection.dataset.live = live;
    fill(connection, live ? say("Live", "На связи") : say("Reconnecting…", "Нет связи…"));
  });
  return [title, el("p", connection, who)];
}
