//! A hand as the page draws it. Whatever is not to be shown is left out here, and never sent.

use serde_json::{Value, json};

use super::judge::Verdict;
use crate::{
    cards::{Card, CardSet},
    game::{Game, GameExt, Match, Position, Unit, World},
    text::spaced,
    words::consequence,
};

/// Whose cards a drawing holds.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sight {
    /// The seat at the bottom of the table.
    pub(crate) seat: usize,
    /// Whether it also has the cards that are hidden from that seat.
    pub(crate) is_open: bool,
}

impl Sight {
    pub(crate) fn of(seat: usize) -> Self {
        Self { seat, is_open: false }
    }

    fn covers(self, seat: usize) -> bool {
        self.is_open || seat == self.seat
    }
}

/// What the page needs of a game, around some of its `hands`.
pub(crate) fn draw_game<G: Game>(
    rules: G::Rules,
    labels: &[String],
    sight: Sight,
    hands: Vec<Value>,
) -> Value {
    // By rank and suits, so that no reply names a hidden card, even as one of the deck.
    let deck: CardSet = G::deck(rules).into_iter().collect();
    let suits = |card: Card| {
        let suits = deck.with_rank(card.rank()).into_iter().map(Card::suit_letter);
        (card.rank_letter(), suits.collect::<String>())
    };
    json!({
        "game": G::NAME,
        "sides": G::SIDES,
        "agents": labels,
        "own": sight.seat,
        "open": sight.is_open,
        "moves_are_cards": G::moves_are_cards(),
        "deck": G::in_order(deck.one_of_each_rank()).into_iter().map(suits).collect::<Vec<_>>(),
        "hands": hands,
    })
}

/// One hand of a match, with a frame before each move and one after the last. `verdicts` are by
/// turn.
pub(crate) fn draw_hand<G: Game>(
    game: &Match<G>,
    number: usize,
    sight: Sight,
    verdicts: &[(usize, &Verdict)],
) -> Value {
    let (end, deck) = game.hands().nth(number).expect("the hand was replayed");
    let mut world = end.rewound(deck);
    let mut frames = Vec::new();
    for (turn, &mv) in end.moves().iter().enumerate() {
        let mut frame = draw_frame(&world, &world.position_of(sight.seat), sight, Some(mv));
        // Even that a move was forced would tell of the hand.
        if let Some(position) = world.position().filter(|position| sight.covers(position.seat)) {
            frame["forced"] = (position.legal_moves().len() == 1).into();
            let judged = verdicts.iter().find(|&&(judged, _)| judged == turn);
            frame["verdict"] = json!(judged.map(|(_, verdict)| verdict));
        }
        frames.push(frame);
        world.step(mv);
    }
    frames.push(draw_frame(&world, &world.position_of(sight.seat), sight, None));
    around_frames(&world, number, frames)
}

/// A hand that has come as far as `world`.
pub(crate) fn around_frames<G: Game>(world: &World<G>, number: usize, frames: Vec<Value>) -> Value {
    let result = world.signed_points().map(|points| {
        let after = world.stakes_after();
        let notes: Vec<_> = (0..G::SIDES).map(|side| G::PRESENT.result(world, side)).collect();
        json!({
            "points": points,
            "notes": notes,
            "totals": after.totals::<G>()[..G::SEATS],
            "winner": after.winner::<G>().filter(|_| after.unit == Unit::Game),
        })
    });
    let position = world.position_of(0);
    json!({
        "number": number,
        "dealer": position.dealer(),
        "scores": position.signed_scores(),
        "target": position.target(),
        "frames": frames,
        "result": result,
    })
}

/// The table before the move `next`. `own` is what the seat of `sight` knows there.
pub(crate) fn draw_frame<G: Game>(
    world: &World<G>,
    own: &Position<'_, G>,
    sight: Sight,
    next: Option<G::Move>,
) -> Value {
    let picture = G::PRESENT.picture(world);
    let seats = || 0..G::SEATS;
    let view = |seat| match seat == own.seat {
        true => Some(own.view),
        false => sight.is_open.then(|| world.position_of(seat).view),
    };
    let exposed = |seat| G::PRESENT.exposed(own, seat);
    let hand =
        |seat| view(seat).map_or_else(|| G::in_order(exposed(seat)), |view| G::in_order(view.hand));
    let peeked = |seat| view(seat).map_or(CardSet::EMPTY, |view| view.peeked).to_string();
    let deck: CardSet = G::deck(own.rules).into_iter().collect();
    let under = if sight.is_open { picture.covered } else { picture.covered & own.view.peeked };
    let mut frame = json!({
        "seat": world.to_move(),
        "hands": seats().map(hand).map(spaced).collect::<Value>(),
        "counts": own.counts(),
        "exposed": spaced(seats().flat_map(exposed)),
        "peeked": seats().map(peeked).collect::<Value>(),
        "seen": (deck - own.unseen() - own.hand() - own.view.peeked).to_string(),
        "centre": spaced(picture.centre),
        "covered": picture.covered.len(),
        "under": under.to_string(),
        "caption": picture.caption,
        "standings": picture.standings,
    });
    if let Some(mv) = next {
        let names: Vec<String> = seats().map(|seat| format!("seat {seat}")).collect();
        frame["move"] = mv.to_string().into();
        frame["effect"] = consequence(own, mv, &names).into();
    }
    frame
}
