//! The games in words, for people.

mod description;
mod turkish;
mod typed;

pub use description::DESCRIPTION_VERSION;
pub(crate) use turkish::from_turkish;
pub(crate) use typed::{rank_name, spellings, typed_cards};

use crate::{
    cards::{CardSet, Rank},
    error::Result,
    game::{Game, GameExt, Position, Unit, View, World},
    text::{counted, spaced},
};

/// The legal moves that a player's words may mean, or why there is none.
pub(crate) fn meanings<G: Game>(view: View<'_, G>, text: &str) -> Result<Vec<G::Move>> {
    let as_cards = |spellings: Vec<(CardSet, String)>| {
        let readings =
            spellings.into_iter().map(|(_, spelling)| G::PRESENT.readings(view, &spelling));
        let (legal, illegal): (Vec<_>, Vec<_>) = readings.partition(Result::is_ok);
        let moves = if legal.is_empty() { illegal } else { legal };
        moves.into_iter().collect::<Result<Vec<_>>>().map(|moves| moves.concat())
    };
    let names_cards = || G::legal_moves(view).into_iter().any(|mv| !G::cards_of(mv).is_empty());
    // Such as `swap`, which may be a move at another time.
    let is_word = !G::moves_are_cards()
        && text.len() > 3
        && text.chars().all(char::is_alphabetic)
        && spellings(text, CardSet::deck(54)).is_err();
    spellings(text, G::PRESENT.pool(view)).and_then(as_cards).or_else(|why| {
        match G::read_move(view, text) {
            Err(_) if names_cards() && !is_word => Err(why),
            read => Ok(vec![read?]),
        }
    })
}

/// With more legal moves than this, a list for a person has one for each choice that matters.
const FULL_LIST: usize = 12;

pub(crate) fn usual_list<G: Game>(position: &Position<'_, G>) -> Vec<G::Move> {
    let mut moves = in_hand_order(position);
    let listed = position.short_list();
    if moves.len() > FULL_LIST {
        moves.retain(|mv| listed.contains(mv));
    }
    moves
}

pub(crate) fn in_hand_order<G: Game>(position: &Position<'_, G>) -> Vec<G::Move> {
    let hand: Vec<String> = G::in_order(position.hand()).iter().map(ToString::to_string).collect();
    let mut moves = position.legal_moves();
    if G::moves_are_cards() {
        moves.sort_by_key(|mv| hand.iter().position(|card| *card == mv.to_string()));
    }
    moves
}

/// What a move leads to, from public facts alone; empty if nothing much.
pub(crate) fn consequence<G: Game>(
    before: &Position<'_, G>,
    mv: G::Move,
    names: &[String],
) -> String {
    G::PRESENT.consequences(before, mv, names).join("; ")
}

/// How a seat fared, in brackets after its points, or nothing.
pub(crate) fn result_note<G: Game>(world: &World<G>, seat: usize) -> String {
    let result = G::PRESENT.result(world, seat);
    if result.is_empty() { result } else { format!(" ({result})") }
}

/// `1 point`, or `-3 points`.
pub(crate) fn points_in_words(points: i32) -> String {
    format!("{}{}", if points < 0 { "-" } else { "" }, counted(points.unsigned_abs(), "point"))
}

/// Those who play for a side, as in `you and counter`.
pub(crate) fn side_name<G: Game>(side: usize, names: &[String]) -> String {
    names.iter().skip(side).step_by(G::SIDES).map(String::as_str).collect::<Vec<_>>().join(" and ")
}

/// `seat 0 wins the game.`, or `seat 0 and seat 2 win the game.`
pub(crate) fn victory<G: Game>(side: usize, names: &[String]) -> String {
    let verb = if G::SIDES == G::SEATS { "wins" } else { "win" };
    format!("{} {verb} the game.", side_name::<G>(side, names))
}

/// Each side's points before this hand, and the target, if a whole game is played.
pub(crate) fn score_line<G: Game>(position: &Position<'_, G>, names: &[String]) -> Option<String> {
    let scores = (0..G::SIDES)
        .map(|side| format!("{}: {}", side_name::<G>(side, names), position.signed_scores()[side]));
    Some(format!("Score (to {}): {}", position.target()?, scores.collect::<Vec<_>>().join(", ")))
}

/// The cards that a seat has seen in this hand, and how many of each rank it has not.
pub(crate) fn cards_seen<G: Game>(position: &Position<'_, G>, names: &[String]) -> String {
    let deck: CardSet = G::deck(position.rules()).into_iter().collect();
    let unseen = position.unseen();
    let seen = deck - unseen - position.hand();
    let ranks = G::in_order(deck.one_of_each_rank());
    let count = |rank: Rank| unseen.with_rank(rank).len();
    let seen = if seen.is_empty() { "nothing yet".to_owned() } else { spaced(G::in_order(seen)) };
    let mut lines = vec![
        format!("Seen: {seen}"),
        format!("Rank:    {}", spaced(ranks.iter().map(|card| card.rank_letter()))),
        format!("Unseen:  {}", spaced(ranks.iter().map(|card| count(card.rank())))),
    ];
    for seat in (0..G::SEATS).filter(|&seat| seat != position.seat) {
        let cards = G::PRESENT.exposed(position, seat);
        lines.extend((!cards.is_empty()).then(|| format!("{} holds {cards}", names[seat])));
    }
    lines.join("\n")
}

/// A line for each side of a finished hand.
pub(crate) fn hand_results<G: Game>(world: &World<G>, names: &[String]) -> String {
    let points = G::all_points(&world.state);
    let after = world.stakes_after();
    let line = |side: usize| {
        let total = match after.unit {
            Unit::Game => format!(", total {}", after.totals::<G>()[side]),
            Unit::Hand => String::new(),
        };
        let note = result_note(world, side);
        format!("\n{}: {:+}{total}{note}", side_name::<G>(side, names), points[side])
    };
    "The hand is over.".to_owned() + &(0..G::SIDES).map(line).collect::<String>()
}
