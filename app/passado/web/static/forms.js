// Reading and filling forms, and the dialogs that hold them.

import { byId, option, setText, withFocusKey } from "./dom.js";

export const controls = (part) => [...part.querySelectorAll("[name]:enabled")];

/** Undefined if it was left empty. */
export function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  const text = control.value.trim();
  const numeric = control.type === "number" || ("numeric" in control.dataset && /^[+-]?\d+$/.test(text));
  return text === "" ? undefined : numeric ? Number(text) : text;
}

export const valuesOf = (part) => Object.fromEntries(controls(part).map((one) => [one.name, valueOf(one)]));
export const ticked = (part, name) =>
  [...part.querySelectorAll(`[name=${name}]:checked`)].map((box) => box.value);

/** A list gains an option for a value that it lacks, so that showing a value never changes it. */
export function setValue(control, value) {
  if (control.type === "checkbox") {
    control.checked = value == null ? control.defaultChecked : !/^(false|no|off|0)$/i.test(value);
  } else if (value == null || String(value) === "") {
    control.value = control.options?.[0].value ?? "";
  } else {
    const text = Array.isArray(value) ? value.join(", ") : String(value);
    if (control.options && ![...control.options].some((one) => one.value === text))
      control.add(option(text, text));
    control.value = text;
  }
}

/** `choices` are [value, text]. The blank option, if it has one, is kept. */
export function setChoices(select, choices) {
  const blank = [...select.options].filter((one) => one.value === "");
  select.replaceChildren(...blank, ...choices.map(([value, text]) => option(value, text)));
}

/** Shows only the fieldset whose `data-for` is chosen in `select`. Returns that fieldset. */
export function showChosen(select) {
  const parts = [...select.form.querySelectorAll("[data-for]")];
  for (const part of parts) part.hidden = part.disabled = part.dataset.for !== select.value;
  return parts.find((part) => !part.hidden);
}

/** Runs `act` once at a time. A refusal is shown in the form, which keeps what was typed. */
export function onSubmit(form, act) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    const fault = form.querySelector(".fault");
    form.ariaBusy = "true";
    setText(fault, "");
    try {
      await act();
      form.closest("dialog")?.close();
    } catch (error) {
      setText(fault, error.message);
    } finally {
      form.ariaBusy = "false";
    }
  };
}

/** Opens a dialog, with its form as new. `act` is given the form when it is submitted. */
export function openDialog(id, act, prepare) {
  const [dialog, opener] = [byId(id), document.activeElement];
  const form = dialog.querySelector("form");
  if (form) {
    form.reset();
    setText(form.querySelector(".fault"), "");
    prepare?.(form);
    onSubmit(form, () => act(form));
  }
  dialog.querySelector("[data-close]").onclick = () => dialog.close();
  // A live update may have redrawn the opener, or done away with it.
  dialog.onclose = () => {
    const lost = document.activeElement === document.body || dialog.contains(document.activeElement);
    const heir =
      withFocusKey(opener.dataset.focus) ?? document.querySelector("[data-default]") ?? byId("questions");
    if (lost) heir?.focus({ preventScroll: true });
  };
  if (!dialog.open) dialog.showModal();
}

export function onOpen(id, open) {
  document.querySelector(`[data-opens=${id}]`).addEventListener("click", () => open());
}

let fading;

export function notify(text, { fault = false } = {}) {
  const notice = byId("notice");
  setText(notice, text);
  notice.classList.toggle("warning", fault);
  clearTimeout(fading);
  fading = setTimeout(() => setText(notice, ""), fault ? 15_000 : 5000);
}

/** For an action with no form to show its refusal in. */
export const reporting =
  (act) =>
  async (...given) => {
    try {
      await act(...given);
    } catch (error) {
      notify(error.message, { fault: true });
    }
  };
