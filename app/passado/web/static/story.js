// The running story, in order of time, where any line opens its explanation.

import { button, byId, el, sync } from "./dom.js";
import { openDialog, reporting } from "./forms.js";
import { colorOf } from "./frame.js";
import { api, view } from "./live.js";
import { fromServer } from "./markup.js";

const NEAR_THE_END_PX = 60;

/** The server files lines by bout, which suits reading afterwards. At the table the newest must come last. */
function linesOf(story) {
  const all = story.sections.flatMap(({ seq, heading, bout, undone, lines }) => [
    ...(bout ? [{ seq, text: heading, undone, heading: true }] : []),
    ...lines.map(({ seq, text, undone, second }) => ({ seq, text, undone, second })),
  ]);
  let second = 0;
  return all
    .sort((a, b) => a.seq - b.seq)
    .map((line) => {
      const begins = line.second && line.second !== second;
      second = line.second ?? second;
      return { ...line, begins };
    });
}

/** The text in pieces, with each fighter's name in his side's color. */
function colored(text, { state } = view) {
  const named = state.fighters
    .filter((one) => text.includes(one.name))
    .sort((a, b) => b.name.length - a.name.length);
  if (!named.length) return text;
  const names = named.map((one) => one.name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text
    .split(new RegExp(`(?<![\\p{L}\\d])(${names})(?![\\p{L}\\d])`, "u"))
    .map((piece, place) =>
      place % 2 ? el(`b.${colorOf(state, named.find((one) => one.name === piece).side)}`, {}, piece) : piece,
    );
}

/** The line whose explanation was last opened. */
export let explained = null;

async function explain(seq) {
  const html = await api.get(`/explain/${seq}/html`);
  const working = byId("working");
  working.innerHTML = fromServer(html);
  explained = { seq, text: working.querySelector(".asked > p")?.textContent ?? `#${seq}` };
  openDialog("explanation");
  working.focus();
  working.scrollTop = 0;
  working.querySelector(".asked")?.scrollIntoView({ block: "nearest" });
}

function drawLine(line) {
  const text = [
    line.undone && el("em", {}, "Undone: "),
    el("span", {}, line.heading ? line.text : colored(line.text)),
  ];
  const open = reporting(() => explain(line.seq));
  return el(
    `div.told.${line.heading ? "period" : ""}.${line.undone ? "undone" : ""}.${line.begins ? "begins" : ""}`,
    {},
    el("span.when", {}, line.begins ? `${line.second}s` : ""),
    button(text, open, { tabindex: -1, "data-focus": `line:${line.seq}`, "aria-haspopup": "dialog" }),
  );
}

// The whole story is one stop for Tab, and the arrow keys move within it.
function makeTheStop(line) {
  for (const other of byId("story").querySelectorAll("[tabindex='0']")) other.tabIndex = -1;
  if (line) line.tabIndex = 0;
}

// The story follows its end until someone scrolls back.
let following = true;
let size = "";
const sizeOf = (box) => `${box.clientWidth} ${box.clientHeight} ${box.scrollHeight}`;

function keepUp() {
  const box = byId("story");
  if (following) box.scrollTop = box.scrollHeight;
  size = sizeOf(box);
}

if (byId("story")) new ResizeObserver(keepUp).observe(byId("story"));
byId("story")?.addEventListener("scroll", ({ target: box }) => {
  if (size === sizeOf(box)) following = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_THE_END_PX;
});

export function showStory({ story }) {
  const box = byId("story");
  sync(box, linesOf(story), drawLine);
  keepUp();
  const reading = document.activeElement.closest("#story button");
  makeTheStop(reading ?? box.lastElementChild?.querySelector("button"));
}

export const showLatest =
  (count) =>
  ({ story }) => {
    const lines = linesOf(story).filter((line) => !line.undone && !line.heading);
    sync(byId("latest"), lines.slice(-count), (line) => el("p", {}, colored(line.text)));
  };

byId("story")?.addEventListener("keydown", (event) => {
  const [box, row] = [byId("story"), event.target.closest(".told")];
  const next = {
    ArrowUp: row?.previousElementSibling,
    ArrowDown: row?.nextElementSibling,
    Home: box.firstElementChild,
    End: box.lastElementChild,
  }[event.key]?.querySelector("button");
  if (!next) return;
  event.preventDefault();
  makeTheStop(next);
  next.focus();
});

byId("working")?.addEventListener("click", (event) => {
  const cause = event.target.closest("a[href^='#e']");
  if (!cause) return;
  event.preventDefault();
  reporting(explain)(Number(cause.hash.slice(2)));
});
