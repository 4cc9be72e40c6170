// Following a fight. The feed only says when to look again, so what a page shows is always the server's word.

import { fightApi, pause, request } from "./api.js";
import { setLocked, setOffline, takeSecret } from "./entry.js";

const SILENCE_MS = 25_000; // the server sends a heartbeat every ten seconds
const BACKGROUND_MS = 4000;
const LONGEST_WAIT_MS = 4000;

const { fight, holder } = document.body.dataset;
export const api = fightApi(fight, holder);

/** The fight as last seen. `cards` and `sheets` are by fighter id, for those that this holder may see. */
export const view = { state: null, story: null, questions: [], cards: new Map(), sheets: new Map() };

const watchers = [];
let seen = 0; // every part of the view is at least this far on
let roster = null;
let interrupt = () => {};

async function look() {
  const [state, story, asked] = await Promise.all([
    api.get(""),
    api.get("/story"),
    holder === "spectator" ? null : api.get("/questions"),
  ]);
  const present = JSON.stringify([state.closed, state.fighters.map((one) => [one.id, one.name])]);
  if (asked && present !== roster) {
    const { fighters, sheets } = await api.get("/cards");
    view.cards = new Map(fighters.map((card) => [card.id, card]));
    view.sheets = new Map(Object.entries(sheets));
    roster = present;
  }
  seen = Math.min(state.seq, story.board.seq, asked?.seq ?? Infinity);
  Object.assign(view, { state, story, questions: asked?.questions ?? [] });
  setLocked(false);
  for (const watcher of watchers) watcher(view);
}

let latest = Promise.resolve();
let queued = null;
let wanted = 0;

/** Looks again, unless `seq` has been seen by then. One at a time, so an old reply never replaces a newer. */
function refresh(seq = Infinity) {
  wanted = queued ? Math.max(wanted, seq) : seq;
  const next = () => {
    queued = null;
    return seen >= wanted ? null : look();
  };
  queued ??= latest = latest.then(next, next);
  return queued;
}

/** Says something to the fight, and resolves when the page shows what came of it. */
export async function tell(path, body, method = "POST") {
  const reply = await api.send(path, body, { method });
  const logged = method === "POST"; // a PUT changes a setting, and adds no record
  await refresh(logged ? Number(reply.receipt.split(":").at(-2)) : Infinity).catch(() => interrupt());
  return reply;
}

// By fetch, as EventSource hides heartbeats and could not notice a connection that has gone quiet.
async function listen() {
  const stop = new AbortController();
  let watchdog;
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => stop.abort(), SILENCE_MS);
  };
  let asked = false;
  interrupt = () => {
    asked = true;
    stop.abort();
  };
  try {
    heard();
    const reply = await request(api.url("/feed", { after: seen }), { signal: stop.signal });
    if (reply.status === 204) return;
    const [reader, decoder] = [reply.body.getReader(), new TextDecoder()];
    let partial = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      heard();
      const lines = (partial + decoder.decode(chunk.value, { stream: true })).split("\n");
      partial = lines.pop();
      const seq = Number(lines.findLast((line) => line.startsWith("id: "))?.slice(4) ?? 0);
      while (seen < seq) await refresh(seq);
    }
  } catch (error) {
    if (!asked) throw error;
  } finally {
    clearTimeout(watchdog);
    stop.abort();
  }
}

const rest = (ms) => Promise.race([pause(ms), new Promise((resolve) => (interrupt = resolve))]);

/** Calls each of `shows` with the view, now and whenever the fight changes. */
export async function follow(...shows) {
  watchers.push(...shows);
  document.addEventListener("visibilitychange", () => interrupt());
  for (const change of ["online", "offline"]) addEventListener(change, () => interrupt());
  let token = takeSecret("token");
  for (let failures = 0; ;) {
    try {
      // A replaced link does no harm while the cookie is good.
      if (token) await api.signIn(token).catch((error) => (error.passing ? Promise.reject(error) : null));
      token = null;
      await refresh();
      setOffline(false);
      failures = 0;
      if (view.state.closed && seen === view.state.seq) return;
      // A browser allows six connections to a server, so a tab in the background gives up its stream.
      await (document.hidden ? rest(BACKGROUND_MS) : listen().then(() => pause(100)));
    } catch (error) {
      const refused = [401, 403, 404].includes(error.status);
      setOffline(!refused);
      if (refused) return setLocked(true);
      if (error.status === undefined && error.name !== "AbortError") console.error(error);
      await rest(Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS));
    }
  }
}
