// The log as a file. An export needs the token in a header, so it cannot be a plain link.

import { el, saveFile } from "../base/dom.js";
import { button } from "../base/forms.js";
import { icon } from "../base/icons.js";
import { say } from "../base/language.js";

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
      const response = await table.api.open(table.path("export"), { query: { format } });
      saveFile(`${table.campaign.name}.${ending}`, await response.blob());
      close();
    });
  const onkeydown = ({ key }) => key === "Escape" && close();
  const menu = el("details.menu", { onkeydown }, opener, el("div.card", formats.map(item)));
  addEventListener("pointerdown", ({ target }) => (menu.open &&= menu.contains(target)), {
    signal: table.api.signal,
  });
  return menu;
}
