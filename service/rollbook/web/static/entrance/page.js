// The page for somebody with no working token.

import { el } from "../base/dom.js";
import { explain } from "../base/feedback.js";
import { button, field, form, row, submit, textInput } from "../base/forms.js";
import { roleName, say } from "../base/language.js";
import { masthead } from "../base/masthead.js";
import { die } from "../timeline/dice.js";
import { forgetToken, rememberedSeats } from "./seats.js";

const SHOWPIECES = [4, 6, 20, 12, 8].map((sides) => ({ sides, face: sides === 6 ? 5 : sides }));

/** People paste the whole link as often as the token. */
const tokenIn = (text) => new URLSearchParams(text.split("#")[1]).get("token") ?? text;

export function entrancePage(controls, error) {
  document.title = "Rollbook";
  const enter = (values) => controls.enter(tokenIn(values.get("token").trim()));
  const token = textInput("token", { type: "password", required: true, placeholder: "rb_…" });
  const seats = rememberedSeats();
  return el(
    "div",
    masthead(controls, el("h1", "Rollbook")),
    el(
      "main.narrow",
      el(
        "section.welcome",
        el("div.dice", { "aria-hidden": "true" }, SHOWPIECES.map(die)),
        el("h2", say("Every roll, on the record", "Каждый бросок — в летописи")),
        el(
          "p",
          say(
            "Follow the game as it is played, look back over the campaign, and check for yourself that the dice were fair.",
            "Следите за игрой, перечитывайте кампанию и сами проверяйте, что кости были честными.",
          ),
        ),
      ),
      form(
        ".card.stack",
        enter,
        row(field(say("Your token or link", "Токен или ссылка"), token), submit(say("Enter", "Войти"))),
        error && el("p.problem", { role: "alert" }, explain(error)),
        el(
          "p.hint",
          say(
            "Players get a link from their GM. To create a campaign, use the operator’s token, which the server prints when it starts.",
            "Игроки получают ссылку у ведущего. Чтобы создать кампанию, введите токен оператора: сервер печатает его при запуске.",
          ),
        ),
      ),
      seats.length > 0 &&
        el(
          "section.card",
          el("h2", say("Remembered in this browser", "Сохранено в этом браузере")),
          el(
            "ul.rows",
            seats.map((seat) => seatRow(seat, controls)),
          ),
        ),
    ),
  );
}

function seatRow({ token, title, name, role }, controls) {
  const forget = () => {
    forgetToken(token);
    return controls.redraw();
  };
  return el(
    "li",
    el("div.grow", el("strong", title), el("p.hint", `${name}, ${roleName(role)}`)),
    button(".quiet", say("Forget", "Забыть"), forget),
    button("", say("Open", "Открыть"), () => controls.enter(token)),
  );
}
