// Playing by keyboard.

import { byId } from "./dom.js";
import { defaultControl } from "./questions.js";

const find = (selector) => document.querySelector(selector);
const card = () => document.activeElement.closest(".question") ?? find(".question");

function press(control) {
  if (!control || control.hidden) return;
  control.focus();
  if (control.matches("button")) control.click();
}

function toggleMore() {
  const more = card()?.querySelector("details");
  if (!more) return;
  more.open = !more.open;
  (more.open ? more.querySelector("select") : card().querySelector("[data-default]")).focus();
}

const toQuestion = () => (defaultControl() ?? byId("questions")).focus();

const KEYS = {
  m: toggleMore,
  q: toQuestion,
  f: () => (find("#board button") ?? byId("board")).focus(),
  s: () => find("#story [tabindex='0']")?.focus(),
};

// A tool's key leaves focus where it is, so that Enter goes on answering once its dialog closes.
function actionFor({ key, target }) {
  if (key === "Escape") return toQuestion;
  // The box for dice has no use for letters.
  const typing = target.matches("input:not([type=checkbox]), select, textarea");
  if (typing && !(target.matches(".typed input") && /^[a-z]$/i.test(key))) return null;
  if (key === "Enter")
    return target.matches("button, a, summary, input") ? null : () => press(defaultControl());
  if (/^[1-9]$/.test(key)) return () => press(card()?.querySelector(`[data-key="${key}"]`));
  if (!/^[a-z]$/i.test(key)) return null;
  const tool = find(`[aria-keyshortcuts="${key.toLowerCase()}"]:not([hidden])`);
  return tool ? () => tool.click() : KEYS[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  // A held Enter would play the fight out.
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea"))
    return event.preventDefault();
  const action = !find("dialog[open]") && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) action();
});
