// Things that leave or outlast a page: the browser's storage, the clipboard, and files.

import { el } from "./dom.js";
import { notify } from "./forms.js";

/** `area` is "localStorage" or "sessionStorage". A browser may refuse either, and then nothing is kept. */
export function kept(area, name) {
  return {
    get() {
      try {
        return JSON.parse(window[area].getItem(`passado.${name}`));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        window[area].setItem(`passado.${name}`, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** By selecting it, since plain HTTP has no clipboard API off localhost. */
export function copyFrom(element) {
  if (element.select) element.select();
  else getSelection().selectAllChildren(element);
  notify(document.execCommand("copy") ? "Copied." : "It is selected. Copy it as you usually would.");
}

export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Files chosen with `input`, or dropped anywhere on the page. */
export function onFiles(input, take) {
  const dragging = (now) => document.body.classList.toggle("dragging", now);
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  input.addEventListener("change", () => {
    if (input.files.length) take([...input.files]);
    input.value = "";
  });
  addEventListener("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
    dragging(hasFiles(event));
  });
  addEventListener("dragleave", () => dragging(false));
  addEventListener("drop", (event) => {
    dragging(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}
