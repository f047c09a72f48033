// The members, and for a GM their links.

import { linkFor } from "../base/address.js";
import { el, fill } from "../base/dom.js";
import { ask, button, field, form, linkToCopy, row, select, submit, textInput } from "../base/forms.js";
import { roleName, say } from "../base/language.js";
import { avatar } from "../characters/vitals.js";

export function membersCard(table) {
  const list = el("ul.rows");
  const issued = el("div");

  function hand({ member, token }) {
    fill(issued, linkToCopy(say(`Link for ${member.name}`, `Ссылка: ${member.name}`), linkFor(token)));
    // After any dialog has given the focus back.
    setTimeout(() => issued.querySelector("input").focus());
  }

  async function invite(values, node) {
    hand(await table.write("members", Object.fromEntries(values)));
    node.reset();
  }

  function change({ id, name }, words, warning, changes) {
    const confirm = () =>
      ask(name, el("p", warning), words, async () => {
        const answer = await table.write(`members/${id}`, changes, "PATCH");
        if (answer.token) hand(answer);
      });
    return button(".quiet", words, confirm, { "data-key": `${id}-${words}` });
  }

  function memberRow(member) {
    const isOther = table.isGm && member.id !== table.me.id;
    const renewal = say("Their old link stops working.", "Прежняя ссылка перестанет работать.");
    const loss = say(
      "They lose their access. Their entries stay.",
      "Участник потеряет доступ. Его записи останутся.",
    );
    return el(
      "li",
      avatar(member),
      el(
        "div.grow",
        el("strong", member.name),
        el("p.hint", member.revoked ? say("revoked", "доступ отозван") : roleName(member.role)),
      ),
      isOther &&
        el(
          "div.actions",
          change(member, say("New link", "Новая ссылка"), renewal, { newToken: true, revoked: false }),
          !member.revoked && change(member, say("Revoke", "Отозвать"), loss, { revoked: true }),
        ),
    );
  }
  table.watch(() => fill(list, table.campaign.members.map(memberRow)));

  const roles = ["PLAYER", "SPECTATOR", "GM"].map((role) => [role, roleName(role)]);
  const invitation = row(
    field(say("Whom to invite", "Кого пригласить"), textInput("name", { required: true, maxlength: 200 })),
    field(say("Role", "Роль"), select("role", roles)),
    submit(say("Make a link", "Создать ссылку")),
  );
  return el(
    "section.card.stack",
    el("h2", say("At the table", "За столом")),
    table.isGm && form("", invite, invitation),
    issued,
    list,
  );
}
