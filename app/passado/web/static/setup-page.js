// Editing the encounter. The server reads it after each change, and says what the fighters come to.

import { operator } from "./api.js";
import { byId, el, fill, option, setText, sideClass, sync } from "./dom.js";
import { addTo, blankFighter, emptyDraft, shelf } from "./draft.js";
import { asOperator, withKey } from "./entry.js";
import { bind, bindFighter } from "./fighter-form.js";
import { figures } from "./figures.js";
import { onOpen, openDialog, reporting, setValue } from "./forms.js";
import { onFiles, saveFile } from "./keeping.js";
import { pageOf, receive } from "./tokens.js";

const TYPING_MS = 300;
const RUN_BY = { player: "a player", orders: "his orders" };

const draft = shelf.get() ?? emptyDraft();
const boxes = new Map(); // each fighter's part of the page
const cards = new Map();
const sides = () => [...new Set(draft.encounter.fighter.map((one) => one.side).filter(Boolean))];
let [timer, checking, opening] = [null, null, false];

function changed() {
  shelf.set(draft);
  showSides();
  showSummaries();
  checking = null;
  clearTimeout(timer);
  timer = setTimeout(check, TYPING_MS);
}

function say(text, fault = false) {
  setText(
    byId("standing"),
    text.replace(/^encounter[,:] (.)/, (_, first) => first.toUpperCase()),
  );
  byId("standing").classList.toggle("fault", fault);
}

/** What is plainly unfinished, in the form's words. */
function unfinished() {
  if (!draft.encounter.fighter.length) return "Add fighters for at least two sides.";
  for (const [fighter, box] of boxes) {
    const empty = box.querySelector("[required]:invalid");
    if (empty) return `${fighter.name ?? "A fighter"} needs: ${empty.labels[0].textContent.trim()}.`;
  }
  return null;
}

async function check() {
  if (unfinished()) return say(unfinished(), true);
  const mine = (checking = withKey(() => operator.ask("/encounters", draft.encounter)));
  const result = await mine.catch((error) => ({ error }));
  if (mine !== checking) return;
  cards.clear();
  let place = 0;
  for (const fighter of result.error ? [] : draft.encounter.fighter) {
    cards.set(fighter, result.fighters[place]);
    place += Number(fighter.count ?? 1);
  }
  showSummaries();
  if (result.error) return say(result.error.message, true);
  if (sides().length < 2) say("A fight needs a second side.", true);
  else say(`${place} fighters on ${sides().length} sides, ready.`);
  const notes = [...new Set([...draft.notes, ...result.notes])];
  sync(byId("notes"), notes, (note) => el("li", {}, note));
  byId("noted").hidden = !notes.length;
}

function showSides() {
  fill(
    byId("sides"),
    sides().map((side) => option(side, side)),
  );
  const { surprise } = byId("scene").elements;
  surprise.length = 2;
  surprise.append(...sides().map((side) => option(side, `${side}: totally surprised`)));
  setValue(surprise, draft.encounter.surprise);
}

function showSummaries() {
  for (const [fighter, box] of boxes) {
    const about = [
      fighter.side,
      `run by ${RUN_BY[fighter.run_by] ?? "the GM"}`,
      fighter.dice === "table" && "real dice",
    ];
    box.className = `card entrant ${sideClass(sides().indexOf(fighter.side))}`;
    fill(
      box.querySelector("summary"),
      el(
        "span.who",
        {},
        el("b", {}, fighter.name ?? "Nameless", fighter.count > 1 && ` ×${fighter.count}`),
        " ",
        el("small", {}, about.filter(Boolean).join(" · ")),
      ),
      " ",
      figures(cards.get(fighter) ?? {}, ["hp", "dr", "move", "dodge", "parry", "block"]),
    );
  }
}

function drawFighter(fighter) {
  const box = byId("entrant").content.firstElementChild.cloneNode(true);
  bindFighter(box.querySelector("[data-part=fighter]"), fighter, changed);
  bind(box.querySelector("[data-part=orders]"), (fighter.orders ??= {}), changed);
  box.querySelector("[data-remove]").onclick = () => {
    draft.encounter.fighter.splice(draft.encounter.fighter.indexOf(fighter), 1);
    (box.nextElementSibling?.querySelector("summary") ?? byId("add")).focus();
    boxes.delete(fighter);
    box.remove();
    changed();
  };
  boxes.set(fighter, box);
  return box;
}

function showDraft() {
  byId("fighters").append(...draft.encounter.fighter.filter((one) => !boxes.has(one)).map(drawFighter));
  bind(byId("scene"), draft.encounter, changed);
  bind(byId("rules"), (draft.encounter.rules ??= {}), changed);
  changed();
}

async function add(...sources) {
  for (const source of sources) {
    await addTo(draft, source);
    showDraft();
  }
}

async function open() {
  if (opening) return;
  if (unfinished()) return say(unfinished(), true);
  opening = true;
  try {
    const query = { seed: byId("seed").value };
    const { fight, tokens } = await withKey(() => operator.send("/fights", draft.encounter, { query }));
    await receive(fight, tokens);
    location.assign(pageOf(fight, Object.keys(tokens.players).length ? "links" : "gm"));
  } catch (error) {
    say(error.message, true);
    opening = false;
  }
}

addEventListener("pageshow", () => (opening = false));
document.querySelector("main").addEventListener("submit", (event) => event.preventDefault());
onFiles(
  byId("file"),
  reporting((files) => add(...files)),
);
onOpen("paste", () => openDialog("paste", (form) => add(form.elements.text.value)));
byId("open").onclick = open;
byId("save").onclick = () =>
  saveFile(`${draft.encounter.title || "encounter"}.json`, JSON.stringify(draft.encounter, null, 2));
byId("add").onclick = () => {
  const fighter = blankFighter(draft);
  draft.encounter.fighter.push(fighter);
  showDraft();
  boxes.get(fighter).open = true;
  const name = boxes.get(fighter).querySelector("[name=name]");
  name.focus();
  name.select();
};

await asOperator();
showDraft();
clearTimeout(timer);
await check();
