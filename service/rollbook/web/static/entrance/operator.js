// The operator's desk: creating campaigns, and letting a GM back into one.

import { linkFor } from "../base/address.js";
import { el, fill } from "../base/dom.js";
import {
  ask,
  button,
  field,
  form,
  linkToCopy,
  row,
  select,
  submit,
  textIn,
  textInput,
  tick,
} from "../base/forms.js";
import { currentLanguage, dateOf, say } from "../base/language.js";
import { iconButton, masthead } from "../base/masthead.js";

const nameInput = (name) => textInput(name, { required: true, maxlength: 200 });

export async function operatorPage(api, controls) {
  document.title = "Rollbook";
  const [listed, campaigns] = await Promise.all([api.get("systems"), api.all("campaigns")]);
  const systems = new Map(listed.nodes.map(({ id, name }) => [id, name]));
  const issued = el("section.card.stack", { hidden: true });
  const list = el("ul.rows");

  function hand(campaign, token) {
    const open = button(".primary", say("Open the campaign", "Открыть кампанию"), () =>
      controls.enter(token),
    );
    fill(
      issued,
      el("h2", campaign.name),
      linkToCopy(say("The GM’s link", "Ссылка ведущего"), linkFor(token)),
      el("div", open),
    );
    issued.hidden = false;
    // After any dialog has given the focus back.
    setTimeout(() => open.focus());
  }

  function addGm(campaign) {
    const title = say("Add a GM", "Добавить ведущего");
    ask(title, field(say("Name", "Имя"), nameInput("name")), say("Add", "Добавить"), async (values) => {
      const added = await api.send(`campaigns/${campaign.id}/members`, {
        name: values.get("name"),
        role: "GM",
      });
      hand(campaign, added.token);
    });
  }

  const campaignRow = (campaign) =>
    el(
      "li",
      el(
        "div.grow",
        el("strong", campaign.name),
        el("p.hint", `${systems.get(campaign.system)} · ${dateOf(campaign.createdAt)}`),
      ),
      button("", say("Add a GM", "Добавить ведущего"), () => addGm(campaign)),
    );
  fill(list, campaigns.reverse().map(campaignRow));

  async function create(values, node) {
    const { campaign, token } = await api.send("campaigns", {
      name: values.get("name"),
      system: values.get("system"),
      gmName: textIn(values, "gmName") ?? say("GM", "Ведущий"),
      language: values.get("language"),
      physicalDice: values.has("physicalDice"),
    });
    node.reset();
    list.prepend(campaignRow(campaign));
    hand(campaign, token);
  }

  const leave = iconButton("leave", say("Leave", "Выйти"), () => controls.enter());
  return el(
    "div",
    masthead(controls, [el("h1", "Rollbook"), el("p", say("Operator", "Оператор"))], leave),
    el(
      "main.narrow",
      creationForm(systems, create),
      issued,
      el("section.card.listing", el("h2", say("Campaigns", "Кампании")), list),
    ),
  );
}

function creationForm(systems, create) {
  const languages = [
    ["EN", "English"],
    ["RU", "Русский"],
  ];
  if (currentLanguage() === "RU") languages.reverse();
  return form(
    ".card.stack",
    create,
    el("h2", say("New campaign", "Новая кампания")),
    row(
      field(say("Campaign’s name", "Название"), nameInput("name")),
      field(say("Game system", "Система"), select("system", [...systems])),
    ),
    row(
      field(say("GM’s name", "Имя ведущего"), textInput("gmName", { maxlength: 200 })),
      field(say("Language", "Язык"), select("language", languages)),
    ),
    tick(
      "physicalDice",
      "on",
      say("Players may type in physical dice", "Игроки могут вводить результаты настоящих костей"),
    ),
    el("div", submit(say("Create campaign", "Создать кампанию"))),
  );
}
