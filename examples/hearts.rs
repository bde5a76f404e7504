//! Hearts without passing, as OpenSpiel's `hearts(pass_cards=false)` plays it:
//!
//!     cargo run --release --example hearts -- tournament hearts random mc
//!
//! Four seats play thirteen tricks. Each heart taken costs a point and the queen of spades 13,
//! unless one seat takes them all, which costs each other seat 26. A seat scores 26 less its
//! penalty.

use std::process::ExitCode;

use cardlab::{
    Card, CardSet, Error, Game, Measure, Options, Picture, Position, Present, Rank, Registry, Rng,
    Start, Suit, Unit, View, World, deal_unseen,
};

const SEATS: usize = 4;
const OPENING_LEAD: Card = Card::of(Rank::Two, Suit::Clubs);
const QUEEN: Card = Card::of(Rank::Queen, Suit::Spades);
const HEARTS: CardSet = CardSet::STANDARD.with_suit(Suit::Hearts);
const ALL_PENALTIES: i32 = 26;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Hearts;

#[derive(Debug, Clone, Copy, Default, PartialEq, Hash)]
pub(crate) struct Rules {
    /// What the jack of diamonds earns, which is a common house rule.
    jack_bonus: i32,
}

/// What every seat knows.
#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub(crate) struct Table {
    rules: Rules,
    mover: usize,
    played: CardSet,
    /// The cards of the trick in play, and all those of the suit that was led.
    trick: CardSet,
    led: CardSet,
    /// The seat that is winning the trick, and the height of its card.
    winner: usize,
    best: u8,
    taken: [CardSet; SEATS],
    /// The suits that each seat has shown itself to lack.
    voids: [CardSet; SEATS],
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct State {
    table: Table,
    hands: [CardSet; SEATS],
}

#[inline(always)]
fn penalty_cards() -> CardSet {
    HEARTS | CardSet::of(QUEEN)
}

#[inline(always)]
fn penalty(cards: CardSet) -> i32 {
    (cards & HEARTS).len() as i32 + 13 * i32::from(cards.contains(QUEEN))
}

impl Game for Hearts {
    const NAME: &str = "hearts";
    const SEATS: usize = SEATS;
    const REVISION: Option<u32> = Some(1);
    const PRESENT: &dyn Present<Self> = &Self;
    type Rules = Rules;
    type Move = Card;
    type Hand = CardSet;
    type Table = Table;
    type State = State;
    type History = [Card; 52];

    fn deck(_: Rules) -> Vec<Card> {
        CardSet::STANDARD.into_iter().collect()
    }

    #[inline(always)]
    fn deal(rules: Rules, deck: &[Card], _: Start) -> State {
        let mut hands = [CardSet::EMPTY; SEATS];
        for (place, &card) in deck.iter().enumerate() {
            hands[place % SEATS] |= CardSet::of(card);
        }
        let table = Table {
            rules,
            mover: hands.iter().take_while(|hand| !hand.contains(OPENING_LEAD)).count(),
            played: CardSet::EMPTY,
            trick: CardSet::EMPTY,
            led: CardSet::EMPTY,
            winner: 0,
            best: 0,
            taken: [CardSet::EMPTY; SEATS],
            voids: [CardSet::EMPTY; SEATS],
        };
        State { table, hands }
    }

    #[inline(always)]
    fn to_move(table: &Table) -> Option<usize> {
        (table.played != CardSet::STANDARD).then_some(table.mover)
    }

    #[inline(always)]
    fn view(state: &State, seat: usize) -> View<'_, Self> {
        View::new(&state.table, state.hands[seat])
    }

    #[inline(always)]
    fn legal_moves(View { table, hand, .. }: View<'_, Self>) -> impl IntoIterator<Item = Card> {
        if table.played.is_empty() {
            return CardSet::of(OPENING_LEAD);
        }
        (hand & table.led).or(hand - table.barred()).or(hand)
    }

    #[inline(always)]
    fn play(State { table, hands }: &mut State, card: Card) {
        let seat = table.mover;
        hands[seat] = hands[seat].without(card);
        table.note_voids(card);
        if table.trick.is_empty() {
            table.led = CardSet::STANDARD.with_suit(card.suit().expect("the deck has no joker"));
        }
        let height = card.rank().number() * u8::from(table.led.contains(card));
        table.winner = if height > table.best { seat } else { table.winner };
        table.best = table.best.max(height);
        table.trick |= CardSet::of(card);
        table.played |= CardSet::of(card);
        table.mover = (seat + 1) % SEATS;
        if table.trick.len() == SEATS {
            table.taken[table.winner] |= std::mem::take(&mut table.trick);
            table.mover = table.winner;
            table.led = CardSet::EMPTY;
            table.best = 0;
        }
    }

    #[inline(always)]
    fn points(State { table, .. }: &State, seat: usize) -> i32 {
        let own = penalty(table.taken[seat]);
        let is_moon = table.taken.iter().any(|&cards| penalty(cards) == ALL_PENALTIES);
        let has_jack = table.taken[seat].contains(Card::of(Rank::Jack, Suit::Diamonds));
        let points = if is_moon { own } else { ALL_PENALTIES - own };
        points + table.rules.jack_bonus * i32::from(has_jack)
    }

    #[inline(always)]
    fn sample(View { table, hand, .. }: View<'_, Self>, seat: usize, rng: &mut Rng) -> State {
        let in_trick = table.trick.len();
        let cards_each = 13 - table.played.len() / SEATS;
        let has_played = |other| (other + SEATS + in_trick - table.mover) % SEATS < in_trick;
        let mut sizes = std::array::from_fn(|other| cards_each - usize::from(has_played(other)));
        sizes[seat] = 0;
        let unseen = CardSet::STANDARD - table.played - hand;
        let mut allowed = table.voids.map(|lacked| unseen - lacked);
        if table.played.is_empty() {
            allowed = [unseen.without(OPENING_LEAD); SEATS];
            allowed[table.mover] = unseen;
        }
        let mut hands = deal_unseen(unseen, sizes, allowed, rng);
        hands[seat] = hand;
        State { table: *table, hands }
    }

    // The rest is optional: a rule option, a quicker end to rollouts, and a column for the results.

    fn options(rules: &mut Rules, options: &mut Options<'_>) {
        let help = "the points for taking the jack of diamonds";
        options.integer("jack_bonus", &mut rules.jack_bonus, 0..=10, help);
    }

    #[inline(always)]
    fn is_settled(State { table, .. }: &State, _: &cardlab::Goal) -> bool {
        let scoring = if table.rules.jack_bonus == 0 { penalty_cards() } else { CardSet::STANDARD };
        (scoring - (table.played - table.trick)).is_empty()
    }

    fn measures(_: Unit) -> Vec<Measure> {
        vec![Measure::column("moons", 0, None)]
    }

    #[inline(always)]
    fn count(state: &State, moons: &mut [u32]) {
        for (moons, cards) in moons.iter_mut().zip(state.table.taken) {
            *moons += u32::from(penalty(cards) == ALL_PENALTIES);
        }
    }
}

impl Table {
    /// What the mover may play only if it has nothing else: points on the first trick, and a heart
    /// as a lead before any points have fallen.
    #[inline(always)]
    fn barred(&self) -> CardSet {
        if self.played.len() < SEATS {
            penalty_cards()
        } else if self.trick.is_empty() && (self.played & penalty_cards()).is_empty() {
            HEARTS
        } else {
            CardSet::EMPTY
        }
    }

    /// Notes what the mover must lack, if it may play `card`.
    #[inline(always)]
    fn note_voids(&mut self, card: Card) {
        let unfollowed = if self.led.contains(card) { CardSet::EMPTY } else { self.led };
        self.voids[self.mover] |= unfollowed;
        if self.barred().contains(card) {
            self.voids[self.mover] |= CardSet::STANDARD - self.barred();
        }
    }
}

/// Better words than the plain ones.
impl Present<Self> for Hearts {
    fn rules_in_brief(&self) -> String {
        "The 2c leads. Follow suit if you can; the highest card of the suit led takes the trick.\n\
         Each heart that you take costs 1, and the Qs 13. Take them all, and the others lose 26.\n\
         Play no points on the first trick, and lead no heart until some have fallen."
            .to_owned()
    }

    fn situation(&self, position: &Position<'_, Self>, names: &[String]) -> Vec<String> {
        let taken = names.iter().zip(position.view().table.taken);
        let taken: Vec<_> =
            taken.map(|(name, cards)| format!("{name} {}", penalty(cards))).collect();
        let trick: Vec<_> = trick(position).iter().map(Card::to_string).collect();
        let trick = if trick.is_empty() { "your lead".to_owned() } else { trick.join(" ") };
        vec![format!("Penalties: {}", taken.join(", ")), format!("Trick: {trick}")]
    }

    fn picture(&self, world: &World<Self>) -> Picture {
        let standing = |cards| format!("penalty {}", penalty(cards));
        Picture {
            centre: trick(&world.position_of(0)),
            standings: world.state().table.taken.map(standing).to_vec(),
            ..Picture::default()
        }
    }
}

/// The cards of the trick in play, in their order.
fn trick(position: &Position<'_, Hearts>) -> Vec<Card> {
    position.moves().chunks_exact(SEATS).remainder().to_vec()
}

fn main() -> Result<ExitCode, Error> {
    Ok(cardlab::main(&Registry::new().game::<Hearts>()?))
}
