// Talking to the server, and entering moves.

import { sameCards } from "../../review/page/review.js";
import { button } from "../../review/page/table.js";
import { cardsIn, html, recall, remember, rich, t } from "../../review/page/words.js";

export const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const banner = html("p", { class: "banner", role: "alert", hidden: true });
document.body.append(banner);
let token = new URLSearchParams(location.search).get("token");
remember("token", token);

// The server's answer. It waits out a restart, after which the tab with the new address passes its
// token on.
export async function ask(question, isWanted = () => true) {
  while (isWanted()) {
    const response = await fetch(`/api?token=${token}`, {
      method: "POST",
      body: JSON.stringify(question),
    }).catch(() => null);
    const text = await response?.text().catch(() => null);
    banner.hidden = Boolean(text) && response.status !== 403;
    if (banner.hidden) {
      const answer = text.startsWith("{") ? JSON.parse(text) : { error: text };
      if (answer.error) throw new Error(answer.error);
      if (isWanted()) return answer;
      break;
    }
    banner.replaceChildren(
      ...rich(
        "The server is not answering. Start `cardlab serve`, and open the address that it prints.",
      ),
    );
    await pause(500);
    if (recall("token") !== token) {
      token = recall("token");
      history.replaceState(null, "", `/?token=${token}${location.hash}`);
    }
  }
  // The screen that asked is gone, and must do no more.
  return new Promise(() => {});
}

// Asks until the thinking is done. `meanwhile` gets each answer before the last.
export async function askUntilDone(question, isWanted, meanwhile = () => {}, interval = 20) {
  for (;;) {
    const answer = await ask(question, isWanted);
    if (!answer.thinking) return answer;
    meanwhile(answer);
    await pause(interval);
  }
}

// Picking the cards of a move, by taps, keys or typing. `send` gets the move's text, and `changed`
// redraws.
export function chooser(felt, send, changed) {
  const input = html("input", {
    name: "move",
    autocomplete: "off",
    autocapitalize: "none",
    maxlength: 200,
    "aria-label": t("Type a move"),
    placeholder: t("Or type: 7h, queen, kupa 7"),
  });
  const submit = (event) => {
    event.preventDefault();
    if (input.value.trim()) send(input.value.trim());
    input.value = "";
  };
  input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur());
  const cards = () => [...felt.querySelectorAll("button[data-card]")];
  const moveFocus = (step) => {
    const place = cards().indexOf(document.activeElement);
    cards()
      .at(place < 0 ? Math.min(step, 0) : (place + step) % cards().length)
      ?.focus();
  };
  const tapNth = (place) => felt.querySelectorAll(".south .slot")[place]?.click();
  const self = {
    picked: [],
    readings: [],
    problem: "",
    form: html("form", { class: "typed", submit }, input),
    clear: () => Object.assign(self, { picked: [], readings: [], problem: "" }),
    toggle(card) {
      const picked = self.picked.includes(card)
        ? self.picked.filter((other) => other !== card)
        : [...self.picked, card];
      Object.assign(self.clear(), { picked });
      changed();
    },
    // The moves among `legal` that are of just the picked cards.
    matches: (legal) =>
      legal.filter((move) => self.picked.length > 0 && sameCards(cardsIn(move), self.picked)),
    confirm(legal) {
      const moves = legal ? self.matches(legal) : [self.picked.join(" ")].filter(Boolean);
      if (moves.length === 1) return send(moves[0]);
      self.readings = moves;
      self.problem =
        moves.length === 0 && self.picked.length > 0
          ? "Those cards are not a legal move here."
          : "";
      changed();
    },
    chips: (moves) =>
      html(
        "div",
        { class: "chips" },
        moves.map((move) => button(`move ${move}`, rich(move), () => send(move))),
      ),
    // What is wrong or unclear, or else `usual`.
    status(usual) {
      if (self.readings.length > 0)
        return html("div", { class: "status" }, t("Which one?"), self.chips(self.readings));
      return html(
        "div",
        { class: self.problem ? "status problem" : "status", role: "status" },
        self.problem ? html("span", {}, rich(self.problem)) : usual,
      );
    },
    keys: (confirm) => ({
      ...Object.fromEntries([..."1234567890-"].map((key, place) => [key, () => tapNth(place)])),
      ArrowLeft: () => moveFocus(-1),
      ArrowRight: () => moveFocus(1),
      "/": () => input.focus(),
      // On any other button, Enter keeps its usual meaning.
      Enter: ({ target }) =>
        target.matches("a, summary, button:not([aria-pressed])") ? false : confirm(),
    }),
  };
  return self;
}

// Presses the button with this key, if it is there.
export const press = (key) => () => document.querySelector(`[data-key="${key}"]`)?.click();
