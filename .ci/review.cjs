// Drives review.html in Chromium for every game: by taps on a phone, and by keys on a desktop.
// usage: node review.cjs CARDLAB CHROMIUM FOLDER phone|desktop. The folder gets reviews and
// pictures.

const assert = require("node:assert/strict");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const {
  folder,
  run,
  jsonLines,
  readSheet,
  look,
  checkVerdict,
  checkLanguage,
  onScreen,
} = require("./pages.cjs");

const TARGETS = { pishti: 45, "pishti-teams": 45, pits: 3 };
const LABEL = "</script><b>İş</b>&";

// Plays and reviews some games. The page is checked against review.csv and `replay --positions`.
function prepare(game) {
  const size = ["--games", 2, "--rule", `target=${TARGETS[game]}`];
  run(
    "tournament",
    game,
    `${LABEL}=random`,
    "--against",
    "counter",
    ...size,
    "--log",
    "--out",
    game,
    "--quiet",
  );
  run(
    "review",
    `${game}/log.jsonl`,
    "--label",
    LABEL,
    "--agent",
    "mc:rollouts=100",
    "--out",
    game,
    "--quiet",
  );
  const rows = readSheet(game);
  const total = (number) =>
    rows.filter((row) => row.game === number).reduce((sum, row) => sum + Number(row.loss), 0);
  const [costliest] = [...new Set(rows.map((row) => row.game))].sort((a, b) => total(b) - total(a));
  return {
    game,
    rows,
    costliest,
    turns: jsonLines(run("replay", `${game}/log.jsonl`, "--game", costliest, "--positions")),
  };
}

async function drive({ page, isPhone, press, visit }, { game, rows, costliest, turns }) {
  const step = (button, key) =>
    isPhone ? press(`[data-key=${button}]`) : page.keyboard.press(key);
  const pick = async (name, value) => {
    await page.selectOption(`[data-key=${name}]`, String(value));
    await page.evaluate(() => document.activeElement.blur());
  };
  const now = () => page.evaluate(look);
  const address = pathToFileURL(resolve(folder, game, "review.html")).href;
  await visit(address);

  let seen = await now();
  const opened = rows.find(
    (row) => row.game === costliest && `${row.hand}:${row.move}` === seen.place,
  );
  const own = Number(opened.seat);
  const graded = rows.filter(
    (row) => row.game === costliest && row.grade && row.seat === opened.seat,
  );
  assert.ok(
    graded.every((row) => row.scale !== opened.scale || Number(row.cost) <= opened.cost),
    "it opens at the worst move",
  );
  await checkVerdict(page, opened, !isPhone);
  assert.ok(
    (await page.textContent(".felt")).includes(LABEL) && (await page.locator("b").count()) === 0,
  );

  await press(".advice button");
  assert.ok(
    Math.abs(
      Number((await page.textContent(".reason")).match(/\d[.,]\d+/)[0].replace(",", ".")),
    ) === 0,
    "the best move costs nothing",
  );

  await pick("hand", 1);
  const second = turns.slice(turns.findIndex((turn, at) => at > 0 && turn.moves.length === 0));
  const { bar } = await now();
  for (const [number, turn] of second.slice(0, 12).entries()) {
    seen = await now();
    assert.deepEqual(
      [seen.place, seen.counts, seen.bottom, seen.fits, seen.bar],
      [`1:${number}`, turn.counts, own, true, bar],
    );
    const known = turn.counts.map((_, seat) => (turn.known?.[seat] ?? []).toSorted());
    known[own] = turn.seat === own ? turn.hand.toSorted() : seen.hands[own];
    assert.deepEqual(seen.hands, known, "it shows just what the reviewed seat knew");
    if (turn.pile) assert.deepEqual(seen.pile, turn.pile.toSorted());
    await checkLanguage(page);
    await step("next", "ArrowRight");
  }
  await step("back", "ArrowLeft");
  assert.equal((await now()).place, "1:11");
  await pick("view", "all");
  seen = await now();
  assert.deepEqual([seen.hands.map((cards) => cards.length), seen.fits], [seen.counts, true]);
  await pick("view", own);

  const first = `hand=${Number(graded[0].hand) + 1}&move=${Number(graded[0].move) + 1}`;
  await visit(`${address}#game=${costliest}&${first}&seat=${own + 1}`);
  for (const [number, row] of graded.slice(0, 8).entries()) {
    if (number > 0) await step("later", "n");
    await checkVerdict(page, row, !isPhone);
    await checkLanguage(page);
  }

  await pick("hand", await page.locator("[data-key=hand] option").last().getAttribute("value"));
  await page.keyboard.press("End");
  assert.equal(await page.locator(".result .won").count(), 1, "a game ends with its winner");
  await checkLanguage(page);

  const link = page.locator(".worst a").last();
  const place = new URLSearchParams((await link.getAttribute("href")).slice(1));
  await link.click();
  await page.waitForSelector(".grade .cost");
  const [hand, move] = ["hand", "move"].map((name) => String(place.get(name) - 1));
  await checkVerdict(
    page,
    rows.find((row) => row.game === place.get("game") && row.hand === hand && row.move === move),
    !isPhone,
  );
}

const reviews = Object.keys(TARGETS).map(prepare);
onScreen(
  (url) => /^file:.*\/review\.html(#|$)/.test(url),
  async (screen) => {
    for (const review of reviews) {
      await drive(screen, review);
      await screen.picture(review.game);
      console.log(`Chromium: the review of ${review.game} is sound on a ${screen.name}`);
    }
  },
);
