// Drives review.html in Chromium by keys, clicks and taps, for every game, on a phone and on a desktop.
// usage: node review.cjs CARDLAB CHROMIUM FOLDER. The folder gets the reviews, and a picture of each.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [cardlab, executablePath, folder] = process.argv.slice(2);
const TARGETS = { pishti: 45, "pishti-teams": 45, pits: 3 };
const LABEL = "</script><b>İş</b>&";
const SCREENS = {
  phone: { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
  desktop: { viewport: { width: 1280, height: 800 } },
};

const run = (...words) => execFileSync(cardlab, words.map(String), { cwd: folder, encoding: "utf8", maxBuffer: 1e8 });

// Plays and reviews some games. The page is checked against review.csv and `replay --positions`.
function prepare(game) {
  const size = ["--games", 2, "--rule", `target=${TARGETS[game]}`];
  run("tournament", game, `${LABEL}=random`, "--against", "counter", ...size, "--log", "--out", game, "--quiet");
  run("review", `${game}/log.jsonl`, "--agent", "mc:rollouts=60", "--out", game, "--quiet");
  const [header, ...lines] = readFileSync(resolve(folder, game, "review.csv"), "utf8").trim().split("\n");
  const rows = lines.map((line) => Object.fromEntries(line.split(",").map((cell, at) => [header.split(",")[at], cell])));
  const total = (number) => rows.filter((row) => row.game === number).reduce((sum, row) => sum + Number(row.loss), 0);
  const [costliest] = [...new Set(rows.map((row) => row.game))].sort((a, b) => total(b) - total(a));
  const mistakes = rows.filter((row) => row.game === costliest && row.loss > 0).sort((a, b) => b.loss - a.loss);
  const turns = run("replay", `${game}/log.jsonl`, "--game", costliest, "--positions").trim().split("\n");
  return { mistakes: mistakes.slice(0, 20), turns: turns.map((turn) => JSON.parse(turn)) };
}

// Runs in the page.
function look() {
  const cards = (node) => [...node.querySelectorAll("[data-card]")].map((card) => card.dataset.card).sort();
  const felt = document.getElementById("felt").getBoundingClientRect();
  const isOnFelt = ({ left, right }) => left >= felt.left && right <= felt.right;
  return {
    place: `${document.getElementById("hand").value}:${document.getElementById("turn").value}`,
    hands: [...document.querySelectorAll(".seat")].map(cards),
    counts: [...document.querySelectorAll(".seat")].map((seat) => seat.querySelectorAll(".card").length),
    pile: cards(document.getElementById("pile")),
    opinion: document.getElementById("opinion").textContent,
    values: document.querySelectorAll("#values tr").length,
    fits:
      document.documentElement.scrollWidth <= screen.width &&
      [...document.querySelectorAll(".card")].every((card) => isOnFelt(card.getBoundingClientRect())),
  };
}

async function drive(page, isPhone, { mistakes, turns }) {
  const place = (row) => `${row.hand}:${row.move}`;
  const press = (selector, options) => (isPhone ? page.tap(selector, options) : page.click(selector, options));
  const step = (button, key) => (isPhone ? press(button) : page.keyboard.press(key));
  const now = () => page.evaluate(look);

  let seen = await now();
  assert.equal(seen.place, place(mistakes[0]), "it opens at the worst move of the costliest game");
  assert.ok(Math.abs(seen.opinion.match(/cost ([\d.]+)/)[1] - mistakes[0].loss) < 0.006 && seen.values > 2, seen.opinion);
  assert.ok((await page.textContent("#felt")).includes(LABEL) && (await page.locator("b").count()) === 0);

  await page.selectOption("#hand", "1");
  const second = turns.slice(turns.findIndex((turn, at) => at > 0 && turn.moves.length === 0));
  for (const [number, turn] of second.slice(0, 12).entries()) {
    seen = await now();
    assert.deepEqual([seen.place, seen.counts, seen.fits], [`1:${number}`, turn.counts, true]);
    const known = turn.counts.map((_, seat) => (seat === turn.seat ? turn.hand : (turn.known?.[seat] ?? [])));
    assert.deepEqual(seen.hands, known.map((cards) => cards.toSorted()), "the mover's view has just what it knows");
    if (turn.pile) assert.deepEqual(seen.pile, turn.pile.toSorted());
    await (number % 2 === 0 ? step("#next", "ArrowRight") : press("#felt"));
  }
  await step("#back", "ArrowLeft");
  await press("#felt", { position: { x: 40, y: 80 } });
  assert.equal((await now()).place, "1:10");

  await page.selectOption("#view", "all");
  seen = await now();
  assert.deepEqual(seen.hands.map((cards) => cards.length), seen.counts);
  const { seat, known } = second[10];
  await page.selectOption("#view", String((seat + 1) % seen.counts.length));
  seen = await now();
  assert.deepEqual([seen.hands[seat], seen.values], [(known?.[seat] ?? []).toSorted(), 0], "another seat sees neither");

  await page.selectOption("#view", "all");
  const inTime = mistakes.toSorted((a, b) => a.hand - b.hand || a.move - b.move);
  await press(`#mistakes [data-place="${place(inTime[0])}"] button`);
  for (const row of inTime.slice(1, 4)) {
    await step("#later", "n");
    assert.equal((await now()).place, place(row));
  }
  await step("#earlier", "p");
  assert.equal((await now()).place, place(inTime.slice(0, 4).at(-2)));

  await page.selectOption("#game", "1");
  await page.keyboard.press("End");
  assert.equal(await page.textContent("#move"), "The hand is over");
  assert.ok((await now()).fits);
  await page.selectOption("#game", "0");
}

async function main() {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
  const browser = await chromium.launch({ executablePath, args });
  try {
    for (const game of Object.keys(TARGETS)) {
      const expected = prepare(game);
      for (const [name, screen] of Object.entries(SCREENS)) {
        const page = await browser.newPage(screen);
        const address = pathToFileURL(resolve(folder, game, "review.html")).href;
        const faults = [];
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("console", (message) => faults.push(message.text()));
        page.on("request", (request) => request.url() === address || faults.push(`loads ${request.url()}`));
        await page.goto(address);
        await drive(page, name === "phone", expected);
        await page.screenshot({ path: resolve(folder, `${game}-${name}.png`), fullPage: true });
        assert.deepEqual(faults, []);
        console.log(`Chromium: the review of ${game} is sound on a ${name}`);
        await page.close();
      }
    }
  } finally {
    await browser.close();
  }
}

main();
