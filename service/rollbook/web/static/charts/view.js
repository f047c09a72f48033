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
    const filter = currentFilter();
    const statistics = await table.get("statistics", filter);
    // Rolls that were picked by their result say nothing of luck or fairness.
    const isPicked = ["success", "text", "voided"].some((name) => name in filter);
    fill(
      charts,
      !isPicked && luckChart(statistics),
      facesChart(statistics, isPicked),
      damageChart(statistics),
    );
  });
  const filters = filterBar(table, draw);
  const node = el("div.stack", filters.node, charts);
  table.on("entry", () => node.isConnected && draw());
  table.on("reconnected", draw);
  const show = () => {
    filters.show();
    draw();
  };
  return { node, show };
}
