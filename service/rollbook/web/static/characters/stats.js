// A sheet's lines by group, each with its origin. Where the reader may, a click on one rolls it.

import { el } from "../base/dom.js";
import { button } from "../base/forms.js";
import { number, say } from "../base/language.js";

const groupName = (group) =>
  ({
    attribute: say("Attributes", "Атрибуты"),
    skill: say("Skills", "Навыки"),
    specialisation: say("Specialisations", "Специализации"),
    combat: say("Combat", "Бой"),
    roll: say("Named rolls", "Особые броски"),
    trait: say("Traits", "Черты"),
    quirk: say("Quirks", "Особенности"),
  })[group] ?? group;

const origins = () => ({
  RULEBOOK: [say("rulebook", "по книге"), say("The rulebook says so.", "Так сказано в книге правил.")],
  RULING: [
    say("ruling", "толкование"),
    say("The rulebook is unclear, and this is a reading of it.", "Книга неоднозначна; это её толкование."),
  ],
  HOUSE: [
    say("house rule", "домашнее"),
    say("The rulebook is silent, so a house rule decides.", "В книге этого нет; действует домашнее правило."),
  ],
  GIVEN: [say("given", "задано"), say("Written on the sheet.", "Записано прямо в листе.")],
});

/** `roller` is `{ check, roll(key), picked }`, or null for a sheet that is only read. */
function line(stat, roller) {
  const { key, name, value, dice, origin } = stat;
  const [words, title] = origins()[origin] ?? [origin];
  const content = [
    el("span.grow", el("span.name", name), el("small.origin", { "data-origin": origin, title }, words)),
    el("strong", dice ?? (Number.isInteger(value) && number(value))),
  ];
  const attributes = { "data-key": `stat-${key}`, "data-stat": key };
  if (roller?.check.pools?.(stat)) {
    const onchange = ({ target }) => (target.checked ? roller.picked.add(key) : roller.picked.delete(key));
    const box = { type: "checkbox", name: "source", value: key, checked: roller.picked.has(key), onchange };
    return el("label.stat", el("input", { ...box, ...attributes }), content);
  }
  if (roller?.check.rolls?.(stat)) return button(".stat", content, () => roller.roll(key), attributes);
  return el("div.stat", attributes, content);
}

const section = (title, lines) => el("section", el("h3", title), el("div.stats", lines));

export function statGroups({ stats, sheet }, table, roller) {
  const namedRolls = roller ? table.system.stats.filter(({ group }) => group === "roll") : [];
  const lines = [...stats, ...namedRolls.filter(({ key }) => !stats.some((stat) => stat.key === key))];
  const groups = [...new Set(lines.map(({ group }) => group))];
  const gear = table.game.gear?.(sheet) ?? [];
  const gearLine = ([name, words]) => el("div.stat", el("span.grow.name", name), el("span.hint", words));
  return [
    groups.map((group) =>
      section(
        groupName(group),
        lines.filter((stat) => stat.group === group).map((stat) => line(stat, roller)),
      ),
    ),
    gear.length > 0 && section(say("Gear", "Снаряжение"), gear.map(gearLine)),
  ];
}
