// Stepping through reviewed games.

import {
  GRADES,
  adviceTable,
  board,
  button,
  gradeMark,
  keys,
  layFelt,
  layMoves,
  picker,
  progressBar,
  redraw,
  resultBox,
  seatNames,
  section,
  seenBox,
  stage,
} from "./table.js";
import {
  amount,
  capitalised,
  cardsIn,
  gameTitle,
  html,
  language,
  rich,
  svg,
  t,
  valueText,
} from "./words.js";

export const sameCards = (some, others) => some.toSorted().join() === others.toSorted().join();
const costText = (cost, isChance) =>
  isChance ? amount(cost, true) : `${amount(cost, false)} ${t("points")}`;

// A cell of numbers, which come written in English.
function figures(text) {
  const plain = text.replace(" to ", " … ").replaceAll("-", "−");
  return language() === "en" ? plain : plain.replace(/[.,]/g, (sign) => (sign === "." ? "," : "."));
}

// A place as a link writes it, where everything counts from 1.
export function placeFields({ game, hand, turn, seat }) {
  return { game, hand: hand + 1, move: turn + 1, seat: seat + 1 };
}

// `linkTo` gives the address of one of the worst moves.
export function summaryBoxes({ heading, notes, tables, worst }, linkTo) {
  const entry = ({ place, agent, verdict }) => {
    const where = `game ${place.game}, hand ${place.hand + 1}, move ${place.turn + 1}`;
    const reasons = verdict.moves.find(({ move }) => move === verdict.played).reasons;
    const link = html(
      "a",
      { href: linkTo(place), click: () => scrollTo(0, 0) },
      html(
        "span",
        {},
        gradeMark(verdict.grade),
        rich(`${verdict.played} instead of ${verdict.best}`),
      ),
      html("span", { class: "cost" }, costText(verdict.cost, verdict.is_chance)),
      html(
        "small",
        {},
        agent === "you" ? t(agent) : agent,
        " · ",
        t(where),
        " · ",
        rich(reasons[0] ?? ""),
      ),
    );
    return html("li", {}, link);
  };
  const table = ({ title, header, text_columns: texts, rows }) => {
    const cell = (tag) => (text, place) => {
      const shown = tag === "th" || text === "you" ? t(text) : place < texts ? text : figures(text);
      return html(tag, { class: place >= texts && "number" }, shown);
    };
    const lines = [header.map(cell("th")), ...rows.map((row) => row.map(cell("td")))];
    return [
      html("h3", {}, t(title)),
      html(
        "div",
        { class: "scroll" },
        html(
          "table",
          {},
          lines.map((cells) => html("tr", {}, cells)),
        ),
      ),
    ];
  };
  return html(
    "div",
    { class: "summary" },
    worst.length > 0 &&
      section(t("The worst moves"), html("ol", { class: "worst" }, worst.map(entry))),
    section(
      rich(heading),
      tables.map(table),
      notes.map((note) => html("p", { class: "note" }, rich(note))),
    ),
  );
}

// The value of the position at each judged choice of a hand. A graded move drops from it by its
// cost.
function graph(hand, verdictOf, current, go) {
  const points = hand.frames
    .map((frame, turn) => ({ turn, ...verdictOf(frame) }))
    .filter(({ value }) => Number.isFinite(value));
  if (points.length === 0) return html("div", { class: "graph" });
  const isChance = points[0].is_chance;
  const values = points.flatMap(({ value, cost }) => [value, value - cost]);
  const room = isChance ? 0.02 : 0.5;
  const low = isChance ? Math.max(0, Math.min(...values) - room) : Math.min(0, ...values) - room;
  const high = isChance ? Math.min(1, Math.max(...values) + room) : Math.max(0, ...values) + room;
  const x = (turn) => 2 + (96 * turn) / (hand.frames.length - 1);
  const y = (value) => 92 - (62 * (value - low)) / (high - low);
  const base = isChance ? 100 : y(0);
  const line = points
    .map(({ turn, value, cost }) => `${x(turn)},${y(value)} ${x(turn)},${y(value - cost)}`)
    .join(" ");
  const picture = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("polygon", {
      class: "area",
      points: `${x(points[0].turn)},${base} ${line} ${x(points.at(-1).turn)},${base}`,
    }),
    svg("path", { class: "axis", d: `M0 ${base}H100` }),
    svg("polyline", { class: "line", points: line }),
    svg("path", { class: "cursor", d: `M${x(current)} 26V100` }),
  );
  const dot = ({ turn, value, cost, grade }) =>
    html("i", {
      class: `dot ${GRADES[grade]?.name ?? ""}`,
      style: `left: ${x(turn)}%; top: ${y(value - cost)}%`,
    });
  const click = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = ({ turn }) => Math.abs(x(turn) - (100 * (clientX - left)) / width);
    go(points.toSorted((a, b) => distance(a) - distance(b))[0].turn);
  };
  const latest = points.findLast(({ turn }) => turn <= current) ?? points[0];
  const label = html(
    "span",
    {},
    t(isChance ? "chance to win" : "expected margin"),
    " ",
    html("strong", {}, valueText(latest.value, isChance)),
  );
  return html("div", { class: "graph", click }, picture, points.map(dot), label);
}

// What is said of the move that was made.
function opinion(frame, verdict, names) {
  if (!verdict) return frame.forced && html("p", {}, t("It was the only move."));
  const own = verdict.moves.find(({ move }) => move === verdict.played);
  const grade = GRADES[verdict.grade];
  if (grade) {
    const cost = html("strong", { class: "cost" }, costText(verdict.cost, verdict.is_chance));
    return [
      html(
        "p",
        { class: `grade ${grade.name}` },
        gradeMark(verdict.grade),
        capitalised(t(grade.name)),
        cost,
      ),
      html(
        "p",
        { class: "reason" },
        [...own.reasons, `The best was ${verdict.best}.`].map((reason) => [
          rich(reason, names),
          " ",
        ]),
      ),
    ];
  }
  const isMixed = own.share !== null && verdict.moves.filter(({ share }) => share > 0).length > 1;
  const near = verdict.lead.is_clear
    ? `Nearly as good as ${verdict.best}.`
    : `The adviser leans to ${verdict.best}, but the gap is within noise.`;
  let remark = own.share === null ? near : "The adviser plays this too.";
  if (verdict.best === verdict.played) remark = "The best move.";
  if (isMixed) remark = "One of the moves that the adviser mixes.";
  return html(
    "p",
    { class: "grade good" },
    html("span", { class: "mark good" }, "✓"),
    html("span", {}, rich(remark)),
  );
}

// What is said of a move that is tried in its place.
function trialRemark({ listed, verdict, problem, isThinking }, names) {
  if (isThinking) return progressBar("The adviser is thinking…");
  if (!listed)
    return html("p", { class: "reason" }, rich(problem ?? "Pick the cards of another move."));
  const { move, cost, reasons } = listed;
  const value = verdict.value !== null && valueText(verdict.value - cost, verdict.is_chance);
  return [
    html("p", { class: "grade" }, html("span", {}, rich(`If ${move}`)), html("strong", {}, value)),
    html(
      "p",
      { class: "reason" },
      t("Cost"),
      ": ",
      costText(cost, verdict.is_chance),
      ". ",
      reasons.map((reason) => [rich(reason, names), " "]),
    ),
  ];
}

// Shows `data.games` at the place that `fields` name. A server's `source` can also `reveal` the
// other hands, and `judge` any move; its `fields` stay in the address. Returns what takes in newer
// data.
export function openReview(data, fields, source = {}) {
  const parts = board();
  const top = html("div", { class: "pickers" });
  const progress = html("div");
  const below = html("div");
  const at = { game: 0, hand: 0, turn: 0, view: 0, all: false };
  let trial = null;
  const game = () => data.games[at.game];
  const hand = () => game().hands[at.hand];
  const frame = () => hand().frames[at.turn];
  const showsAll = () => at.all && game().open;
  const isPrivy = ({ seat }) => showsAll() || seat === at.view;
  const verdictOf = (frame) => (isPrivy(frame) ? frame.verdict : null);
  const address = (place) => `#${new URLSearchParams({ ...source.fields, ...placeFields(place) })}`;
  const turns = () =>
    game().hands.flatMap(({ frames }, hand) =>
      frames.map((frame, turn) => ({ hand, turn, frame })),
    );
  const graded = () => turns().filter(({ frame }) => GRADES[verdictOf(frame)?.grade]);
  const order = (place) => Math.sign(place.hand - at.hand) || Math.sign(place.turn - at.turn);
  const steps = {
    earlier: () => graded().findLast((place) => order(place) < 0),
    back: () => turns().findLast((place) => order(place) < 0),
    next: () => turns().find((place) => order(place) > 0),
    later: () => graded().find((place) => order(place) > 0),
  };

  function go(place) {
    if (!place) return;
    Object.assign(at, { hand: place.hand ?? at.hand, turn: place.turn });
    trial = null;
    drawPickers();
    draw();
    const here = { game: game().number, hand: hand().number, turn: at.turn, seat: at.view };
    try {
      if (parts.root.isConnected) history.replaceState(null, "", address(here));
    } catch {
      // Some browsers limit how often an address may change.
    }
  }

  // A game opens at its worst move, from the seat that made it.
  function openGame(index) {
    at.game = index;
    const severity = ({ frame }) => (GRADES[frame.verdict?.grade] ? frame.verdict.severity : 0);
    const isOwn = ({ frame }) => game().agents[game().own] !== "you" || frame.seat === game().own;
    const [worst] = turns()
      .filter((place) => severity(place) > 0 && isOwn(place))
      .sort((a, b) => severity(b) - severity(a));
    at.view = worst?.frame.seat ?? game().own;
    return worst ?? { hand: 0, turn: 0 };
  }

  async function changeView(view) {
    if (!game().open && !data.can_reveal) return;
    if (!game().open) data = await source.reveal();
    at.all = view === "all";
    if (!at.all) at.view = Number(view);
    go(at);
  }

  async function attempt(cards, move) {
    const { verdict } = frame();
    const listed = verdict.moves.find(
      (listed) =>
        listed.cost !== null &&
        (move ? listed.move === move : sameCards(cardsIn(listed.move), cards)),
    );
    const isOpen = !listed && cards.length > 0;
    const own = (trial = listed?.move === verdict.played ? null : { cards, listed, verdict });
    if (isOpen && !source.judge) own.problem = "The adviser weighed no move of just these cards.";
    if (isOpen && source.judge) own.isThinking = true;
    draw();
    if (!own?.isThinking) return;
    try {
      own.verdict = await source.judge(hand().number, at.turn, cards.join(" "));
      own.listed = own.verdict.moves.find(({ move }) => move === own.verdict.played);
    } catch {
      own.problem = "Those cards are not a legal move here.";
    }
    own.isThinking = false;
    if (trial === own) draw();
  }

  function tap(card) {
    const held = game().moves_are_cards ? [] : (trial?.cards ?? []);
    attempt(held.includes(card) ? held.filter((other) => other !== card) : [...held, card]);
  }

  function drawPickers() {
    const names = seatNames(game());
    const games = data.games.map(({ number, game }, index) => [
      index,
      `${number} · ${gameTitle(game)}`,
    ]);
    const marks = ({ frames }) => frames.filter((frame) => GRADES[verdictOf(frame)?.grade]).length;
    const title = (hand) =>
      t(`Hand ${hand.number + 1}`) + (marks(hand) ? ` · ${marks(hand)} ✗` : "");
    const hands = game().hands.map((hand, index) => [index, title(hand)]);
    const views =
      game().open || data.can_reveal
        ? [...names.entries(), ["all", t("All hands")]]
        : [[at.view, names[at.view]]];
    redraw(
      top,
      games.length > 1 &&
        picker("game", t("Game"), games, at.game, (index) => go(openGame(Number(index)))),
      picker("hand", t("Hand"), hands, at.hand, (index) => go({ hand: Number(index), turn: 0 })),
      picker("view", t("Cards of"), views, showsAll() ? "all" : at.view, changeView),
      source.link?.(data),
    );
  }

  function draw() {
    const { move, seat, effect, note } = frame();
    const verdict = verdictOf(frame());
    const names = seatNames(game());
    const isOver = move === undefined && hand().result;
    const playable = verdict
      ? cardsIn(`${frame().hands[seat]} ${verdict.moves.map(({ move }) => move)}`)
      : [];
    const raised = trial?.cards ?? cardsIn(move);
    const overlay = isOver && resultBox(game(), hand());
    layFelt(parts.felt, game(), hand(), frame(), {
      view: at.view,
      all: showsAll(),
      raised,
      playable,
      tap,
      overlay,
      moved: hand().frames[at.turn - 1]?.seat,
    });

    const step = (name, sign, label) =>
      button(name, sign, () => go(steps[name]()), {
        disabled: !steps[name](),
        "aria-label": t(label),
        title: t(label),
      });
    const goTo = (turn) => go({ turn });
    redraw(
      parts.controls,
      html(
        "nav",
        { class: "bar steps" },
        step("earlier", "« ?", "Earlier mistake (p)"),
        step("back", "‹", "Back (←)"),
        step("next", "›", "Next (→)"),
        step("later", "? »", "Later mistake (n)"),
      ),
      graph(
        hand(),
        (frame) => frame.seat % game().sides === at.view % game().sides && verdictOf(frame),
        at.turn,
        goTo,
      ),
    );

    const title = [
      t(`Move ${at.turn + 1}`),
      " · ",
      names[seat],
      ": ",
      rich(move ?? ""),
      effect && html("small", {}, rich(effect, names)),
    ];
    const said = [
      trial ? trialRemark(trial, names) : isPrivy(frame()) && opinion(frame(), verdict, names),
      note && isPrivy(frame()) && html("blockquote", {}, note),
      verdict &&
        adviceTable(verdict, {
          played: move,
          chosen: trial ? trial.listed?.move : move,
          pick: (move) => attempt(cardsIn(move), move),
        }),
      verdict && html("p", { class: "note" }, t("Tap another move, or its cards, to try it.")),
    ];
    const ending = t(isOver ? `Hand ${hand().number + 1} is over` : "The game has come this far");
    redraw(
      parts.panel,
      html(
        "div",
        { class: "verdict", "aria-live": "polite" },
        section(move === undefined ? ending : title, said),
      ),
      seenBox(game(), frame(), at.view),
    );
    layMoves(parts.moves, game(), hand(), { current: at.turn, go: goTo, verdictOf });
  }

  function drawSummary() {
    redraw(
      progress,
      data.thinking && progressBar("The adviser is going through the game…", data.progress),
    );
    redraw(below, data.summary && summaryBoxes(data.summary, address));
  }

  drawSummary();
  if (data.games.length === 0) return redraw(stage, below);
  redraw(stage, top, progress, parts.root, below);
  const number = (name) => Number(fields.get(name)) - 1;
  const worst = openGame(
    Math.max(
      0,
      data.games.findIndex((game) => game.number === number("game") + 1),
    ),
  );
  const named = turns().find(
    ({ hand, turn }) => game().hands[hand].number === number("hand") && turn === number("move"),
  );
  if (named && game().open && number("seat") in game().agents) at.view = number("seat");
  go(named ?? worst);
  keys.current = {
    ArrowLeft: () => go(steps.back()),
    ArrowRight: () => go(steps.next()),
    p: () => go(steps.earlier()),
    n: () => go(steps.later()),
    Home: () => go({ turn: 0 }),
    End: () => go({ turn: hand().frames.length - 1 }),
    v: () => changeView(showsAll() ? at.view : "all"),
  };
  return (newer) => {
    const judged = () => hand().frames.filter(({ verdict }) => verdict).length;
    const before = judged();
    data = newer;
    drawSummary();
    if (!data.thinking) drawPickers();
    if (judged() !== before || !data.thinking) draw();
  };
}
