// The encounter being set up, which outlasts a reload, and the ways of adding to it.

import { operator } from "./api.js";
import { withKey } from "./entry.js";
import { isEncounter } from "./fighter-form.js";
import { kept } from "./keeping.js";

export const shelf = kept("localStorage", "draft");
export const emptyDraft = () => ({ encounter: { fighter: [] }, notes: [] });

export function blankFighter({ encounter }) {
  const [first] = encounter.fighter;
  const side = first
    ? (encounter.fighter.findLast((one) => one.side !== first.side)?.side ?? "Foes")
    : "Heroes";
  const name = `Fighter ${encounter.fighter.length + 1}`;
  return { name, side, run_by: first ? "gm" : "player", st: 10, dx: 10, iq: 10, ht: 10 };
}

/** `source` is a file or a text. An empty draft becomes the encounter; any other gains its fighters. */
export async function addTo(draft, source) {
  const [name, text] = source instanceof File ? [source.name, await source.text()] : ["Fighter", source];
  if (/\.toml$/i.test(name) || isEncounter(text)) {
    const { document } = await withKey(() => operator.ask("/encounters", source));
    if (draft.encounter.fighter.length) draft.encounter.fighter.push(...document.fighter);
    else draft.encounter = document;
    return;
  }
  const { fighters } = await withKey(() => operator.ask("/imports", source, { name: name.slice(-200) }));
  for (const { fighter, notes } of fighters) {
    draft.encounter.fighter.push(fighter);
    draft.notes.push(...notes.map((note) => `${fighter.name}: ${note}`));
  }
}
