//! Puts the belief, the search and the policy network together for one decision.

use std::sync::Arc;

use super::{
    belief::{Inference, infer},
    memo::Cache,
    per_style::PerStyle,
    search::{Leaves, RoundSearch},
    style::OpponentModel,
};
use crate::{
    cards::CardSet,
    game::Position,
    games::pishti::{
        learned::{features::Knowledge, networks::Networks, policy::Choice, value::Payoff},
        rules::{FaceDown, Pishti},
    },
};

/// The policy network's part in the values, against an opponent who is surely strong.
const BALANCE: f32 = 0.6;
/// The same for a best response, which knows its opponent and so can trust its search more.
const RESPONSE_BALANCE: f32 = 0.3;
/// Against such an opponent, a move gets half the effort for each time that the policy scores it
/// this many points below the best.
const HALF_EFFORT: f32 = 1.0;
/// It mixes at this share of the policy's temperature, since its values are better than the
/// policy's scores.
const MIXING: f32 = 0.5;
/// Keeps the softmax defined when play is all but deterministic.
const LEAST_TEMPERATURE: f32 = 1e-4;

pub(super) struct Reasoner {
    networks: Arc<Networks>,
    effort: f32,
    evidence: Inference,
    outlook: bool,
    odds_memo: Cache<PerStyle>,
    value_memo: Cache<f32>,
}

/// What the reasoner makes of a position.
pub(super) struct Opinion {
    /// Its scores are the expected rewards.
    pub(super) choice: Choice,
    pub(super) temperature: f32,
    /// The search's own part of those.
    pub(super) searched: [f32; 4],
}

impl Reasoner {
    pub(super) fn new(
        networks: Arc<Networks>,
        effort: f32,
        evidence: Inference,
        outlook: bool,
    ) -> Self {
        Self {
            networks,
            effort,
            evidence,
            outlook,
            odds_memo: Cache::new(PerStyle::ZERO),
            value_memo: Cache::new(0.0),
        }
    }

    pub(super) fn search(
        &mut self,
        position: &Position<'_, Pishti>,
        payoff: Payoff,
    ) -> RoundSearch<'_> {
        let networks = &*self.networks;
        let peeked = position.view.peeked;
        let open =
            if position.rules().face_down == FaceDown::Open { peeked } else { CardSet::EMPTY };
        RoundSearch {
            opponent: OpponentModel {
                networks,
                memo: &mut self.odds_memo,
                peeked: open,
                needs: payoff.needs,
            },
            leaves: Leaves {
                payoff,
                value: self.outlook.then_some(&networks.value),
                memo: &mut self.value_memo,
                responder: networks.opponent.as_ref().map(|_| position.seat),
                peeked,
            },
        }
    }

    pub(super) fn consider(&mut self, position: &Position<'_, Pishti>, payoff: Payoff) -> Opinion {
        let effort = self.effort;
        let evidence = self.evidence;
        let hand = position.hand();
        // The policy network reads hands and looks ahead, so it has no say where either is switched
        // off.
        let has_say = f32::from(evidence.this_round && self.outlook);
        let mut search = self.search(position, payoff);
        let belief = infer(position, &mut search.opponent, evidence);
        let own = &search.opponent.networks.own;
        let table = position.view.table;
        let knowledge = Knowledge {
            scene: &belief.scene,
            hand,
            peeked: position.view.peeked,
            needs: payoff.needs,
        };
        let mut choice = own.choice(&knowledge);
        let strong = has_say * (belief.styles.strong() + belief.styles.searching());
        let balance =
            if search.opponent.networks.opponent.is_some() { RESPONSE_BALANCE } else { BALANCE };

        let best = choice.scores.into_iter().fold(f32::MIN, f32::max);
        let mut searched = [0.0; 4];
        for (index, value) in searched[..choice.count].iter_mut().enumerate() {
            let share = libm::exp2f(strong * (choice.scores[index] - best) / HALF_EFFORT).max(0.1);
            *value = search.value(&belief, hand, choice.cards[index], (share * effort).max(1.0));
        }

        // The policy's scores are in points and lack a constant, which is set so that the two agree
        // on what the policy's own play is worth.
        let slope = payoff.slope(table, search.leaves.margin(table));
        let chances = choice.chances(own.temperature);
        let gap = |index: usize| slope * choice.scores[index] - searched[index];
        let gaps: [f32; 4] =
            std::array::from_fn(|index| if index < choice.count { gap(index) } else { 0.0 });
        let constant: f32 = chances.iter().zip(gaps).map(|(chance, gap)| chance * gap).sum();
        for index in 0..choice.count {
            choice.scores[index] = searched[index] + balance * strong * (gaps[index] - constant);
        }
        let temperature = (MIXING * own.temperature * strong * slope).max(LEAST_TEMPERATURE);
        Opinion { choice, temperature, searched }
    }
}
