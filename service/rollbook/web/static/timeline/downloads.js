// The log as a file. An export needs the token in a header, so it cannot be a plain link.

import { address } from "../base/address.js";
import { el, saveFile } from "../base/dom.js";
import { button, tick } from "../base/forms.js";
import { icon } from "../base/icons.js";
import { say, timeZone } from "../base/language.js";

export const logName = (table) => `rollbook-${table.campaign.id}.jsonl`;

export function downloadMenu(table) {
  const formats = [
    ["markdown", "md", say("Chronicle (Markdown)", "Летопись (Markdown)")],
    ["csv", "csv", say("Spreadsheet (CSV)", "Таблица (CSV)")],
    ["jsonl", "jsonl", say("Signed log (JSON Lines)", "Подписанный журнал (JSON Lines)")],
  ];
  const opener = el("summary.button", icon("download"), el("span.words", say("Download", "Скачать")));
  const close = () => {
    menu.open = false;
    opener.focus();
  };
  const item = ([format, ending, words]) =>
    button(".quiet", words, async () => {
      const readable = format !== "jsonl" && {
        timeZone: timeZone(),
        playSession: address().get("playSession"),
      };
      const query = { format, ...readable, public: menu.querySelector("input")?.checked };
      const response = await table.api.open(table.path("export"), { query });
      saveFile(readable ? `${table.campaign.name}.${ending}` : logName(table), await response.blob());
      close();
    });
  const onkeydown = ({ key }) => key === "Escape" && close();
  const menu = el(
    "details.menu",
    { onkeydown },
    opener,
    el("div.card", formats.map(item), table.mayPlay && tick("", "", say("Without secrets", "Без тайн"))),
  );
  addEventListener("pointerdown", ({ target }) => (menu.open &&= menu.contains(target)), {
    signal: table.api.signal,
  });
  return menu;
}
