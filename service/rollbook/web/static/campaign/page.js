// A campaign's frame: its name, the tabs, the open view, and the fight beside it.

import { address, link } from "../base/address.js";
import { el, fill } from "../base/dom.js";
import { toast } from "../base/feedback.js";
import { icon } from "../base/icons.js";
import { roleName, say } from "../base/language.js";
import { iconButton, masthead } from "../base/masthead.js";
import { partyPanel } from "../characters/party.js";
import { charactersView } from "../characters/view.js";
import { chartsView } from "../charts/view.js";
import { peopleView } from "../people/view.js";
import { decisionsPanel } from "../play/decisions.js";
import { turnOrderPanel } from "../play/turn-order.js";
import { currentFilter } from "../timeline/filters.js";
import { diceOf } from "../timeline/throws.js";
import { timelineView } from "../timeline/view.js";
import { alarmBanner } from "../verify/alarm.js";
import { verifyView } from "../verify/view.js";

/** A view is built when first opened, and kept. It is `{ node, show }`, and `show` reads the address again. */
const VIEWS = {
  timeline: { build: timelineView, name: () => say("Timeline", "Хроника") },
  characters: { build: charactersView, name: () => say("Characters", "Персонажи") },
  charts: { build: chartsView, name: () => say("Charts", "Графики") },
  verify: { build: verifyView, name: () => say("Verify", "Проверка") },
  people: { build: peopleView, name: () => say("Table", "Стол") },
};

const openView = () => (Object.hasOwn(VIEWS, address().get("view")) ? address().get("view") : "timeline");

export function campaignPage(table, controls) {
  const main = el("main");
  const aside = el("aside", decisionsPanel(table), turnOrderPanel(table), partyPanel(table));
  // The fight comes first, or the keyboard would reach it only after every link of the timeline.
  const columns = el("div.columns", aside, main);
  const tabs = Object.entries(VIEWS).map(([view, { name }]) => tab(view, name()));
  const built = {};

  function route() {
    const view = openView();
    built[view] ??= VIEWS[view].build(table);
    if (!built[view].node.isConnected) main.replaceChildren(built[view].node);
    columns.dataset.view = view;
    for (const each of tabs) each.ariaCurrent = each.dataset.view === view ? "page" : null;
    built[view].show?.();
  }
  addEventListener("hashchange", route, { signal: table.api.signal });
  route();

  table.on("written", (entry) => {
    const isNarrowed = address().has("entry") || Object.keys(currentFilter()).length > 0;
    if (openView() !== "timeline" || isNarrowed) toast([diceOf(entry), el("p", entry.summary)]);
  });
  const { role } = table.me;
  table.on("state", () => table.me.role !== role && controls.redraw());

  const leave = iconButton("leave", say("Leave", "Выйти"), () => controls.enter());
  return el(
    "div.campaign",
    masthead(controls, heading(table), leave),
    el("nav.tabs", { "aria-label": say("Views", "Разделы") }, tabs),
    alarmBanner(table),
    columns,
  );
}

const tab = (view, name) =>
  link("", { view, asOf: null, entry: null }, { "data-view": view }, icon(view), name);

function heading(table) {
  const title = el("h1");
  const who = el("span");
  const connection = el("span.connection", { role: "status" });
  table.watch(() => {
    document.title = `${table.campaign.name} · Rollbook`;
    fill(title, table.campaign.name);
    fill(who, `${table.me.name}, ${roleName(table.me.role)} · ${table.system.name}`);
  });
  table.on("connection", (live) => {
    connection.dataset.live = live;
    fill(connection, live ? say("Live", "На связи") : say("Reconnecting…", "Нет связи…"));
  });
  return [title, el("p", connection, who)];
}
