// What surrounds every page of a fight: its title, the moment, the receipt and the tools on offer.

import { byId, listed, setText, sideClass } from "./dom.js";
import { copyFrom } from "./keeping.js";

export const words = JSON.parse(document.body.dataset.words);
export const fighterIn = (state, id) => state.fighters.find((one) => one.id === id);
export const sidesIn = (state) => [...new Set(state.fighters.map((one) => one.side))];
export const colorOf = (state, side) => sideClass(sidesIn(state).indexOf(side));
export const outcome = (state) => (state.winner === null ? "No winner" : `Victory to ${state.winner}`);

export function waitingFor(state) {
  const names = state.waiting.map((one) => fighterIn(state, one.fighter)?.name ?? "the GM");
  return `Waiting for ${listed(new Set(names)) || "the GM"}`;
}

function moment(state) {
  if (state.ended) return `${outcome(state)}${state.closed ? " · closed" : ""}`;
  if (!state.second) return "Before the first blow";
  const last = state.second + state.turn_length - 1;
  const when = last > state.second ? `Seconds ${state.second}–${last}` : `Second ${state.second}`;
  const actor = fighterIn(state, state.turn);
  return actor ? `${when} · ${actor.name}’s turn` : when;
}

export function showPowers({ state }) {
  for (const tool of document.querySelectorAll("[data-needs]")) {
    const hide = !state.you.may.includes(tool.dataset.needs);
    if (hide && tool.contains(document.activeElement)) byId("questions")?.focus({ preventScroll: true });
    tool.hidden = hide;
  }
}

export function showFrame({ state, questions }) {
  const title = state.title || "A fight";
  const called = state.you.role === "player" && questions.length ? "Your move · " : "";
  document.title = `${called}${title} · Passado`;
  setText(byId("title"), title);
  setText(byId("moment"), moment(state));
  if (byId("receipt")) setText(byId("receipt"), state.receipt);
  showPowers({ state });
}

byId("copy-receipt")?.addEventListener("click", () => copyFrom(byId("receipt")));
