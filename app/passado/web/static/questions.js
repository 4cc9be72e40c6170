// The open questions. A card is drawn once and left alone until its question changes.

import { choices, forgetDraft, typedDice } from "./answers.js";
import { byId, capitalized, el, setText, sync } from "./dom.js";
import { notify, onSubmit, openDialog } from "./forms.js";
import { fighterIn, outcome, waitingFor } from "./frame.js";
import { tell, view } from "./live.js";

// When someone else answers first, a press that was meant for the old question must not answer the new one.
const SETTLING_MS = 500;

const panel = byId("questions");
const answering = new Set();
let open = [];

export const defaultControl = () => panel.querySelector("[data-default]");

function drawCard(question) {
  const fault = el("p.fault", { role: "alert" });
  const refuse = (why) => setText(fault, why);
  const post = (body) => tell("/answers", { question: question.id, ...body });

  async function answer(body) {
    if (answering.has(question.id) || card.ariaDisabled === "true") return;
    if (question.kind === "close") return openDialog("closing", () => post(body));
    answering.add(question.id);
    card.ariaBusy = "true";
    refuse("");
    try {
      await post(body);
    } catch (error) {
      if (error.status === 409) notify("Someone else answered that first.");
      else refuse(error.message);
    } finally {
      answering.delete(question.id);
      card.ariaBusy = "false";
    }
  }

  const fighter = fighterIn(view.state, question.fighter);
  const named = fighter && question.prompt.startsWith(`${fighter.name}: `);
  const [heading, ...more] = named
    ? [fighter.name, capitalized(question.prompt.slice(fighter.name.length + 2))]
    : question.prompt.split(/(?<=\?) /);
  const anothers = fighter?.run_by === "player" && view.state.you.role === "gm";
  const card = el(
    "div.card.question",
    {
      role: "group",
      "aria-label": question.prompt,
      "data-kind": question.kind,
      "data-question": question.id,
    },
    el("header", {}, el("h3", {}, heading), el("p.prompt", {}, more.join(" "))),
    question.dice ? typedDice(question, answer, refuse) : choices(question, answer),
    fault,
    anothers && el("p.small", {}, "This is the player’s to answer, but you may."),
    el("p.small.due"),
  );
  return card;
}

function settle(cards) {
  for (const card of cards) card.ariaDisabled = "true";
  setTimeout(() => cards.forEach((card) => card.removeAttribute("aria-disabled")), SETTLING_MS);
}

export function showQuestions({ state, questions }) {
  const [before, now] = [open, questions.map((one) => one.id)];
  const gone = before.filter((id) => !now.includes(id));
  const snatched = gone.some((id) => !answering.has(id));
  gone.forEach(forgetDraft);
  open = now;
  sync(byId("asked"), questions, drawCard, (one) => JSON.stringify({ ...one, due: null }));
  const cards = [...byId("asked").children];
  if (snatched) settle(cards);
  questions.forEach(({ due }, place) => {
    const when = due && new Date(due).toLocaleTimeString();
    setText(cards[place].querySelector(".due"), when ? `Orders will answer at ${when}.` : "");
  });

  const idle = state.closed
    ? `${outcome(state)}. The fight is closed, and its log is open to all.`
    : `${waitingFor(state)}…`;
  byId("waiting").hidden = questions.length > 0;
  setText(byId("waiting"), idle);
  setText(byId("announced"), questions.map((one) => one.prompt).join(" ") || idle);
  const scrolledPast = state.you.role === "player" && panel.getBoundingClientRect().bottom < 0;
  if (scrolledPast && now.some((id) => !before.includes(id))) notify("Your move, at the top of the page.");
  // Focus rests on the panel between questions, and moves only from there.
  if (document.activeElement === panel) defaultControl()?.focus({ preventScroll: true });
}

onSubmit(byId("phrase"), async () => {
  await tell("/phrases", { phrase: byId("phrase").elements.phrase.value });
  byId("phrase").reset();
  notify("Your phrase has cut the dice.");
});
