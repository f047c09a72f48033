// A GM's settings: the campaign's own, its game's options or file, and its webhooks.

import { coalesced } from "../base/chores.js";
import { el, fill, saveFile } from "../base/dom.js";
import { ask, button, field, form, row, select, submit, textInput, tick } from "../base/forms.js";
import { LANGUAGES, say } from "../base/language.js";
import { textToCopy } from "../base/links.js";
import { fieldValues, formFields } from "../forms/fields.js";
import { gameFileEditor } from "../forms/game-file.js";

const save = (table, changes) => table.write("", changes, { method: "PATCH" });

function askForSettings(table) {
  const { name, language, physicalDice, lockSheets } = table.campaign;
  const fields = [
    row(
      field(
        say("Campaign’s name", "Название"),
        textInput("name", { required: true, maxlength: 200, value: name }),
      ),
      field(say("Language", "Язык"), select("language", LANGUAGES, { chosen: language })),
    ),
    tick(
      "physicalDice",
      "on",
      say("Players may type in physical dice", "Игроки могут вводить результаты настоящих костей"),
      { checked: physicalDice },
    ),
    tick("lockSheets", "on", say("Only a GM changes a sheet", "Листы меняет только ведущий"), {
      checked: lockSheets,
    }),
  ];
  ask(say("Settings", "Настройки"), fields, say("Save", "Сохранить"), (values) =>
    save(table, {
      name: values.get("name"),
      language: values.get("language"),
      physicalDice: values.has("physicalDice"),
      lockSheets: values.has("lockSheets"),
    }),
  );
}

async function askForRules(table) {
  const [described, held] = await Promise.all(
    ["options-form", "options-fields"].map((route) => table.api.all(table.path(route))),
  );
  const source = held.find(({ key }) => key === "source")?.values[0];
  const fields = formFields(
    described.filter(({ key }) => key !== "source"),
    held,
  );
  const download = () =>
    saveFile(`${table.campaign.name}.toml`, new Blob([dialog.querySelector("textarea").value]));
  const file = source && [
    gameFileEditor(table.api, source),
    el("div", button(".quiet", say("Download the file", "Скачать файл"), download)),
  ];
  const dialog = ask(say("The rules", "Правила"), [fields, file], say("Save", "Сохранить"), (values) => {
    const text = values.get("source")?.replaceAll("\r\n", "\n");
    const edited =
      source && text !== source.replaceAll("\r\n", "\n") ? [{ key: "source", values: [text] }] : [];
    return save(table, { options: { fields: [...fieldValues(fields, { whole: true }), ...edited] } });
  });
  dialog.classList.add("wide");
}

export const settingsCard = (table) =>
  el(
    "section.card.stack",
    el("h2", say("The campaign", "Кампания")),
    el(
      "div.actions",
      button("", say("Settings", "Настройки"), () => askForSettings(table)),
      button("", say("The rules", "Правила"), () => askForRules(table)),
    ),
  );

export function webhooksCard(table) {
  const [list, secret] = [el("ul.rows"), el("div")];
  const line = ({ id, url, disabled, lastError }) =>
    el(
      "li",
      el(
        "div.grow",
        el("strong", new URL(url).host),
        el("p.hint", disabled && say("stopped. ", "остановлен. "), lastError),
      ),
      button(".quiet", say("Remove", "Убрать"), async () => {
        await table.api.send(table.path(`webhooks/${id}`), {}, { method: "DELETE" });
        await draw();
      }),
    );
  const draw = coalesced(async () => fill(list, (await table.api.all(table.path("webhooks"))).map(line)));
  async function add(values, node) {
    const added = await table.api.send(table.path("webhooks"), {
      url: values.get("url"),
      format: values.get("format"),
    });
    const hint = say(
      "It signs each delivery, and is shown only now.",
      "Им подписана каждая доставка. Он показывается один раз.",
    );
    fill(
      secret,
      values.get("format") === "STANDARD" && textToCopy(say("The secret", "Секрет"), added.secret, hint),
    );
    node.reset();
    await draw();
  }
  draw();
  const formats = [
    ["DISCORD", "Discord"],
    ["STANDARD", say("Signed JSON", "JSON с подписью")],
  ];
  return el(
    "section.card.stack",
    el("h2", say("Webhooks", "Вебхуки")),
    el(
      "p.hint",
      say(
        "Each public entry is sent to this address.",
        "Каждая открытая запись отправляется по этому адресу.",
      ),
    ),
    form(
      "",
      add,
      row(
        field(say("Address", "Адрес"), textInput("url", { type: "url", required: true })),
        field(say("Format", "Формат"), select("format", formats)),
        submit(say("Add", "Добавить")),
      ),
    ),
    secret,
    list,
  );
}
