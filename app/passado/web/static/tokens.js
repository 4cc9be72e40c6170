// The server shows a token once. This tab keeps the others' until it closes, for the page of links.

import { fightApi } from "./api.js";
import { kept } from "./keeping.js";

const shelf = (fight) => kept("sessionStorage", `tokens.${fight}`);

export const pageOf = (fight, page) => `/fights/${encodeURIComponent(fight)}/${page}`;
export const tokensOf = (fight) => shelf(fight).get() ?? {};

/** Takes the `tokens` of a reply, and returns them by holder. The GM's own becomes a cookie and is not kept. */
export async function receive(fight, { gm, spectator, players }) {
  const given = Object.fromEntries(Object.entries(players).map(([id, token]) => [`player:${id}`, token]));
  if (spectator) given.spectator = spectator;
  shelf(fight).set({ ...tokensOf(fight), ...given });
  if (gm) await fightApi(fight, "gm").signIn(gm);
  return gm ? { ...given, gm } : given;
}
