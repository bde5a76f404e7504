// Text, in English and Turkish. Whatever comes from a log only ever becomes a text node.

export const { content, turkish } = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value || value === 0 || value === "")
      node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// What the browser remembers. One that refuses to still has it until the page closes.
const remembered = new Map();
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`cardlab.${name}`)) ?? remembered.get(name);
  } catch {
    return remembered.get(name);
  }
}
export function remember(name, value) {
  remembered.set(name, value);
  try {
    localStorage.setItem(`cardlab.${name}`, JSON.stringify(value));
  } catch {
    // It is in `remembered`.
  }
}

export const language = () =>
  recall("language") ?? (navigator.language.startsWith("tr") ? "tr" : "en");

// The phrase book has lines of `English = Turkish`, which an indented line continues. On the left,
// `#` is a number, `{}` any words short of a comma, and `(s)` a plural's ending. On the right they
// come in the same order, or by their numbers, as in `{2}`.
function readPhrase(line) {
  const [english, translation] = line.split(" = ");
  const holes = { "#": "([-+−]?\\d(?:[\\d,.]*\\d)?)", "{}": "([^,;]+?)", "(s)": "s?" };
  const pattern = english.replace(
    /#|\{\}|\(s\)|[.*+?^$()|[\]\\]/g,
    (sign) => holes[sign] ?? `\\${sign}`,
  );
  return {
    pattern: new RegExp(`^${pattern}$`),
    translation,
    weight: english.replace(/#|\{\}/g, "").length,
  };
}
const phrases = turkish
  .replace(/\r?\n +/g, " ")
  .split(/\r?\n/)
  .filter((line) => line.includes(" = "))
  .map(readPhrase);
phrases.sort((a, b) => b.weight - a.weight);
const translations = new Map();

function translate(text) {
  for (const { pattern, translation } of phrases) {
    const found = pattern.exec(text);
    let next = 0;
    if (found)
      return translation.replace(/#|\{(\d?)\}/g, (_, place) => translate(found[place || ++next]));
  }
  const parts = text.split(/(\n|; |, )/);
  return parts.length === 1
    ? text
    : parts.map((part, place) => (place % 2 ? part : translate(part))).join("");
}

// English text, in the reader's language.
export function t(text) {
  if (language() === "en") return text;
  if (!translations.has(text)) translations.set(text, translate(text));
  return translations.get(text);
}

const SIGNS = { c: "♣", d: "♦", h: "♥", s: "♠", b: "★", r: "★" };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const CARD = /\b(?:[2-9TJQKA][cdhs]|X[br])\b/g;

export const cardsIn = (text) => text?.match(CARD) ?? [];
export const isRed = ([, suit]) => "dhr".includes(suit);
export const rankText = ([rank]) => (rank === "T" ? "10" : rank);
export const cardText = (card) => (card[0] === "X" ? "" : rankText(card)) + SIGNS[card[1]];
export const capitalised = (text) => text.charAt(0).toLocaleUpperCase(language()) + text.slice(1);

export function cardName(card) {
  if (card[0] === "X") return t(isRed(card) ? "red joker" : "black joker");
  return t(`${RANK_NAMES[card[0]] ?? card[0]} of ${SUIT_NAMES[card[1]]}`);
}

// Translated text as nodes: cards get their signs, `seat 2` its name, and backticks become code.
export function rich(text, names = []) {
  const pieces = t(text).split(new RegExp(`(\`[^\`]*\`|\\bseat \\d\\b|${CARD.source})`));
  return pieces.map((piece, place) => {
    if (place % 2 === 0) return piece;
    if (piece[0] === "`") return html("code", {}, piece.slice(1, -1));
    if (piece.startsWith("seat")) return names[piece.at(-1)] ?? piece;
    return html(
      "span",
      { class: isRed(piece) ? "pip red" : "pip", title: cardName(piece) },
      cardText(piece),
    );
  });
}

// A value or a cost, as a chance to win or in points.
export function amount(number, isChance, signDisplay = "auto") {
  const digits = isChance ? 1 : 2;
  const style = isChance ? "percent" : "decimal";
  const format = {
    style,
    signDisplay,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  };
  return number.toLocaleString(language(), format).replace("-", "−");
}
export const valueText = (value, isChance) =>
  amount(value, isChance, isChance ? "auto" : "exceptZero");
export const gameTitle = (name) => capitalised(t(name).replaceAll("-", " "));
