//! Single-observer information-set MCTS (Cowling, Powley and Whitehouse, 2012). In one fixed world
//! it is plain UCT.

use std::hint::select_unpredictable as select;

use super::{BUDGET_LIMIT, Rollouts, Worlds};
use crate::{
    agent::Setup,
    cpu::{apply, multiversioned},
    error::Result,
    game::{Candidate, Game, GameExt, Goal, Position, ValueSum},
    halt::Halt,
    rng::Rng,
    settings::Setting,
};

/// A move in the tree, with the rewards of the seat that made it.
#[derive(Debug, Clone, Copy, Default)]
struct Node {
    /// The parent's index and the move's key; 0 in a free slot.
    id: u64,
    mean: f32,
    /// One over the square root of `visits`.
    uncertainty: f32,
    visits: u32,
    /// How often the move was legal when its parent was reached.
    available: u32,
}

/// The parent of the first moves, which is no slot's index.
const ROOT: usize = u32::MAX as usize - 1;

#[inline(always)]
fn id_of(parent: usize, key: u32) -> u64 {
    (parent as u64 + 1) << 32 | u64::from(key)
}

/// The slot of a node, or the free one where it belongs.
#[inline(always)]
fn find(nodes: &[Node], id: u64) -> usize {
    let mask = nodes.len() - 1;
    let mut slot =
        (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (mask as u64).leading_zeros()) as usize & mask;
    // A free slot has the id 0, and the right one gives 0 under xor, so one test stops at either.
    while nodes[slot].id.min(nodes[slot].id ^ id) != 0 {
        slot = (slot + 1) & mask;
    }
    slot
}

pub(crate) struct Tree<G: Game> {
    iterations: usize,
    rollouts: Rollouts<G>,
    exploration: Exploration,
    /// `exploration × √ln n`, for the small `n` that nearly all nodes have.
    bonuses: Vec<f32>,
    expand_after: u32,
    shared_trials: usize,
    halt: Halt,
    /// A table hashed on parent and move, so that a child is found without a walk over its
    /// siblings.
    nodes: Vec<Node>,
    /// The nodes of this iteration, each with the seat that moved and its move.
    path: Vec<(usize, usize, G::Move)>,
    candidates: Vec<Candidate<G::Move>>,
    /// The world and the rollout's stream that every first move meets on its first visit, its
    /// second and so on. First moves then differ by their merit more than by their luck.
    trials: Vec<(G::State, Rng)>,
}

/// Later visits draw a trial of their own, which bounds the memory.
const SHARED_TRIALS: usize = 1 << 13;

/// How many iterations pass between two looks at the halt flag.
const HALT_INTERVAL: usize = 256;

/// How much a node's uncertainty counts, by how often it was available.
#[derive(Clone, Copy)]
struct Exploration {
    constant: f32,
    /// 1 if the present chance to pick a node is left out of that count.
    uncounted: u32,
}

impl Exploration {
    fn bonus(self, available: u32) -> f32 {
        self.constant * libm::logf(available.saturating_sub(self.uncounted).max(1) as f32).sqrt()
    }
}

impl<G: Game> Tree<G> {
    pub(crate) fn parameters(iterations: u64, help: &'static str) -> [Setting; 6] {
        [
            Setting::count("iterations", iterations, BUDGET_LIMIT, help),
            Setting::real(
                "exploration",
                G::ROLLOUT.exploration(),
                0.0..=1e6,
                "the UCB constant, in points",
            ),
            Rollouts::<G>::parameter(),
            Setting::switch(
                "share_worlds",
                true,
                "have all first moves meet the same worlds and random numbers",
            ),
            Setting::count(
                "expand_after",
                G::ROLLOUT.expand_after(),
                BUDGET_LIMIT,
                "the visits to a node before the tree grows below it",
            ),
            Setting::switch(
                "count_first",
                true,
                "count a move as available before it is weighed, and not after",
            ),
        ]
    }

    pub(crate) fn new(setup: &Setup<G>) -> Result<Self> {
        let iterations = setup.count("iterations") as usize;
        let exploration = Exploration {
            constant: setup.real("exploration") as f32,
            uncounted: (!setup.switch("count_first")).into(),
        };
        Ok(Self {
            iterations,
            rollouts: Rollouts::new(setup)?,
            exploration,
            bonuses: (0..=iterations.min(1 << 14) as u32)
                .map(|available| exploration.bonus(available))
                .collect(),
            expand_after: setup.count("expand_after") as u32,
            shared_trials: if setup.switch("share_worlds") { SHARED_TRIALS } else { 0 },
            halt: setup.halt().clone(),
            nodes: Vec::new(),
            path: Vec::new(),
            candidates: Vec::new(),
            trials: Vec::new(),
        })
    }

    /// Grows a new tree, and returns the rewards that each first move brought.
    pub(crate) fn grow(
        &mut self,
        root: &Position<'_, G>,
        worlds: &mut Worlds<'_, G>,
        first_moves: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<Vec<ValueSum>> {
        // An iteration adds one node at most, so the table stays under half full. A small one can
        // afford more room.
        let slots = (2 * self.iterations).max((4 * self.iterations).min(1 << 14));
        self.nodes.clear();
        self.nodes.resize(slots.next_power_of_two(), Node::default());
        self.trials.clear();
        iterate(self, root, worlds, first_moves, goal, rng)
    }

    /// The trial for a first move that has had `visits` so far.
    #[inline(always)]
    fn trial(
        &mut self,
        visits: usize,
        worlds: &mut Worlds<'_, G>,
        rng: &mut Rng,
    ) -> (G::State, Rng) {
        self.trials.truncate(self.shared_trials);
        let place = visits.min(self.shared_trials);
        if place == self.trials.len() {
            self.trials.push((worlds.draw(rng), Rng::new(rng.word())));
        }
        self.trials[place].clone()
    }

    /// Picks an untried move at random, or else the one with the highest upper bound. Returns its
    /// place in `moves`, and its node.
    #[inline(always)]
    fn descend(
        &mut self,
        parent: usize,
        moves: &[Candidate<G::Move>],
        rng: &mut Rng,
    ) -> (usize, usize) {
        // An untried move scores above any bound, by a random amount, which needs no branch.
        const UNTRIED: i32 = 1_000_000;
        let mut noise = rng.word();
        let mut best_score = f32::MIN;
        let mut best = (0, 0);
        // As slices, they are not read again after each write to a node.
        let nodes = &mut self.nodes[..];
        let bonuses = &self.bonuses[..];
        assert!(!nodes.is_empty());
        for (place, candidate) in moves.iter().enumerate() {
            let slot = find(nodes, id_of(parent, candidate.key));
            let node = &mut nodes[slot];
            // All ones or zero. From a comparison, the compiler would make a branch.
            let untried = (node.visits as i32 - 1) >> 31;
            node.available += (1 + untried) as u32;
            let bonus = match bonuses.get(node.available as usize) {
                Some(&bonus) => bonus,
                None => self.exploration.bonus(node.available),
            };
            noise = noise.wrapping_mul(0xd134_2543_de82_ef95);
            let score = node.mean
                + bonus * node.uncertainty
                + (untried & (UNTRIED + (noise >> 44) as i32)) as f32;
            best = select(score > best_score, (place, slot), best);
            best_score = select(score > best_score, score, best_score);
        }
        let (place, slot) = best;
        let node = &mut nodes[slot];
        node.available += u32::from(node.id == 0);
        node.id = id_of(parent, moves[place].key);
        (place, slot)
    }
}

#[apply(multiversioned)]
fn iterate<G: Game>(
    tree: &mut Tree<G>,
    root: &Position<'_, G>,
    worlds: &mut Worlds<'_, G>,
    first_moves: &[Candidate<G::Move>],
    goal: &Goal,
    rng: &mut Rng,
) -> Result<Vec<ValueSum>> {
    let mut values = vec![ValueSum::default(); first_moves.len()];
    let mut moves = std::mem::take(&mut tree.candidates);
    for iteration in 0..tree.iterations {
        if iteration % HALT_INTERVAL == 0 && tree.halt.is_raised() {
            break;
        }
        let (first, mut node) = tree.descend(ROOT, first_moves, rng);
        let (mut state, mut common_numbers) =
            tree.trial(tree.nodes[node].visits as usize, worlds, rng);
        tree.path.clear();
        tree.path.push((node, root.seat, first_moves[first].mv));
        G::play(&mut state, first_moves[first].mv);
        while tree.nodes[node].visits >= tree.expand_after
            && !G::is_settled(&state, goal)
            && let Some(seat) = G::mover(&state)
        {
            G::short_list(G::mover_view(&state), &mut moves);
            let place;
            (place, node) = tree.descend(node, &moves, rng);
            tree.path.push((node, seat, moves[place].mv));
            G::play(&mut state, moves[place].mv);
        }

        tree.rollouts.play(
            root,
            tree.path.iter().map(|&(.., mv)| mv),
            &mut state,
            goal,
            &mut common_numbers,
        )?;
        let rewards = goal.rewards::<G>(&state);
        values[first].add(rewards[root.seat]);
        let nodes = &mut tree.nodes[..];
        for &(slot, seat, _) in &tree.path {
            let node = &mut nodes[slot];
            node.visits += 1;
            let share = 1.0 / node.visits as f32;
            node.mean += (rewards[seat] - node.mean) * share;
            node.uncertainty = share.sqrt();
        }
    }
    tree.candidates = moves;
    Ok(values)
}
