//! Who sits where, on which deals.

use std::ops::Range;

use super::Experiment;
use crate::game::{MAX_SEATS, Measure};

/// Tallies are also kept for each value of the deal's number modulo this.
pub(crate) const BLOCKS: usize = 256;

/// For each seat in rotation 0, an index into [`Seating::entrants`].
pub(crate) type Lineup = [u8; MAX_SEATS];

#[derive(Debug, Clone)]
pub(crate) struct Seating {
    /// The agents here.
    pub(crate) entrants: Vec<usize>,
    /// How many of them, from the first, get a row of results.
    pub(crate) reported: usize,
    /// Where they stand among the entrants of all tables.
    pub(crate) first_entrant: usize,
    /// Deals take these in turn.
    lineups: Vec<Lineup>,
}

impl Seating {
    /// The entrant in each seat. Each rotation moves everyone one seat on.
    #[inline(always)]
    pub(crate) fn seating(&self, deal: u64, rotation: usize, seats: usize) -> Lineup {
        let lineup = if let [only] = &self.lineups[..] {
            only
        } else {
            &self.lineups[(deal % self.lineups.len() as u64) as usize]
        };
        let mut seating = [0; MAX_SEATS];
        for (seat, entrant) in seating[..seats].iter_mut().enumerate() {
            *entrant = lineup[(seat + seats - rotation) % seats];
        }
        seating
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Schedule {
    pub(crate) seats: usize,
    pub(crate) tables: Vec<Seating>,
    /// How many deals every table plays.
    pub(crate) deals: u64,
    /// Whether each rotation of a deal is played with decks of its own.
    fresh_deals: bool,
    pub(crate) aivat: bool,
    /// How many agents are candidates, and the partner that they all have, if one was named.
    partner: Option<(usize, usize)>,
    /// How many counters the game keeps for a seat, and what it makes of them.
    pub(crate) counters: usize,
    pub(crate) measures: Vec<Measure>,
}

impl Schedule {
    pub(crate) fn new(experiment: &Experiment) -> Self {
        Self::of_groups(experiment, groups(experiment), mixed_lineups)
    }

    /// The tables of a log, which say who met, and nothing of who sat where.
    pub(crate) fn of_log(experiment: &Experiment, groups: Vec<Vec<usize>>) -> Self {
        Self::of_groups(experiment, groups, |_, _| vec![Lineup::default()])
    }

    fn of_groups(
        experiment: &Experiment,
        groups: Vec<Vec<usize>>,
        mixed_lineups: fn(usize, usize) -> Vec<Lineup>,
    ) -> Self {
        let seats = experiment.game.sides();
        let measures = experiment.game.measures(experiment.size.unit());
        let candidates = experiment.agents.len();
        let mut first_entrant = 0;
        let table = |entrants: Vec<usize>| {
            let one_against_rest = std::array::from_fn(|seat| u8::from(seat > 0));
            let (reported, lineups) = match entrants.len() {
                1 => (1, vec![[0; MAX_SEATS]]),
                agents if experiment.mixed => (agents, mixed_lineups(agents, seats)),
                _ => (if seats == 2 { 2 } else { 1 }, vec![one_against_rest]),
            };
            first_entrant += entrants.len();
            Seating { first_entrant: first_entrant - entrants.len(), entrants, reported, lineups }
        };
        Self {
            seats,
            tables: groups.into_iter().map(table).collect(),
            deals: experiment.size.count() / seats as u64,
            fresh_deals: experiment.has_fresh_deals(),
            aivat: experiment.aivat,
            partner: experiment.partner.as_ref().map(|_| (candidates, experiment.entrants())),
            counters: Measure::counters(&measures),
            measures,
        }
    }

    /// The agent whose results each side's are.
    #[inline(always)]
    pub(crate) fn by_side(
        &self,
        deal: u64,
        table: usize,
        rotation: usize,
        sides: usize,
    ) -> [usize; MAX_SEATS] {
        let table = &self.tables[table];
        let seating = table.seating(deal, rotation, sides);
        let mut agents = [0; MAX_SEATS];
        for side in 0..sides {
            agents[side] = table.entrants[usize::from(seating[side])];
        }
        agents
    }

    /// Who takes a side's first seat, or its second. A candidate and its partner change places from
    /// deal to deal.
    #[inline(always)]
    pub(crate) fn seated(&self, agent: usize, deal: u64, is_second: bool) -> usize {
        match self.partner {
            Some((candidates, partner))
                if agent < candidates && is_second == deal.is_multiple_of(2) =>
            {
                partner
            }
            _ => agent,
        }
    }

    /// The deal whose decks one rotation is played with.
    #[inline(always)]
    pub(crate) fn decks_of(&self, deal: u64, rotation: usize) -> u64 {
        if self.fresh_deals { deal * self.seats as u64 + rotation as u64 } else { deal }
    }

    /// The measures that are details.
    pub(crate) fn details(&self) -> impl Iterator<Item = &Measure> {
        self.measures.iter().filter(|measure| measure.detail.is_some())
    }

    pub(crate) fn games_per_deal(&self) -> u64 {
        (self.tables.len() * self.seats) as u64
    }

    /// How many neighbouring blocks make one sample. Where lineups take turns, a single block would
    /// always get the same ones, and their differences would pass for luck.
    pub(crate) fn blocks_per_sample(&self) -> usize {
        let cycles =
            self.tables.iter().map(|table| table.lineups.len()).chain(self.partner.map(|_| 2));
        cycles.map(|cycle| 1 << cycle.trailing_zeros()).max().unwrap_or(1)
    }

    /// The number of entrants over all tables.
    pub(crate) fn entrants(&self) -> usize {
        self.tables.last().map_or(0, |table| table.first_entrant + table.entrants.len())
    }

    /// A game's place among the deals played, its table and its rotation.
    pub(crate) fn locate(&self, game: u64) -> (u64, usize, usize) {
        let within = (game % self.games_per_deal()) as usize;
        (game / self.games_per_deal(), within / self.seats, within % self.seats)
    }
}

/// The agents at each table. Of two, the first plays alone against the second in all other seats.
pub(super) fn groups(experiment: &Experiment) -> Vec<Vec<usize>> {
    let agents = experiment.agents.len();
    let everyone = experiment.entrants();
    if experiment.mixed {
        return vec![(0..agents).collect()];
    }
    if experiment.self_play {
        return (0..agents).map(|agent| vec![agent]).collect();
    }
    let opponents = if everyone > agents { agents..everyone } else { 0..agents };
    let is_symmetric = experiment.game.sides() == 2;
    let pairs =
        (0..agents).flat_map(|agent| opponents.clone().map(move |opponent| vec![agent, opponent]));
    pairs.filter(|pair| pair[0] < pair[1] || (pair[0] > pair[1] && !is_symmetric)).collect()
}

/// A cycle of lineups in which the spare seats go to each agent in turn, and each agent sits
/// equally often after each other. Every lineup is the one that best evens out those before it.
fn mixed_lineups(agents: usize, seats: usize) -> Vec<Lineup> {
    const LONGEST_CYCLE: usize = 120;
    let with = |mut follows: [[u32; MAX_SEATS]; MAX_SEATS], lineup: &Lineup| {
        for seat in 0..seats {
            follows[usize::from(lineup[seat])][usize::from(lineup[(seat + 1) % seats])] += 1;
        }
        follows
    };
    let unevenness = |follows: [[u32; MAX_SEATS]; MAX_SEATS]| {
        let others = |a| (0..agents).filter(move |&b| b != a);
        let counts = || (0..agents).flat_map(|a| others(a).map(move |b| follows[a][b]));
        let squares: u32 = counts().map(|count| count * count).sum();
        counts().count() as u32 * squares - counts().sum::<u32>().pow(2)
    };
    // Lineups that step through the agents evenly fit together best, so they win ties.
    let strides = |lineup: &Lineup| {
        let stride = |seat: usize| {
            (agents + usize::from(lineup[(seat + 1) % seats]) - usize::from(lineup[seat])) % agents
        };
        (0..seats).fold(0u32, |seen, seat| seen | 1 << stride(seat)).count_ones()
    };
    let mut follows = [[0; MAX_SEATS]; MAX_SEATS];
    let mut cycle = Vec::new();
    loop {
        let mut due: Vec<u8> =
            (0..seats).map(|place| ((cycle.len() + place) % agents) as u8).collect();
        due.sort_unstable();
        // Turning a lineup round changes nothing, so the lowest agent may as well come first.
        let best = orders(&due[..1], &due[1..])
            .into_iter()
            .min_by_key(|lineup| (unevenness(with(follows, lineup)), strides(lineup)))
            .expect("some order seats them all");
        follows = with(follows, &best);
        cycle.push(best);
        let seats_even = (cycle.len() * seats).is_multiple_of(agents);
        if seats_even && (unevenness(follows) == 0 || cycle.len() >= LONGEST_CYCLE) {
            return cycle;
        }
    }
}

/// Every lineup that starts with `seated` and goes on with `waiting`, which is sorted, in rising
/// order.
fn orders(seated: &[u8], waiting: &[u8]) -> Vec<Lineup> {
    if waiting.is_empty() {
        return vec![std::array::from_fn(|seat| seated.get(seat).copied().unwrap_or(0))];
    }
    let distinct =
        (0..waiting.len()).filter(|&next| next == 0 || waiting[next] != waiting[next - 1]);
    let with = |next: usize| {
        let rest = [&waiting[..next], &waiting[next + 1..]].concat();
        orders(&[seated, &[waiting[next]]].concat(), &rest)
    };
    distinct.flat_map(with).collect()
}

/// Which deals a plan plays.
#[derive(Debug, Clone)]
pub(crate) enum Deals {
    Range(Range<u64>),
    /// Those below `end` that fall in some blocks, which are in rising order.
    Blocks {
        blocks: Vec<u64>,
        end: u64,
    },
}

impl Deals {
    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Range(range) => range.end - range.start,
            Self::Blocks { blocks, end } => {
                blocks.iter().map(|block| (end - block).div_ceil(BLOCKS as u64)).sum()
            }
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u64) -> u64 {
        match self {
            Self::Range(range) => range.start + index,
            Self::Blocks { blocks, .. } => {
                let count = blocks.len() as u64;
                index / count * BLOCKS as u64 + blocks[(index % count) as usize]
            }
        }
    }
}
