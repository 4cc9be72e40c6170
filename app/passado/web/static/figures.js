// A card's numbers.

import { el } from "./dom.js";

const NAMES = {
  st: "ST",
  dx: "DX",
  iq: "IQ",
  ht: "HT",
  hp: "HP",
  move: "Move",
  dr: "DR",
  dodge: "Dodge",
  parry: "Parry",
  block: "Block",
};

export function figures(card, keys) {
  const figure = (key) =>
    el("span", {}, el("small", {}, NAMES[key]), " ", el("b", {}, card[key] ?? "–"), " ");
  return el("span.figures", {}, keys.map(figure));
}
