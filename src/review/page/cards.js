import { cardName, isRed, rankText, svg } from "./words.js";

// The cards, each 100 by 140. Suits are paths, so that no font is needed.

const SUITS = {
  c:
    "M0-10a4.7 4.7 0 0 1 3.5 7.8A4.7 4.7 0 1 1 1 4Q1.3 8 4 10H-4Q-1.3 8-1 4" +
    "A4.7 4.7 0 1 1-3.5-2.2 4.7 4.7 0 0 1 0-10Z",
  d: "M0-10Q3-4.5 8 0 3 4.5 0 10-3 4.5-8 0-3-4.5 0-10Z",
  h: "M0 10C-3 5-9.5 1-9.5-4.5-9.5-11-1.5-11.5 0-5.5 1.5-11.5 9.5-11 9.5-4.5 9.5 1 3 5 0 10Z",
  s:
    "M0-10C3-5 9-2 9 2.5 9 7.5 3 8 1 4.5Q1.3 8 4 10H-4Q-1.3 8-1 4.5" +
    "C-3 8-9 7.5-9 2.5-9-2-3-5 0-10Z",
};
const RED = "#c01424";
const BLACK = "#16161d";
const BLUE = "#24468f";
const GOLD = "#e2b33c";
const SKIN = "#f6dfc4";
// For each rank, the heights of the pips in both outer columns, and in the middle one.
const PIPS = {
  2: [[], [30, 110]],
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [
    [30, 70, 110],
    [50, 90],
  ],
  9: [[30, 57, 83, 110], [70]],
  T: [
    [30, 57, 83, 110],
    [43, 97],
  ],
};
const HATS = {
  J: "M39 34Q38 22 52 23L67 19 61 28V34Z",
  Q: "M40 33L38 24 45 28 50 21 55 28 62 24 60 33Z",
  K: "M39 33V20L44.5 26 50 19 55.5 26 61 20V33Z",
  X: "M40 34Q38 26 31 29 37 17 45 27 47 19 52 17 52 23 55 27 63 17 69 29 62 26 60 34Z",
};

const bothWays = (draw) => [draw(), svg("g", { transform: "rotate(180 50 70)" }, draw())];

function pip(suit, x, y, size) {
  return svg("path", {
    d: SUITS[suit],
    transform: `translate(${x} ${y}) scale(${y > 70 ? -size : size})`,
  });
}

function figure(card) {
  const [rank, suit] = card;
  return svg(
    "g",
    { stroke: BLACK, "stroke-width": 0.7 },
    svg("path", {
      d: `M39 32H61L64 ${rank === "Q" ? 58 : 46}H36Z`,
      fill: rank === "K" ? "#ccc" : "#8a5a22",
    }),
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
    return svg(
      "g",
      {},
      ...[..."JOKER"].map((letter, row) =>
        svg("text", { class: "word", x: 12, y: 18 + 14 * row }, letter),
      ),
    );
  }
  const narrow = card[0] === "T" ? { textLength: 23, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg(
    "g",
    {},
    svg("text", { x: 14, y: 26, ...narrow }, rankText(card)),
    pip(card[1], 14, 40, 0.95),
  );
}

function face(card) {
  const [rank, suit] = card;
  if (rank === "A") return [pip(suit, 50, 70, 2.3)];
  if (rank in HATS) {
    const frame = svg("rect", {
      x: 27,
      y: 14,
      width: 46,
      height: 112,
      fill: "#fdf6e0",
      stroke: BLUE,
    });
    return [frame, ...bothWays(() => figure(card))];
  }
  const [outer, middle] = PIPS[rank];
  const places = [
    ...outer.flatMap((y) => [
      [36, y],
      [64, y],
    ]),
    ...middle.map((y) => [50, y]),
  ];
  return places.map(([x, y]) => pip(suit, x, y, 0.95));
}

// A card's face, or with `null` its back.
export function drawCard(card) {
  const attributes = { class: "card", viewBox: "0 0 100 140" };
  if (!card) return svg("svg", { ...attributes, class: "card back", "aria-hidden": "true" });
  return svg(
    "svg",
    {
      ...attributes,
      role: "img",
      "aria-label": cardName(card),
      fill: "currentColor",
      color: isRed(card) ? RED : BLACK,
    },
    ...face(card),
    ...bothWays(() => corner(card)),
  );
}
