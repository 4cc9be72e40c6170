// The field: fighters, grouped by bout, with each bout's clock.

import { button, byId, el, listed, signed, sync } from "./dom.js";
import { colorOf, words } from "./frame.js";

const MOST_PIPS = 12;

export const modifierText = ({ modifier }) =>
  `${signed(modifier.value)} ${modifier.lasting ? "on every" : "on the next"} ${modifier.on === "any" ? "" : `${modifier.on} `}roll`;

/** All that is drawn of a fighter, so that an equal row need not be drawn again. */
export function rowOf(state, fighter) {
  const { id, name, side, hp, full_hp, fatigue, full_fatigue, injury, out } = fighter;
  const lasting = fighter.conditions.filter((one) => !out || words.lasting.includes(one));
  const conditions = lasting.includes("dead") ? ["dead"] : lasting;
  const gear = out ? [] : fighter.unready.map((weapon) => `${weapon} unready`);
  const ruled = state.modifiers.filter((one) => one.modifier.fighter === id).map(modifierText);
  const asked = state.waiting.find((one) => one.fighter === id);
  return {
    id,
    name,
    side,
    hp,
    full_hp,
    fatigue,
    full_fatigue,
    injury,
    out,
    color: colorOf(state, side),
    troubles: [...conditions.map((one) => words.conditions[one] ?? one), ...gear, ...ruled],
    flag: asked
      ? ({ defense: "defends", dice: "rolls" }[asked.kind] ?? "to act")
      : state.turn === id
        ? "turn"
        : "",
    asked: Boolean(asked),
    unasked: !out && Boolean(fighter.automatic?.includes("maneuver")),
    steered: state.you.may.includes("orders") && state.you.speaks_for.includes(id),
  };
}

function gauge(kind, label, left, full) {
  return el(
    `span.gauge.${kind}`,
    {},
    el("span", {}, `${label} `, el("b", {}, left), `/${full}`),
    el("progress", { max: full, value: Math.max(left, 0), "aria-hidden": "true" }),
  );
}

export function fighterRow(row, choose) {
  const spelled = el("span", { title: row.name }, row.name);
  const opens = { class: "name", "data-focus": `fighter:${row.id}`, "aria-haspopup": "dialog" };
  const name =
    choose && row.steered ? button(spelled, () => choose(row.id), opens) : el("span.name", {}, spelled);
  const who = el("div.who", {}, name, row.flag && el("span.flag", {}, row.flag));
  const fate = [listed(row.troubles), row.hp !== null && ` · HP ${row.hp}/${row.full_hp}`];
  const gauges =
    row.hp === null
      ? el("span.gauge", {}, row.injury ? `Lost ${row.injury} HP` : "No wounds seen")
      : [gauge("hp", "HP", row.hp, row.full_hp), gauge("fatigue", "Fatigue", row.fatigue, row.full_fatigue)];
  const chips = [
    ...row.troubles.map((text) => el("span.chip", {}, text)),
    row.unasked && el("span.chip.plain", {}, "by orders"),
  ];
  return el(
    `div.fighter.${row.color}.${row.out ? "out" : ""}.${row.asked ? "awaited" : ""}`,
    { "data-fighter": row.id },
    who,
    row.out ? el("p.small", {}, fate) : el("div.gauges", {}, gauges),
    !row.out && chips.some(Boolean) && el("div.chips", {}, chips),
  );
}

function clockOf(state, bout) {
  if (!bout.period || state.ended) return { text: state.ended ? "" : "Closing in" };
  const period = bout.period === "lull" ? "lull" : bout.pressed ? "pressed" : "exchange";
  const name = {
    lull: "Lull",
    pressed: `Exchange ${bout.exchange}, pressed`,
    exchange: `Exchange ${bout.exchange}`,
  }[period];
  if (bout.suspended) return { period, text: `${name} · no lulls` };
  const at = Math.max(state.second - bout.began + 1, 1);
  const length = bout.ends === null ? 0 : bout.ends - bout.began + 1;
  return { period, at, length, text: `${name} · second ${at}${length >= at ? ` of ${length}` : ""}` };
}

function groupsOf(state) {
  const group = (title, members, clock = {}) => ({
    title,
    clock,
    rows: members.map((one) => rowOf(state, one)),
  });
  const apart = state.fighters.filter((one) => one.bout === null);
  return [
    ...state.bouts.map((bout) =>
      group(
        `Bout ${bout.number}`,
        state.fighters.filter((one) => one.bout === bout.number),
        clockOf(state, bout),
      ),
    ),
    group(
      state.ended ? "Still standing" : state.second ? "In no bout" : "Facing off",
      apart.filter((one) => !one.out),
    ),
    group(
      "Out of the fight",
      apart.filter((one) => one.out),
    ),
  ].filter(({ rows }) => rows.length);
}

function drawGroup({ title, clock, rows }, choose) {
  const pip = (_, place) => el(place < clock.at ? "i.past" : "i");
  const pips =
    clock.length <= MOST_PIPS &&
    el("span.pips", { "aria-hidden": "true" }, Array.from({ length: clock.length }, pip));
  const sides = [...new Set([...rows].sort((a, b) => a.color.localeCompare(b.color)).map((row) => row.side))];
  const column = (side) => {
    const members = rows.filter((row) => row.side === side);
    return el(
      `div.side.${members[0].color}`,
      {},
      el("h4", {}, side),
      members.map((row) => fighterRow(row, choose)),
    );
  };
  return el(
    `section.card.bout.${clock.period ?? ""}.${rows.every((row) => row.out) ? "fallen" : ""}`,
    {},
    el("header", {}, el("h3", {}, title), el("span.clock", {}, clock.text, pips)),
    el("div.sides", {}, sides.map(column)),
  );
}

/** `choose` is given the id of a fighter whose name was pressed. */
export const showBoard =
  (choose) =>
  ({ state }) => {
    const board = byId("board");
    sync(board, groupsOf(state), (group) => drawGroup(group, choose));
    // Where the board scrolls by itself, it keeps up with the turn, unless someone is reading it.
    const scrolls = getComputedStyle(board).overflowY === "auto" && !board.matches(":hover, :focus-within");
    if (scrolls) board.querySelector(".awaited")?.closest(".bout").scrollIntoView({ block: "nearest" });
  };
