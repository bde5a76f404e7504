// A game against agents.

import {
  adviceTable,
  board,
  button,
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
} from "../../review/page/table.js";
import { cardsIn, content, html, recall, remember, rich, t } from "../../review/page/words.js";
import { ask, askUntilDone, chooser, pause, press } from "./server.js";

const KEYS =
  "Keys: 1 to 9 or the arrows pick a card, Enter plays, p passes, h hints, u undoes, / types.";
// Milliseconds between two moves.
const PACES = [
  [900, "calm"],
  [500, "brisk"],
  [0, "instant"],
];
const pace = () => recall("pace") ?? 500;

// The table just after a move's cards have landed, and before anything follows from that.
function landed(game, frame, move) {
  const held = cardsIn(move).filter((card) => !cardsIn(frame.centre).includes(card));
  if (held.length === 0) return frame;
  const less = (cards, seat) =>
    seat === frame.seat
      ? cardsIn(cards)
          .filter((card) => !held.includes(card))
          .join(" ")
      : cards;
  const counts = frame.counts.map((count, seat) => count - (seat === frame.seat ? held.length : 0));
  return {
    ...frame,
    hands: frame.hands.map(less),
    counts,
    centre: `${game.moves_are_cards ? frame.centre : ""} ${held.join(" ")}`,
  };
}

export async function openTable(id, isOpen) {
  let now = await ask({ table: { id } }, isOpen);
  const parts = board();
  const entry = chooser(parts.felt, play, draw);
  // The hand that has just ended, until the person has read its result.
  let ended = null;
  // A frame that stands in for the table for a moment, with how it is to look.
  let passing = null;
  let hint = null;
  let thinking = null;
  let cardless = [];
  let work = Promise.resolve();
  const game = () => now.table;
  const hand = () => ended ?? game().hands.at(-1);
  const frame = () => hand().frames.at(-1);
  const isOwnTurn = () => !passing && frame().seat === game().own;
  const act = (action) => ({ act: { id, at: now.at, action } });

  // One thing at a time, each after the last one's answer.
  function queue(task) {
    work = work.then(task).catch((error) => {
      Object.assign(entry, { problem: error.message });
      passing = thinking = null;
      draw();
    });
  }

  function think(what) {
    if (thinking === what) return;
    thinking = what;
    draw();
  }

  async function accept(next) {
    const before = { number: hand().number, turn: hand().frames.length - 1 };
    const same = next.table.hands.find(({ number }) => number === before.number);
    const made = same?.frames.length === before.turn + 2 && same.frames[before.turn];
    const takes =
      made && game().moves_are_cards && !cardsIn(same.frames.at(-1).centre).includes(made.move);
    thinking = null;
    if (takes && pace() > 0) {
      passing = { frame: landed(game(), made, made.move), moved: made.seat, flash: made.effect };
      draw();
      await pause(1.6 * pace());
    }
    if (next.at !== now.at) {
      entry.clear();
      hint = null;
    }
    ended = made && same !== next.table.hands.at(-1) ? same : null;
    now = next;
    passing = null;
    draw({ moved: made?.seat, taker: takes && made.effect ? made.seat : undefined });
    goOn();
  }

  // Has the agents move, and makes a forced move that has no card to tap.
  function goOn() {
    const { at, legal } = now;
    if (ended || frame().seat === null) return;
    const isForced = legal.length === 1 && cardsIn(legal[0]).length === 0;
    if (frame().seat === game().own && !isForced) return;
    queue(async () => {
      if (now.at !== at) return;
      const isOut = frame().counts[game().own] === 0;
      const answer = askUntilDone(act(isForced ? { play: legal[0] } : "step"), isOpen, () =>
        think("move"),
      );
      const [next] = await Promise.all([answer, pause(isOut ? pace() / 4 : pace())]);
      await accept(next);
    });
  }

  function play(text) {
    if (!isOwnTurn()) return;
    const question = act({ play: text });
    passing = { frame: now.legal.includes(text) ? landed(game(), frame(), text) : frame() };
    entry.clear();
    draw();
    queue(async () => {
      const answer = await ask(question, isOpen);
      if (!answer.readings) return accept(answer);
      entry.readings = answer.readings;
      passing = null;
      draw();
    });
  }

  // Apart from the queue, so that the person can still play while the adviser thinks.
  async function askForHint() {
    const { at } = now;
    think("hint");
    const answer = await askUntilDone(act("hint"), () => isOpen() && now.at === at).catch(
      ({ message }) => ({ message }),
    );
    thinking = null;
    hint = answer.hint;
    now.is_aided ||= Boolean(hint);
    entry.problem = answer.message;
    if (hint && !game().moves_are_cards) entry.picked = cardsIn(hint.best);
    draw();
  }

  const undo = () => queue(async () => accept(await ask(act("undo"), isOpen)));

  function nextHand() {
    ended = null;
    draw();
    goOn();
  }

  function overlay() {
    if (passing || !hand().result) return null;
    if (ended)
      return resultBox(
        game(),
        hand(),
        button("on", t("Next hand"), nextHand, { class: "primary" }),
      );
    const review = html(
      "a",
      {
        class: "button primary",
        "data-key": "on",
        href: `#${new URLSearchParams({ review: id })}`,
      },
      t("Review your play"),
    );
    return resultBox(
      game(),
      hand(),
      review,
      html("a", { class: "button", href: "#" }, t("New game")),
    );
  }

  function draw(motion = {}) {
    const { own, moves_are_cards: movesAreCards } = game();
    const legal = isOwnTurn() ? now.legal : [];
    const playable = [...new Set(legal.flatMap(cardsIn))];
    layFelt(parts.felt, game(), hand(), passing?.frame ?? frame(), {
      ...motion,
      ...passing,
      view: own,
      playable,
      dim:
        playable.length > 0 || legal.length === 1
          ? cardsIn(frame().hands[own]).filter((card) => !playable.includes(card))
          : [],
      raised: movesAreCards ? cardsIn(passing ? "" : hint?.best) : entry.picked,
      isPicking: !movesAreCards,
      isThinking: thinking === "move",
      tap: movesAreCards ? play : entry.toggle,
      overlay: overlay(),
    });

    const isOver = !ended && frame().seat === null;
    // Such a button stays between turns, so that the bar keeps its shape.
    const isCardless = (move) => move && cardsIn(move).length === 0;
    const known = [legal, cardless, hand().frames.map(({ move }) => move)];
    cardless = [
      ...new Set(known.map((moves) => moves.filter(isCardless)).find((moves) => moves.length > 0)),
    ];
    const bar = html(
      "div",
      { class: "bar" },
      button("undo", t("Undo"), undo, { disabled: isOver, title: "u" }),
      button("hint", t("Hint"), askForHint, { disabled: legal.length < 2, title: "h" }),
      !movesAreCards &&
        html(
          "span",
          { class: "group", style: `flex-grow: ${cardless.length || 1}` },
          cardless.map((move) =>
            button(move, rich(move), () => play(move), {
              disabled: legal.length < 2 || !legal.includes(move),
              title: move === "pass" && "p",
            }),
          ),
        ),
      !movesAreCards &&
        button("confirm", t("Play"), () => entry.confirm(legal), {
          class: "primary",
          disabled: entry.matches(legal).length === 0,
          title: "Enter",
        }),
    );
    const names = seatNames(game());
    const last = hand().frames.at(-2);
    const news =
      last &&
      html(
        "span",
        { class: "news" },
        names[last.seat],
        ": ",
        rich(last.move),
        last.effect && [" (", rich(last.effect, names), ")"],
      );
    const waiting =
      thinking && progressBar(thinking === "hint" ? "The adviser is thinking…" : "Thinking…");
    redraw(
      parts.controls,
      entry.status(waiting || [isOwnTurn() && html("strong", {}, t("Your turn")), news]),
      bar,
    );

    const rules = content.find(({ name }) => name === game().game).rules;
    const paces = PACES.map(([time, name]) => [time, t(name)]);
    const counts = recall("count");
    const toggleCount = () => {
      remember("count", !counts);
      draw();
    };
    redraw(
      parts.panel,
      hint && !passing && section(t("Hint"), adviceTable(hint, { chosen: hint.best, pick: play })),
      !movesAreCards && legal.length > 1 && section(t("Your moves"), entry.chips(now.listed)),
      counts && seenBox(game(), frame(), own),
    );
    redraw(
      settings,
      html(
        "div",
        { class: "pickers" },
        picker("pace", t("Pace"), paces, pace(), (time) => remember("pace", Number(time))),
        button("count", t("Count cards"), toggleCount, { "aria-pressed": String(Boolean(counts)) }),
      ),
      now.is_aided &&
        html(
          "p",
          { class: "note aided" },
          t("This game had a hint or an undo, so it stays out of your record."),
        ),
    );
    if (!manual.hasChildNodes()) {
      const paragraphs = [...rules.split("\n"), KEYS];
      manual.append(
        html("summary", {}, t("Rules and keys")),
        ...paragraphs.map((line) => html("p", {}, rich(line))),
      );
    }
    layMoves(parts.moves, game(), hand());
  }

  const settings = html("div");
  const manual = html("details");
  parts.panel.parentNode.append(section("", entry.form, settings, manual));
  parts.root.classList.add("playing");
  redraw(stage, parts.root);
  const confirm = () => (hand().result ? press("on")() : isOwnTurn() && entry.confirm(now.legal));
  keys.current = { ...entry.keys(confirm), u: press("undo"), h: press("hint"), p: press("pass") };
  draw();
  goOn();

  // Another tab may be playing the same game.
  while (isOpen()) {
    await pause(1000);
    if (document.hidden || !isOwnTurn()) continue;
    queue(async () => {
      const next = await ask({ table: { id } }, isOpen);
      if (next.at !== now.at) await accept(next);
    });
    await work;
  }
}
