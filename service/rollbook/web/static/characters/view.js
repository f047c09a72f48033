// The characters, and one sheet as it is now or as of any entry.

import { address, indexInAddress, setAddress } from "../base/address.js";
import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { button, field, numberInput } from "../base/forms.js";
import { say } from "../base/language.js";
import { askToCreate } from "./editing.js";
import { askForRoster } from "./rosters.js";
import { characterRow } from "./party.js";
import { sheetOf } from "./sheet.js";

export function charactersView(table) {
  const list = el("ul.cast");
  const holder = el("div");
  const time = timeMachine(table, () => drawSheet());
  const create = button("", say("+ New character", "+ Новый персонаж"), () => askToCreate(table), {
    "data-key": "create",
  });
  const roster = button("", say("Roster…", "Таблицей…"), () => askForRoster(table), { "data-key": "roster" });

  function chosen() {
    const { cast, characters, me } = table;
    return characters.get(address().get("sheet")) ?? cast.find(({ ownerId }) => ownerId === me.id) ?? cast[0];
  }

  async function pastOf(id, asOf) {
    const [character, entry] = await Promise.all(
      [table.get(`characters/${id}`, { asOf }), table.get(`entries/${asOf}`)].map((answer) =>
        answer.catch((error) => {
          if (error.code !== "NOT_FOUND") throw error;
        }),
      ),
    );
    time.tell(entry?.summary);
    return character;
  }

  const drawSheet = coalesced(async () => {
    const now = chosen();
    const asOf = indexInAddress("asOf");
    time.node.hidden = !now;
    if (!now) return fill(holder, el("p.empty", say("There are no characters yet.", "Персонажей пока нет.")));
    if (asOf === null) time.tell(null);
    const character = asOf === null ? now : await pastOf(now.id, Math.min(asOf, table.headIndex));
    if (!character) {
      return fill(
        holder,
        el("p.empty", say(`${now.name} had not appeared yet.`, `Персонажа «${now.name}» тогда ещё не было.`)),
      );
    }
    fill(holder, await sheetOf(table, character));
  });

  function show() {
    const current = chosen();
    const item = (each) =>
      el("li.card", { "aria-current": each === current && "true" }, characterRow(each, "cast"));
    fill(list, [...table.characters.values()].map(item));
    time.show();
    drawSheet();
  }

  const node = el("div.stack", list, table.mayPlay && el("div.actions", create, roster), time.node, holder);
  table.on("state", () => node.isConnected && show());
  table.on("entry", time.show);
  return { node, show };
}

/** The slider's right end is the present. */
function timeMachine(table, moved) {
  const label = say("As of entry", "На момент записи");
  const move = (asOf) => {
    setAddress({ asOf });
    show();
    moved();
  };
  const slider = el("input", {
    type: "range",
    min: 0,
    "aria-label": say("Move through the log", "Перемотка журнала"),
    oninput: () => move(slider.value === slider.max ? null : slider.value),
  });
  const typed = numberInput("asOf", {
    min: 0,
    placeholder: say("now", "сейчас"),
    oninput: () => move(typed.value),
  });
  const now = button("", say("Now", "Сейчас"), () => move(null));
  const caption = el("p.hint");

  function show() {
    const asOf = indexInAddress("asOf");
    slider.max = typed.max = table.headIndex;
    slider.value = asOf ?? table.headIndex;
    if (document.activeElement !== typed) typed.value = asOf ?? "";
    node.dataset.past = asOf !== null;
  }
  const node = el("div.card.time-machine", el("div.toolbar", field(label, typed), slider, now), caption);
  return { node, show, tell: (summary) => fill(caption, summary) };
}
