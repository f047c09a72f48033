// The charts, over whatever the filters find.

import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { currentFilter, filterBar } from "../timeline/filters.js";
import { damageChart } from "./damage.js";
import { facesChart } from "./faces.js";
import { luckChart } from "./luck.js";

export function chartsView(table) {
  const charts = el("div.stack");
  const draw = coalesced(async () => {
    const statistics = await table.get("statistics", currentFilter());
    fill(charts, luckChart(statistics), facesChart(statistics), damageChart(statistics));
  });
  const filters = filterBar(table, draw);
  const node = el("div.stack", filters.node, charts);
  table.on("entry", () => node.isConnected && draw());
  const show = () => {
    filters.show();
    draw();
  };
  return { node, show };
}
