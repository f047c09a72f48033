// Tells the reader what came of something.

import { ApiError } from "./api.js";
import { el } from "./dom.js";
import { say } from "./language.js";

const SHOWN_FOR = 7000;

export function toast(content, tone = "plain") {
  const note = el("div.toast", { "data-tone": tone, onclick: () => note.remove() }, content);
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), SHOWN_FOR);
}

/** The API explains itself in English only, so a Russian reader is first told what kind of refusal it is. */
export function explain(error) {
  if (!(error instanceof ApiError))
    return `${say("Something went wrong:", "Что-то пошло не так:")} ${error.message}`;
  if (error.status === 401) {
    return say(
      "This token is unknown or revoked. Ask the GM for a new link.",
      "Токен неизвестен или отозван. Попросите у ведущего новую ссылку.",
    );
  }
  if (!error.code)
    return say("The server does not answer. Try again.", "Сервер не отвечает. Попробуйте ещё раз.");
  const kind = {
    FORBIDDEN: "Недостаточно прав",
    NOT_FOUND: "Не найдено",
    INVALID_INPUT: "Ошибка в запросе",
    RULE_VIOLATION: "Правила этого не допускают",
    CONFLICT: "Положение дел изменилось",
  }[error.code];
  return say(error.message, `${kind ?? "Сервер отказал"}. ${error.message}`);
}

/** Runs a task that nobody awaits, and shows its failure. */
export async function attempt(task) {
  try {
    await task();
  } catch (error) {
    if (error.name !== "AbortError") toast(explain(error), "bad");
  }
}
