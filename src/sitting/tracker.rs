//! What one seat knows at a real table, where nobody knows the deck.

use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    game::{Claim, Event, Game, GameExt, Position, Stakes, Start, View, World},
    protocol::PositionLine,
    text::{counted, listed, quoted},
    words::{meanings, spellings, typed_cards},
};

/// What has to be typed next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    FaceUp,
    FaceDown,
    /// The seat's own cards, of which there are this many.
    Hand(usize),
    /// The move of this seat.
    Move(usize),
    /// The hand is over.
    Nothing,
}

#[derive(Clone)]
pub(crate) struct Tracker<G: Game> {
    pub(crate) seat: usize,
    rules: G::Rules,
    start: Start,
    stakes: Stakes,
    /// The opening cards that the seat has seen, the face-up one last.
    opening: Vec<Card>,
    hand: CardSet,
    /// Its public cards are the table's, and its hidden ones mean nothing.
    stand_in: World<G>,
}

impl<G: Game> Tracker<G> {
    pub(crate) fn new(
        line: &PositionLine,
        opening: &[Card],
        moves: &[String],
        hand: &[Card],
    ) -> Result<Self> {
        let (options, start, stakes, seat) = line.setting::<G>()?;
        if G::PRESENT.stand_in_deck(&[], &[]).is_none() {
            refuse!(
                "--live needs `Present::stand_in_deck`, which {} lacks; give --hand and --moves \
                 instead",
                G::NAME
            );
        }
        let mut tracker = Self::fresh(seat.unwrap_or(0), G::rules(&options), start, stakes);
        match opening.split_last() {
            Some(_) if !G::PRESENT.has_opening() => {
                refuse!("{} opens with no cards for --table", G::NAME)
            }
            Some((face_up, _)) => tracker.show_opening(&[*face_up])?,
            None if G::PRESENT.has_opening() && !moves.is_empty() => {
                refuse!("--moves needs the face-up card in --table")
            }
            None => {}
        }
        for (number, text) in moves.iter().enumerate() {
            let mv = (tracker.read_public(text).and_then(only))
                .map_err(|why| why.at(format_args!("move {number}, {}", quoted(text))))?;
            tracker.redeal(&[tracker.stand_in.moves(), &[mv]].concat());
        }
        tracker.seat = seat.or(tracker.stand_in.to_move()).unwrap_or(0);
        if let [face_down @ .., _] = opening
            && !face_down.is_empty()
        {
            if tracker.need() != Need::FaceDown {
                refuse!("under this `face_down` rule the seat has seen only the face-up card");
            }
            tracker.show_opening(face_down)?;
        }
        if !hand.is_empty() {
            tracker.hold(hand).map_err(|why| why.at("--hand"))?;
        }
        Ok(tracker)
    }

    fn fresh(seat: usize, rules: G::Rules, start: Start, stakes: Stakes) -> Self {
        let stand_in = World::deal(rules, &stand_in_deck::<G>(&[], &[]), start, stakes);
        Self { seat, rules, start, stakes, opening: Vec::new(), hand: CardSet::EMPTY, stand_in }
    }

    fn redeal(&mut self, moves: &[G::Move]) {
        let deck = stand_in_deck::<G>(&self.opening, moves);
        self.stand_in = World::deal(self.rules, &deck, self.start, self.stakes);
        moves.iter().for_each(|&mv| self.stand_in.step(mv));
    }

    pub(crate) fn position(&self) -> Position<'_, G> {
        let position = self.stand_in.position_of(self.seat);
        let peeked = self.opening.iter().rev().skip(1).collect();
        let view = View { table: position.view.table, hand: held::<G>(self.hand), peeked };
        Position { view, ..position }
    }

    /// A hand with the table's public cards. Once it is over, it scores as the real one: the only
    /// cards left were face down.
    pub(crate) fn stand_in(&self) -> &World<G> {
        &self.stand_in
    }

    pub(crate) fn next_hand(&self) -> Option<Self> {
        let stakes = self.stand_in.stakes_after();
        let start = G::next_start(&self.stand_in.state, self.start);
        (!stakes.is_decided::<G>()).then(|| Self::fresh(self.seat, self.rules, start, stakes))
    }

    pub(crate) fn need(&self) -> Need {
        let position = self.stand_in.position_of(self.seat);
        let count = position.counts()[self.seat];
        match position.to_move() {
            None => Need::Nothing,
            _ if G::PRESENT.has_opening() && self.opening.is_empty() => Need::FaceUp,
            _ if self.opening.len() == 1 && !position.view.peeked.is_empty() => Need::FaceDown,
            _ if self.hand.len() != count => Need::Hand(count),
            Some(mover) => Need::Move(mover),
        }
    }

    /// The cards that are neither in sight nor in the seat's hand.
    fn unseen(&self) -> CardSet {
        if G::PRESENT.has_opening() && self.opening.is_empty() {
            return deck::<G>() - self.hand;
        }
        self.position().unseen()
    }

    /// Takes the face-up card or, after that, the face-down ones.
    fn show_opening(&mut self, cards: &[Card]) -> Result<()> {
        check_cards::<G>(cards, if self.opening.is_empty() { 1 } else { 3 }, self.unseen())?;
        let opening = [cards, &self.opening].concat();
        G::check_deck(self.rules, &stand_in_deck::<G>(&opening, &[]))?;
        self.opening = opening;
        let before = self.stand_in;
        self.redeal(before.moves());
        Ok(())
    }

    fn hold(&mut self, cards: &[Card]) -> Result<()> {
        let count = self.position().counts()[self.seat];
        self.hand = check_cards::<G>(cards, count, self.unseen() | self.hand)?;
        Ok(())
    }

    /// Takes in what [`Self::need`] asks for, or after `hand` the seat's cards. Returns the move,
    /// if it was one.
    pub(crate) fn enter(&mut self, line: &str) -> Result<Option<G::Move>> {
        match (line.strip_prefix("hand "), self.need()) {
            (None, Need::FaceUp | Need::FaceDown) => self.show_opening(&typed_cards(line)?)?,
            (None, Need::Move(_)) => {
                let mv = only(self.readings(line)?)?;
                self.play(mv);
                return Ok(Some(mv));
            }
            (cards, _) => self.hold(&typed_cards(cards.unwrap_or(line))?)?,
        }
        Ok(None)
    }

    /// The moves that a text may mean for the seat to move.
    pub(crate) fn readings(&self, text: &str) -> Result<Vec<G::Move>> {
        if self.stand_in.to_move() != Some(self.seat) {
            return self.read_public(text);
        }
        meanings(self.position().view, text)
    }

    /// Reads a move that may be of any cards that have not been seen.
    fn read_public(&self, text: &str) -> Result<Vec<G::Move>> {
        let position = self.position();
        let Some(mover) = position.to_move() else { refuse!("the hand is over") };
        let pool = G::PRESENT.pool(View { hand: held::<G>(self.unseen()), ..position.view });
        let [(cards, spelling)] = &spellings(text, pool)?[..] else {
            refuse!("{} needs its suits", quoted(text))
        };
        let view = View { hand: held::<G>(*cards), ..position.view };
        let moves = G::PRESENT.readings(view, spelling)?;
        let spent: CardSet = moves.iter().flat_map(|&mv| G::cards_of(mv)).collect();
        let count = position.counts()[mover];
        check_unseen::<G>(spent, self.unseen())?;
        if spent.len() > count {
            refuse!("seat {mover} has only {}", counted(count, "card"));
        }
        Ok(moves)
    }

    fn play(&mut self, mv: G::Move) {
        self.hand -= G::cards_of(mv);
        for event in G::events(self.position().view.table, mv) {
            if let Event::Received { seat, card } = event
                && seat == self.seat
            {
                self.hand |= CardSet::of(card);
            }
        }
        self.redeal(&[self.stand_in.moves(), &[mv]].concat());
    }

    /// On the seat's turn: refuses what no deal could have led to.
    pub(crate) fn check(&self) -> Result<()> {
        let moves = self.stand_in.moves().iter().map(ToString::to_string).collect();
        let claim = Claim {
            seat: Some(self.seat),
            start: self.start,
            hand: held::<G>(self.hand),
            moves,
            table: self.opening.clone(),
        };
        G::observe(self.rules, &claim).map(drop)
    }
}

fn stand_in_deck<G: Game>(opening: &[Card], moves: &[G::Move]) -> Vec<Card> {
    G::PRESENT.stand_in_deck(opening, moves).expect("a game without one was refused")
}

fn deck<G: Game>() -> CardSet {
    G::deck(G::Rules::default()).into_iter().collect()
}

fn held<G: Game>(cards: CardSet) -> G::Hand {
    cards.into_iter().collect()
}

/// The advice rests on the very cards, so no suit is guessed.
fn only<M: Copy + ToString>(moves: Vec<M>) -> Result<M> {
    if let [only] = moves[..] {
        return Ok(only);
    }
    refuse!("that may be {}", listed(moves.iter().take(8).map(|mv| quoted(&mv.to_string())), "or"))
}

fn check_cards<G: Game>(cards: &[Card], count: usize, unseen: CardSet) -> Result<CardSet> {
    if cards.len() != count {
        refuse!("expected {}, not {}", counted(count, "card"), cards.len());
    }
    let cards = CardSet::distinct(cards)?;
    check_unseen::<G>(cards, unseen).and(Ok(cards))
}

fn check_unseen<G: Game>(cards: CardSet, unseen: CardSet) -> Result<()> {
    match (cards - deck::<G>(), cards - unseen) {
        (_, CardSet::EMPTY) => Ok(()),
        (CardSet::EMPTY, seen) => refuse!("already seen, or in your hand: {seen}"),
        (foreign, _) => refuse!("{} has no {foreign}", G::NAME),
    }
}
