// A fighter's standing orders: in words, and the dialog that changes them.

import { byId, capitalized, el, fill, listed, setText } from "./dom.js";
import { figures } from "./figures.js";
import { controls, openDialog, setChoices, setValue, ticked, valuesOf } from "./forms.js";
import { fighterIn, words } from "./frame.js";
import { tell, view } from "./live.js";

const dialog = byId("orders");
const all = dialog.querySelector("[name=all]");
const choices = [...dialog.querySelectorAll("[data-choice]")];
const part = dialog.querySelector("[data-part=orders]");

export function ordersText(state, { orders, automatic }) {
  const { maneuver, defense, press, stall, target, location } = orders ?? {};
  const given = [
    words.maneuvers[maneuver],
    defense && defense.join(", then "),
    press && `press ${press}`,
    stall && `stall ${stall}`,
    target && `go for ${fighterIn(state, target)?.name ?? target}`,
    location && `aim for: ${location.replaceAll("-", " ")}`,
  ].filter(Boolean);
  const unasked = choices.every((box) => automatic?.includes(box.value))
    ? " Run by orders: no choice is asked."
    : automatic?.length
      ? ` Not asked about: ${listed(automatic)}.`
      : "";
  return `${capitalized(given.join("; ")) || "None"}.${unasked}`;
}

function showSheet(fighter) {
  const [card, sheet] = [view.cards.get(fighter.id), view.sheets.get(fighter.id)];
  const skills = sheet?.skills.map(({ name, level }) => `${name} ${level}`).join(", ");
  const holding = fighter.holding.length > 0 && `In hand: ${listed(fighter.holding)}.`;
  fill(
    byId("sheet"),
    card && figures(card, ["st", "dx", "iq", "ht", "dr", "dodge", "parry", "block"]),
    el("p.small", {}, skills && `${skills}. `, holding),
  );
}

export function changeOrders(id) {
  const fighter = fighterIn(view.state, id);
  const give = () =>
    tell("/orders", { fighter: id, orders: valuesOf(part), automatic: ticked(dialog, "automatic") });
  openDialog("orders", give, (form) => {
    setText(byId("orders-title"), `Orders for ${fighter.name}`);
    showSheet(fighter);
    const foes = view.state.fighters.filter((one) => one.side !== fighter.side);
    setChoices(
      form.elements.target,
      foes.map((one) => [one.id, one.name]),
    );
    for (const control of controls(part)) setValue(control, fighter.orders?.[control.name]);
    for (const box of form.elements.automatic) box.checked = Boolean(fighter.automatic?.includes(box.value));
    all.checked = choices.every((box) => box.checked);
  });
}

dialog.addEventListener("change", ({ target }) => {
  if (target === all) for (const box of choices) box.checked = all.checked;
  all.checked = choices.every((box) => box.checked);
});
