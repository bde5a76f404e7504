// The table and what stands beside it, for playing and for reviewing alike.

import { drawCard } from "./cards.js";
import {
  amount,
  capitalised,
  cardName,
  cardText,
  cardsIn,
  html,
  isRed,
  language,
  recall,
  remember,
  rich,
  t,
  valueText,
} from "./words.js";

export const GRADES = [
  { name: "inaccuracy", sign: "?!" },
  { name: "mistake", sign: "?" },
  { name: "blunder", sign: "??" },
];
// By the number of seats, where each sits, from the bottom one on.
const PLACES = {
  2: ["south", "north"],
  3: ["south", "north-west", "north-east"],
  4: ["south", "west", "north", "east"],
  5: ["south", "west", "north-west", "north-east", "east"],
};

export function seatNames({ agents }) {
  return agents.map((label, seat) => {
    if (label === `seat ${seat}`) return `${t("player")} ${seat + 1}`;
    const name = ["you", "player"].includes(label) ? t(label) : label;
    return agents.filter((other) => other === label).length > 1 ? `${name} ${seat + 1}` : name;
  });
}

export const sideName = (game, side) =>
  seatNames(game)
    .filter((_, seat) => seat % game.sides === side)
    .join(" & ");

export function button(key, label, click, more = {}) {
  return html("button", { type: "button", "data-key": key, click, ...more }, label);
}

export function picker(key, label, choices, chosen, change) {
  const options = choices.map(([value, text]) =>
    html("option", { value, selected: String(value) === String(chosen) }, text),
  );
  const select = html(
    "select",
    { "data-key": key, "aria-label": label, change: () => change(select.value) },
    options,
  );
  return html("label", { class: "picker" }, html("span", {}, label), select);
}

export const section = (title, ...parts) =>
  html("section", { class: "box" }, title && html("h2", {}, title), parts);

// Redraws a part of the page, and keeps the keyboard's place in it.
export function redraw(part, ...children) {
  const key = part.contains(document.activeElement) && document.activeElement.dataset.key;
  part.replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (key) part.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// The felt.

// `look` says whose `view` it is or that `all` cards show, which are `raised`, which are
// `playable`, and by `tap` what a tap on one does.
function fan(cards, look, more = "") {
  const slot = (card) => {
    const marks = [
      "slot",
      look.raised?.includes(card) && "raised",
      look.dim?.includes(card) && "dim",
    ];
    const attributes = { class: marks.filter(Boolean).join(" "), "data-card": card };
    if (!card || !look.playable?.includes(card)) return html("span", attributes, drawCard(card));
    const pressed = look.isPicking ? String(look.raised.includes(card)) : undefined;
    return button(card, drawCard(card), () => look.tap(card), {
      ...attributes,
      "aria-pressed": pressed,
    });
  };
  return html("div", { class: `fan ${more}` }, cards.map(slot));
}

function seatBox(game, hand, frame, look, seat) {
  const count = game.agents.length;
  const place =
    PLACES[count]?.[(seat - look.view + count) % count] ?? (seat === look.view ? "south" : "ring");
  const isOpen = look.all || seat === look.view;
  const shown = cardsIn(frame.hands[seat]).filter(
    (card) => isOpen || cardsIn(frame.exposed).includes(card),
  );
  const backs = Array(Math.max(0, frame.counts[seat] - shown.length)).fill(null);
  const isPartner = seat !== look.view && seat % game.sides === look.view % game.sides;
  const name = seatNames(game)[seat];
  const plate = html(
    "div",
    { class: "plate" },
    html("span", { class: "name", title: name }, name),
    isPartner && html("span", { class: "role" }, t("partner")),
    seat === hand.dealer && html("span", { class: "dealer", title: t("dealer") }, t("D")),
    hand.target &&
      html("span", { class: "score", title: t("score") }, (frame.totals ?? hand.scores)[seat]),
  );
  const marks = [
    "seat",
    place,
    seat === frame.seat && "moving",
    seat === frame.seat && look.isThinking && "thinking",
  ];
  return html(
    "div",
    { class: marks.filter(Boolean).join(" "), "data-seat": seat },
    plate,
    html("p", { class: "standing" }, rich(frame.standings[seat] ?? "")),
    fan([...backs, ...shown], look, shown.length > 0 ? "" : "closed"),
  );
}

function drawFelt(game, hand, frame, look) {
  const count = game.agents.length;
  const known = cardsIn(frame.under).filter(
    (card) => look.all || cardsIn(frame.peeked[look.view]).includes(card),
  );
  const pile = [
    ...Array(frame.covered - known.length).fill(null),
    ...known,
    ...cardsIn(frame.centre),
  ];
  const title = `Hand ${hand.number + 1}${hand.target ? `, game to ${hand.target}` : ""}`;
  const middle = html(
    "div",
    { class: "middle" },
    fan(pile, look, game.moves_are_cards ? "pile" : "meld"),
    html("p", { class: "caption" }, rich(frame.caption, seatNames(game))),
    look.flash && html("p", { class: "flash" }, rich(look.flash, seatNames(game))),
  );
  const seats = game.agents.map((_, step) =>
    seatBox(game, hand, frame, look, (look.view + step) % count),
  );
  return [html("p", { class: "title" }, t(title)), seats.slice(1), middle, seats[0], look.overlay];
}

export const isStill = () =>
  recall("pace") === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches;

// Draws the table. Cards slide from where they were, new ones from the seat that `moved`, and taken
// ones to the `taker`.
export function layFelt(felt, game, hand, frame, look) {
  const cards = () => [...felt.querySelectorAll("[data-card] > .card")];
  const name = (card) => card.parentNode.dataset.card;
  const before = new Map(cards().map((card) => [name(card), card.getBoundingClientRect()]));
  const taken = look.taker === undefined ? null : felt.querySelector(".middle > .fan");
  felt.dataset.seats = game.agents.length;
  redraw(
    felt,
    drawFelt(
      game,
      hand,
      frame.seat === null && hand.result ? { ...frame, totals: hand.result.totals } : frame,
      look,
    ),
  );
  if (isStill()) return;
  const seatPlace = (seat) => felt.querySelector(`[data-seat="${seat}"]`)?.getBoundingClientRect();
  const shift = (from, to) => {
    const across = from.x + from.width / 2 - to.x - to.width / 2;
    return `translate(${across}px, ${from.y + from.height / 2 - to.y - to.height / 2}px)`;
  };
  const timing = { duration: 240, easing: "ease-out" };
  for (const card of cards()) {
    const from = before.get(name(card)) ?? (card.closest(".middle") && seatPlace(look.moved));
    if (from)
      card.animate({ transform: [shift(from, card.getBoundingClientRect()), "none"] }, timing);
  }
  if (!taken) return;
  const ghost = html("div", { class: "ghost", "aria-hidden": "true" }, taken);
  felt.querySelector(".middle").append(ghost);
  const away = `${shift(seatPlace(look.taker), taken.getBoundingClientRect())} scale(0.4)`;
  ghost.animate(
    { transform: ["none", away], opacity: [1, 0] },
    { ...timing, duration: 380 },
  ).onfinish = () => ghost.remove();
}

// How a hand ended, and who won the game if it did.
export function resultBox(game, hand, ...actions) {
  const { points, notes, totals, winner } = hand.result;
  const row = (note, side) =>
    html(
      "tr",
      { class: side === winner && "won" },
      html("td", {}, html("strong", {}, sideName(game, side)), html("small", {}, rich(note))),
      html("td", { class: "number" }, points[side] > 0 ? `+${points[side]}` : points[side]),
      hand.target && html("td", { class: "number total" }, totals[side]),
    );
  const isOwn =
    winner !== null &&
    game.agents.some((label, seat) => label === "you" && seat % game.sides === winner);
  const victory = () =>
    isOwn ? t("You win the game!") : [t("Winner"), ": ", sideName(game, winner)];
  const heading = html(
    "h2",
    {},
    winner === null ? t(`Hand ${hand.number + 1} is over`) : victory(),
  );
  return html(
    "div",
    { class: "result", role: "status" },
    heading,
    html("table", {}, notes.map(row)),
    actions,
  );
}

// Beside the felt.

// Every card of the deck, by what one seat knows of it. With `look.tap` the unseen ones are
// buttons.
export function deckGrid(game, frame, seat, look = {}) {
  const own = cardsIn(frame.hands[seat]);
  const seen = cardsIn(`${frame.seen} ${frame.peeked[seat]}`);
  const state = (card) => (own.includes(card) ? "own" : seen.includes(card) ? "seen" : "unseen");
  const cell = (card) => {
    const attributes = {
      class: `cell ${state(card)}${isRed(card) ? " red" : ""}`,
      title: `${cardName(card)}: ${t(state(card))}`,
    };
    const text = [
      html("span", {}, cardText(card).slice(0, -1)),
      html("span", {}, cardText(card).at(-1)),
    ];
    if (!look.tap || !look.states.includes(state(card))) return html("span", attributes, text);
    const more = {
      "aria-label": cardName(card),
      "aria-pressed": String(look.raised.includes(card)),
    };
    return button(`pad ${card}`, text, () => look.tap(card), { ...attributes, ...more });
  };
  const column = ([rank, suits]) => {
    const cards = [...suits].map((suit) => rank + suit);
    const left = cards.filter((card) => state(card) === "unseen").length;
    return html(
      "div",
      {},
      cards.map(cell),
      !look.tap && html("span", { class: "left", title: t("unseen") }, left),
    );
  };
  return html("div", { class: look.tap ? "deck pad" : "deck" }, game.deck.map(column));
}

export function seenBox(game, frame, seat) {
  const key = ["unseen", "seen", "own"].map((state) =>
    html("span", {}, html("i", { class: `cell ${state}` }), t(state)),
  );
  return section(
    t("Cards seen and unseen"),
    deckGrid(game, frame, seat),
    html("p", { class: "key" }, key),
  );
}

export const gradeMark = (grade) =>
  GRADES[grade] &&
  html(
    "span",
    { class: `mark ${GRADES[grade].name}`, title: t(GRADES[grade].name) },
    GRADES[grade].sign,
  );

// The moves of a hand. `verdictOf` gives a frame's verdict, if it may be shown.
export function layMoves(list, game, hand, { current, go, verdictOf } = {}) {
  const names = seatNames(game);
  const row = (frame, turn) => {
    const parts = [
      html("span", { class: "turn" }, turn + 1),
      html("span", { class: "who" }, names[frame.seat]),
      html(
        "span",
        { class: "what" },
        rich(frame.move),
        gradeMark(verdictOf?.(frame)?.grade),
        html("small", {}, rich(frame.effect, names)),
      ),
    ];
    const more = { "aria-current": turn === current && "step", tabindex: -1 };
    return html(
      "li",
      {},
      go ? button(`turn ${turn}`, parts, () => go(turn), more) : html("div", {}, parts),
    );
  };
  redraw(list, hand.frames.slice(0, -1).map(row));
  const shown = list.children[current] ?? list.lastElementChild;
  if (shown) list.scrollTop = shown.offsetTop - list.clientHeight / 2;
}

// The adviser's moves, the best first. A value is the position's, less what the move costs.
export function adviceTable(verdict, { played, chosen, pick }) {
  const { is_chance: isChance, moves } = verdict;
  const isMixed = moves.filter(({ share }) => share > 0).length > 1;
  const row = ({ move, cost, share }) => {
    const tags = [move === verdict.best && "best", move === played && "played"].filter(Boolean);
    const isFree = !cost || amount(cost, isChance) === amount(0, isChance);
    const cells = [
      html(
        "span",
        {},
        rich(move),
        tags.map((tag) => html("span", { class: `tag ${tag}` }, t(tag))),
      ),
      isMixed &&
        html(
          "span",
          { class: "share" },
          share > 0 && share.toLocaleString(language(), { style: "percent" }),
        ),
      html(
        "span",
        { class: "value" },
        cost !== null && verdict.value !== null && valueText(verdict.value - cost, isChance),
      ),
      html("span", { class: "cost" }, !isFree && amount(cost, isChance)),
    ];
    return button(`advice ${move}`, cells, () => pick(move), {
      class: "row",
      "aria-current": move === chosen && "true",
    });
  };
  const titles = ["move", isMixed && "mix", isChance ? "chance to win" : "margin", "cost"].filter(
    Boolean,
  );
  const header = html(
    "div",
    { class: "row head" },
    titles.map((title) => html("span", {}, t(title))),
  );
  return html("div", { class: isMixed ? "advice mixed" : "advice" }, header, moves.map(row));
}

export function progressBar(text, [done, all] = []) {
  return html(
    "div",
    { class: "progress", role: "status" },
    html("span", {}, t(text)),
    html("progress", all ? { value: done, max: all } : {}),
  );
}

// The parts of a screen with a table on it.
export function board() {
  const felt = html("div", { class: "felt" });
  const controls = html("div", { class: "controls" });
  const panel = html("div", { class: "panel" });
  const moves = html("ol", { class: "moves" });
  const beside = html("aside", {}, panel, section(t("Moves"), moves));
  return {
    felt,
    controls,
    panel,
    moves,
    root: html("div", { class: "board" }, html("div", { class: "play" }, felt, controls), beside),
  };
}

// The page around the screens.

export const stage = html("main");
const masthead = html("header");
// The screen that is up says what each key does.
export const keys = { current: {} };

// `open` draws the present screen afresh, and `links` gives those of the masthead.
export function startPage(open, links = () => []) {
  const isDark = () =>
    (recall("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) ===
    "dark";
  const dress = () => {
    document.documentElement.lang = language();
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    const other = language() === "en" ? "tr" : "en";
    const retheme = () => {
      remember("theme", isDark() ? "light" : "dark");
      dress();
    };
    const translate = () => {
      remember("language", other);
      show();
    };
    redraw(
      masthead,
      html("span", { class: "brand" }, "cardlab"),
      html("nav", {}, links()),
      button("language", other.toUpperCase(), translate, {
        lang: other,
        title: other === "tr" ? "Türkçe" : "English",
      }),
      button("theme", "◐", retheme, {
        "aria-label": capitalised(t(isDark() ? "light theme" : "dark theme")),
      }),
    );
  };
  const show = () => {
    dress();
    keys.current = {};
    open(new URLSearchParams(location.hash.slice(1)));
  };
  document.body.append(masthead, stage);
  addEventListener("hashchange", show);
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input, select");
    if (
      isTyping ||
      event.ctrlKey ||
      event.altKey ||
      event.metaKey ||
      !Object.hasOwn(keys.current, event.key)
    )
      return;
    if (keys.current[event.key](event) !== false) event.preventDefault();
  });
  show();
}
