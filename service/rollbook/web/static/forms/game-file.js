// An editor for a game file, which shows each fault at its line.

import { coalesced } from "../base/chores.js";
import { el, fill } from "../base/dom.js";
import { attempt } from "../base/feedback.js";
import { button, field, textArea } from "../base/forms.js";
import { say } from "../base/language.js";

const TYPING_PAUSE = 400;

/** Its text is the form's `source`. */
export function gameFileEditor(api, source) {
  const text = textArea("source", source, {
    rows: 16,
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
  });
  const gutter = el("div.gutter", { "aria-hidden": "true" });
  const verdict = el("ul.stack.faults", { "aria-live": "polite" });

  function goTo(line) {
    const lines = text.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    text.focus();
    text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    text.scrollTop = (gutter.children[line - 1]?.offsetTop ?? 0) - text.clientHeight / 2;
  }

  function number(faults = []) {
    const lines = new Set(faults.map(({ line }) => line));
    fill(
      gutter,
      text.value.split("\n").map((_, place) => el("span", { "data-fault": lines.has(place + 1) }, place + 1)),
    );
    gutter.scrollTop = text.scrollTop;
  }

  const review = coalesced(async () => {
    const { faults } = await api.send("game-reviews", { source: text.value });
    number(faults);
    const item = ({ line, message }) =>
      el(
        "li.problem",
        button(".link", say(`Line ${line}`, `Строка ${line}`), () => goTo(line)),
        `: ${message}`,
      );
    fill(
      verdict,
      faults.length ? faults.map(item) : el("li.hint", say("The file has no faults.", "В файле нет ошибок.")),
    );
  });

  let typing;
  text.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(review, TYPING_PAUSE);
  });
  text.addEventListener("scroll", () => (gutter.scrollTop = text.scrollTop));
  const upload = el("input", {
    type: "file",
    accept: ".toml,.txt",
    onchange: () =>
      attempt(async () => {
        text.value = (await api.send("game-sources", upload.files[0])).source;
        await review();
      }),
  });
  number();
  const labelled = field(say("The file’s text", "Текст файла"), text);
  labelled.append(el("div.editor", gutter, text));
  return el("div.stack", field(say("Game file", "Файл игры"), upload), labelled, verdict);
}
