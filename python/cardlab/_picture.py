"""What a seat knows as an image, for `render_mode="rgb_array"`."""

import re

import numpy as np
from numpy.typing import NDArray

from ._native import Position

RANKS = "3456789TJQKA2X"
# Each rank's letter in five rows of three dots, with an octal digit for each row.
GLYPHS = "71717 55711 74717 74757 71111 75757 75717 72222 11157 75571 55655 25755 71747 55255"
# A row and an ink for each suit. The jokers are black and red.
SUITS = {"c": (0, (0, 110, 0)), "d": (1, (0, 70, 200)), "h": (2, (200, 0, 0)), "s": (3, (0, 0, 0))}
SUITS |= {"b": SUITS["s"], "r": SUITS["h"]}
CLOTH, HELD, IN_PLAY, UNSEEN = (20, 80, 50), (255, 255, 255), (255, 215, 90), (140, 150, 160)


def picture(position: Position) -> NDArray[np.uint8]:
    """The deck by suit and rank: white in the hand, yellow on the pile or to be beaten, and grey if unseen."""
    fields = position.to_dict()
    in_play = fields.get("pile") or re.findall(rf"\b[{RANKS}][cdhsbr]\b", fields.get("beat") or "")
    image = np.full((4 * 8 + 1, 14 * 6 + 1, 3), CLOTH, np.uint8)
    for cards, colour in [(position.hand, HELD), (in_play, IN_PLAY), (position.unseen, UNSEEN)]:
        for card in cards:
            column, (row, ink) = RANKS.index(card[0]), SUITS[card[1]]
            glyph = GLYPHS.split()[column]
            face = image[8 * row + 1 :, 6 * column + 1 :][:7, :5]
            face[:] = colour
            face[1:6, 1:4][np.array([[int(line) & dot > 0 for dot in (4, 2, 1)] for line in glyph])] = ink
    return image.repeat(6, axis=0).repeat(6, axis=1)
