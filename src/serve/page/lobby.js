// The screens without a table, and which screen an address names.

import { drawCard } from "../../review/page/cards.js";
import { openReview, placeFields, summaryBoxes } from "../../review/page/review.js";
import {
  button,
  picker,
  progressBar,
  redraw,
  section,
  sideName,
  stage,
  startPage,
} from "../../review/page/table.js";
import {
  content,
  gameTitle,
  html,
  language,
  recall,
  remember,
  rich,
  t,
} from "../../review/page/words.js";
import { openLive } from "./live.js";
import { openTable } from "./play.js";
import { ask, askUntilDone, pause } from "./server.js";

const link = (fields) => `#${new URLSearchParams(fields)}`;
const problemBox = (text) => html("p", { class: "problem", role: "alert" }, rich(text));
const EMBLEMS = [
  ["Jh", "Td"],
  ["2c", "Js", "Ad", "Kh"],
  ["7s", "8s", "9s", "Ts", "Xr"],
];

function field(name, label, value, more = {}) {
  return html(
    "label",
    { class: "picker" },
    html("span", {}, label),
    html("input", { name, value, required: true, ...more }),
  );
}

function choice(name, label, choices, chosen) {
  const node = picker(name, label, choices, chosen, () => {});
  node.querySelector("select").name = name;
  return node;
}

// A form that picks one of `games` and its rules. `fieldsOf` gives its other fields, and `begin`
// gets all the answers.
function setupForm(title, action, games, fieldsOf, begin) {
  const form = html("form", { class: "setup" });
  const problem = html("div");
  let game = games.find(({ name }) => name === recall("game")) ?? games[0];
  const tile = (offered) => {
    const emblem = (EMBLEMS[content.indexOf(offered)] ?? ["As"]).map((card) =>
      html("span", { class: "slot" }, drawCard(card)),
    );
    const parts = [
      html("span", { class: "fan", "aria-hidden": "true" }, emblem),
      html("strong", {}, gameTitle(offered.name)),
      html("small", {}, t(`${offered.seats} players`)),
    ];
    const pick = () => {
      game = offered;
      remember("game", game.name);
      draw();
    };
    return button(offered.name, parts, pick, {
      class: "tile",
      "aria-pressed": String(offered === game),
    });
  };
  const option = ({ name, help, choices, default: usual }) =>
    choices.length > 0
      ? choice(
          `rule ${name}`,
          t(help),
          choices.map((value) => [value, t(value)]),
          usual,
        )
      : field(`rule ${name}`, t(help), usual);
  function draw() {
    const [target, ...options] = game.options;
    redraw(
      form,
      html("div", { class: "tiles" }, games.map(tile)),
      html(
        "div",
        { class: "fields" },
        fieldsOf(game),
        field("rule target", t("Game to"), target.default, {
          type: "number",
          min: 1,
          max: game.highest_target,
        }),
      ),
      html(
        "details",
        {},
        html("summary", {}, t("Rules")),
        game.rules.split("\n").map((line) => html("p", {}, rich(line))),
        html("div", { class: "fields wide" }, options.map(option)),
      ),
      problem,
      html("button", { class: "primary", "data-key": "begin" }, t(action)),
    );
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const answers = new FormData(form);
    const rules = Object.fromEntries(
      game.options.map(({ name }) => [name, answers.get(`rule ${name}`)]),
    );
    const start = form.querySelector("[data-key=begin]");
    start.disabled = true;
    begin(game, rules, answers).catch(({ message }) => {
      start.disabled = false;
      redraw(problem, problemBox(message));
    });
  });
  draw();
  return section(t(title), form);
}

const seatsOf = (game) => [...Array(game.seats).keys()];

function gameRow(saved) {
  const { id, game, own, sides, scores, winner, is_over: isOver } = saved;
  const others = [...new Set(saved.agents.filter((_, seat) => seat !== own))].join(", ");
  const standing = seatsOf({ seats: sides })
    .map((step) => scores[(own + step) % sides])
    .join(" – ");
  const outcome = isOver && (winner === own % sides ? "won" : "lost");
  const time = new Date(1000 * saved.time).toLocaleString(language(), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const tags = [outcome, saved.is_aided && "with help"]
    .filter(Boolean)
    .map((tag) => html("span", { class: `tag ${tag === "won" ? "best" : ""}` }, t(tag)));
  return html(
    "li",
    { "data-id": id },
    html(
      "span",
      { title: winner !== null && sideName(saved, winner) },
      html("strong", {}, gameTitle(game)),
      " ",
      standing,
      tags,
      html("small", {}, others, " · ", time),
    ),
    !isOver && html("a", { class: "button primary", href: link({ play: id }) }, t("Go on")),
    html("a", { class: "button", href: link({ review: id }) }, t("Review")),
  );
}

async function openLobby(isOpen) {
  const seatLabel = (game, seat) =>
    t(seat % game.sides === 0 ? "Partner" : game.seats === 2 ? "Opponent" : `Player ${seat + 1}`);
  const opponents = (game) =>
    seatsOf(game)
      .slice(1)
      .map((seat) => {
        const earlier = recall(`agents of ${game.name}`)?.[seat - 1];
        return choice(
          "agent",
          seatLabel(game, seat),
          game.agents.map((label) => [label, label]),
          game.agents.includes(earlier) ? earlier : game.strongest,
        );
      });
  const begin = async (game, rules, answers) => {
    const agents = answers.getAll("agent");
    const { id } = await ask({ start: { game: game.name, agents, rules } }, isOpen);
    remember(`agents of ${game.name}`, agents);
    location.hash = link({ play: id });
  };
  const page = html(
    "div",
    { class: "lobby" },
    setupForm("New game", "Deal", content, opponents, begin),
  );
  redraw(stage, page);
  const left = (await ask({ games: {} }, isOpen)).games
    .filter((saved) => !saved.is_over)
    .slice(0, 5);
  if (left.length > 0)
    page.append(section(t("Unfinished games"), html("ol", { class: "games" }, left.map(gameRow))));
}

function openFollow(isOpen) {
  const name = (seat) => (seat === 0 ? t("you") : `${t("player")} ${seat + 1}`);
  const fieldsOf = (game) => [
    choice(
      "dealer",
      t("Dealer"),
      seatsOf(game).map((seat) => [seat, name(seat)]),
      game.seats - 1,
    ),
    seatsOf(game)
      .slice(0, game.sides)
      .map((seat) => field("score", `${t("Score")}: ${name(seat)}`, 0, { type: "number" })),
  ];
  const begin = async (game, rules, answers) => {
    const scores = seatsOf(game).map((seat) => Number(answers.getAll("score")[seat % game.sides]));
    const table = {
      game: game.name,
      rules,
      dealer: Number(answers.get("dealer")),
      scores,
      entries: [],
    };
    await ask({ follow: table }, isOpen);
    remember("live", table);
    location.hash = "#live";
  };
  const form = setupForm(
    "Follow a real table",
    "Start",
    content.filter((game) => game.can_follow),
    fieldsOf,
    begin,
  );
  form.append(
    html(
      "p",
      { class: "note" },
      t("Tap in the cards as they fall, and get the best move. Player 2 plays after you."),
    ),
  );
  redraw(stage, html("div", { class: "lobby" }, form));
}

async function openGames(isOpen) {
  const { games, problems } = await ask({ games: {} }, isOpen);
  const counted = (name) =>
    games.filter((saved) => saved.game === name && saved.is_over && !saved.is_aided);
  const list =
    games.length > 0
      ? html("ol", { class: "games" }, games.map(gameRow))
      : html("p", {}, t("No games yet."));
  const note = html(
    "p",
    { class: "note" },
    t("Your record counts the finished games that had no hint and no undo."),
  );
  redraw(
    stage,
    html("div", { class: "lobby" }, section(t("My games"), problems.map(problemBox), list, note)),
  );
  const record = async ({ name }) => {
    const part = html("div", { class: "record", "data-game": name });
    const wins = counted(name).filter(({ winner, own, sides }) => winner === own % sides).length;
    const title = html(
      "h2",
      {},
      gameTitle(name),
      html("small", {}, t(`${wins} won of ${counted(name).length}`)),
    );
    let shown = -1;
    const body = html("div");
    const progress = html("div");
    const draw = ({ summary, ids, steps, thinking, progress: done }) => {
      redraw(progress, thinking && progressBar("The adviser is going through your games…", done));
      const linkTo = (place) =>
        link({ review: ids[place.game - 1], ...placeFields({ ...place, game: 1 }) });
      if (steps !== shown) redraw(body, summary && summaryBoxes(summary, linkTo));
      shown = steps;
    };
    stage.append(part);
    part.append(title, progress, body);
    await askUntilDone({ record: { game: name } }, isOpen, draw, 200).then(draw, ({ message }) =>
      redraw(progress, problemBox(message)),
    );
  };
  await Promise.all(content.filter(({ name }) => counted(name).length > 0).map(record));
}

async function openSavedReview(id, fields, isOpen) {
  let reveal = false;
  const fetchReview = () => ask({ review: { id, reveal } }, isOpen);
  let data = await fetchReview();
  const update = openReview(data, fields, {
    fields: { review: id },
    link: ({ can_reveal: isOver }) =>
      !isOver && html("a", { class: "button primary", href: link({ play: id }) }, t("Go on")),
    reveal: () => {
      reveal = true;
      return fetchReview();
    },
    judge: async (hand, turn, text) =>
      (await askUntilDone({ try: { id, hand, turn, text } }, isOpen)).verdict,
  });
  for (let isDone = !data.thinking; !isDone;) {
    await pause(400);
    const asked = reveal;
    data = await fetchReview();
    isDone = !data.thinking && asked === reveal;
    if (asked === reveal) update(data);
  }
}

let screens = 0;

async function openScreen(fields) {
  const own = ++screens;
  const isOpen = () => own === screens;
  redraw(stage, html("div", { class: "late" }, progressBar("Loading…")));
  try {
    if (fields.has("play")) await openTable(fields.get("play"), isOpen);
    else if (fields.has("review")) await openSavedReview(fields.get("review"), fields, isOpen);
    else if (fields.has("games")) await openGames(isOpen);
    else if (fields.has("live") && recall("live")) await openLive(isOpen);
    else if (fields.has("live") || fields.has("follow")) openFollow(isOpen);
    else await openLobby(isOpen);
  } catch ({ message }) {
    const other =
      fields.has("live") &&
      html("a", { class: "button", href: "#follow" }, t("Follow another game"));
    if (isOpen())
      redraw(stage, html("div", { class: "lobby" }, section("", problemBox(message), other)));
  }
}

function screenLinks() {
  const [, first] = /^#?(\w*)/.exec(location.hash);
  const current = { live: "live", follow: "live", games: "games", review: "games" }[first] ?? "";
  const screen = ([name, title]) =>
    html("a", { href: `#${name}`, "aria-current": name === current && "page" }, t(title));
  return [
    ["", "Play"],
    ["live", "Real table"],
    ["games", "My games"],
  ].map(screen);
}

startPage(openScreen, screenLinks);
