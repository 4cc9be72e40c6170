// The ways to answer one question: the likely answers, every other a step away, or typed dice.

import { button, capitalized, el, fill, option, setText, signed, sync } from "./dom.js";
import { fighterIn } from "./frame.js";
import { api, view } from "./live.js";

const MOST_FOES = 9;
const ALSO_LIKELY = ["attack", "all-out-defense", "wait"];
const MORE = { maneuver: "Other maneuvers, targets and aim", defense: "Retreat and other details" };
const LABELS = {
  target: "Target",
  weapon: "Weapon",
  mode: "Blow",
  location: "Location",
  bypass: "Bypass armor",
  range: "Range, yards",
  guard: "Guard",
  posture: "Posture",
  retreat: "Retreat",
  acrobatic: "Acrobatic",
};

function face({ label, needs, chance }) {
  const odds =
    needs !== null &&
    el("span.odds", {}, el("span", {}, el("b", {}, needs), " or less"), " ", el("span", {}, `${chance}%`));
  const [, what, how] = /^(.*?: )(.*)$/s.exec(label) ?? [null, label];
  return [el("span.what", {}, what, how && el("span", {}, how)), " ", odds];
}

function likely(question) {
  const [first, ...others] = question.options;
  if (question.kind === "maneuver") {
    return [first, ALSO_LIKELY.map((id) => others.find((one) => one.id === id)).find(Boolean)].filter(
      Boolean,
    );
  }
  // Picking a foe is nothing but its target, so each gets a button.
  return question.options.flatMap((one) => {
    const target = one.id === "pick" && one.parameters.find(({ name }) => name === "target");
    if (!target || target.values.length > MOST_FOES) return [one];
    const foes = [target.default, ...target.values.filter((id) => id !== target.default)];
    return foes.map((id) => ({
      ...one,
      label: fighterIn(view.state, id)?.name ?? id,
      given: { target: id },
      parameters: [],
    }));
  });
}

/** `answer` is given the body to post, without its question. */
export function choices(question, answer) {
  const shown = likely(question);
  const quick = shown.map((one, place) =>
    button(face(one), () => answer({ option: one.id, parameters: one.given }), {
      class: place ? "answer" : "answer primary",
      "data-key": place < 9 && place + 1,
      "data-default": place === 0,
      "data-focus": `${question.id}:${one.id}:${one.given?.target}`,
    }),
  );
  const hasMore = shown.length < question.options.length || shown.some((one) => one.parameters.length);
  return [el("div.answers", {}, quick), hasMore && composer(question, answer)];
}

function valueText(name, value, fighter, plan) {
  if (name === "target") return fighterIn(view.state, value)?.name ?? value;
  if (name === "weapon") return value;
  if (name === "bypass") return value ? `Level ${value}` : "No";
  if (name === "guard") return value === "double" ? "Two defenses" : "A bonus to defend";
  const mode =
    name === "mode" &&
    view.sheets.get(fighter)?.weapons.find((one) => one.name === plan.weapon)?.modes[value - 1];
  if (mode)
    return `${mode.dice}d${mode.times ? `×${mode.times}` : ""}${mode.adds ? signed(mode.adds) : ""} ${mode.type}`;
  return capitalized(String(value).replaceAll("-", " "));
}

// A ruling can change a question's numbers while someone is still choosing. His choices outlast the redrawing.
const drafts = new Map();

export const forgetDraft = (id) => drafts.delete(id);

/** Any option with any parameters. The server says what each combination needs, or why it cannot be tried. */
function composer(question, answer) {
  const brief = (one) => one.label.replace(/(: |, (?=[^)]*$)).*/, "");
  const named = (part) => ({ "data-focus": `${question.id}:${part}` });
  const kinds = el(
    "select",
    { onchange: changeOption, ...named("option") },
    question.options.map((one) => option(one.id, brief(one))),
  );
  const [details, fault] = [el("div.fields"), el("p.fault", { role: "alert" })];
  const submit = el("button.answer.primary", { "aria-live": "polite", ...named("submit") });
  let chosen = {}; // only what was set by hand: the fighter's orders fill in the rest
  let trial = null;

  function show({ parameters, ...offered }) {
    const plan = Object.fromEntries(parameters.map((one) => [one.name, one.default]));
    const fields = parameters
      .filter(({ values }) => values.length > 1)
      .map(({ name, values }) => ({
        name,
        values,
        texts: values.map((value) => valueText(name, value, question.fighter, plan)),
      }));
    sync(details, fields, field);
    for (const control of details.querySelectorAll("[name]")) {
      control[control.type === "checkbox" ? "checked" : "value"] = plan[control.name];
    }
    fill(submit, face(offered));
  }

  function field({ name, values, texts }) {
    const common = { name, ...named(name) };
    if (typeof values[0] === "boolean") {
      const onchange = ({ target }) => change(name, target.checked);
      return el(
        "label.tick",
        {},
        el("input", { type: "checkbox", onchange, ...common }),
        el("span", {}, LABELS[name] ?? name),
      );
    }
    const onchange = ({ target }) => change(name, values[target.selectedIndex]);
    const list = el(
      "select",
      { onchange, ...common },
      values.map((value, place) => option(value, texts[place])),
    );
    return el("label", {}, LABELS[name] ?? name, list);
  }

  function change(name, value) {
    if (name === "weapon") chosen = { ...chosen, mode: undefined, range: undefined };
    chosen[name] = value;
    preview();
  }

  function changeOption() {
    const offered = question.options[kinds.selectedIndex];
    const fits = ([name, value]) =>
      offered.parameters.some((one) => one.name === name && one.values.includes(value));
    chosen = Object.fromEntries(Object.entries(chosen).filter(fits));
    show(offered);
    preview();
  }

  async function preview() {
    const mine = (trial = api.ask("/previews", {
      question: question.id,
      option: kinds.value,
      parameters: chosen,
    }));
    const result = await mine.catch((error) => ({ error }));
    if (mine !== trial) return;
    setText(fault, result.error?.message ?? "");
    submit.ariaDisabled = String(result.error?.status === 422);
    if (result.option) show(result.option);
    else submit.querySelector(".odds")?.remove();
  }

  function onsubmit(event) {
    event.preventDefault();
    answer({ option: kinds.value, parameters: chosen });
  }

  // A list would otherwise keep Enter to itself.
  function onkeydown(event) {
    if (event.key === "Enter" && event.target.matches("select") && !event.repeat) onsubmit(event);
  }

  const earlier = drafts.get(question.id)?.();
  show(question.options[0]);
  if (earlier?.open && question.options.some((one) => one.id === earlier.option)) {
    [kinds.value, chosen] = [earlier.option, earlier.chosen];
    changeOption();
  }
  drafts.set(question.id, () => ({ open: more.open, option: kinds.value, chosen }));
  const more = el(
    "details.more",
    { open: earlier?.open },
    el("summary", named("more"), MORE[question.kind] ?? "Details"),
    el(
      "form.stack",
      { onsubmit, onkeydown },
      el("label", {}, capitalized(question.kind), kinds),
      details,
      fault,
      submit,
    ),
  );
  return more;
}

/** "11", "3 4 4", or "344" from a keypad with no space bar. The server says whether the dice can show it. */
export function readDice(text, count) {
  if (!/^\d+([\s,.+]+\d+)*$/.test(text.trim())) return null;
  const numbers = text.match(/\d+/g);
  if (numbers.length > 1) return numbers.map(Number);
  const [digits] = numbers;
  return digits.length === count && count > 1 && Number(digits) > 6 * count
    ? [...digits].map(Number)
    : Number(digits);
}

export function typedDice(question, answer, refuse) {
  const input = el("input", {
    inputmode: "numeric",
    autocomplete: "off",
    required: true,
    "data-default": true,
  });
  function onsubmit(event) {
    event.preventDefault();
    const dice = readDice(input.value, question.dice);
    input.select();
    if (dice === null) refuse("Type a total such as 11, or the faces, such as 3 4 4.");
    else answer({ dice });
  }
  const label = question.dice > 1 ? `The total of ${question.dice}d, or each face` : "The die";
  return [
    el(
      "form.inline.typed",
      { onsubmit },
      el("label", {}, label, input),
      el("button.primary", {}, "Enter roll"),
    ),
    el(
      "div.answers",
      {},
      question.options.map((one) => button(face(one), () => answer({ option: one.id }), { class: "answer" })),
    ),
  ];
}
