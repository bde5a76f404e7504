//! A game in words and pictures, for people.

use super::{Game, GameExt, Position, View, World};
use crate::{
    cards::{Card, CardSet},
    error::Result,
    text::{counted, spaced},
};

/// What lies on the table, for a picture of it. All but `covered` is public.
#[derive(Debug, Clone, Default)]
pub struct Picture {
    /// The cards in the middle, the top one last.
    pub centre: Vec<Card>,
    /// The face-down cards under them.
    pub covered: CardSet,
    /// A few words on the state of play.
    pub caption: String,
    /// How each seat stands.
    pub standings: Vec<String>,
}

/// Better words and pictures for `play`, `serve`, `advise`, `replay` and `review`. Every method has
/// a plain default, and `names` has what to call each seat. The game points to it in
/// [`Game::PRESENT`].
///
/// ```
/// use cardlab::{Game, Match, Pits};
///
/// let game = Match::<Pits>::hand(1, 0);
/// let names = ["you", "Ann", "Bo", "Cy", "Di"].map(String::from);
/// assert_eq!(Pits::PRESENT.situation(&game.position_of(0), &names)[1], "Your lead");
/// ```
pub trait Present<G: Game>: Sync {
    /// The default rules in brief, for a player at the terminal. Long lines are broken when shown.
    fn rules_in_brief(&self) -> String {
        format!("This is {}, for {}. The most points win.", G::NAME, counted(G::SEATS, "seat"))
    }

    /// What cards sort by in a hand. Unless told, it is by suit, and then from two up to ace.
    fn place_in_hand(&self, card: Card) -> usize {
        16 * card.suit().map_or(4, |suit| suit as usize) + usize::from(card.rank().number())
    }

    /// What a replay shows before the next move, if cards were just dealt.
    fn dealt(&self, world: &World<G>, names: &[String]) -> Vec<String> {
        let holds = |seat: usize| {
            let View { hand, peeked, .. } = G::view(&world.state, seat);
            let seen =
                if peeked.is_empty() { String::new() } else { format!(", and sees {peeked}") };
            format!("{} holds {}{seen}", names[seat], spaced(G::in_order(hand)))
        };
        (0..G::SEATS).filter(|_| world.moves().is_empty()).map(holds).collect()
    }

    /// What the seat to move sees on the table.
    fn situation(&self, position: &Position<'_, G>, _names: &[String]) -> Vec<String> {
        let latest = &position.moves[position.moves.len().saturating_sub(G::SEATS)..];
        let latest: Vec<String> = latest.iter().map(ToString::to_string).collect();
        let lines = [
            ("Seen", spaced(G::in_order(position.view.peeked))),
            ("Last moves", latest.join(", ")),
        ];
        lines
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(name, text)| format!("{name}: {text}"))
            .collect()
    }

    /// The table, as `serve` and `review` draw it.
    fn picture(&self, world: &World<G>) -> Picture {
        Picture {
            centre: world.moves().last().map_or(Vec::new(), |&mv| G::in_order(G::cards_of(mv))),
            standings: world
                .position_of(0)
                .counts()
                .into_iter()
                .map(|count| counted(count, "card"))
                .collect(),
            ..Picture::default()
        }
    }

    /// The cards that everyone knows a seat to hold.
    fn exposed(&self, _position: &Position<'_, G>, _seat: usize) -> CardSet {
        CardSet::EMPTY
    }

    /// What a move leads to, from public facts alone; nothing if it is not much.
    fn consequences(
        &self,
        _before: &Position<'_, G>,
        _mv: G::Move,
        _names: &[String],
    ) -> Vec<String> {
        Vec::new()
    }

    /// What a replay adds after a move, from the position that follows it.
    fn aftermath(&self, _position: &Position<'_, G>) -> String {
        String::new()
    }

    /// How one seat fared in a finished hand, beside its points.
    fn result(&self, _world: &World<G>, _seat: usize) -> String {
        String::new()
    }

    /// The heading that a move stands under in a list.
    fn heading(&self, _mv: G::Move) -> String {
        "play".to_owned()
    }

    /// The kinds of decision that a review adds up.
    fn decisions(&self) -> &'static [&'static str] {
        &["moves"]
    }

    /// Which of [`Self::decisions`] it was to make the move `played`, where the adviser makes
    /// `best`.
    fn decision(
        &self,
        _position: &Position<'_, G>,
        _played: G::Move,
        _best: G::Move,
    ) -> &'static str {
        self.decisions()[0]
    }

    /// Why `played` may be worse than `best`: a sentence or two, from facts that the seat knew.
    fn reasons(
        &self,
        _position: &Position<'_, G>,
        _played: G::Move,
        _best: G::Move,
    ) -> Vec<String> {
        Vec::new()
    }

    /// The game's words in Turkish, for the page: lines such as `takes # card(s) = # kart alır`.
    /// `#` stands for a number and `{}` for any words; on the right, `{2}` is the second of those.
    /// An indented line continues the one before.
    fn turkish(&self) -> &'static str {
        ""
    }

    /// Whether a move may be told in a word, on the line of the one before.
    fn is_pass(&self, _mv: G::Move) -> bool {
        false
    }

    /// Whether the seat has no more part in this hand.
    fn is_out(&self, _position: &Position<'_, G>) -> bool {
        false
    }

    /// The cards that a move can name.
    fn pool(&self, view: View<'_, G>) -> CardSet {
        view.hand.into_iter().collect()
    }

    /// The legal moves that a player may mean by a list of cards.
    ///
    /// # Errors
    ///
    /// If there is none.
    fn readings(&self, view: View<'_, G>, spelling: &str) -> Result<Vec<G::Move>> {
        Ok(vec![G::read_move(view, spelling)?])
    }

    /// Whether two legal moves differ only in what cannot matter to the mover.
    fn are_alike(&self, _view: View<'_, G>, first: G::Move, second: G::Move) -> bool {
        first == second
    }

    /// Whether a hand opens with a card face up, on three that are face down.
    fn has_opening(&self) -> bool {
        false
    }

    /// For `advise --live`, which needs it: a deck that has the right public cards after `moves`,
    /// whatever the hidden ones are. `opening` has the opening cards seen, the face-up one last.
    fn stand_in_deck(&self, _opening: &[Card], _moves: &[G::Move]) -> Option<Vec<Card>> {
        None
    }
}
