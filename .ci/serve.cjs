// Plays a whole game of each kind against `cardlab serve` in Chromium: by taps on a phone, and by
// keys on a desktop.
// usage: node serve.cjs CARDLAB CHROMIUM FOLDER phone|desktop. The folder gets games and pictures.

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const {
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
} = require("./pages.cjs");

const TARGETS = { pishti: 25, "pishti-teams": 20, pits: 3 };
const ADVISER = "mc:rollouts=400";
let server;

async function start(port = 0) {
  const child = spawn(
    cardlab,
    ["serve", "--port", port, "--games", "games", "--adviser", ADVISER, "--seed", 3, "--no-open"],
    { cwd: folder },
  );
  const [printed] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  server = { child, url: new URL(String(printed).trim()) };
}

async function stop() {
  if (server.child.kill("SIGKILL")) await once(server.child, "exit");
}

const idOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("play");
const logOf = (id) => `games/${id.split(":")[0]}`;
const lineOf = (id) => JSON.parse(readFileSync(resolve(folder, logOf(id)), "utf8"));

// The cards that seat 0 may have seen of a hand after so many moves, worked out from the log alone.
function mayKnow({ game, agents, hands }, number, turn) {
  const { deck, moves, dealer, points } = hands[number];
  const place = agents.length - 1 - dealer;
  const made = cardsIn(moves.slice(0, turn).join(" "));
  if (game === "pits") return [...made, ...deck.filter((_, at) => at % 5 === place)];
  const round = 4 * agents.length;
  const isDealt = (at) =>
    Math.floor(at / round) <= Math.floor(turn / round) && Math.floor((at % round) / 4) === place;
  return [
    ...made,
    ...deck.slice(points && turn === moves.length ? 0 : 3, 4),
    ...deck.slice(4).filter((_, at) => isDealt(at)),
  ];
}

// Every card that a reply names must have been known at the frame that it is in, or else at the
// last.
function checkSecrecy(line, replies) {
  let checked = 0;
  const check = (part, hand, turn) => {
    const known = mayKnow(line, hand, turn);
    const named = cardsIn(JSON.stringify(part));
    assert.deepEqual(
      named.filter((card) => !known.includes(card)),
      [],
      `hand ${hand}, turn ${turn}`,
    );
    checked += named.length;
  };
  let latest = [0, 0];
  for (const reply of replies) {
    const { hands, ...rest } = reply.table ?? reply.games?.[0] ?? {};
    for (const { number, frames, ...more } of hands ?? []) {
      frames.forEach(({ move, effect, ...frame }, turn) => [
        check(frame, number, turn),
        check([move, effect], number, turn + 1),
      ]);
      latest = [number, frames.length - 1];
      check(more, ...latest);
    }
    // A review's summary holds the verdicts of its frames again.
    check({ ...reply, table: rest, games: null, summary: null }, ...latest);
  }
  assert.ok(checked > 1000, `only ${checked} cards were checked`);
}

const READY = ".felt button[data-card], .result [data-key=on]";

async function deal({ page, press }, game, target = TARGETS[game]) {
  await page.goto(`${server.url}#`);
  await press(`[data-key=${game}]`);
  for (const select of await page.locator("[name=agent]").all())
    await select.selectOption("counter");
  await page.fill("[name='rule target']", String(target));
  await checkLanguage(page);
  await press("[data-key=begin]");
  await page.selectOption("[data-key=pace]", "0");
  await page.evaluate(() => document.activeElement.blur());
  await page.waitForSelector(READY);
  return idOf(page);
}

// Makes the first move on offer, or goes on to the next hand. Says whether the game is still on.
async function move({ page, isPhone, press }) {
  await page.waitForSelector(READY);
  const { isOver, isBetween, cards, hand, picks } = await page.evaluate(() => {
    const chip = [...document.querySelectorAll(".panel .chips button")].find(
      (chip) => chip.querySelector(".pip") && !chip.dataset.key.includes(" as "),
    );
    return {
      isOver: Boolean(document.querySelector("a[data-key=on]")),
      isBetween: Boolean(document.querySelector("button[data-key=on]")),
      cards: chip?.dataset.key ?? document.querySelector(".felt button[data-card]")?.dataset.card,
      hand: [...document.querySelectorAll(".south .slot")].map((slot) => slot.dataset.card),
      picks: Boolean(document.querySelector("[data-key=confirm]")),
    };
  });
  if (isOver) return false;
  if (isBetween) await (isPhone ? press("[data-key=on]") : page.keyboard.press("Enter"));
  for (const card of isBetween ? [] : cardsIn(cards)) {
    if (isPhone) await press(`.felt button[data-card="${card}"]`);
    else if (hand.slice(0, 11).includes(card))
      await page.keyboard.press("1234567890-"[hand.indexOf(card)]);
    else for (const key of ["ArrowRight", " "]) await page.keyboard.press(key);
  }
  if (picks && !isBetween) {
    // A card that is legal only as part of a meld with wild cards leaves a pass.
    const [button, key] = (await page.isEnabled("[data-key=confirm]"))
      ? ["confirm", "Enter"]
      : ["pass", "p"];
    await (isPhone ? press(`[data-key=${button}]`) : page.keyboard.press(key));
  }
  return true;
}

// The server is killed and started again. A second tab opens its new address, and the first goes on
// by itself.
async function restart({ page }, id) {
  await page.waitForSelector(READY);
  const before = await page.evaluate(look);
  await stop();
  await start(server.url.port);
  const second = await page.context().newPage();
  await second.goto(`${server.url}#play=${id}`);
  await second.waitForSelector(READY);
  assert.deepEqual(await second.evaluate(look), before);
  await second.close();
}

async function playThrough(screen, game) {
  const { page, press, picture, isPhone } = screen;
  const replies = [];
  const keep = (response) =>
    response.url().includes("/api") && replies.push(response.json().catch(() => ({})));
  const id = await deal(screen, game);
  page.on("response", keep);
  await page.reload();
  await page.waitForSelector(READY);
  const { bar } = await page.evaluate(look);
  for (let turn = 1; await move(screen); turn++) {
    if (turn === 3) await restart(screen, id);
    if (turn % 5 > 0) continue;
    await page.waitForSelector(READY);
    const seen = await page.evaluate(look);
    assert.deepEqual(
      [seen.fits, seen.bar],
      [true, bar],
      "the table fits, and its buttons stay where they are",
    );
    await checkLanguage(page);
    if (turn === 5) await picture(game);
  }
  await checkLanguage(page);
  await press("[data-key=on]");
  await page.waitForSelector(".summary");
  page.off("response", keep);
  checkSecrecy(lineOf(id), await Promise.all(replies));

  run("replay", logOf(id), "--check");
  run("review", logOf(id), "--label", "you", "--agent", ADVISER, "--out", "review", "--quiet");
  const graded = readSheet("review").filter((row) => row.grade);
  assert.ok(graded.length > 0);
  for (const row of graded.slice(0, 3)) {
    await screen.visit(
      `${server.url}#review=${id}&hand=${Number(row.hand) + 1}&move=${Number(row.move) + 1}`,
    );
    await checkVerdict(page, row, !isPhone);
  }
  return id;
}

// A game with a hint and an undo is marked, and the record has only the others.
async function takeHelp(screen) {
  const { page, press, isPhone, picture } = screen;
  const id = await deal(screen, "pishti-teams", 1);
  const before = await page.evaluate(look);
  await (isPhone ? press("[data-key=hint]") : page.keyboard.press("h"));
  await page.waitForSelector(".advice");
  await move(screen);
  await page.waitForSelector(READY);
  await (isPhone ? press("[data-key=undo]") : page.keyboard.press("u"));
  await page.waitForFunction(() => document.querySelectorAll(".moves li").length === 0);
  assert.deepEqual((await page.evaluate(look)).hands, before.hands);
  while (await move(screen));
  assert.deepEqual([lineOf(id).hints, lineOf(id).undos.length], [[{ hand: 0, move: 0 }], 1]);

  await press("header a[href='#games']");
  await page.waitForFunction(() => document.querySelectorAll(".record .summary").length === 3);
  await page.waitForFunction(() => !document.querySelector(".progress"));
  assert.equal(await page.locator(`[data-id="${id}"] .tag`).count(), 2);
  assert.match(
    await page.textContent("[data-game=pishti-teams] .summary"),
    isPhone ? /1 oyun,/ : /in 1 game,/,
  );
  assert.match(
    await page.textContent("[data-game=pishti]"),
    isPhone ? /şanstan arınmış/ : /luck-free/,
  );
  await checkLanguage(page);
  await picture("games");
}

// Taps in the start of a game that was played, and must be shown its positions.
async function follow({ page, press, picture, isPhone }, id) {
  const {
    game,
    hands: [{ deck, moves, dealer }],
  } = lineOf(id);
  const turns = jsonLines(run("replay", logOf(id), "--positions"));
  const enter = async (text, needsConfirming) => {
    const answered = page.waitForResponse((response) =>
      response
        .request()
        .postData()
        ?.includes(cardsIn(text).at(-1) ?? "pass"),
    );
    if (!isPhone || text.includes(" as ")) {
      await page.fill("[name=move]", text.replace(/\b(\w)h\b/g, "kupa $1"));
      await page.keyboard.press("Enter");
    } else {
      for (const card of cardsIn(text))
        await press(`button[data-card="${card}"], [data-key="pad ${card}"]`);
      if (needsConfirming) await press(text === "pass" ? "[data-key=pass]" : "[data-key=confirm]");
    }
    assert.ok((await answered).ok());
  };
  await page.goto(`${server.url}#follow`);
  await press(`[data-key=${game}]`);
  await page.selectOption("[name=dealer]", String(dealer));
  await press("[data-key=begin]");
  await page.waitForSelector(".pad");
  if (game !== "pits") await enter(deck[3]);
  await page.waitForFunction(() => document.querySelector(".status .news"));
  await enter(turns[0].hand.join(" "));
  for (const [number, turn] of turns.slice(0, 6).entries()) {
    await page.waitForFunction(
      (number) =>
        document.querySelectorAll(".moves li").length === number &&
        !document.querySelector(".status .news"),
      number,
    );
    if (number === 3) await page.reload();
    await page.waitForSelector(turn.seat === 0 ? ".advice" : ".pad");
    const seen = await page.evaluate(look);
    assert.deepEqual([seen.counts, seen.fits], [turn.counts, true]);
    if (turn.seat === 0) assert.deepEqual(seen.hands[0], turn.hand.toSorted());
    await checkLanguage(page);
    if (number === 5) await picture(`live-${game}`);
    await enter(moves[number], game === "pits");
  }
}

onScreen(
  (url) => new URL(url).origin === server.url.origin,
  async (screen) => {
    await start();
    try {
      for (const game of Object.keys(TARGETS)) {
        const id = await playThrough(screen, game);
        if (game !== "pishti-teams") await follow(screen, id);
        console.log(`Chromium: ${game} is played, resumed and reviewed on a ${screen.name}`);
      }
      await takeHelp(screen);
    } finally {
      await stop();
    }
  },
);
