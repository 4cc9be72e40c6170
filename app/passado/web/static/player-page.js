// A player's page: his fighter, his question and his orders first.

import { fighterRow, rowOf, showBoard } from "./board.js";
import { byId, el, setText, sync } from "./dom.js";
import { figures } from "./figures.js";
import { fighterIn, showFrame } from "./frame.js";
import "./keys.js";
import { follow, view } from "./live.js";
import { changeOrders, ordersText } from "./orders.js";
import { showQuestions } from "./questions.js";
import { showLatest, showStory } from "./story.js";

function drawOwn({ row, card }) {
  if (!row) return el("p", {}, "Your fighter is not in this fight: his arrival was undone.");
  const unhurt = card && [
    figures(card, ["dodge", "parry", "block", "dr", "move"]),
    el("p.small", {}, "These are for when he is unhurt."),
  ];
  return el("div", {}, fighterRow(row), unhurt);
}

function showOwn({ state, cards }) {
  const fighter = fighterIn(state, state.you.fighter);
  sync(byId("own"), [{ row: fighter && rowOf(state, fighter), card: cards.get(fighter?.id) }], drawOwn);
  setText(byId("standing"), ordersText(state, fighter ?? {}));
}

byId("change-orders").onclick = () => changeOrders(view.state.you.fighter);
follow(showFrame, showOwn, showQuestions, showLatest(2), showBoard(), showStory);
