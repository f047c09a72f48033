// Sparks of a New World.

import { el } from "../base/dom.js";
import {
  ask,
  button,
  field,
  group,
  numberIn,
  numberInput,
  row,
  select,
  textInput,
  tick,
} from "../base/forms.js";
import { say } from "../base/language.js";

const advantageField = () =>
  field(say("Advantage (±)", "Преимущество ±"), numberInput("advantage", { placeholder: "0" }));

function poolIn(values) {
  const net = numberIn(values, "advantage") ?? 0;
  return { sources: values.getAll("source"), advantage: Math.max(net, 0), disadvantage: Math.max(-net, 0) };
}

const check = {
  pools: ({ dice }) => Boolean(dice),
  fields: () => [field(say("Difficulty", "Сложность"), numberInput("difficulty")), advantageField()],
  read: (values) => ({ ...poolIn(values), difficulty: numberIn(values, "difficulty") }),
};

const attack = {
  manyTargets: true,
  fields: ({ stats }) => [
    group(
      say("Sources", "Источники"),
      stats.filter(check.pools).map(({ key, name, dice }) => tick("source", key, `${name} ${dice}`)),
    ),
    row(
      advantageField(),
      field(
        say("Effect", "Действие"),
        select("effect", [
          ["DAMAGE", say("Damage", "Урон")],
          ["HEALING", say("Healing", "Лечение")],
          ["NONE", say("Progress", "Продвижение")],
        ]),
      ),
    ),
  ],
  read: (values) => ({ ...poolIn(values), effect: values.get("effect") }),
};

function askToSplit(aim, hit, answer) {
  const even = (place) =>
    Math.floor(aim.effectiveness / hit.length) + (place < aim.effectiveness % hit.length ? 1 : 0);
  const shares = hit.map(({ target }, place) =>
    field(target.name, numberInput(target.id, { min: 0, max: aim.effectiveness, value: even(place) })),
  );
  const title = say(`Share out ${aim.effectiveness}`, `Распределите ${aim.effectiveness}`);
  ask(title, shares, say("Strike", "Ударить"), (values) =>
    answer({
      split: hit.map(({ target }) => ({ targetId: target.id, amount: numberIn(values, target.id) ?? 0 })),
    }),
  );
}

function answers({ detail }, answer) {
  return detail.result.choices.map((aim) => {
    const { accuracyDie, boosts, accuracy, effectiveness } = aim;
    const hit = detail.guards.filter(({ defence }) => defence <= accuracy);
    const choose = (rest) => answer({ accuracyDie, boosts, ...rest });
    const names = hit.map(({ target }) => target.name).join(", ");
    return {
      words: [
        say(
          `Accuracy ${accuracy}, effectiveness ${effectiveness}`,
          `Точность ${accuracy}, эффективность ${effectiveness}`,
        ),
        el("small", hit.length ? say(`hits ${names}`, `попадание: ${names}`) : say("misses", "промах")),
      ],
      press: () => (hit.length > 1 ? askToSplit(aim, hit, choose) : choose()),
    };
  });
}

const sourceRow = () =>
  row(
    field(say("Source", "Источник"), textInput("sourceName", { maxlength: 200 })),
    field(
      say("Kind", "Вид"),
      select("kind", [
        ["TRAIT", say("Trait", "Черта")],
        ["SKILL", say("Skill", "Навык")],
        ["QUIRK", say("Quirk", "Особенность")],
      ]),
    ),
    field(say("Rank", "Ранг"), numberInput("rank", { value: 1, min: 1, max: 40, required: true })),
    field(
      say("Die", "Кость"),
      select(
        "sides",
        [4, 6, 8, 10, 12].map((sides) => [sides, `d${sides}`]),
      ),
    ),
  );

const sheet = {
  fields() {
    const rows = el("div.stack", sourceRow(), sourceRow());
    return [
      rows,
      el(
        "div",
        button("", say("Another source", "Ещё источник"), () => rows.append(sourceRow())),
      ),
    ];
  },
  read(values) {
    const [names, kinds, ranks, sizes] = ["sourceName", "kind", "rank", "sides"].map((name) =>
      values.getAll(name),
    );
    const sources = names.map((name, at) => ({
      name,
      kind: kinds[at],
      rank: Number(ranks[at]),
      sides: Number(sizes[at]),
    }));
    return { sources: sources.filter(({ name }) => name.trim()) };
  },
};

export const sparks = { check, attack, answers, sheet };
