// What the browser checks share.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { chromium } = require("playwright-core");

const [cardlab, executablePath, folder, name] = process.argv.slice(2);
const SCREENS = {
  phone: {
    viewport: { width: 390, height: 780 },
    hasTouch: true,
    isMobile: true,
    locale: "tr-TR",
    colorScheme: "dark",
  },
  desktop: { viewport: { width: 1280, height: 800 }, locale: "en-GB", colorScheme: "light" },
};
// Words of the English page that no Turkish one has.
const ENGLISH =
  /\b(the|of|and|you|your|card|hand|move|point|left|was|with|this|best|game|lead|take|out)s?\b/i;

const run = (...words) =>
  execFileSync(cardlab, words.map(String), { cwd: folder, encoding: "utf8", maxBuffer: 1e8 });
const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const cardsIn = (text) => text.match(/\b(?:[2-9TJQKA][cdhs]|X[br])\b/g) ?? [];

// The rows of a review.csv whose only quoted field is the last.
function readSheet(name) {
  const [header, ...lines] = readFileSync(resolve(folder, name, "review.csv"), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => {
    const cells = line.split(",");
    const row = Object.fromEntries(header.split(",").map((column, at) => [column, cells[at]]));
    return {
      ...row,
      reason: cells
        .slice(header.split(",").length - 1)
        .join(",")
        .replaceAll('"', ""),
    };
  });
}

// Runs in the page.
function look() {
  const cards = (node) =>
    [...node.querySelectorAll("[data-card]")].map((card) => card.dataset.card).sort();
  const felt = document.querySelector(".felt").getBoundingClientRect();
  const isOnFelt = ({ left, right, top, bottom }) =>
    left >= felt.left && right <= felt.right && top >= felt.top && bottom <= felt.bottom;
  const seats = [...document.querySelectorAll(".seat")].sort(
    (a, b) => a.dataset.seat - b.dataset.seat,
  );
  const text = (selector) => document.querySelector(selector)?.textContent;
  const number = (text) =>
    Number(
      text
        .replace("−", "-")
        .replace(",", ".")
        .replace(/[^\d.-]/g, ""),
    );
  const hand = document.querySelector("[data-key=hand]")?.value;
  return {
    place: `${hand}:${text(".moves [aria-current] .turn") - 1}`,
    bottom: Number(document.querySelector(".south").dataset.seat),
    hands: seats.map(cards),
    counts: seats.map((seat) => seat.querySelectorAll(".card").length),
    pile: cards(document.querySelector(".middle")),
    grade: document.querySelector(".grade")?.classList[1],
    cost: text(".grade .cost") && number(text(".grade .cost")),
    reason: text(".reason"),
    values: [...document.querySelectorAll(".advice .value")]
      .filter((cell) => cell.textContent)
      .map((cell) => number(cell.textContent)),
    bar: document.querySelector(".bar").getBoundingClientRect().top + scrollY,
    fits:
      document.documentElement.scrollWidth <= screen.width &&
      [...document.querySelectorAll(".felt .card")].every((card) =>
        isOnFelt(card.getBoundingClientRect()),
      ),
  };
}

// Checks that the move on show has the figures of its row in review.csv.
async function checkVerdict(page, row, isEnglish) {
  const seen = await page.evaluate(look);
  const [factor, slack] = row.scale === "win" ? [100, 0.056] : [1, 0.0051];
  assert.deepEqual(
    [seen.place, seen.grade, seen.bottom],
    [`${row.hand}:${row.move}`, row.grade, Number(row.seat)],
  );
  assert.ok(
    seen.cost > 0 && Math.abs(seen.cost - factor * row.cost) < slack,
    `${seen.cost} for ${row.cost}`,
  );
  assert.ok(
    Math.abs(seen.values[0] - factor * row.best_value) < slack,
    `${seen.values} for ${row.best_value}`,
  );
  assert.deepEqual(
    seen.values,
    seen.values.toSorted((a, b) => b - a),
    "there is one ranking",
  );
  const letters = (text) =>
    text.replace(/\b(?:[2-9TJQKA][cdhs]|X[br])\b|[JQKA]?[♣♦♥♠★]|[^a-zA-Z]/g, "");
  assert.ok(
    row.reason.length > 0 &&
      (!isEnglish ||
        row.reason.includes("seat") ||
        letters(seen.reason).startsWith(letters(row.reason))),
    seen.reason,
  );
}

async function checkLanguage(page) {
  const [language, text] = await page.evaluate(() => [
    document.documentElement.lang,
    document.body.innerText,
  ]);
  assert.ok(!text.includes("`") && !/undefined|NaN|\bnull\b/.test(text), text);
  if (language === "tr")
    assert.deepEqual(
      text.split("\n").filter((line) => ENGLISH.test(line)),
      [],
      "all is in Turkish",
    );
}

// Runs `check` on a page, which may log no error and load nothing but what `isOwn` allows.
async function onScreen(isOwn, check) {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  const context = await browser.newContext({ ...SCREENS[name], reducedMotion: "reduce" });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => {
    if (!message.text().startsWith("Failed to load resource")) faults.push(message.text());
  });
  context.on("request", (request) => isOwn(request.url()) || faults.push(`loads ${request.url()}`));
  const page = await context.newPage();
  const isPhone = name === "phone";
  const picture = (title) =>
    page.screenshot({ path: resolve(folder, `${title}.png`), fullPage: true });
  const press = (selector) =>
    isPhone ? page.tap(selector, { position: { x: 9, y: 12 } }) : page.click(selector);
  // The old table is cleared first, so that it cannot be taken for the new one.
  const visit = async (address) => {
    await page.evaluate(() => document.querySelector("main")?.replaceChildren());
    await page.goto(address);
    await page.waitForSelector(".felt");
  };
  try {
    await check({ page, name, isPhone, picture, press, visit });
    assert.deepEqual(faults, []);
  } catch (error) {
    await picture("failure");
    console.error(faults);
    throw error;
  } finally {
    await browser.close();
  }
}

module.exports = {
  cardlab,
  folder,
  run,
  jsonLines,
  cardsIn,
  readSheet,
  look,
  checkVerdict,
  checkLanguage,
  onScreen,
};
