// The search box and the filters. The address holds them, under the API's own names but for `kinds` and the days.

import { address, setAddress } from "../base/address.js";
import { el, fill } from "../base/dom.js";
import { button, field, optionsOf, select, textInput } from "../base/forms.js";
import { icon } from "../base/icons.js";
import { say } from "../base/language.js";

const NAMES = [
  "text",
  "kinds",
  "characterId",
  "memberId",
  "playSession",
  "encounterId",
  "success",
  "voided",
  "tag",
  "since",
  "until",
];
const TYPING_PAUSE = 250;

export const NO_FILTER = Object.fromEntries(NAMES.map((name) => [name, null]));

/** A day is the reader's own, from its first moment to its last. */
function instant(day, time) {
  const moment = new Date(`${day}T${time}`);
  return Number.isNaN(moment.getTime()) ? day : moment.toISOString();
}

/** The address's filter, as query parameters. */
export function currentFilter() {
  const filter = Object.fromEntries([...address()].filter(([name, value]) => NAMES.includes(name) && value));
  if (filter.since) filter.since = instant(filter.since, "00:00:00");
  if (filter.until) filter.until = instant(filter.until, "23:59:59.999");
  return filter;
}

export function playSessionName({ number, title }) {
  return say(`Play session ${number}`, `Встреча ${number}`) + (title ? `: ${title}` : "");
}

function choices(table) {
  const named = (things) => [...things.values()].map(({ id, name }) => [id, name]);
  return {
    kinds: [
      say("Kind", "Вид"),
      [
        ["ROLL", say("Free rolls", "Свободные броски")],
        ["CHECK,OPPOSED_CHECK", say("Checks", "Проверки")],
        ["ATTACK,ATTACK_RESOLVED,ACTION,ORDER_SKIPPED", say("Attacks and actions", "Атаки и действия")],
        ["EFFECT", say("Effects", "Воздействия")],
        ["NOTE", say("Notes", "Заметки")],
        [
          "CHARACTER_CREATED,CHARACTER_UPDATED,CHARACTER_ADJUSTED",
          say("Changes of characters", "Изменения персонажей"),
        ],
        ["VOIDED,REVEALED", say("Voids and reveals", "Отмены и раскрытия")],
        ["SEALED", say("Sealed to me", "Скрытые от меня")],
      ],
    ],
    characterId: [say("Character", "Персонаж"), named(table.characters)],
    memberId: [say("Member", "Участник"), named(table.members)],
    playSession: [
      say("Play session", "Встреча"),
      [...table.playSessions.values()].map((each) => [each.number, playSessionName(each)]),
    ],
    encounterId: [say("Encounter", "Столкновение"), named(table.encounters)],
    success: [
      say("Outcome", "Исход"),
      [
        ["true", say("Success", "Успех")],
        ["false", say("Failure", "Провал")],
      ],
    ],
    voided: [
      say("Voided", "Отменённые"),
      [
        ["true", say("Only these", "Только они")],
        ["false", say("Leave out", "Без них")],
      ],
    ],
  };
}

/** Returns `{ node, show }`. `changed` is called once the address has the new filter. */
export function filterBar(table, changed, ...extras) {
  const search = say("Search the log", "Поиск по журналу");
  const panel = el(
    "div.filter-panel.card",
    { hidden: true },
    Object.entries(choices(table)).map(([name, [label]]) => field(label, select(name, []))),
    field(say("Tag", "Метка"), textInput("tag", { maxlength: 200 })),
    field(say("From", "С"), textInput("since", { type: "date" })),
    field(say("To", "По"), textInput("until", { type: "date" })),
  );
  const active = el("span.count");
  const toggle = button("", [icon("filter"), el("span.words", say("Filters", "Фильтры")), active], () =>
    unfold(panel.hidden),
  );
  const clear = button(".quiet", [icon("clear"), el("span.words", say("Clear", "Сбросить"))], () => {
    apply(NO_FILTER);
    show();
    node.elements.text.focus();
  });
  let typing;
  const oninput = ({ target }) => {
    if (!target.name) return;
    clearTimeout(typing);
    typing = setTimeout(read, target.tagName === "SELECT" ? 0 : TYPING_PAUSE);
  };
  const box = textInput("text", {
    type: "search",
    placeholder: search,
    "aria-label": search,
    maxlength: 500,
  });
  const node = el(
    "form.filters",
    { role: "search", oninput, onsubmit: (event) => event.preventDefault() },
    el("div.toolbar", box, clear, toggle, extras),
    panel,
  );

  function unfold(open) {
    panel.hidden = !open;
    toggle.ariaExpanded = String(open);
  }

  const read = () => apply(Object.fromEntries(NAMES.map((name) => [name, node.elements[name].value.trim()])));

  function apply(filter) {
    setAddress({ ...filter, entry: null });
    showCount();
    changed();
  }

  function showCount() {
    const names = Object.keys(currentFilter());
    clear.hidden = names.length === 0;
    fill(active, names.filter((name) => name !== "text").length || null);
  }

  function offerChoices() {
    for (const [name, [, options]] of Object.entries(choices(table))) {
      const chosen = address().get(name) ?? "";
      // An address written by hand may hold a value that is not on offer.
      const other = chosen && !options.some(([value]) => String(value) === chosen) ? [[chosen, chosen]] : [];
      fill(node.elements[name], optionsOf([["", say("Any", "Все")], ...options, ...other]));
      node.elements[name].value = chosen;
    }
  }

  function show() {
    offerChoices();
    for (const name of NAMES) node.elements[name].value = address().get(name) ?? "";
    showCount();
  }

  unfold(false);
  table.on("state", offerChoices);
  return { node, show };
}
