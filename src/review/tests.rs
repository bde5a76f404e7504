use std::fs;

use super::*;
use crate::{
    agent::{Agent, Assessment, Rated, Registry},
    cards::Card,
    game::{Match, Position, Scale},
    games::pishti::rules::Pishti,
    rng::Rng,
};

/// Values a card by its place in the hand times `slope`, with noise of about one point if
/// `is_noisy`.
struct Slope {
    slope: f64,
    is_noisy: bool,
    scale: Scale,
}

impl Agent<Pishti> for Slope {
    fn choose(&mut self, position: &Position<'_, Pishti>, _: &mut Rng) -> Card {
        position.legal_moves()[0]
    }

    fn rate(
        &mut self,
        position: &Position<'_, Pishti>,
        rng: &mut Rng,
    ) -> Result<Option<Assessment<Card>>> {
        let mut noise = || {
            if self.is_noisy {
                (0..12).map(|_| rng.below(1001) as f64 / 1e3 - 0.5).sum()
            } else {
                0.0
            }
        };
        let rate = |(place, card)| Rated::new(card, self.slope * place as f64 + noise());
        let mut moves: Vec<_> = position.legal_moves().into_iter().enumerate().map(rate).collect();
        moves.sort_by(|a, b| b.value.partial_cmp(&a.value).unwrap());
        Ok(Some(Assessment::new(self.scale, moves)))
    }
}

/// Hands in which each seat plays its lowest card.
fn log(hands: u64) -> String {
    let line = |deal| {
        let mut game = Match::<Pishti>::hand(1, deal);
        while let Some(&card) = game.legal_moves().first() {
            game.advance(card).unwrap();
        }
        game.to_log(&["a", "b"]) + "\n"
    };
    (0..hands).map(line).collect()
}

fn review(
    log: &str,
    registry: &Registry,
    halt: &Halt,
    out: &Path,
) -> Result<(Summary, Option<Error>)> {
    let resolve = &|game| AgentSpec::parse("judge", game, registry);
    let review =
        Review { log: LogReader::of_line(log.to_owned()), label: None, resolve, out: Some(out) };
    review.run(&Context { registry, threads: 1, halt, notify: &|_| () })
}

/// The mean of `loss` and of `gap` over the choices among four cards.
fn means(slope: f64, is_noisy: bool, scale: Scale) -> [f64; 2] {
    let registry =
        Registry::new().add("judge", 1, "", move || Slope { slope, is_noisy, scale }).unwrap();
    let out = tempfile::tempdir().unwrap();
    review(&log(40), &registry, &Halt::new(), out.path()).unwrap();
    let rows =
        csv::Reader::from_path(out.path().join(SHEET)).unwrap().into_records().map(Result::unwrap);
    let rows: Vec<_> = rows.filter(|row| row[2].parse::<usize>().unwrap() % 8 < 2).collect();
    assert_eq!(rows.len(), 40 * 12);
    [7, 9].map(|column| {
        rows.iter().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>() / rows.len() as f64
    })
}

#[test]
fn an_exact_adviser_charges_the_difference_of_its_values() {
    assert_eq!(means(0.5, false, Scale::Margin), [1.5; 2]);
    assert_eq!(means(-0.5, false, Scale::Margin), [0.0; 2]);
}

#[test]
fn noise_is_not_counted_and_hides_no_large_loss() {
    // The best of four such values exceeds a given one by 1.03 on average.
    let [loss, gap] = means(0.0, true, Scale::Margin);
    assert!(loss < 0.05 && gap.abs() < 0.1, "{loss} {gap}");
    let [loss, _] = means(3.0, true, Scale::Margin);
    assert!((loss - 9.0).abs() < 0.2, "{loss}");
}

#[test]
fn a_chance_to_win_is_charged_in_points() {
    // At 0 to 0 in a game to 101, a win is worth 4 × 7 × √(101 / 11 + 0.5) points.
    let [loss, _] = means(0.01, false, Scale::Win);
    assert!((loss - 0.03 * 87.12).abs() < 0.01, "{loss}");
}

/// Raises a halt at its 300th rating.
struct Quitter(Halt, std::sync::Arc<std::sync::atomic::AtomicU32>);

impl Agent<Pishti> for Quitter {
    fn choose(&mut self, position: &Position<'_, Pishti>, _: &mut Rng) -> Card {
        position.legal_moves()[0]
    }

    fn rate(
        &mut self,
        position: &Position<'_, Pishti>,
        rng: &mut Rng,
    ) -> Result<Option<Assessment<Card>>> {
        if self.1.fetch_add(1, std::sync::atomic::Ordering::SeqCst) == 300 {
            self.0.raise();
        }
        Slope { slope: 1.0, is_noisy: false, scale: Scale::Margin }.rate(position, rng)
    }
}

#[test]
fn a_halted_review_keeps_its_whole_games_and_the_review_before_it() {
    let halt = Halt::new();
    let out = tempfile::tempdir().unwrap();
    let count = std::sync::Arc::default();
    let flag = halt.clone();
    let make = move || Quitter(flag.clone(), std::sync::Arc::clone(&count));
    let registry = Registry::new().add("judge", 1, "", make).unwrap();
    review(&log(1), &registry, &halt, out.path()).unwrap();
    let (summary, stop) = review(&log(10), &registry, &halt, out.path()).unwrap();
    assert_eq!(stop.unwrap().exit_status(), 130);
    assert!(summary.heading().contains("the first 3 of 10 games (UNFINISHED)"), "{summary}");
    let rows = |name| fs::read_to_string(out.path().join(name)).unwrap().lines().count() - 1;
    assert_eq!([rows(SHEET), rows("replaced/review.csv")], [3 * 36, 36]);
}

/// Values the cards as a [`Slope`] does, and plays the lowest and the highest equally often.
struct Mixer;

impl Agent<Pishti> for Mixer {
    fn choose(&mut self, position: &Position<'_, Pishti>, _: &mut Rng) -> Card {
        position.legal_moves()[0]
    }

    fn rate(
        &mut self,
        position: &Position<'_, Pishti>,
        rng: &mut Rng,
    ) -> Result<Option<Assessment<Card>>> {
        Slope { slope: 2.0, is_noisy: false, scale: Scale::Margin }.rate(position, rng)
    }

    fn chances(&mut self, position: &Position<'_, Pishti>) -> Result<Option<Vec<(Card, f64)>>> {
        let cards = position.legal_moves();
        Ok(Some(vec![(cards[0], 0.5), (cards[cards.len() - 1], 0.5)]))
    }
}

#[test]
fn no_move_of_the_advisers_mix_is_a_mistake() {
    let registry = Registry::new().add("judge", 1, "", || Mixer).unwrap();
    let adviser = AgentSpec::parse("judge", GameKind::of::<Pishti>(), &registry).unwrap();
    let mut judge = Judge::<Pishti>::of(&adviser, &registry, &Surroundings::default()).unwrap();
    let game = Match::<Pishti>::hand(1, 0);
    let position = game.position().unwrap();
    let cards = position.legal_moves();
    let [mixed, other] = [0, 1].map(|place| judge.judge(&position, Some(cards[place]), 0).unwrap());
    assert_eq!([mixed.grade, other.grade], [None, Some(2)]);
    assert_eq!([mixed.cost, other.cost], [0.0, 4.0]);
}
