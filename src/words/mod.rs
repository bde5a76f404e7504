//! The games in words, for people.

mod pishti;
mod pits;
#[cfg(test)]
mod tests;
mod typed;

pub(crate) use typed::{spellings, typed_cards};

use crate::{
    cards::{Card, CardSet, Rank},
    error::Result,
    rules::{Event, Game, Position, Unit, View, World, pits::PLACE_NAMES},
    text::{counted, spaced},
};

/// What lies on the table, for a picture of it. All but `covered` is public.
pub(crate) struct Scene {
    /// The cards in the middle, the top one last.
    pub(crate) centre: Vec<Card>,
    /// The face-down cards under them.
    pub(crate) covered: CardSet,
    pub(crate) caption: String,
    /// How each seat stands.
    pub(crate) standings: Vec<String>,
}

/// `names` has what to call each seat.
pub(crate) trait Words: Game {
    /// The kinds of decision that a review adds up.
    const DECISIONS: &'static [&'static str];

    /// The default rules in brief, for a player at the terminal. Long lines are broken when shown.
    fn rules_in_brief() -> String;
    /// What a replay shows before the next move, if cards were just dealt.
    fn dealt(world: &World<Self>, names: &[String]) -> Vec<String>;
    /// What the seat to move sees on the table.
    fn situation(position: &Position<'_, Self>, names: &[String]) -> Vec<String>;
    fn scene(world: &World<Self>) -> Scene;

    /// The cards that everyone knows a seat to hold.
    fn exposed(_position: &Position<'_, Self>, _seat: usize) -> CardSet {
        CardSet::EMPTY
    }

    /// What is worth saying of a move, beside its events.
    fn remark(_before: &Position<'_, Self>, _mv: Self::Move) -> Option<String> {
        None
    }

    /// What a replay adds after a move, from the position that follows it.
    fn aftermath(_position: &Position<'_, Self>) -> String {
        String::new()
    }

    /// How one seat fared in a finished hand.
    fn result(world: &World<Self>, seat: usize) -> String;
    /// The heading that a move stands under in a list.
    fn heading(mv: Self::Move) -> String;
    /// Which of [`Self::DECISIONS`] it was to make the move `played`, where the adviser makes `best`.
    fn decision(position: &Position<'_, Self>, played: Self::Move, best: Self::Move) -> &'static str;
    /// The cards that leave the mover's hand.
    fn spent(mv: Self::Move) -> CardSet;

    fn is_pass(_mv: Self::Move) -> bool {
        false
    }

    /// Whether the seat has no more part in this hand.
    fn is_out(_position: &Position<'_, Self>) -> bool {
        false
    }

    /// The cards that a move can name.
    fn pool(view: View<'_, Self>) -> CardSet {
        view.hand
    }

    /// The legal moves that one of the [`spellings`] of a player's words may mean, or why there is none.
    fn readings(view: View<'_, Self>, spelling: &str) -> Result<Vec<Self::Move>> {
        Ok(vec![Self::read_move(view, spelling)?])
    }

    /// Whether two legal moves differ only in suits that cannot matter to the mover.
    fn are_alike(view: View<'_, Self>, first: Self::Move, second: Self::Move) -> bool;

    /// Whether a hand opens with cards on the table.
    const HAS_OPENING: bool = false;

    /// A deck for following a real table: after `moves` it has the right public cards, whatever the hidden
    /// ones are. `opening` has the opening cards that were seen, the face-up one last.
    fn stand_in_deck(_opening: &[Card], _moves: &[Self::Move]) -> Vec<Card> {
        CardSet::deck(Self::CARDS).into_iter().collect()
    }
}

/// The legal moves that a player's words may mean, or why there is none.
pub(crate) fn meanings<G: Words>(view: View<'_, G>, text: &str) -> Result<Vec<G::Move>> {
    let readings = spellings(text, G::pool(view))?.into_iter().map(|(_, spelling)| G::readings(view, &spelling));
    let (legal, illegal): (Vec<_>, Vec<_>) = readings.partition(Result::is_ok);
    if legal.is_empty() { illegal } else { legal }.into_iter().collect::<Result<Vec<_>>>().map(|moves| moves.concat())
}

/// What a move leads to, from public facts alone; empty if nothing much.
pub(crate) fn consequence<G: Words>(before: &Position<'_, G>, mv: G::Move, names: &[String]) -> String {
    let describe = |event: Event| match event {
        Event::Captured { points, pishti: true, .. } => Some(format!("PISHTI! {}", counted(points, "point"))),
        Event::Captured { cards, points, .. } => Some(format!("takes {cards} cards, {}", counted(points, "point"))),
        // The move itself names the mover's card.
        Event::Received { seat, card } => {
            (Some(seat) != before.to_move()).then(|| format!("{card} goes to {}", names[seat]))
        }
        Event::WentOut { place, .. } => Some(format!("out {}", PLACE_NAMES[place])),
        Event::Leads { seat } => Some(format!("lead to {}", names[seat])),
        Event::HandOver { .. } | Event::GameOver { .. } => None,
    };
    let events = G::events(before.view.table, mv).into_iter().filter_map(describe);
    G::remark(before, mv).into_iter().chain(events).collect::<Vec<_>>().join("; ")
}

/// Those who play for a side, as in `you and counter`.
pub(crate) fn side_name<G: Game>(side: usize, names: &[String]) -> String {
    names.iter().skip(side).step_by(G::SIDES).map(String::as_str).collect::<Vec<_>>().join(" and ")
}

/// `seat 0 wins the game.`, or `seat 0 and seat 2 win the game.`
pub(crate) fn victory<G: Game>(side: usize, names: &[String]) -> String {
    format!("{} {} the game.", side_name::<G>(side, names), if G::SIDES == G::SEATS { "wins" } else { "win" })
}

/// Each side's points before this hand, and the target, if a whole game is played.
pub(crate) fn score_line<G: Game>(position: &Position<'_, G>, names: &[String]) -> Option<String> {
    let scores = (0..G::SIDES).map(|side| format!("{}: {}", side_name::<G>(side, names), position.scores()[side]));
    Some(format!("Score (to {}): {}", position.target()?, scores.collect::<Vec<_>>().join(", ")))
}

/// The cards that a seat has seen in this hand, and how many of each rank it has not.
pub(crate) fn cards_seen<G: Words>(position: &Position<'_, G>, names: &[String]) -> String {
    let (deck, unseen) = (CardSet::deck(G::CARDS), position.unseen());
    let seen = deck - unseen - position.hand();
    let ranks = G::sorted(deck.one_of_each_rank());
    let count = |rank: Rank| unseen.with_rank(rank).len();
    let mut lines = vec![
        format!("Seen: {}", if seen.is_empty() { "nothing yet".to_owned() } else { spaced(G::sorted(seen)) }),
        format!("Rank:    {}", spaced(ranks.iter().map(|card| card.rank_letter()))),
        format!("Unseen:  {}", spaced(ranks.iter().map(|card| count(card.rank())))),
    ];
    let exposed = (0..G::SEATS).filter(|&seat| seat != position.seat).map(|seat| (seat, G::exposed(position, seat)));
    lines.extend(
        exposed.filter(|(_, cards)| !cards.is_empty()).map(|(seat, cards)| format!("{} holds {cards}", names[seat])),
    );
    lines.join("\n")
}

/// A line for each side of a finished hand.
pub(crate) fn hand_results<G: Words>(world: &World<G>, names: &[String]) -> String {
    let (points, after) = (G::points(&world.state), world.stakes_after());
    let line = |side: usize| {
        let total = if after.unit == Unit::Game { format!(", total {}", after.scores[side]) } else { String::new() };
        format!("\n{}: +{}{total} ({})", side_name::<G>(side, names), points[side], G::result(world, side))
    };
    "The hand is over.".to_owned() + &(0..G::SIDES).map(line).collect::<String>()
}
