// Editing a table of an encounter in a form. Only what is edited is written, so the rest stays as it came.

import { option } from "./dom.js";
import { controls, setValue, valueOf } from "./forms.js";

const COUNTED = /^(.*\S)\s+[x×]\s*(\d+)$/i; // "Orc x6"
const AS_GIVEN = "as given";

export const isEncounter = (text) =>
  /^\s*\[\[\s*fighters?\s*\]\]|^\s*fighter\s*=|"fighter"\s*:\s*\[/im.test(text);

const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const nameOf = (item) => (isTable(item) ? `${item.name} ${item.level ?? ""}`.trim() : item);

function write(table, name, value) {
  if (value === undefined) delete table[name];
  else table[name] = value;
}

export function bind(part, table, changed) {
  for (const control of controls(part)) setValue(control, table[control.name]);
  part.oninput = ({ target }) => {
    write(table, target.name, valueOf(target));
    changed();
  };
}

/** What a field cannot spell, such as armor by location or a weapon of his own, is kept under a name. */
export function bindFighter(part, fighter, changed = () => {}) {
  const given = structuredClone(fighter);
  const field = (name) => part.querySelector(`[name=${name}]`);
  const ownWeapons = [given.weapons ?? []].flat().filter(isTable);

  for (const control of part.querySelectorAll("[name]")) {
    const value = given[control.name];
    if (control.options && isTable(value)) {
      control.add(option(AS_GIVEN, "His own, as given"));
      control.value = AS_GIVEN;
    } else if (control.name === "skills" && isTable(value)) {
      setValue(
        control,
        Object.entries(value).map((skill) => skill.join(" ")),
      );
    } else {
      setValue(control, typeof value === "object" ? [value].flat().map(nameOf) : value);
    }
  }

  function take(control) {
    let value = valueOf(control);
    if (control.options && value === AS_GIVEN) value = given[control.name];
    if (control.name === "weapons" && value) {
      const names = value
        .split(/[,;]/)
        .map((name) => name.trim())
        .filter(Boolean);
      value = names.map((name) => ownWeapons.find((own) => own.name === name) ?? name);
    }
    const counted = control.name === "name" && COUNTED.exec(value ?? "");
    if (counted) {
      value = counted[1];
      fighter.count = field("count").valueAsNumber = Number(counted[2]);
    }
    write(fighter, control.name, value);
    changed();
  }

  part.oninput = ({ target }) => target.name && take(target);
  field("name").onchange = () => (field("name").value = fighter.name ?? "");
  part.querySelector("[data-arm]").onclick = () => {
    const weapons = field("weapons");
    weapons.value = [weapons.value.trim(), part.querySelector("[data-armory]").value]
      .filter(Boolean)
      .join(", ");
    take(weapons);
  };
}
