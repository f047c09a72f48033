// The dialogs that make, change and copy a character.

import { goTo } from "../base/address.js";
import { el } from "../base/dom.js";
import {
  ask,
  byName,
  field,
  numberIn,
  numberInput,
  row,
  select,
  textArea,
  textIn,
  textInput,
} from "../base/forms.js";
import { say } from "../base/language.js";
import { fieldValues, formFields } from "../forms/fields.js";

function identityFields(table, character) {
  const players = table.campaign.members.filter(
    ({ id, role, revoked, delegate }) =>
      (role === "PLAYER" && !revoked && !delegate) || id === character?.ownerId,
  );
  const exposures = [
    ...(character ? [] : [["", say("As usual", "Как обычно")]]),
    ["OPEN", say("The whole sheet", "Весь лист")],
    ["NAME_ONLY", say("The name only", "Только имя")],
    ["HIDDEN", say("Nothing", "Ничего")],
  ];
  return row(
    field(say("Name", "Имя"), textInput("name", { required: true, maxlength: 200, value: character?.name })),
    table.isGm && [
      field(
        say("Played by", "Кто играет"),
        select("ownerId", [["", say("Nobody", "Никто")], ...byName(players)], { chosen: character?.ownerId }),
      ),
      field(
        say("Others know", "Другим известно"),
        select("exposure", exposures, { chosen: character?.exposure }),
      ),
    ],
  );
}

const storyFields = (character) => [
  field(
    say("Description", "Описание"),
    textArea("description", character?.description ?? "", { maxlength: 10_000 }),
  ),
  field(
    say("Tags, with commas between", "Метки через запятую"),
    textInput("tags", { value: character?.tags.join(", ") }),
  ),
];

const identityIn = (values) => ({
  name: values.get("name"),
  description: textIn(values, "description"),
  tags: values
    .get("tags")
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean),
  ...(values.has("ownerId") && { ownerId: textIn(values, "ownerId"), exposure: textIn(values, "exposure") }),
});

async function sheetFields(table, values) {
  const node = formFields(await table.api.all(table.path("sheet-form")), values);
  return { node, read: () => ({ fields: fieldValues(node, { whole: Boolean(values) }) }) };
}

export async function askToCreate(table) {
  const sheet = await sheetFields(table, null);
  const fields = [identityFields(table), sheet.node, storyFields()];
  ask(say("New character", "Новый персонаж"), fields, say("Create", "Создать"), async (values) => {
    const { character } = await table.write("characters", { ...identityIn(values), sheet: sheet.read() });
    goTo({ sheet: character.id, asOf: null });
  }).classList.add("wide");
}

export async function askToEdit(table, character) {
  const sheet =
    (table.isGm || !table.campaign.lockSheets) && (await sheetFields(table, character.sheetFields));
  const before = JSON.stringify(sheet && sheet.read());
  const told =
    character.exposure === "OPEN" &&
    el("p.hint", say("Everybody will see what changes.", "Все увидят, что изменилось."));
  const fields = [identityFields(table, character), sheet && sheet.node, storyFields(character), told];
  ask(character.name, fields, say("Save", "Сохранить"), (values) => {
    const changed = sheet && JSON.stringify(sheet.read()) !== before && { sheet: sheet.read() };
    return table.write(
      `characters/${character.id}`,
      { ...identityIn(values), ...changed },
      { method: "PATCH" },
    );
  }).classList.add("wide");
}

export function askToCopy(table, { id, name }) {
  const count = field(say("How many", "Сколько"), numberInput("count", { value: 1, min: 1, required: true }));
  ask(name, count, say("Copy", "Копировать"), (values) =>
    table.write(`characters/${id}/copies`, { count: numberIn(values, "count") }),
  );
}
