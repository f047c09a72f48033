// Completion and history for the command box.

import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { button } from "../base/forms.js";
import { say } from "../base/language.js";
import { inTab } from "../base/storage.js";

const MOST_OFFERED = 6;
const MOST_REMEMBERED = 50;

const commands = () =>
  say(
    "attack life next secret blind odds sheet order help",
    "атака жизнь дальше тайно вслепую шансы лист порядок помощь",
  ).split(" ");

/** Each way to finish the last words of a line, as the name and the whole new line. */
function completions(text, names) {
  const starts = [...text.matchAll(/(?<!\S)\S/g)].map(({ index }) => index);
  for (const start of text.includes("#") ? [] : starts) {
    const typed = text.slice(start).toLowerCase();
    const found = names.filter((name) => name.toLowerCase().startsWith(typed) && name.length > typed.length);
    if (found.length)
      return found.slice(0, MOST_OFFERED).map((name) => [name, `${text.slice(0, start)}${name} `]);
  }
  return [];
}

/** Tab takes the first completion, and the arrows go through what was sent before. */
export function assist(table, input, speakerId) {
  const node = el("div.completions");
  const shelf = `commands.${table.me.id}`;
  let offered = [];
  let back = -1;

  function take(text) {
    input.value = text;
    input.focus();
    offer();
  }

  const offer = coalesced(async () => {
    const character = table.characters.get(speakerId()) ?? table.running[0]?.current;
    const moves = table.controls(character) ? await table.movesOf(character.id) : [];
    const names = [...moves, ...table.cast, ...(character?.resources ?? [])].map(({ name }) => name);
    offered = completions(input.value, [...new Set([...commands(), ...names])]);
    fill(
      node,
      offered.map(([name, text]) => button(".quiet", name, () => take(text), { tabindex: -1 })),
    );
  });

  input.addEventListener("input", offer);
  input.addEventListener("keydown", (event) => {
    const history = inTab.get(shelf) ?? [];
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (step) {
      back = Math.max(-1, Math.min(history.length - 1, back + step));
      input.value = history[back] ?? "";
    } else if (event.key === "Tab" && !event.shiftKey && offered.length) take(offered.splice(0)[0][1]);
    else return;
    event.preventDefault();
  });

  function remember(text) {
    inTab.set(shelf, [...new Set([text, ...(inTab.get(shelf) ?? [])])].slice(0, MOST_REMEMBERED));
    [back, offered] = [0, []];
    fill(node);
  }

  return { node, remember };
}
