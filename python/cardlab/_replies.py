"""Finding the move in a model's reply. Whatever could mean two moves is refused."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ._native import Position

# Only the end of a longer reply is read.
LETTER_LIMIT = 20_000

NAMES = "ace two three four five six seven eight nine ten jack queen king"
RANKS = dict(zip(NAMES.split(), "A23456789TJQK", strict=True)) | {"deuce": "2", "10": "T"}
SUITS = dict(zip("♣♦♥♠♧♢♡♤", "cdhscdhs", strict=True))
RANK = rf"(?:{'|'.join(RANKS)}|[2-9tjqka])"
SYMBOL = f"[{''.join(SUITS)}]"
# `as`, `ah` and `ad` are also words, and so are `As` and `Ah` at the start of a sentence. `7s` may be a plural.
LOOKALIKE = (
    r"(?-i:\b(?:as|ah|ad)\b|(?:^|(?<=[.!?] ))A[sh](?=,? (?!(?:or|and|is|would|seems|looks)\b)(?:I\b|[a-z]{2}|a )))"
    r"|\b(?:two|three|four|both|pair of|no|other) (?:10|[2-9tjqka])s\b(?! (?:10|[2-9tjqka])[cdhs]\b)"
)
WRITTEN_CARD = re.compile(
    rf"(?P<word>{LOOKALIKE})"
    rf"|\b(?P<named>{RANK})[ _-](?:of[ _-])?(?P<name>club|diamond|heart|spade)s?\b"
    rf"|\b(?P<first>{RANK})(?: of | ?)(?P<after>{SYMBOL})|(?P<before>{SYMBOL}) ?(?P<second>{RANK})\b"
    r"|\b(?P<rank>10|[2-9tjqka])(?P<letter>[cdhs])\b|\b(?:x(?P<joker>[br])|(?P<colour>black|red) joker)\b",
    re.IGNORECASE | re.MULTILINE,
)

# The rest match text whose cards are written as ‹7h›.
CARD = r"‹\w\w›"
CARDS = rf"{CARD}(?:[ ,+&]*(?:and )?(?:the )?{CARD})*(?: as (?:10|[2-9tjqkax] ?)+\b)?"
MOVE = rf"(?P<move>(?:(?:give|take) (?:the |my )?)?{CARDS}|\bpass\b)"
MOVE_OR_RANK = rf"(?:{MOVE}|\b(?P<rank>{RANK})(?= *(?:$|[.!;](?!\d)|(?:because|since)\b)))"
VERB = r"(?:play|choose|pick|select|lead|discard|go with|put down|lay down|lay)"
WILL = r"(?:'ll| will| shall|'m going to| am going to| choose to| decide to| should| must|'d| would)?"
START = r"(?:^|(?<=[.!?,;] ))[ >#-]*"
ARTICLE = r"(?:(?:the|my|an?) )?(?:(?:card|pair|run|single) )?"
LABEL = r"(?:move|answer|action|choice|play)"
LEADS = [
    rf"{START}(?:my |the )?final {LABEL}(?: is:?| ?[:=])\s*(?:(?:I{WILL} )?{VERB} )?{ARTICLE}",
    rf"{START}(?:my |the |best |chosen )?{LABEL} ?[:=]\s*(?:(?:I{WILL} )?{VERB} )?{ARTICLE}",
    (
        rf"(?:\bI{WILL} (?:{VERB}:?\s+|(?=pass|give|take))|{START}(?:let's |so )?{VERB}:? "
        rf"|\b(?:my|best|the) {LABEL} (?:is|would be):? (?:to )?(?:{VERB} )?){ARTICLE}"
    ),
]
FLAGS = re.IGNORECASE | re.MULTILINE
# The ways to state a move, the plainest first.
STATEMENTS = [
    [re.compile(LEADS[0] + MOVE_OR_RANK, FLAGS)],
    [re.compile(LEADS[1] + MOVE_OR_RANK, FLAGS)],
    [re.compile(LEADS[2] + MOVE_OR_RANK, FLAGS), re.compile(rf"^ *{ARTICLE}{MOVE_OR_RANK}[ .!]*$", FLAGS)],
]
MENTION = re.compile(MOVE, FLAGS)
SUPPOSING = re.compile(r"\b(?:if|unless|whether|suppose|could|might|maybe|should I)\b|\?", FLAGS)
DENYING = re.compile(
    r"n't\b|\b(?:not|no|never|cannot|avoid\w*|keep\w*|sav(?:e|ing)|hold\w*|bad|worst|risky|except|but|instead)\b", FLAGS
)
RETRACTING = re.compile(r"\b(?:wait|actually|but|however|instead|rather|second thought|correction|better|no,)", FLAGS)
ALTERNATIVE = re.compile(rf",? ?(?:or|/) ?(?:\w+ ){{0,2}}(?:{CARD}|pass)", FLAGS)


class Mention(NamedTuple):
    move: str
    """As a log would write it, or a rank alone."""
    sentence: str
    end: int


def read_reply(reply: str, position: Position) -> str:
    """The legal move that a reply chooses. ValueError says why there is none."""
    legal = position.legal_moves()
    if exact := [move for move in legal if move.lower() == reply.strip().lower()]:
        return exact[0]
    text = WRITTEN_CARD.sub(_marked, _plain(reply))
    mentions = _mentions(MENTION, text, legal)
    for patterns in STATEMENTS:
        stated = [mention for pattern in patterns for mention in _mentions(pattern, text, legal)]
        if chosen := [mention for mention in stated if not SUPPOSING.search(mention.sentence)]:
            break
    else:
        # A card that lies on the table is being talked about, and not played.
        playable = {*position.hand, *position.unseen, *" ".join(legal).split()}
        chosen = [mention for mention in mentions if playable.intersection(mention.move.split())] or mentions
        if any(SUPPOSING.search(mention.sentence) or DENYING.search(mention.sentence) for mention in chosen):
            raise ValueError("it does not say plainly which move it makes")
    if not chosen:
        raise ValueError("it names no move")
    moves = _distinct(chosen, legal)
    last = max(mention.end for mention in chosen)
    doubt = ALTERNATIVE.match(text, last) or RETRACTING.search(text, last)
    if doubt:
        rivals = _distinct((mention for mention in mentions if mention.end > last), legal)
        moves += [move for move in rivals if move not in moves and (move in legal or doubt.re is ALTERNATIVE)]
    if len(moves) > 1:
        raise ValueError(f"it names more than one move, such as {moves[0]} and {moves[1]}")
    return _checked(moves[0], position)


def _plain(reply: str) -> str:
    """The reply without its private thoughts and its markup."""
    text = reply.rpartition("</think>")[2].partition("<think>")[0][-LETTER_LIMIT:]
    text = re.sub(r"\\boxed\b|<(?:move|answer)>", "\nMove: ", text)
    text = re.sub(r"\\(club|diamond|heart|spade)suit", r" \1s", text).replace("’", "'")
    text = re.sub(r"\\text\w*|</\w+>|(?<!\w)'|'(?!\w)|(?<!\w)_+|_+(?!\w)|[*`\"“”$\\\[\]{}()‹›\r\ufe0e\ufe0f]", "", text)
    return re.sub(r"[^\S\n]+", " ", text)


def _rank(text: str) -> str:
    return RANKS.get(text.lower(), text.upper())


def _marked(found: re.Match[str]) -> str:
    if found["word"]:
        return found["word"]
    if colour := found["joker"] or found["colour"]:
        return f"‹X{colour[0].lower()}›"
    suit = found["name"] or found["letter"] or SUITS[found["after"] or found["before"]]
    return f"‹{_rank(found['named'] or found['first'] or found['second'] or found['rank'])}{suit[0].lower()}›"


def _mentions(pattern: re.Pattern[str], text: str, legal: list[str]) -> list[Mention]:
    mentions = []
    for found in pattern.finditer(text):
        move = re.sub(r"\b(?:the|my|and)\b|[‹›,+&]", " ", found["move"] or _rank(found["rank"]), flags=FLAGS).split()
        verb = move[0].lower()
        # These are ordinary words, but for the turns at which they are moves.
        if verb in ("give", "take") and not legal[0].startswith(verb):
            if pattern is not MENTION:
                continue
            del move[0]
        elif verb in ("give", "take", "pass"):
            move[0] = verb
        start = max(text.rfind(stop, 0, found.end() - 1) for stop in ".!?\n") + 1
        rest = re.match(r"[^.!?\n]*\??", text[found.end() :])
        sentence = text[start : found.end()] + (rest[0] if rest else "")
        mentions.append(Mention(" ".join(move), sentence, found.end()))
    return mentions


def _distinct(mentions: Iterable[Mention], legal: list[str]) -> list[str]:
    """Each move once, written as in `legal` if it can be only one of those."""

    def cards(move: str) -> list[str]:
        return sorted(word for word in move.partition(" as ")[0].split() if word not in ("give", "take"))

    def written(move: str) -> str:
        if len(move) == 1:
            fitting = [other for other in legal if [card[0] for card in cards(other)] == [move]]
        else:
            fitting = [other for other in legal if cards(other) == cards(move) and " as " not in move]
        return fitting[0] if len(fitting) == 1 else move

    return list(dict.fromkeys(map(written, dict.fromkeys(mention.move for mention in mentions))))


def _checked(move: str, position: Position) -> str:
    if len(move) == 1:
        raise ValueError(f"the rank {move} is not that of exactly one legal move")
    try:
        return position.parse_move(move)
    except ValueError as error:
        raise ValueError(f"{move[:80]} is not one of the legal moves ({error})") from None
