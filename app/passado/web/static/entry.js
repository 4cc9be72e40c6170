// Getting in: the secret at the end of a link, and what is shown to whoever lacks it.

import { operator, pause } from "./api.js";
import { byId, setText } from "./dom.js";
import { onSubmit } from "./forms.js";

/** Takes `#name=secret` out of the address bar and the tab's history. */
export function takeSecret(name) {
  const given = () => location.hash.startsWith(`#${name}=`);
  // A link that is pasted over its own page does not load it again.
  addEventListener("hashchange", () => given() && location.reload());
  if (!given()) return null;
  const secret = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get(name);
  history.replaceState(null, "", location.pathname);
  return secret;
}

export function setLocked(locked) {
  byId("locked").hidden = !locked;
  document.querySelector("main").hidden = locked;
  document.body.classList.toggle("is-locked", locked);
  if (locked) for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

export function setOffline(offline) {
  setText(
    byId("offline"),
    offline ? "Offline. This page may be out of date, and is trying to reconnect." : "",
  );
}

/** Resolves once this browser holds the operator's cookie. */
export async function asOperator() {
  const key = takeSecret("key");
  for (;;) {
    try {
      // An old link does no harm while the cookie is good.
      if (key) await operator.signIn(key).catch((error) => (error.passing ? Promise.reject(error) : null));
      await operator.get("/fights", { limit: 1 });
      break;
    } catch (error) {
      setOffline(error.status !== 401);
      if (error.status === 401) await askForKey();
      else await pause(1000);
    }
  }
  setOffline(false);
  setLocked(false);
}

/** For a page that outlives the key, as at a restart: asks for the new one, and carries on. */
export async function withKey(call) {
  try {
    return await call();
  } catch (error) {
    if (error.status !== 401) throw error;
    await askForKey();
    setLocked(false);
    return call();
  }
}

let asking = null;

function askForKey() {
  const form = byId("locked").querySelector("form");
  setLocked(true);
  form.elements.key.focus();
  asking ??= new Promise((resolve) => {
    onSubmit(form, async () => {
      await operator.signIn(form.elements.key.value.trim().replace(/^.*#key=/, ""));
      form.reset();
      asking = null;
      resolve();
    });
  });
  return asking;
}
