//! The network of styles: quick, soft models of how several kinds of opponent pick a card.

use crate::learn::network::Network;

pub(crate) const STYLES: usize = 8;
/// An output for each style: the log odds of playing a card.
pub(crate) type Styles = Network<64, 16>;

/// A style that imitates an agent.
pub(crate) struct Imitated {
    pub(crate) agent: &'static str,
    /// Its chance before the opponent has played a card.
    pub(crate) prior: f32,
    /// The hands of it in a batch of training: fewer for a slow agent.
    pub(crate) hands: usize,
}

/// The first styles. The last two are a policy network's: played loosely, and as it is.
pub(crate) const IMITATED: [Imitated; STYLES - 2] = [
    Imitated { agent: "random", prior: 0.03, hands: 4 },
    Imitated { agent: "greedy", prior: 0.06, hands: 8 },
    Imitated { agent: "safest", prior: 0.12, hands: 24 },
    Imitated { agent: "counter", prior: 0.07, hands: 16 },
    Imitated { agent: "ismcts", prior: 0.14, hands: 2 },
    Imitated { agent: "mc:rollout=greedy,inference=true", prior: 0.08, hands: 1 },
];
/// The style of the policy at each of these multiples of its temperature, with its prior chance.
pub(crate) const TEMPERED: [(f32, f32); 2] = [(4.0, 0.3), (1.0, 0.2)];
