//! From what a position says to what its seat knows.

use super::{Game, GameExt, Start, View};
use crate::{
    cards::{Card, CardBag, CardSet},
    error::{Result, refuse},
    rng::Rng,
    text::{counted, quoted, spaced},
};

/// What a position in JSON says of the hand so far, for [`Game::observe`]. Seats are in range and
/// the hand's cards are in the deck; the rest is unchecked.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Claim<G: Game> {
    /// `None` for whichever seat is to move.
    pub seat: Option<usize>,
    /// How the hand started.
    pub start: Start,
    /// The seat's cards.
    pub hand: G::Hand,
    /// Every move so far.
    pub moves: Vec<String>,
    /// The other cards that the seat has seen.
    pub table: Vec<Card>,
}

impl<G: Game> Claim<G> {
    /// Checks that the claimed seat is the one that the moves lead to.
    ///
    /// # Errors
    ///
    /// If it is another.
    pub fn check_turn(&self, mover: usize) -> Result<usize> {
        match self.seat {
            Some(seat) if seat != mover => {
                let after = counted(self.moves.len(), "move");
                refuse!(
                    "after {after} with seat {} dealing, seat {mover} is to move, not seat {seat}",
                    self.start.dealer
                )
            }
            _ => Ok(mover),
        }
    }
}

/// What a [`Claim`] comes to, if some deal could have led to it.
#[derive(Debug, Clone)]
pub struct Observed<G: Game> {
    /// The seat to move.
    pub seat: usize,
    /// What every seat knows.
    pub table: G::Table,
    /// As in [`View::peeked`].
    pub peeked: CardSet,
    /// Every move so far.
    pub moves: Vec<G::Move>,
}

/// The search starts afresh after this many swaps that gain nothing, and gives up after so many
/// starts.
const PATIENCE: usize = 20_000;
const STARTS: u64 = 24;
/// Hidden cards may say who moves first, so a deck that fits may still have another seat to move.
/// The search gives up after this many such decks.
const WRONG_SEATS: u64 = 200;

/// Climbs to a deck that bears the claim out, by swapping two cards at a time.
pub(super) fn by_search<G: Game>(rules: G::Rules, claim: &Claim<G>) -> Result<Observed<G>> {
    let mut search = DeckSearch { rules, claim, moves: Vec::new() };
    let mut deck = G::deck(rules);
    let mut nearest: Option<Attempt<G>> = None;
    let mut failures = 0;
    let mut wrong_seats = 0;
    while failures < STARTS {
        let mut rng = Rng::new(failures + wrong_seats);
        super::shuffle_deck::<G>(rules, &mut deck, &mut rng);
        let mut best = search.attempt(&deck);
        let mut fruitless = 0;
        while !best.is_whole && !best.has_wrong_seat && fruitless < PATIENCE {
            fruitless += 1;
            let wanted = best.wanted.get(rng.below(2 * best.wanted.len() + 1));
            let first = wanted.and_then(|wanted| any_place_of(&deck, *wanted, &mut rng));
            let swap = [first.unwrap_or_else(|| rng.below(deck.len())), rng.below(deck.len())];
            deck.swap(swap[0], swap[1]);
            let next = G::check_deck(rules, &deck).is_ok().then(|| search.attempt(&deck));
            match next.filter(|next| next.merit >= best.merit) {
                Some(next) if next.merit > best.merit => {
                    best = next;
                    fruitless = 0;
                }
                Some(next) => best = next,
                None => deck.swap(swap[0], swap[1]),
            }
        }
        if best.is_whole || best.has_wrong_seat {
            let View { table, peeked, .. } = G::mover_view(&best.state);
            match claim.check_turn(G::to_move(table).unwrap_or_default()) {
                Ok(seat) => {
                    return Ok(Observed { seat, table: *table, peeked, moves: search.moves });
                }
                Err(why) if wrong_seats == WRONG_SEATS => return Err(why),
                Err(_) => wrong_seats += 1,
            }
            continue;
        }
        failures += 1;
        nearest = nearest.filter(|nearest| nearest.merit > best.merit).or(Some(best));
    }
    let Attempt { merit: (played, _), state, .. } = nearest.expect("there was a start");
    match (claim.moves.get(played), G::mover(&state)) {
        (_, None) => refuse!("the hand is over after {}", counted(played, "move")),
        (Some(text), _) => {
            refuse!("no deal was found in which move {played}, {}, is legal", quoted(text))
        }
        (None, Some(seat)) => {
            let held = counted(G::view(&state, seat).hand.into_iter().count(), "card");
            let [hand, table] = [spaced(claim.hand), spaced(&claim.table)];
            refuse!(
                "no deal was found that leaves seat {seat}, which has {held}, with the `hand` \
                 [{hand}] and the `table` [{table}]"
            )
        }
    }
}

fn any_place_of(deck: &[Card], card: Card, rng: &mut Rng) -> Option<usize> {
    let mut places = (0..deck.len()).filter(|&place| deck[place] == card);
    places.nth(rng.below(places.clone().count()))
}

struct DeckSearch<'a, G: Game> {
    rules: G::Rules,
    claim: &'a Claim<G>,
    /// The moves that any deck has let it read.
    moves: Vec<G::Move>,
}

/// How far one deck bears a claim out.
struct Attempt<G: Game> {
    /// After the moves that were legal.
    state: G::State,
    /// How many those were, and then how many of the seat's cards are as claimed.
    merit: (usize, usize),
    is_whole: bool,
    /// Whether every move was legal, and left another seat to move.
    has_wrong_seat: bool,
    /// The cards that are most likely to be in the wrong place.
    wanted: Vec<Card>,
}

impl<G: Game> DeckSearch<'_, G> {
    fn attempt(&mut self, deck: &[Card]) -> Attempt<G> {
        let claim = self.claim;
        let mut state = G::deal(self.rules, deck, claim.start);
        let mut played = 0;
        while let Some(mv) = self.legal_move(&state, played) {
            G::play(&mut state, mv);
            played += 1;
        }
        let unplayed = claim.moves.get(played);
        // Until every move is legal, the search cannot tell which seat is the claimed one.
        let seat = G::mover(&state).filter(|_| unplayed.is_none());
        let mut wanted = Vec::new();
        let claimed = claim.hand.into_iter().count() + claim.table.len();
        let mut is_exact = false;
        if let Some(view) = seat.map(|seat| G::view(&state, seat)) {
            let mut held: CardBag = view.hand.into_iter().collect();
            wanted = claim.hand.into_iter().filter(|&card| !held.remove(card)).collect();
            wanted.extend(claim.table.iter().filter(|&&card| !view.peeked.contains(card)));
            is_exact =
                wanted.is_empty() && held.is_empty() && view.peeked.len() == claim.table.len();
        }
        let merit = (played, seat.map_or(0, |_| claimed - wanted.len()));
        wanted.extend(
            unplayed.into_iter().flat_map(|text| {
                text.split_whitespace().filter_map(|word| word.parse::<Card>().ok())
            }),
        );
        let has_wrong_seat = seat.is_some_and(|seat| claim.seat.is_some_and(|own| own != seat));
        Attempt { state, merit, is_whole: is_exact, has_wrong_seat, wanted }
    }

    fn legal_move(&mut self, state: &G::State, number: usize) -> Option<G::Move> {
        let text = self.claim.moves.get(number)?;
        let view = G::view(state, G::mover(state)?);
        if number == self.moves.len() {
            self.moves.push(G::read_move(view, text).ok()?);
        }
        G::legal_moves(view).into_iter().find(|&mv| mv == self.moves[number])
    }
}
