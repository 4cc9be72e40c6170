// Where `passado serve` leads: a new fight, or a stored one.

import { fightApi, operator } from "./api.js";
import { button, byId, el, fill, sideClass } from "./dom.js";
import { addTo, blankFighter, emptyDraft, shelf } from "./draft.js";
import { asOperator, withKey } from "./entry.js";
import { onOpen, openDialog, reporting } from "./forms.js";
import { onFiles } from "./keeping.js";
import { pageOf, receive } from "./tokens.js";

const FIGHTS_AT_ONCE = 20;

function setUp(draft) {
  if (!shelf.set(draft)) throw new Error("This browser will not keep a set-up. Let this site store data.");
  location.assign("/setup");
}

async function startFrom(...sources) {
  const draft = emptyDraft();
  for (const source of sources) await addTo(draft, source);
  setUp(draft);
}

async function exampleTile({ name, title, toml }) {
  const { fighter } = (await operator.ask("/encounters", toml)).document;
  const named = (one) => (one.count > 1 ? `${one.name} ×${one.count}` : one.name);
  const sides = [...new Set(fighter.map((one) => one.side))];
  const line = (side) =>
    fighter
      .filter((one) => one.side === side)
      .map(named)
      .join(", ");
  const cast = sides.map((side, place) => [
    place > 0 && el("i", {}, " against "),
    el(`span.${sideClass(place)}`, {}, line(side)),
  ]);
  return el(
    "li",
    {},
    button(
      [el("b", {}, title || name), " ", el("span", {}, cast)],
      reporting(() => startFrom(toml)),
    ),
  );
}

async function reopen(fight) {
  const go = () => location.assign(pageOf(fight, "gm"));
  try {
    await fightApi(fight, "gm").get("", { seq: 1 });
    go();
  } catch (error) {
    if (error.status !== 401) throw error;
    openDialog("reclaim", async () => {
      const { tokens } = await withKey(() =>
        operator.send(`/fights/${encodeURIComponent(fight)}/tokens`, { holders: ["gm"] }),
      );
      await receive(fight, tokens);
      go();
    });
  }
}

function fightRow({ id, title, at, opened_at, status, winner }) {
  const result = winner === null ? "No winner" : `Victory to ${winner}`;
  const standing = { open: "Paused", ended: `${result}, not yet closed`, closed: result }[status];
  const when = new Date(at || opened_at).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const [name, verb] = [title || `Fight ${id}`, status === "closed" ? "Look back" : "Reopen"];
  return el(
    "li",
    {},
    el("div", {}, el("h3", {}, name), el("p.small", {}, `${standing} · ${when}`)),
    button(
      verb,
      reporting(() => reopen(id)),
      { "aria-label": `${verb}: ${name}` },
    ),
  );
}

async function showFights(before) {
  const { fights, next } = await operator.get("/fights", { limit: FIGHTS_AT_ONCE, before });
  const rows = fights.map(fightRow);
  byId("fights").append(...rows);
  if (before) rows[0]?.querySelector("button").focus();
  byId("stored").hidden = !byId("fights").children.length;
  byId("older").hidden = !next;
  byId("older").onclick = reporting(() => showFights(next));
}

async function showExamples() {
  const { examples } = await operator.get("/examples");
  fill(byId("examples"), await Promise.all(examples.map(exampleTile)));
}

onFiles(
  byId("file"),
  reporting((files) => startFrom(...files)),
);
onOpen("paste", () => openDialog("paste", (form) => startFrom(form.elements.text.value)));
byId("blank").onclick = reporting(() => {
  const draft = emptyDraft();
  while (draft.encounter.fighter.length < 2) draft.encounter.fighter.push(blankFighter(draft));
  setUp(draft);
});
byId("draft").hidden = !shelf.get();

await asOperator();
await reporting(() => Promise.all([showExamples(), showFights()]))();
