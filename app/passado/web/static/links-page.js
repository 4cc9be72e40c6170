// A link for each player, for spectators and for a stream.

import { operator, request } from "./api.js";
import { button, byId, el, setText, sync } from "./dom.js";
import { openDialog, reporting } from "./forms.js";
import { showPowers } from "./frame.js";
import { copyFrom, kept } from "./keeping.js";
import { api, follow, view } from "./live.js";
import { pageOf, receive, tokensOf } from "./tokens.js";

const QUIET_ZONE = 4;
const { fight } = document.body.dataset;
const tokens = tokensOf(fight);
const address = kept("localStorage", "address");
const isLoopback = ({ hostname }) => /^(127\.[\d.]+|\[::1?\]|0\.0\.0\.0|(.+\.)?localhost)$/.test(hostname);

/** This server, as others reach it. A bare name or number gets this page's port. */
function shared() {
  const typed = isLoopback(location) ? byId("address").value.trim() : "";
  try {
    const url = new URL(typed.includes("://") ? typed : `${location.protocol}//${typed}`);
    if (!typed.includes("://") && !/:\d+\/?$/.test(typed)) url.port = location.port;
    return /^https?:$/.test(url.protocol) ? url : location;
  } catch {
    return location;
  }
}

async function showCode({ name, link }) {
  const rows = await (await request("/qr", { method: "POST", body: link })).json();
  const squares = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  const size = rows.length + 2 * QUIET_ZONE;
  setText(byId("code-title"), name);
  byId("code").querySelector("svg").setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`);
  byId("code").querySelector("path").setAttribute("d", squares.join(""));
  openDialog("code");
}

function replace({ holder, name }) {
  setText(byId("replacing"), holder === "spectator" ? "spectators and the overlay" : name);
  openDialog("replace", async () => {
    // A mere host may not make a player's token, but the operator may.
    const asHost = !view.state.rulings && holder.startsWith("player:");
    const body = { holders: [holder] };
    const reply = await (asHost
      ? operator.send(`/fights/${encodeURIComponent(fight)}/tokens`, body)
      : api.send("/tokens", body));
    Object.assign(tokens, await receive(fight, reply.tokens));
    showLinks(view);
  });
}

function drawSeat(seat) {
  const labelled = (verb) => ({
    "aria-label": `${verb}: ${seat.name}`,
    "data-focus": `${verb}:${seat.page}`,
  });
  const input = seat.link && el("input", { readonly: true, value: seat.link, ...labelled("Link") });
  const ways = seat.link && [
    button("Copy", () => copyFrom(input), labelled("Copy")),
    button(
      "QR code",
      reporting(() => showCode(seat)),
      labelled("QR code"),
    ),
    el("a.button", { href: seat.here, target: "_blank", ...labelled("Open") }, "Open"),
  ];
  return el(
    "li.seat",
    {},
    el("div", {}, el("h2", {}, seat.name), el("p.small", {}, seat.about)),
    input ||
      el("p.small", {}, "A link is shown only in the tab that made it. Any that you gave out still works."),
    el(
      "div.actions",
      {},
      ways,
      button("New link", () => replace(seat), { class: "quiet", ...labelled("New link") }),
    ),
  );
}

function showLinks({ state }) {
  const players = state.fighters.filter((one) => one.run_by === "player");
  const seats = [
    ...players.map(({ id, name, side }) => ({
      holder: `player:${id}`,
      page: `player/${id}`,
      name,
      about: side,
    })),
    { holder: "spectator", page: "watch", name: "Spectators", about: "They watch, and see no secrets" },
    {
      holder: "spectator",
      page: "overlay",
      name: "Stream overlay",
      about: "Transparent, for a browser source",
    },
  ].map((seat) => {
    const here = tokens[seat.holder] && `${pageOf(fight, seat.page)}#token=${tokens[seat.holder]}`;
    return { ...seat, here, link: here && shared().origin + here };
  });
  sync(byId("links"), seats, drawSeat);
  setText(byId("title"), state.title ? `${state.title}.` : "");
  setText(
    byId("reach-title"),
    isLoopback(shared()) ? "These links work only on this computer" : `These links lead to ${shared().host}`,
  );
}

document.title = "Links · Passado";
byId("reach").hidden = !isLoopback(location);
byId("address").value = address.get() ?? "";
byId("address").oninput = () => {
  address.set(byId("address").value);
  showLinks(view);
};
follow(showLinks, showPowers);
