// The verifier's result in plain words.

import { el } from "../base/dom.js";
import { button } from "../base/forms.js";
import { icon } from "../base/icons.js";
import { entries, number, say } from "../base/language.js";

const reasons = () => ({
  format: say("The server sent something that is no Rollbook log.", "Сервер прислал не журнал Rollbook."),
  unfinished: say(
    "The log ends without a receipt. Try again, in case the download broke off.",
    "В конце журнала нет квитанции. Возможно, загрузка оборвалась: попробуйте ещё раз.",
  ),
  malformed: say(
    "An entry does not have the form that the log’s format demands.",
    "Запись не соответствует формату журнала.",
  ),
  index: say("An entry is missing or out of place.", "Запись пропущена или стоит не на своём месте."),
  time: say(
    "An entry’s time is invalid, or earlier than the one before.",
    "Время записи неверно или идёт вспять.",
  ),
  seal: say(
    "A sealed entry was opened to something other than what was sealed.",
    "Под печатью оказалось не то, что было запечатано.",
  ),
  root: say(
    "The entries are not those that the receipt was signed for.",
    "Записи не совпадают с теми, на которые выдана квитанция.",
  ),
  signature: say(
    "A receipt was not signed with the campaign’s key.",
    "Квитанция подписана не ключом кампании.",
  ),
  kept: say(
    "The log contradicts a receipt that this browser kept: its past has been changed.",
    "Журнал противоречит сохранённой квитанции: его прошлое изменили.",
  ),
  short: say(
    "The log is shorter than a receipt that this browser kept: entries have been removed.",
    "Журнал короче сохранённой квитанции: из него удалили записи.",
  ),
  order: say("Play sessions do not open and close in order.", "Нарушен порядок начала и окончания встреч."),
  reused: say(
    "A play session’s commitment is invalid, or was used before.",
    "Обязательство встречи неверно или уже использовалось.",
  ),
  commitment: say(
    "A revealed seed is not the one that the server had committed to.",
    "Раскрыто не то зерно, которое сервер обязался использовать.",
  ),
  dice: say("A roll’s dice are not those that its seed gives.", "Кости в броске не те, которые даёт зерно."),
  lane: say("A roll drew on the wrong seed.", "Бросок сделан не из того зерна."),
  skipped: say("A roll was skipped or drawn twice.", "Бросок пропущен или сделан дважды."),
  cut: say(
    "Somebody who is no player chose what to mix into the dice.",
    "Кости перемешал тот, кто не является игроком.",
  ),
  shown: say(
    "The timeline showed other dice than the signed log holds.",
    "В хронике показаны не те кости, что в подписанном журнале.",
  ),
});

const verdict = (tone, name, title, words) =>
  el("div.finding", { "data-tone": tone }, icon(name), el("div", el("h3", title), el("p", words)));

export function failure({ reason, index }) {
  const place = index === null ? "" : say(` See entry ${index}.`, ` См. запись ${index}.`);
  return verdict(
    "bad",
    "warning",
    say("The log does not hold", "Журнал не прошёл проверку"),
    reasons()[reason] + place,
  );
}

const notChecked = (words) => verdict("warning", "warning", say("Not checked", "Не проверено"), words);

/** The verdict on a log in which no fault was found. Anybody can continue a log under a key of their own. */
function conclusion({ unknown, imports }, summary, { trustedKey, trust }) {
  const moved = imports.at(-1);
  if (unknown)
    return notChecked(
      say(
        `Entries of an unknown version, kind or game system: ${number(unknown)}. They are false, or need a newer Rollbook.`,
        `Записей неизвестной версии, вида или системы: ${number(unknown)}. Они подложные или требуют более новой версии Rollbook.`,
      ),
    );
  if (!moved || moved.publicKey === trustedKey)
    return verdict("good", "verify", say("The log holds", "Журнал в порядке"), summary);
  return [
    notChecked(
      say(
        `From entry ${moved.index} on, another key signs the log. Anybody with an export can continue it so. Trust this key only if your own group moved the campaign here:`,
        `С записи ${moved.index} журнал подписан другим ключом. Так продолжить его может любой, у кого есть выгрузка. Доверяйте этому ключу, только если кампанию перенесла сюда ваша группа:`,
      ),
    ),
    el("pre", { tabindex: 0 }, moved.publicKey),
    el(
      "div",
      button("", say("Trust the new key", "Доверять новому ключу"), () => trust(moved.publicKey)),
    ),
  ];
}

/** `keys` has the `trustedKey` of a moved campaign, and `trust` to name one. */
export function findings(report, kept, keys) {
  const {
    receipt,
    closed,
    verified,
    awaiting,
    hidden,
    abandoned,
    sealed,
    seeded,
    physical,
    external,
    voided,
    imports,
  } = report;
  const last = Math.max(...kept.map(({ size }) => size)) - 1;
  const moves = imports.map(({ index }) => index).join(", ");
  const lines = [
    [
      "good",
      receipt.size,
      say("Entries signed", "Подписано записей"),
      say(
        "All are in order, and the campaign’s key signed exactly these.",
        "Все идут по порядку, и ключ кампании подписал именно их.",
      ),
    ],
    [
      "good",
      closed,
      say("Seeds revealed", "Раскрыто зёрен"),
      say(
        "Each closed play session used the seed that it had committed to.",
        "Каждая оконченная встреча использовала обещанное заранее зерно.",
      ),
    ],
    [
      "good",
      verified,
      say("Rolls recomputed", "Пересчитано бросков"),
      say(
        "Every die is the one that its seed gives, and none was skipped.",
        "Каждая кость совпала с зерном, пропусков нет.",
      ),
    ],
    [
      "wait",
      awaiting,
      say("Rolls awaiting their seed", "Бросков ждут зерна"),
      say(
        "They can be checked once the GM closes this play session.",
        "Их можно будет проверить, когда ведущий закончит эту встречу.",
      ),
    ],
    [
      "wait",
      hidden,
      say("Rolls awaiting a hidden seed", "Бросков ждут скрытого зерна"),
      say(
        "They were rolled in secret. The GM can reveal that play session’s hidden seed.",
        "Они сделаны втайне. Ведущий может раскрыть скрытое зерно той встречи.",
      ),
    ],
    [
      "warning",
      abandoned,
      say("Rolls abandoned", "Бросков без зерна"),
      say(
        "The campaign was moved in mid-session, so their seed is lost.",
        "Кампанию перенесли посреди встречи, и её зерно утрачено.",
      ),
    ],
    [
      "warning",
      imports.length,
      say("Changes of key", "Смен ключа"),
      say(
        `The log was imported at entry ${moves}.`,
        `Журнал импортировали (запись ${moves}).`,
      ),
    ],
    [
      "warning",
      seeded,
      say("Rolls from a chosen seed", "Бросков из заданного зерна"),
      say("Whoever chose the seed could foresee them.", "Тот, кто выбрал зерно, мог их предвидеть."),
    ],
    [
      "note",
      physical,
      say("Rolls of physical dice", "Бросков настоящих костей"),
      say(
        "They were typed in, so only those at the table can vouch for them.",
        "Их ввели вручную; поручиться могут только сидевшие за столом.",
      ),
    ],
    [
      "note",
      external,
      say("Rolls made elsewhere", "Бросков, сделанных не здесь"),
      say("They were only recorded here, which proves nothing.", "Здесь их только записали, это ничего не доказывает."),
    ],
    [
      "note",
      sealed,
      say("Entries sealed to you", "Записей скрыто от вас"),
      say(
        "You cannot read them, but nobody can change them either.",
        "Прочитать их нельзя, но и подменить тоже.",
      ),
    ],
    [
      "note",
      voided,
      say("Entries voided", "Записей отменено"),
      say("They stay in the log, each with its reason.", "Они остаются в журнале вместе с причиной отмены."),
    ],
  ];
  const line = ([name, amount, title, words]) =>
    el(
      "li",
      { "data-tone": { good: "good", warning: "warning" }[name] ?? "plain" },
      icon(name),
      el("div", el("strong", `${title}: ${number(amount)}`), el("p.hint", words)),
    );
  const summary = say(
    `${entries(receipt.size)} checked. Nothing up to entry ${last} has changed since this browser saw it. Whether outcomes and effects follow the game’s rules is not checked here.`,
    `Проверено: ${entries(receipt.size)}. До записи ${last} включительно ничего не изменилось с тех пор, как их видел этот браузер. Соответствие исходов и эффектов правилам игры здесь не проверяется.`,
  );
  return [
    conclusion(report, summary, keys),
    el("ul.findings", lines.filter(([, amount]) => amount > 0).map(line)),
  ];
}

export function lacking(feature) {
  const why =
    feature === "WebCrypto"
      ? say(
          "Browsers offer WebCrypto only over HTTPS or on localhost, and this page came over plain HTTP. Ask the operator for an HTTPS address.",
          "Браузеры дают WebCrypto только по HTTPS или на localhost, а эта страница открыта по обычному HTTP. Попросите у оператора адрес с HTTPS.",
        )
      : say(
          "This browser cannot check Ed25519 signatures. A newer one can.",
          "Этот браузер не умеет проверять подписи Ed25519. Обновите его.",
        );
  const instead = say(
    "Receipts are still kept, and you can check the downloaded log with the command below.",
    "Квитанции всё равно сохраняются, а скачанный журнал можно проверить командой ниже.",
  );
  return verdict(
    "warning",
    "warning",
    say("Verify cannot run here", "Здесь проверка недоступна"),
    `${why} ${instead}`,
  );
}
