// The box for a command or a note.

import { el, fill } from "../base/dom.js";
import {
  button,
  byName,
  confirmed,
  field,
  form,
  numbersIn,
  optionsOf,
  row,
  select,
  submit,
  textArea,
  textInput,
} from "../base/forms.js";
import { say } from "../base/language.js";
import { die } from "../timeline/dice.js";
import { assist } from "./completion.js";
import { askAtTable, facesField, isHidden, visibilityField } from "./dialogs.js";

const SIZES = [4, 6, 8, 10, 12, 20];
const PREFIXES = { PUBLIC: "", PRIVATE: "secret ", BLIND: "blind " };
const NAMES_ITS_ACTOR = /^[/!]?(\S+\s+)?(as|за|как)\s/i;
const PUBLISHES_NOTHING =
  /^[/!]?((as|за|как)\s+\S+\s+)?(secret|blind|odds|sheet|order|help|тайно|вслепую|шансы|лист|порядок|помощь)(\s|$)/i;

/** One more die: `2d6` becomes `3d6`, and anything else gains `+ 1d6`. A label stays at the end. */
function withDie(text, sides) {
  const [, expression, label] = /^([^#]*?)\s*(#.*)?$/s.exec(text);
  const last = new RegExp(`(^|\\+\\s*)(\\d*)d${sides}$`, "i");
  const grown = last.test(expression)
    ? expression.replace(last, (_, plus, count) => `${plus}${Number(count || 1) + 1}d${sides}`)
    : `${expression}${expression && " + "}1d${sides}`;
  return label ? `${grown} ${label}` : grown;
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The hidden characters that a line may name, also by the beginning of a name. */
function hiddenIn(table, text, speakerId) {
  const words = folded(text.split("#")[0])
    .split(/[\s"«»]+/)
    .slice(1);
  const isNamed = ({ id, name }) =>
    id === speakerId || words.some((word) => word && folded(name).startsWith(word));
  return table.cast.filter((each) => isHidden(each) && isNamed(each));
}

function askForNote(table, character) {
  askAtTable(table, {
    title: say("Note", "Заметка"),
    subject: character,
    fields: [
      field(say("What happened", "Что произошло"), textArea("text", "", { required: true, rows: 5 })),
      visibilityField(isHidden(character)),
    ],
    confirm: say("Add note", "Записать"),
    send: (values) =>
      table.write("notes", {
        text: values.get("text"),
        characterId: character?.id,
        visibility: values.get("visibility"),
      }),
  });
}

export function composer(table) {
  const line = textInput("text", {
    required: true,
    autocapitalize: "off",
    spellcheck: "false",
    "aria-label": say("Dice or a command", "Кости или команда"),
    placeholder: say("2d6 + 3 # what for, or help", "2к6 + 3 # зачем, или помощь"),
  });
  const visibility = visibilityField();
  function onchange() {
    const chosen = visibility.lastChild;
    if (isHidden(table.characters.get(speaker.value)) && chosen.value === "PUBLIC") chosen.value = "PRIVATE";
  }
  const speaker = select("characterId", [], { onchange });
  const reply = el("pre.reply", { role: "status" });
  const assistant = assist(table, line, () => speaker.value);
  let isFirstOffer = true;
  table.watch(() => {
    const { own } = table;
    const chosen = isFirstOffer && !table.isGm ? own[0]?.id : speaker.value;
    fill(speaker, optionsOf([["", table.me.name], ...byName(own)], chosen));
    isFirstOffer &&= own.length === 0;
  });

  async function mayExpose(hidden) {
    const names = hidden.map(({ name }) => name).join(", ");
    const warning = say(
      `Everybody will learn of ${names}, for good.`,
      `Все навсегда узнают о персонаже: ${names}.`,
    );
    return (
      !names ||
      confirmed(
        say("Name a hidden character?", "Назвать скрытого персонажа?"),
        warning,
        say("Go ahead", "Назвать"),
      )
    );
  }

  // What was just sent stays, to be sent again, until a die is picked for something new.
  let sent = null;
  async function run(values) {
    const text = PREFIXES[values.get("visibility")] + line.value.trim().replace(/^[/!]/, "");
    const characterId = (!NAMES_ITS_ACTOR.test(line.value) && speaker.value) || null;
    if (!PUBLISHES_NOTHING.test(text) && !(await mayExpose(hiddenIn(table, text, characterId)))) return;
    const answer = await table.roll("commands", { text, characterId, faces: numbersIn(values, "faces") });
    fill(reply, answer.entries.length === 0 && answer.text);
    assistant.remember((sent = line.value));
    if (node.elements.faces) node.elements.faces.value = "";
    if (document.activeElement === line) line.select();
  }

  const pick = (sides) => {
    line.value = withDie(line.value === sent ? "" : line.value, sides);
    sent = null;
  };
  const dieButton = (sides) =>
    button(".pick", el("span", { "aria-hidden": "true" }, die({ sides, face: sides })), () => pick(sides), {
      title: say(`Add a d${sides}`, `Добавить d${sides}`),
    });
  const note = button(".quiet", say("Note", "Заметка"), () =>
    askForNote(table, table.characters.get(speaker.value)),
  );
  const node = form(
    ".composer.card",
    run,
    el("div.toolbar", line, submit(say("Roll", "Бросить"))),
    assistant.node,
    el(
      "div.options",
      el("div.dice", SIZES.map(dieButton), note),
      row(field(say("As", "За кого"), speaker), visibility, facesField(table)),
    ),
    reply,
  );
  node.dataset.once = "";
  return node;
}
