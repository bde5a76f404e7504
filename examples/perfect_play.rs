//! What `solver` finds in hands of Pishti against itself, and how much it wins from other agents:
//!
//!     cargo run --release --example perfect_play -- 60 learned expert

use std::collections::BTreeMap;

use cardlab::{Card, Error, Match, Pishti, Player, Position, Registry, Rng, World};

const SEED: u64 = 2300;
const ROUND: usize = 8;
/// Each solved round is dealt again this often to count habits, and to meet each other agent.
const DEALS: [usize; 2] = [400, 2];

/// For each figure, a total and a count in each hand.
#[derive(Default)]
struct Figures(BTreeMap<String, BTreeMap<u64, [f64; 2]>>);

impl Figures {
    fn add(&mut self, name: &str, hand: u64, value: f64, count: f64) {
        let sums = self.0.entry(name.to_owned()).or_default().entry(hand).or_default();
        *sums = [sums[0] + value, sums[1] + count];
    }

    /// The mean, the half-width of its 95% interval over hands, and the root mean square.
    fn print(&self) {
        for (name, hands) in &self.0 {
            let sum =
                |term: &dyn Fn([f64; 2]) -> f64| hands.values().copied().map(term).sum::<f64>();
            let count = sum(&|[_, count]| count);
            let mean = sum(&|[total, _]| total) / count;
            let spread = sum(&|[total, count]| (total - mean * count).powi(2)).sqrt() / count;
            let root = (sum(&|[total, count]| total * total / count) / count).sqrt();
            println!("{name:<52} {mean:+.3} ± {:.3}   root mean square {root:.3}", 2.0 * spread);
        }
    }
}

/// The same table with two new hands.
fn redealt(start: &World<Pishti>, rng: &mut Rng) -> World<Pishti> {
    let half = start.position_of(0).sample(rng);
    half.position_of(1).sample(rng)
}

/// The habits that a position gives a chance to show, each with the cards that would show it.
fn habits(position: &Position<Pishti>) -> Vec<(&'static str, Vec<Card>)> {
    let rank = Card::rank_letter;
    let hand = position.legal_moves();
    let those = |test: &dyn Fn(Card) -> bool| {
        Vec::from_iter(hand.iter().copied().filter(|&card| test(card)))
    };
    let copies =
        |card| position.unseen().into_iter().filter(|&other| rank(other) == rank(card)).count();
    let pile = position.pile();
    let is_single = pile.len() == 1 && position.last_taker().is_some();
    let jacks = those(&|card| rank(card) == 'J');
    let mut habits = Vec::new();
    match pile.last().map(|&top| those(&|card| rank(card) != rank(top))) {
        Some(others) if others.len() < hand.len() => {
            let plain = those(&|card| others.contains(&card) && rank(card) != 'J');
            habits.push((
                if is_single { "leaves a pishti" } else { "leaves a match on a pile" },
                plain,
            ));
        }
        Some(_) if !jacks.is_empty() && position.last_taker().is_some() => {
            let name = match pile.len() {
                1 => "spends a jack on a pile of 1",
                2..=4 => "spends a jack on a pile of 2 to 4",
                _ => "spends a jack on a pile of 5 or more",
            };
            habits.push((name, jacks));
        }
        Some(_) => {}
        None => {
            let fewest = those(&|card| rank(card) != 'J').into_iter().map(copies).min();
            let bolder = those(&|card| rank(card) != 'J' && Some(copies(card)) > fewest);
            habits.push(("leads a rank that is not its safest", bolder));
            habits.push(("leads a jack", jacks));
        }
    }
    habits.retain(|(_, cards)| (1..hand.len()).contains(&cards.len()));
    habits
}

/// Counts each habit of `solver` in one deal of a round.
fn watch(
    mut world: World<Pishti>,
    solver: &mut Player<Pishti>,
    rng: &mut Rng,
    mut count: impl FnMut(&str, f64),
) -> Result<(), Error> {
    for _ in 0..ROUND - 2 {
        let position = world.position().expect("the round goes on");
        let chances = solver.chances(&position)?.unwrap_or_default();
        let chance_of = |test: &dyn Fn(Card) -> bool| -> f64 {
            chances.iter().filter(|&&(card, _)| test(card)).map(|&(_, chance)| chance).sum()
        };
        for (habit, cards) in habits(&position) {
            count(habit, chance_of(&|card| cards.contains(&card)));
        }
        let of_rank = |&(card, _): &(Card, f64)| {
            chance_of(&|other| other.rank_letter() == card.rank_letter())
        };
        count(
            "gives no rank 90%",
            f64::from(chances.iter().map(of_rank).all(|chance| chance < 0.9)),
        );
        let card = solver.choose(&position, rng)?;
        world.play(card)?;
    }
    Ok(())
}

/// What `agent` in `seat` loses against the best moves in one deal of a round, by `solver`'s values.
fn regret(
    mut world: World<Pishti>,
    (agent, seat): (&mut Player<Pishti>, usize),
    solver: &mut Player<Pishti>,
    rng: &mut Rng,
) -> Result<f64, Error> {
    let mut total = 0.0;
    agent.begin_game();
    for _ in 0..ROUND - 2 {
        let position = world.position().expect("the round goes on");
        let is_agent = position.seat() == seat;
        let card =
            if is_agent { agent.choose(&position, rng)? } else { solver.choose(&position, rng)? };
        if is_agent {
            let moves = solver.rate(&position, rng)?.moves;
            let played = moves.iter().find(|rated| rated.mv == card).and_then(|rated| rated.value);
            total += moves[0].value.unwrap_or_default() - played.unwrap_or_default();
        }
        world.play(card)?;
    }
    Ok(total)
}

/// The first mover's margin by the solution of round 1, over the 52 cards that may lie face up.
fn opening_value() -> Result<f64, Error> {
    let mut total = 0.0;
    for (name, cards) in
        [("7c", 36), ("Ac", 4), ("Jc", 4), ("2c", 1), ("2d", 3), ("Td", 1), ("Tc", 3)]
    {
        let card: Card = name.parse()?;
        let mut games = (0..).map(|deal| Match::<Pishti>::hand(SEED, deal));
        let game =
            games.find(|game| game.position_of(0).opening_card() == card).expect("it comes up");
        total += f64::from(cards) * cardlab::solve(&game.position_of(0), Some(60))?.value;
    }
    Ok(total / 52.0)
}

fn main() -> Result<(), Error> {
    let mut arguments = std::env::args().skip(1);
    let hands = arguments.next().and_then(|hands| hands.parse().ok()).unwrap_or(60);
    let registry = Registry::new();
    let mut solver = registry.player::<Pishti>("solver")?;
    let player = |name: String| Ok((registry.player::<Pishti>(&name)?, name));
    let mut agents = arguments.map(player).collect::<Result<Vec<_>, Error>>()?;
    let opening = opening_value()?;
    println!("round 1 alone gives the first mover {opening:+.3}");

    let mut figures = Figures::default();
    let rng = &mut Rng::new(SEED);
    for hand in 0..hands {
        let mut world = *Match::<Pishti>::hand(SEED, hand).world();
        let mut foretold = None;
        figures.add("the first mover's margin", hand, opening, 1.0);
        for round in 1..=6 {
            let solution = cardlab::solve(&world.position_of(0), None)?;
            let left = solution.exploitability;
            figures.add(&format!("exploitability of round {round}"), hand, left, 1.0);
            figures.add("exploitability of a hand", hand, left, 1.0 / 6.0);
            // The value of the game is that of round 1, put right by the error of each later one.
            if let Some(error) = foretold.map(|foretold: f64| foretold - solution.value) {
                figures.add(&format!("error of the value before round {round}"), hand, error, 1.0);
                figures.add("the first mover's margin", hand, -error, 0.0);
            }
            for _ in 0..DEALS[0] {
                let count = |habit: &str, share| {
                    figures.add(&format!("how often it {habit}"), hand, share, 1.0)
                };
                watch(redealt(&world, rng), &mut solver, rng, count)?;
            }
            for deal in 0..DEALS[1] {
                let dealt = redealt(&world, rng);
                for (agent, name) in &mut agents {
                    // The best moves themselves would win the exploitability.
                    let margin = regret(dealt, (agent, deal % 2), &mut solver, rng)? - left;
                    figures.add(&format!("margin over {name}"), hand, margin, 1.0 / 6.0);
                }
            }
            for turn in 1..=ROUND {
                let position = world.position().expect("the round goes on");
                if turn == ROUND {
                    foretold = solver.rate(&position, rng)?.moves[0].value.map(|dealers| -dealers);
                }
                let card = solver.choose(&position, rng)?;
                world.play(card)?;
            }
        }
    }
    figures.print();
    Ok(())
}
