//! From what a position says to what its seat knows.

use super::{Game, GameExt, Start, View};
use crate::{
    cards::{Card, CardBag, CardSet},
    error::{Error, Result, refuse},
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
const PATIENCE: usize = 10_000;
const STARTS: u64 = 24;
/// After this many swaps that gain nothing, it also passes cards round three or four places.
const PLAIN_SWAPS: usize = 300;
/// Hidden cards may say who moves first, so a deck that fits may still have another seat to move.
/// The search gives up after this many such decks.
const WRONG_SEATS: u64 = 200;

/// Climbs to a deck that bears the claim out, by swapping two cards at a time.
pub(super) fn by_search<G: Game>(rules: G::Rules, claim: &Claim<G>) -> Result<Observed<G>> {
    let mut search = DeckSearch { rules, claim, moves: Vec::new() };
    let mut deck = G::deck(rules);
    if let Some(card) = claim.table.iter().copied().find(|card| !deck.contains(card)) {
        refuse!("`table`: {} has no {card}", G::NAME);
    }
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
            let before = deck.clone();
            let swap =
                [&best.wanted, &best.spare].map(|cards| place_to_swap(&deck, cards, &mut rng));
            if fruitless > PLAIN_SWAPS && rng.below(2) == 0 {
                // A card may have to go to a third seat, to make room for one that the second can
                // take.
                let unplayed = unplayed(&deck, &claim.moves[..best.merit.0]);
                for _ in 0..2 + rng.below(2) {
                    let other = place_to_swap(&deck, &unplayed, &mut rng);
                    deck.swap(swap[1], other);
                }
            } else {
                deck.swap(swap[0], swap[1]);
            }
            let next = G::check_deck(rules, &deck).is_ok().then(|| search.attempt(&deck));
            match next.filter(|next| next.merit >= best.merit) {
                Some(next) if next.merit > best.merit => {
                    best = next;
                    fruitless = 0;
                }
                Some(next) => best = next,
                None => deck = before,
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
    Err(nearest.expect("there was a start").shortfall(claim))
}

/// Mostly the place of one of `cards`, and sometimes any, which gets the search out of a corner.
fn place_to_swap(deck: &[Card], cards: &[Card], rng: &mut Rng) -> usize {
    if cards.is_empty() || rng.below(4) == 0 {
        return rng.below(deck.len());
    }
    let card = cards[rng.below(cards.len())];
    let places: Vec<usize> = (0..deck.len()).filter(|&place| deck[place] == card).collect();
    if places.is_empty() { rng.below(deck.len()) } else { places[rng.below(places.len())] }
}

fn unplayed(deck: &[Card], moves: &[String]) -> Vec<Card> {
    let mut played: CardBag = moves.iter().flat_map(|text| cards_named(text)).collect();
    deck.iter().copied().filter(|&card| !played.remove(card)).collect()
}

fn cards_named(text: &str) -> impl Iterator<Item = Card> {
    text.split_whitespace().filter_map(|word| word.parse().ok())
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
    /// The cards that the seat to move lacks.
    wanted: Vec<Card>,
    /// The cards that it might do without.
    spare: Vec<Card>,
}

impl<G: Game> Attempt<G> {
    /// Why the claim is refused, if no deck came nearer than this.
    fn shortfall(&self, claim: &Claim<G>) -> Error {
        let (played, _) = self.merit;
        let Some(seat) = G::mover(&self.state) else {
            return Error::bad_input(format!("the hand is over after {}", counted(played, "move")));
        };
        let view = G::view(&self.state, seat);
        let held = view.hand.into_iter().count();
        let given = claim.hand.into_iter().count();
        Error::bad_input(match claim.moves.get(played) {
            Some(text) => {
                let doubt = match cards_named(text).count() {
                    0 | 1 => "Is it spelled as the game writes it?",
                    _ => "If it is several moves, put commas between them.",
                };
                format!(
                    "no deal was found in which move {played}, {}, is legal. {doubt}",
                    quoted(text)
                )
            }
            None if held != given => {
                format!("seat {seat} holds {}, not {given}", counted(held, "card"))
            }
            None if view.peeked.len() != claim.table.len() => format!(
                "seat {seat} has seen {} outside its hand and the moves, and `table` (--table) \
                 has {}",
                counted(view.peeked.len(), "card"),
                claim.table.len()
            ),
            None => format!(
                "no deal was found that gives seat {seat} the {}. Was it played, or given twice?",
                spaced(&self.wanted)
            ),
        })
    }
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
        let mover_view = G::mover_view(&state);
        let mut spare: Vec<Card> = mover_view.hand.into_iter().collect();
        let mut is_exact = false;
        if let Some(view) = seat.map(|seat| G::view(&state, seat)) {
            let mut held: CardBag = view.hand.into_iter().collect();
            wanted = claim.hand.into_iter().filter(|&card| !held.remove(card)).collect();
            wanted.extend(claim.table.iter().filter(|&&card| !view.peeked.contains(card)));
            spare = held.into_iter().collect();
            spare.extend(view.peeked.into_iter().filter(|card| !claim.table.contains(card)));
            is_exact =
                wanted.is_empty() && held.is_empty() && view.peeked.len() == claim.table.len();
        }
        let merit = (played, seat.map_or(0, |_| claimed - wanted.len()));
        wanted.extend(unplayed.into_iter().flat_map(|text| cards_named(text)));
        let has_wrong_seat = seat.is_some_and(|seat| claim.seat.is_some_and(|own| own != seat));
        Attempt { state, merit, is_whole: is_exact, has_wrong_seat, wanted, spare }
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
