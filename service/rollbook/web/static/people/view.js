// Who is at the table, and the evenings that they have played.

import { el } from "../base/dom.js";
import { membersCard } from "./members.js";
import { playSessionsCard } from "./play-sessions.js";

export const peopleView = (table) => ({ node: el("div.stack", membersCard(table), playSessionsCard(table)) });
