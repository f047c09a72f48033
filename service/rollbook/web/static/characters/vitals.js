// A character at a glance: its token, its life and its conditions.

import { el } from "../base/dom.js";
import { number, say } from "../base/language.js";

export const conditionName = (condition) =>
  new Map([
    ["unconscious", say("unconscious", "без сознания")],
    ["dead", say("dead", "смерть")],
  ]).get(condition) ?? condition;

/** The colour follows from the name, so it is the same for everybody and in every view. */
export function avatar(somebody) {
  const letters = [...(somebody?.name.trim() ?? "")];
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  return el("span.avatar", { "aria-hidden": "true", "--hue": hue }, letters[0]?.toUpperCase());
}

export function lifeBar({ life, maxLife }) {
  if (life === null) return null;
  const share = maxLife > 0 ? Math.max(0, life / maxLife) : 0;
  return el(
    "span.life",
    { title: say("Life", "Жизнь"), "data-tone": share > 0.5 ? "good" : share > 0.25 ? "warning" : "bad" },
    el("span.gauge", { "--share": share }),
    `${number(life)} / ${number(maxLife)}`,
  );
}

export function conditionMarks({ down, conditions, exposure, archived }) {
  const mark = (tone, words) => el("span.mark", { "data-tone": tone }, words);
  return [
    down && mark("bad", say("down", "вне боя")),
    conditions.map((condition) => mark("warning", conditionName(condition))),
    exposure === "HIDDEN" && mark("secret", say("hidden", "скрыт")),
    archived && mark("plain", say("archived", "в архиве")),
  ];
}
