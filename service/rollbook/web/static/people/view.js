// Who is at the table, the evenings that they have played and, for a GM, the settings.

import { el } from "../base/dom.js";
import { membersCard } from "./members.js";
import { playSessionsCard } from "./play-sessions.js";
import { settingsCard, webhooksCard } from "./settings.js";

export const peopleView = (table) => ({
  node: el(
    "div.stack",
    membersCard(table),
    playSessionsCard(table),
    table.isGm && [settingsCard(table), webhooksCard(table)],
  ),
});
