//! What a position is worth when both hands are on view.

use rustc_hash::FxHashMap;

use crate::{
    agent::Player,
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    error::Result,
    game::{Position, World},
    games::pishti::{
        learned::{
            features::{Knowledge, of_table},
            networks::Networks,
            scene::Scene,
            value::{final_margin, margin_so_far, margin_to_come},
        },
        rules::{FaceDown, Pishti, ROUND, TURNS, Table},
    },
    learn::draw,
    rng::Key,
};

/// The model of the subject follows the network's scores at this temperature. It is looser than
/// `learned`, since hedging between close moves leaves less to correct, whichever the subject
/// picks.
const LOOSENESS: f32 = 0.5;
/// It leaves out a move at worse odds than these against the best, which saves playing that move
/// out.
const LEAST_ODDS: f32 = 0.15;

/// Cards with their chances. Spare places have none.
type Mix = ([Card; 4], [f32; 4]);

/// A hand as it went, or might have gone.
#[derive(Clone, Copy)]
pub(super) struct Playthrough {
    pub(super) scene: Scene,
    pub(super) moves: [Card; TURNS as usize],
    /// Of the seat to move, then the other.
    pub(super) hands: [CardSet; 2],
}

impl Playthrough {
    pub(super) fn opening(table: &Table) -> Self {
        Self { scene: Scene::opening(table), moves: [table.face_up; _], hands: [CardSet::EMPTY; 2] }
    }

    pub(super) fn turn(&self) -> usize {
        self.scene.table.turn.into()
    }

    #[inline(always)]
    pub(super) fn after(mut self, card: Card) -> Self {
        self.moves[self.turn()] = card;
        Self {
            scene: self.scene.after(card),
            hands: [self.hands[1], self.hands[0].without(card)],
            ..self
        }
    }
}

/// The subject's margin if the round is played out, by the known player in its seat and by a
/// model of the subject in the other, and the value network judges the rest.
pub(super) struct Baseline<'a> {
    networks: &'a Networks,
    hand: &'a World<Pishti>,
    known: &'a mut Player<Pishti>,
    known_seat: usize,
    /// The face-down cards, if anyone may see them. Play then depends on them, so they are taken as
    /// given.
    face_down: CardSet,
    /// What the model made of each hand after each line of this round. The subject's own hand meets
    /// the same few replies again and again.
    modelled: FxHashMap<(CardSet, [u8; ROUND as usize]), Mix>,
}

impl<'a> Baseline<'a> {
    pub(super) fn new(
        networks: &'a Networks,
        hand: &'a World<Pishti>,
        known: &'a mut Player<Pishti>,
        known_seat: usize,
    ) -> Self {
        let is_hidden = hand.state.table.rules.face_down == FaceDown::Hidden;
        let face_down = if is_hidden { CardSet::EMPTY } else { hand.state.face_down };
        Self { networks, hand, known, known_seat, face_down, modelled: FxHashMap::default() }
    }

    pub(super) fn is_known_to_move(&self, line: &Playthrough) -> bool {
        line.scene.table.mover() == self.known_seat
    }

    /// The cards that may be in a hand at `line`.
    pub(super) fn unshown(&self, line: &Playthrough) -> CardSet {
        CardSet::deck(52) - line.scene.table.shown - self.face_down
    }

    fn position<'b>(&self, line: &'b Playthrough) -> Position<'b, Pishti> {
        let World { rules, start, stakes, .. } = *self.hand;
        let view = line.scene.table.view(line.hands[0], self.face_down);
        Position {
            view,
            seat: self.known_seat,
            rules,
            start,
            stakes,
            moves: &line.moves[..line.turn()],
        }
    }

    /// The chance that the known player, who is to move, plays `card`.
    pub(super) fn chance(&mut self, line: &Playthrough, card: Card) -> Result<f64> {
        let chances = self.known.chances(&self.position(line))?.unwrap_or_default();
        Ok(chances.iter().filter(|&&(mv, _)| mv == card).map(|&(_, chance)| chance).sum())
    }

    /// The cards that the model of the subject would play.
    pub(super) fn model(&mut self, line: &Playthrough) -> Mix {
        let mut so_far = [u8::MAX; ROUND as usize];
        let round = line.turn() / so_far.len();
        for (place, card) in so_far.iter_mut().zip(&line.moves[round * ROUND as usize..line.turn()])
        {
            *place = card.index() as u8;
        }
        // No choice is left at the end of a round, so that place is free.
        so_far[so_far.len() - 1] = round as u8;
        let key = (line.hands[0], so_far);
        if let Some(&known) = self.modelled.get(&key) {
            return known;
        }
        let found = self.consult(line);
        self.modelled.insert(key, found);
        found
    }

    fn consult(&self, line: &Playthrough) -> Mix {
        let view = line.scene.table.view(line.hands[0], self.face_down);
        let knowledge =
            Knowledge { scene: &line.scene, hand: view.hand, peeked: view.peeked, needs: None };
        let choice = self.networks.own.choice(&knowledge);
        let odds = choice.odds(LOOSENESS).map(|odds| if odds < LEAST_ODDS { 0.0 } else { odds });
        let total: f32 = odds.iter().sum();
        (choice.cards, odds.map(|odds| odds / total))
    }

    /// One sample of the baseline, from a line with its hands dealt. Each turn has its own draws,
    /// so that lines with one `key` stay alike.
    pub(super) fn play_out(&mut self, mut line: Playthrough, key: Key) -> Result<f64> {
        while !line.hands[0].is_empty() {
            let rng = &mut key.with(line.turn() as u64).stream();
            line = line.after(if line.hands[0].len() == 1 {
                line.hands[0].lowest()
            } else if self.is_known_to_move(&line) {
                self.known.choose(&self.position(&line), rng)?
            } else {
                let (cards, chances) = self.model(&line);
                cards[draw(&chances, rng)]
            });
        }
        Ok(self.value(&line))
    }

    /// The subject's margin to expect from a line that is between rounds.
    pub(super) fn value(&self, line: &Playthrough) -> f64 {
        let margin = value_to_mover(self.networks, &line.scene.table, self.face_down);
        f64::from(if self.is_known_to_move(line) { -margin } else { margin })
    }
}

#[apply(multiversioned)]
fn value_to_mover(networks: &Networks, table: &Table, face_down: CardSet) -> f32 {
    if table.turn == TURNS {
        return final_margin(table, table.mover());
    }
    margin_so_far(table, face_down) + margin_to_come(&networks.value, &of_table(table, None))
}
