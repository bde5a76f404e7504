//! How each style of opponent picks a card.

use super::{memo::Cache, per_style::PerStyle};
use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    games::pishti::{
        learned::{
            features::{self, Knowledge, Needs, STYLE_INPUTS},
            networks::Networks,
            policy::{Choice, exp},
            scene::Scene,
            styles::{IMITATED, STYLES, Styles, TEMPERED},
        },
        rules::{JACKS, kind_of},
    },
    learn::network::Row,
};

/// The first style that follows the policy network.
pub(super) const STRONG: usize = IMITATED.len();
/// The share of such a style's moves that may be anything.
const SLIPS: f32 = 1e-3;
/// Log odds are held within this, so that no product of a round's chances is a slow subnormal
/// number.
const MOST_LOG_ODDS: f32 = 12.0;

impl PerStyle {
    /// One for each style that imitates an agent.
    pub(super) const WEAK: Self = Self([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]);

    /// The part of the styles that follow the policy network.
    #[inline(always)]
    pub(super) fn strong(&self) -> f32 {
        self.0[STRONG] + self.0[STRONG + 1]
    }

    /// The part of the two that imitate search, which a strong stranger is easily taken for.
    #[inline(always)]
    pub(super) fn searching(&self) -> f32 {
        self.0[STRONG - 2] + self.0[STRONG - 1]
    }
}

/// The chance of each style before the opponent has played a card. A best response knows its
/// opponent.
pub(super) fn prior(networks: &Networks) -> PerStyle {
    PerStyle(std::array::from_fn(|style| match (&networks.opponent, IMITATED.get(style)) {
        (Some(_), _) => f32::from(style == STYLES - 1),
        (None, Some(imitated)) => imitated.prior,
        (None, None) => TEMPERED[style - STRONG].1,
    }))
}

/// All that the network of styles sees of the hand that a card comes from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Company {
    /// The cards of its rank, itself included.
    pub(super) held: usize,
    pub(super) has_jack: bool,
}

impl Company {
    #[inline(always)]
    pub(super) fn of(card: Card, hand: CardSet) -> Self {
        Self { held: hand.count_of(card.rank_index()), has_jack: !(hand & JACKS).is_empty() }
    }

    /// Whether a hand of `size` cards can give `card` this company.
    #[inline(always)]
    pub(super) fn is_possible(self, card: Card, size: usize) -> bool {
        if JACKS.contains(card) {
            self.has_jack
        } else {
            self.held + usize::from(self.has_jack) <= size
        }
    }
}

/// The opponent in one hand.
pub(super) struct OpponentModel<'a> {
    pub(super) networks: &'a Networks,
    pub(super) memo: &'a mut Cache<PerStyle>,
    /// The face-down cards, if they are open to both.
    pub(super) peeked: CardSet,
    pub(super) needs: Needs,
}

impl OpponentModel<'_> {
    /// The odds that each style plays `card`, by the network of styles.
    #[inline(always)]
    pub(super) fn odds(&mut self, scene: &Scene, card: Card, company: Company) -> PerStyle {
        let inputs = features::of_style(scene, card, company.held, company.has_jack, self.peeked);
        self.memo.get::<_, STYLE_INPUTS>(inputs, || odds(&self.networks.styles, &inputs))
    }

    /// The chance that each style plays `card` from `hand`. The strong styles are asked by the
    /// policy network itself if that is `worthwhile`.
    #[inline(always)]
    pub(super) fn chance(
        &mut self,
        scene: &Scene,
        hand: CardSet,
        card: Card,
        worthwhile: bool,
    ) -> PerStyle {
        if hand.len() == 1 {
            return PerStyle::ONE;
        }
        let mut total = PerStyle::ZERO;
        let mut own = PerStyle::ZERO;
        for other in hand {
            let odds = self.odds(scene, other, Company::of(other, hand));
            total += odds;
            if other == card {
                own = odds;
            }
        }
        let mut chance = own / total;
        if worthwhile {
            let copies = (hand & kind_of(card)).len() as f32;
            for (_, [loose, exact]) in
                self.strong(scene, hand).filter(|&(kind, _)| kind_of(card).contains(kind))
            {
                chance.0[STRONG] = loose / copies;
                chance.0[STRONG + 1] = exact / copies;
            }
        }
        chance
    }

    /// One card of each kind in `hand`, with the chance of that kind in each strong style.
    #[inline(always)]
    pub(super) fn strong(
        &self,
        scene: &Scene,
        hand: CardSet,
    ) -> impl Iterator<Item = (Card, [f32; 2])> + use<> {
        let (choice, [loose, exact]) =
            ask(self.networks, &Knowledge { scene, hand, peeked: self.peeked, needs: self.needs });
        let slipping = move |chance: f32| chance * (1.0 - SLIPS) + SLIPS / choice.count as f32;
        (0..choice.count).map(move |index| {
            (choice.cards[index], [slipping(loose[index]), slipping(exact[index])])
        })
    }
}

#[apply(multiversioned)]
fn odds(styles: &Styles, inputs: &[u16]) -> PerStyle {
    let pass = styles.forward(styles.sum(Row::ZERO, inputs));
    let mut odds = PerStyle::ZERO;
    for (style, odds) in odds.0.iter_mut().enumerate() {
        *odds = styles.output(&pass, style);
    }
    for odds in &mut odds.0 {
        *odds = exp(odds.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS));
    }
    odds
}

#[apply(multiversioned)]
fn ask(networks: &Networks, knowledge: &Knowledge<'_>) -> (Choice, [[f32; 4]; 2]) {
    let opponent = networks.opponent.as_ref().unwrap_or(&networks.own);
    let choice = Choice::new(&opponent.policy, knowledge);
    let [(loose, _), (exact, _)] = TEMPERED;
    (
        choice,
        [
            choice.chances(loose * opponent.temperature),
            choice.chances(exact * opponent.temperature),
        ],
    )
}
