// Making elements, and keeping them up to date without disturbing whoever is using them.

export const byId = (id) => document.getElementById(id);
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const signed = (number) => (number > 0 ? `+${number}` : `${number}`);
export const listed = (items) => new Intl.ListFormat("en").format(items);

/** The class that gives a side its color. theme.css has six. */
export const sideClass = (place) => `side-${Math.max(place, 0) % 6}`;

// Control characters, and the marks that would reverse the words after a name.
const UNPRINTABLE = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;
export const printable = (text) => String(text).replace(UNPRINTABLE, "\ufffd");

const isShown = (child) => Boolean(child) || child === 0;
const nodes = (children) =>
  children
    .flat(2)
    .filter(isShown)
    .map((child) => (child instanceof Node ? child : printable(child)));

/** `el("p.small", { hidden: true }, "text", child)`. A string is always text, and a false child is left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes.filter(Boolean));
  element.append(...nodes(children));
  return element;
}

export const button = (text, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, text);
export const option = (value, text) => el("option", { value }, text);
export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

/** Leaves equal text alone, so that a selection survives and a screen reader does not repeat itself. */
export function setText(element, text) {
  if (element.textContent !== printable(text)) element.textContent = printable(text);
}

export const withFocusKey = (key) => key && document.querySelector(`[data-focus="${CSS.escape(key)}"]`);

const drawn = new WeakMap();

/** Gives `parent` a child for each item, and keeps those whose `key` is unchanged. Focus follows `data-focus`. */
export function sync(parent, items, make, key = JSON.stringify) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const old = drawn.get(parent) ?? new Map();
  const now = new Map(items.map((item) => [key(item), old.get(key(item)) ?? make(item)]));
  drawn.set(parent, now);
  for (const [name, child] of old) if (!now.has(name)) child.remove();
  let place = parent.firstElementChild;
  for (const child of now.values()) {
    if (child === place) place = place.nextElementSibling;
    else parent.insertBefore(child, place);
  }
  if (focused && document.activeElement !== focused) {
    const heir = withFocusKey(focused.dataset.focus) ?? parent.closest("[tabindex]");
    heir?.focus({ preventScroll: true });
  }
}
