// A real table, whose cards are tapped in as they fall.

import {
  adviceTable,
  board,
  button,
  deckGrid,
  keys,
  layFelt,
  layMoves,
  progressBar,
  redraw,
  resultBox,
  seatNames,
  section,
  seenBox,
  stage,
} from "../../review/page/table.js";
import { cardsIn, html, recall, remember, rich, t } from "../../review/page/words.js";
import { ask, chooser, pause, press } from "./server.js";

const PROMPTS = {
  "face up": "Tap the card that is face up",
  "face down": "Tap the three face-down cards",
};

export async function openLive(isOpen) {
  let table = recall("live");
  let now = await ask({ follow: table }, isOpen);
  // Whether the person is entering their own cards again.
  let isMending = false;
  let work = Promise.resolve();
  const parts = board();
  const entry = chooser(parts.felt, enter, draw);
  const hand = () => now.table.hands[0];
  const frame = () => hand().frames.at(-1);
  const wanted = () => (isMending ? frame().counts[0] : now.need?.cards);

  // `change` gives the next entries from the present ones, which are kept only if the server takes
  // them.
  function amend(change) {
    work = work.then(async () => {
      const next = { ...table, entries: change(table.entries) };
      const answer = await ask({ follow: next }, isOpen).catch(({ message }) => ({
        problem: message,
      }));
      Object.assign(entry.clear(), { problem: answer.problem, readings: answer.readings ?? [] });
      if (answer.table) {
        remember("live", (table = next));
        now = answer;
        isMending = false;
        awaitAdvice();
      }
      draw();
    });
  }

  async function awaitAdvice() {
    const asked = table;
    while (now.thinking) {
      await pause(30);
      const answer = await ask({ follow: asked }, () => isOpen() && table === asked).catch(
        ({ message }) => ({ ...now, thinking: false, doubt: message }),
      );
      now = answer;
      if (!now.thinking) draw();
    }
  }

  function enter(text) {
    const line = isMending ? `hand ${text}` : text;
    amend((entries) => [...entries, line]);
  }

  function tap(card) {
    if (!wanted() && now.table.moves_are_cards) return enter(card);
    entry.toggle(card);
    if (entry.picked.length === wanted()) entry.confirm();
  }

  function mend() {
    isMending = !isMending;
    entry.clear();
    draw();
  }

  function prompt() {
    if (!now.need) return "";
    if (isMending || now.need.what === "hand") return t(`Tap your ${wanted()} cards`);
    if (now.need.what !== "move") return t(PROMPTS[now.need.what]);
    return frame().seat === 0
      ? t("Tap the move that you make")
      : rich(`Tap the move of seat ${frame().seat}`, seatNames(now.table));
  }

  function draw() {
    const game = now.table;
    const isMove = now.need?.what === "move" && !isMending;
    const isOwn = isMove && frame().seat === 0;
    const isPicking = Boolean(wanted()) || !game.moves_are_cards;
    const inReach = `${isOwn ? frame().hands[0] : ""} ${isMove && isPicking ? frame().centre : ""}`;
    const goesOn = hand().result?.winner === null;
    const overlay =
      hand().result &&
      resultBox(
        game,
        hand(),
        goesOn && button("on", t("Next hand"), () => enter("next"), { class: "primary" }),
      );
    const raised = isPicking ? entry.picked : cardsIn(now.hint?.best);
    layFelt(parts.felt, game, hand(), frame(), {
      view: 0,
      playable: cardsIn(inReach),
      raised,
      isPicking,
      tap,
      overlay,
      moved: hand().frames.at(-2)?.seat,
    });

    const advice = now.hint
      ? adviceTable(now.hint, { chosen: now.hint.best, pick: enter })
      : now.thinking && progressBar("The adviser is thinking…");
    const doubt =
      now.doubt &&
      html(
        "p",
        { class: "problem" },
        t("No advice. Undo, or correct your cards:"),
        " ",
        rich(now.doubt),
      );
    const pad =
      now.need &&
      deckGrid(game, frame(), 0, {
        tap,
        raised: entry.picked,
        states: isMending ? ["unseen", "own"] : ["unseen"],
      });
    const bar = html(
      "div",
      { class: "bar" },
      button("undo", t("Undo"), () => amend((entries) => entries.slice(0, -1)), {
        disabled: table.entries.length === 0,
        title: "u",
      }),
      button("mend", t("My cards"), mend, {
        disabled: now.need?.what !== "move" || frame().counts[0] === 0,
        "aria-pressed": String(isMending),
      }),
      !game.moves_are_cards &&
        button("pass", t("pass"), () => enter("pass"), { disabled: !isMove, title: "p" }),
      !game.moves_are_cards &&
        button("confirm", t("Play"), () => entry.confirm(now.legal), {
          class: "primary",
          disabled: !isMove || entry.picked.length === 0,
        }),
    );
    const count =
      wanted() > 1 && html("span", { class: "news" }, `${entry.picked.length} / ${wanted()}`);
    redraw(
      parts.controls,
      entry.status([html("strong", {}, prompt()), count]),
      bar,
      isOwn ? section("", advice, doubt) : pad,
    );
    redraw(parts.panel, seenBox(game, frame(), 0));
    layMoves(parts.moves, game, hand());
  }

  const leave = html("a", { class: "button", href: "#follow" }, t("Follow another game"));
  parts.panel.parentNode.append(section("", entry.form, leave));
  parts.root.classList.add("live");
  redraw(stage, parts.root);
  const confirm = () => (hand().result ? press("on")() : press("confirm")());
  keys.current = { ...entry.keys(confirm), u: press("undo"), p: press("pass") };
  draw();
  awaitAdvice();
}
