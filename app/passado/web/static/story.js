// The running story, in order of time, where any line opens its explanation.

import { button, byId, el, sync } from "./dom.js";
import { openDialog, reporting } from "./forms.js";
import { api } from "./live.js";
import { fromServer } from "./markup.js";

const NEAR_THE_END_PX = 60;

/** The server files lines by bout, which suits reading afterwards. At the table the newest must come last. */
function linesOf(story) {
  const all = story.sections.flatMap(({ seq, heading, bout, undone, lines }) => [
    ...(bout ? [{ seq, text: heading, undone, heading: true }] : []),
    ...lines.map(({ seq, text, undone, second }) => ({ seq, text, undone, second })),
  ]);
  let second = 0;
  return all.sort((a, b) => a.seq - b.seq).map((line) => {
    const begins = line.second && line.second !== second;
    second = line.second ?? second;
    return { ...line, begins };
  });
}

/** The line whose explanation was last opened. */
export let explained = null;

async function explain(seq) {
  const html = await api.get(`/explain/${seq}`, { format: "html" });
  const working = byId("working");
  working.innerHTML = fromServer(html);
  explained = { seq, text: working.querySelector(".asked > p")?.textContent ?? `#${seq}` };
  openDialog("explanation");
  working.focus();
  working.scrollTop = 0;
}

function drawLine(line) {
  const text = [line.undone && el("em", {}, "Undone: "), el("span", {}, line.text)];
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

export function showStory({ story }) {
  const box = byId("story");
  const following = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_THE_END_PX;
  sync(box, linesOf(story), drawLine);
  if (following) box.scrollTop = box.scrollHeight;
  const reading = document.activeElement.closest("#story button");
  makeTheStop(reading ?? box.lastElementChild?.querySelector("button"));
}

export const showLatest = (count) => ({ story }) => {
  const lines = linesOf(story).filter((line) => !line.undone && !line.heading);
  sync(byId("latest"), lines.slice(-count), (line) => el("p", {}, line.text));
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
