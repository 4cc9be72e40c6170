// The GM's tools: rulings, undo, arrivals, the time limit and abandoning.

import { modifierText } from "./board.js";
import { byId, el, fill, option, setText } from "./dom.js";
import { bindFighter, isEncounter } from "./fighter-form.js";
import { notify, onOpen, openDialog, setChoices, showChosen, ticked, valueOf, valuesOf } from "./forms.js";
import { fighterIn, sidesIn } from "./frame.js";
import { tell, view } from "./live.js";
import { explained } from "./story.js";
import { receive } from "./tokens.js";

const reasonIn = (form) => form.elements.reason.value;

function prepareRuling(form) {
  const { state } = view;
  const fighters = state.fighters.map((one) => [one.id, one.name]);
  const lists = {
    fighters,
    sides: sidesIn(state).map((side) => [side, side]),
    modifiers: state.modifiers.map((one) => [
      one.seq,
      `${fighterIn(state, one.modifier.fighter).name}: ${modifierText(one)}`,
    ]),
  };
  const inPlay = state.waiting[0]?.fighter ?? state.turn;
  for (const select of form.querySelectorAll("[data-fill]")) {
    setChoices(select, lists[select.dataset.fill]);
    if (select.name === "fighter" && select.value && inPlay) select.value = inPlay;
  }
  const box = ([value, name]) =>
    el("label.tick", {}, el("input", { type: "checkbox", name: "fighters", value }), el("span", {}, name));
  fill(byId("endangered"), fighters.map(box));
  (form.elements.kind.onchange = () => showChosen(form.elements.kind))();
}

function rule(form) {
  const part = showChosen(form.elements.kind);
  const ruling = { kind: form.elements.kind.value, ...valuesOf(part) };
  if (ruling.kind === "hazard") {
    ruling.fighters = ticked(part, "fighters");
    if (!ruling.fighters.length) throw new Error("Tick at least one fighter.");
  }
  return tell("/rulings", { ruling, reason: reasonIn(form) });
}

function undo(line) {
  const what = line
    ? `Go back to just before the choice that led to this: ${line.text}`
    : "Take back the last thing that anyone chose, typed or ruled, and all that came of it.";
  setText(byId("undoing"), what);
  openDialog("undo", (form) => tell("/undo", { seq: line?.seq, reason: reasonIn(form) }));
}

function arrive() {
  const fighter = { st: 10, dx: 10, iq: 10, ht: 10 };
  async function bringIn(form) {
    const { source, text, joins } = form.elements;
    const pasted = source.value === "text";
    const side = pasted && !isEncounter(text.value) ? valueOf(joins) : undefined;
    if (pasted && !side && !isEncounter(text.value)) throw new Error("Say which side this stat block is on.");
    const { tokens } = await tell("/fighters", {
      fighters: pasted ? text.value : fighter,
      side,
      reason: reasonIn(form),
    });
    await receive(view.state.fight, tokens);
    if (Object.keys(tokens.players).length) notify("The new player’s link is under Links.");
  }
  openDialog("arrival", bringIn, (form) => {
    fill(
      byId("sides"),
      sidesIn(view.state).map((side) => option(side, side)),
    );
    (form.elements.source.onchange = () => showChosen(form.elements.source))();
    bindFighter(form.querySelector("[data-for=form]"), fighter);
  });
}

onOpen("ruling", () => openDialog("ruling", rule, prepareRuling));
onOpen("undo", undo);
onOpen("arrival", arrive);
onOpen("abandon", () => openDialog("abandon", (form) => tell("/abandon", { reason: reasonIn(form) })));
onOpen("deadline", () =>
  openDialog(
    "deadline",
    (form) => tell("/deadline", { seconds: valueOf(form.elements.seconds) ?? null }, "PUT"),
    (form) => (form.elements.seconds.value = view.state.deadline ?? ""),
  ),
);
byId("undo-line").addEventListener("click", () => {
  byId("explanation").close();
  undo(explained);
});
