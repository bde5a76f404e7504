// Draws the games that review.html holds. Text from a log only ever becomes a text node.

const games = JSON.parse(document.getElementById("games").textContent);
const MOST_MISTAKES = 20;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const part = (id) => document.getElementById(id);
const split = (cards) => cards.split(" ").filter(Boolean);

// The cards, each 100 by 140. Suits are paths, so that no font is needed.

const SUITS = {
  c: { name: "clubs", sign: "♣", path: "M0-10a4.7 4.7 0 0 1 3.5 7.8A4.7 4.7 0 1 1 1 4Q1.3 8 4 10H-4Q-1.3 8-1 4A4.7 4.7 0 1 1-3.5-2.2 4.7 4.7 0 0 1 0-10Z" },
  d: { name: "diamonds", sign: "♦", path: "M0-10Q3-4.5 8 0 3 4.5 0 10-3 4.5-8 0-3-4.5 0-10Z" },
  h: { name: "hearts", sign: "♥", path: "M0 10C-3 5-9.5 1-9.5-4.5-9.5-11-1.5-11.5 0-5.5 1.5-11.5 9.5-11 9.5-4.5 9.5 1 3 5 0 10Z" },
  s: { name: "spades", sign: "♠", path: "M0-10C3-5 9-2 9 2.5 9 7.5 3 8 1 4.5Q1.3 8 4 10H-4Q-1.3 8-1 4.5C-3 8-9 7.5-9 2.5-9-2-3-5 0-10Z" },
};
const [RED, BLACK, BLUE, GOLD, SKIN] = ["#c01424", "#16161d", "#24468f", "#e2b33c", "#f6dfc4"];
// For each rank, the heights of the pips in both outer columns, and in the middle one.
const PIPS = {
  2: [[], [30, 110]],
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [[30, 70, 110], [50, 90]],
  9: [[30, 57, 83, 110], [70]],
  T: [[30, 57, 83, 110], [43, 97]],
};
const HATS = {
  J: "M39 34Q38 22 52 23L67 19 61 28V34Z",
  Q: "M40 33L38 24 45 28 50 21 55 28 62 24 60 33Z",
  K: "M39 33V20L44.5 26 50 19 55.5 26 61 20V33Z",
  X: "M40 34Q38 26 31 29 37 17 45 27 47 19 52 17 52 23 55 27 63 17 69 29 62 26 60 34Z",
};

const isRed = ([, suit]) => "dhr".includes(suit);
const rankText = ([rank]) => (rank === "T" ? "10" : rank);
const bothWays = (draw) => [draw(), svg("g", { transform: "rotate(180 50 70)" }, draw())];

function pip(suit, x, y, size) {
  return svg("path", { d: SUITS[suit].path, transform: `translate(${x} ${y}) scale(${y > 70 ? -size : size})` });
}

function figure(card) {
  const [rank, suit] = card;
  return svg(
    "g",
    { stroke: BLACK, "stroke-width": 0.7 },
    svg("path", { d: `M39 32H61L64 ${rank === "Q" ? 58 : 46}H36Z`, fill: rank === "K" ? "#ccc" : "#8a5a22" }),
    svg("path", { d: "M28 70Q28 54 43 51H57Q72 54 72 70Z", fill: isRed(card) ? RED : BLUE }),
    svg("path", { d: "M41 52L50 70 59 52Z", fill: GOLD }),
    svg("ellipse", { cx: 50, cy: 41, rx: 9, ry: 11, fill: SKIN }),
    ...(rank === "K" ? [svg("path", { d: "M42 45Q50 50 58 45L50 60Z", fill: "#ccc" })] : []),
    svg("path", { d: "M45 39h3M52 39h3M47 45q3 2 6 0", fill: "none", "stroke-width": 1.2 }),
    svg("path", { d: HATS[rank], fill: "KQ".includes(rank) ? GOLD : "currentColor" }),
    ...(suit in SUITS ? [svg("g", { fill: "#fff", stroke: "none" }, pip(suit, 36, 63, 0.45))] : []),
  );
}

function corner(card) {
  if (card[0] === "X") {
    return svg("g", {}, ...[..."JOKER"].map((letter, row) => svg("text", { class: "word", x: 12, y: 18 + 14 * row }, letter)));
  }
  const narrow = card[0] === "T" ? { textLength: 23, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg("g", {}, svg("text", { x: 14, y: 26, ...narrow }, rankText(card)), pip(card[1], 14, 40, 0.95));
}

function face(card) {
  const [rank, suit] = card;
  if (rank === "A") return [pip(suit, 50, 70, 2.3)];
  if (rank in HATS) {
    const frame = svg("rect", { x: 27, y: 14, width: 46, height: 112, fill: "#fdf6e0", stroke: BLUE });
    return [frame, ...bothWays(() => figure(card))];
  }
  const [outer, middle] = PIPS[rank];
  const places = [...outer.flatMap((y) => [[36, y], [64, y]]), ...middle.map((y) => [50, y])];
  return places.map(([x, y]) => pip(suit, x, y, 0.95));
}

function cardName(card) {
  if (card[0] === "X") return isRed(card) ? "red joker" : "black joker";
  return `${rankText(card)} of ${SUITS[card[1]].name}`;
}

// A card's face, or with `null` its back.
function drawCard(card, isChosen = false) {
  const blank = svg("rect", { x: 1, y: 1, width: 98, height: 138, rx: 8, fill: "#fff", stroke: "#777" });
  const attributes = { class: isChosen ? "card chosen" : "card", viewBox: "0 0 100 140", role: "img" };
  const picture = card
    ? svg(
        "svg",
        { ...attributes, "data-card": card, "aria-label": cardName(card), fill: "currentColor", color: isRed(card) ? RED : BLACK },
        blank,
        ...face(card),
        ...bothWays(() => corner(card)),
      )
    : svg(
        "svg",
        { ...attributes, "aria-label": "a hidden card" },
        blank,
        svg("rect", { x: 7, y: 7, width: 86, height: 126, rx: 4, fill: "url(#lattice)" }),
      );
  return html("span", { class: "slot" }, picture);
}

function lattice() {
  const weave = svg("path", { d: "M0 0L12 12M12 0L0 12", stroke: "#dfe6f7" });
  const tile = { id: "lattice", width: 12, height: 12, patternUnits: "userSpaceOnUse" };
  const pattern = svg("pattern", tile, svg("rect", { width: 12, height: 12, fill: BLUE }), weave);
  return svg("svg", { class: "defs", "aria-hidden": true }, pattern);
}

// Text about moves, with the signs of the suits.
function withSigns(text) {
  return text.split(/\b([2-9TJQKA][cdhs]|X[br])\b/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const written = piece[0] === "X" ? "Joker" : rankText(piece) + SUITS[piece[1]].sign;
    return html("span", { class: isRed(piece) ? "red" : "" }, written);
  });
}

// Where the reader is. `view` is "mover", "all" or a seat's number as text.

const at = { game: 0, hand: 0, turn: 0, view: "mover" };
const game = () => games[at.game];
const hand = () => game().hands[at.hand];
const seatName = (seat) => {
  const [label, plain] = [game().agents[seat], `seat ${seat}`];
  return label === plain ? plain : `${plain} (${label})`;
};
const isPrivy = (seat) => ["mover", "all", String(seat)].includes(at.view);
const order = (place) => Math.sign(place.hand - at.hand) || Math.sign(place.turn - at.turn);

// The costliest moves that this view may know of, worst first.
function mistakes() {
  const all = game().hands.flatMap(({ frames }, hand) => frames.map((frame, turn) => ({ hand, turn, frame })));
  const costly = all.filter(({ frame }) => frame.verdict?.loss > 0 && isPrivy(frame.seat));
  return costly.sort((a, b) => b.frame.verdict.loss - a.frame.verdict.loss).slice(0, MOST_MISTAKES);
}

// The nearest mistake before (-1) or after (1) the present move.
function nearestMistake(direction) {
  const beyond = mistakes().filter((place) => order(place) === direction);
  return beyond.sort((a, b) => direction * (a.hand - b.hand || a.turn - b.turn))[0];
}

function neighbour(direction) {
  const turn = at.turn + direction;
  if (turn in hand().frames) return { hand: at.hand, turn };
  const other = game().hands[at.hand + direction];
  return other && { hand: at.hand + direction, turn: direction > 0 ? 0 : other.frames.length - 1 };
}

// The table.

const PLACES = {
  2: ["south", "north"],
  4: ["south", "west", "north", "east"],
  5: ["south", "west", "north-west", "north-east", "east"],
};

function drawTable(frame) {
  const viewer = at.view === "mover" ? frame.seat : Number(at.view);
  const sees = (seat) => at.view === "all" || seat === viewer;
  const count = frame.hands.length;
  const south = Number(at.view) || 0;
  const seats = frame.hands.map((cards, seat) => {
    const shown = split(cards).filter((card) => sees(seat) || split(frame.exposed).includes(card));
    const backs = Array(split(cards).length - shown.length).fill(null);
    const place = PLACES[count]?.[(seat - south + count) % count] ?? "";
    const score = hand().target === null ? "" : ` · score ${hand().scores[seat]}`;
    const role = [seat === hand().dealer && "dealer", count > game().sides && `side ${seat % game().sides}`];
    return html(
      "div",
      { class: `seat ${place}${seat === frame.seat ? " moving" : ""}`, "data-seat": seat },
      html("p", { class: "name", title: seatName(seat) }, [seatName(seat), ...role.filter(Boolean)].join(" · ")),
      html("p", {}, ...withSigns(frame.standings[seat] + score)),
      html("div", { class: "cards" }, ...[...backs, ...shown].map((card) => drawCard(card, split(frame.spent ?? "").includes(card)))),
    );
  });
  part("seats").replaceChildren(...seats);
  const peeks = at.view === "all" || frame.peekers.includes(viewer);
  const pile = [...split(frame.covered).map((card) => (peeks ? card : null)), ...split(frame.centre)];
  part("pile").replaceChildren(html("div", { class: "cards" }, ...pile.map((card) => drawCard(card))));
  part("caption").textContent = frame.caption + (hand().target === null ? "" : ` · game to ${hand().target}`);
}

function opinion({ verdict, move, seat, forced }) {
  if (move === undefined) return "";
  // Even that a move was forced would tell of the hand.
  if (!isPrivy(seat)) return `The values would give away the cards of seat ${seat}.`;
  if (!verdict) return forced ? "It was forced." : "This seat was not reviewed.";
  if (verdict.best === move) return "The adviser agrees.";
  if (verdict.loss === 0) return `The adviser would play ${verdict.best}, but cannot tell the gap from noise.`;
  const basis = verdict.playouts ? ", by playing both out" : "";
  return `It cost ${verdict.loss.toFixed(2)} points, compared with ${verdict.best}${basis}. Kind: ${verdict.decision}.`;
}

function valueRows({ scale, values, best }, played) {
  const write = (value) => {
    if (value === null) return "not weighed";
    return scale === "win" ? `${(100 * value).toFixed(1)}%` : `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
  };
  const heading = scale === "win" ? "chance to win" : "expected margin";
  const rows = values.map(([move, value]) =>
    html(
      "tr",
      { class: move === played ? "played" : "" },
      html("td", {}, ...withSigns(move)),
      html("td", { class: "tag" }, [move === played && "played", move === best && "best"].filter(Boolean).join(", ")),
      html("td", { class: "number" }, write(value)),
    ),
  );
  return [html("tr", {}, html("th", { colspan: 2 }, "move"), html("th", { class: "number" }, heading)), ...rows];
}

function drawAdvice(frame) {
  const verdict = isPrivy(frame.seat) ? frame.verdict : undefined;
  const told = frame.effect ? `${frame.move} (${frame.effect})` : frame.move;
  const heading = frame.move === undefined ? [frame.caption] : [`Move ${at.turn}, ${seatName(frame.seat)}: `, ...withSigns(told)];
  part("move").replaceChildren(...heading);
  part("opinion").replaceChildren(...withSigns(opinion(frame)));
  part("opinion").className = verdict?.loss > 0 ? "mistake" : "";
  part("values").replaceChildren(...(verdict ? valueRows(verdict, frame.move) : []));
}

function drawMistakes() {
  const items = mistakes().map((place) => {
    const { seat, move, verdict } = place.frame;
    const where = `−${verdict.loss.toFixed(2)} at ${game().hands[place.hand].number}:${place.turn}, ${seatName(seat)}: `;
    const button = html("button", {}, where, ...withSigns(`${move} instead of ${verdict.best}`));
    button.addEventListener("click", () => {
      go(place);
      part("felt").scrollIntoView({ block: "nearest" });
    });
    return html("li", { "data-place": `${place.hand}:${place.turn}` }, button);
  });
  part("mistakes").replaceChildren(...(items.length > 0 ? items : [html("li", {}, "None.")]));
}

// The controls.

const STEPS = {
  back: () => neighbour(-1),
  next: () => neighbour(1),
  earlier: () => nearestMistake(-1),
  later: () => nearestMistake(1),
};
const KEYS = {
  ArrowLeft: STEPS.back,
  ArrowRight: STEPS.next,
  p: STEPS.earlier,
  n: STEPS.later,
  Home: () => ({ hand: at.hand, turn: 0 }),
  End: () => ({ hand: at.hand, turn: hand().frames.length - 1 }),
  v: () => changeView(part("view").options[(part("view").selectedIndex + 1) % part("view").length].value),
};

function go(place) {
  if (!place) return;
  Object.assign(at, { hand: place.hand, turn: place.turn });
  drawTable(hand().frames[at.turn]);
  drawAdvice(hand().frames[at.turn]);
  part("hand").value = at.hand;
  Object.assign(part("turn"), { max: hand().frames.length - 1, value: at.turn });
  for (const [id, step] of Object.entries(STEPS)) part(id).disabled = !step();
  for (const item of part("mistakes").children) {
    item.firstElementChild?.toggleAttribute("aria-current", item.dataset.place === `${at.hand}:${at.turn}`);
  }
}

function changeView(view) {
  at.view = part("view").value = view;
  drawMistakes();
  return at;
}

const offer = (id, choices) => part(id).replaceChildren(...choices.map(([value, text]) => html("option", { value }, text)));

// A game opens at its worst move.
function openGame(index) {
  at.game = index;
  offer("hand", game().hands.map(({ number }, place) => [place, `Hand ${number}`]));
  const seats = game().agents.map((_, seat) => [seat, `As ${seatName(seat)} saw`]);
  offer("view", [["mover", "The mover's"], ["all", "All hands"], ...seats]);
  changeView(Number(at.view) >= seats.length ? "mover" : at.view);
  go(mistakes()[0] ?? { hand: 0, turn: 0 });
}

document.body.append(lattice());
offer("game", games.map(({ number, game, loss }, index) => [index, `${number}: ${loss.toFixed(1)} lost (${game})`]));
part("game").addEventListener("change", ({ target }) => openGame(Number(target.value)));
part("hand").addEventListener("change", ({ target }) => go({ hand: Number(target.value), turn: 0 }));
part("view").addEventListener("change", ({ target }) => go(changeView(target.value)));
part("turn").addEventListener("input", ({ target }) => go({ hand: at.hand, turn: Number(target.value) }));
for (const [id, step] of Object.entries(STEPS)) part(id).addEventListener("click", () => go(step()));
part("felt").addEventListener("click", ({ clientX }) => {
  const { left, width } = part("felt").getBoundingClientRect();
  go(neighbour(clientX < left + width / 3 ? -1 : 1));
});
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  go(KEYS[event.key]());
});
openGame(0);
document.querySelector("main").hidden = false;
