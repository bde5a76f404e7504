use super::{Effort, Estimator};
use crate::{
    Pishti,
    agent::{Agent, Definition, Registry},
    aivat::Aivat,
    cards::{Card, CardSet},
    error::Result,
    game::{Match, Position, Unit},
    games::pishti::learned::{
        features::{INPUTS, TABLE_INPUTS},
        networks::Networks,
    },
    learn::network::Network,
    rng::Rng,
    settings::Settings,
    testing::calibration_runs,
};

/// Plays a spade only if it holds no match for what it plays, so that suits give its hand away.
struct Telltale;

impl Agent<Pishti> for Telltale {
    fn choose(&mut self, position: &Position<'_, Pishti>, _: &mut Rng) -> Card {
        let hand = position.hand();
        (hand & position.view.table.matching()).or(hand & CardSet::of_suit(3)).or(hand).lowest()
    }

    fn chances(&mut self, position: &Position<'_, Pishti>) -> Result<Option<Vec<(Card, f64)>>> {
        Ok(Some(vec![(self.choose(position, &mut Rng::new(0)), 1.0)]))
    }
}

/// The mean of the subject's margin and its standard error, over hands on fresh deals.
fn measure(
    aivat: Option<&Estimator>,
    [subject, known]: [&str; 2],
    rule: &str,
    hands: u64,
) -> (f64, f64) {
    let registry = Registry::new()
        .define(Definition::new("telltale", 1, "", |_| Ok(Telltale)).shared())
        .unwrap();
    let mut players = [subject, known].map(|agent| registry.player::<Pishti>(agent).unwrap());
    let rules: Settings =
        crate::game::GameKind::of::<Pishti>().options(rule.split_once('=')).unwrap();
    let seed = u64::from(aivat.is_some());
    let margins = (0..hands).map(|deal| {
        let mut game = Match::<Pishti>::new(&rules, Unit::Hand, seed, deal);
        let known_seat = deal as usize % 2;
        let mut rng = Rng::new(deal);
        while let Some(position) = game.position() {
            let mv = players[usize::from(position.seat == known_seat)]
                .choose(&position, &mut rng)
                .unwrap();
            game.advance(mv).unwrap();
        }
        let points = game.world().points().unwrap();
        let plain = f64::from(points[0]) - f64::from(points[1]);
        let margin = aivat.map_or(plain, |aivat| {
            aivat.margin(game.world(), (&mut players[1], known_seat), (seed, deal)).unwrap()
        });
        if known_seat == 0 { -margin } else { margin }
    });
    let (sum, squares) = margins
        .fold((0.0, 0.0), |(sum, squares), margin| (sum + margin, squares + margin * margin));
    let mean = sum / hands as f64;
    (mean, ((squares / hands as f64 - mean * mean) / hands as f64).sqrt())
}

fn assert_unbiased(aivat: &Estimator, agents: [&str; 2], rule: &str, most_error: f64) {
    let hands = 10 * calibration_runs(100);
    let plain = measure(None, agents, rule, 30 * hands);
    let luck_free = measure(Some(aivat), agents, rule, hands);
    println!("{agents:?} {rule}: plain {plain:.3?}, luck-free {luck_free:.3?}");
    let error = plain.1.hypot(luck_free.1);
    assert!(
        error < most_error && (plain.0 - luck_free.0).abs() < 3.0 * error,
        "{agents:?}: {plain:?} {luck_free:?}"
    );
}

fn hasty() -> Estimator {
    Estimator { effort: Effort { deals: 12, hands: 12 }, ..Estimator::new().unwrap() }
}

#[test]
fn it_is_unbiased_for_poor_and_good_subjects() {
    assert_unbiased(&hasty(), ["random", "counter"], "", 0.45);
    assert_unbiased(&hasty(), ["learned", "random"], "", 0.3);
}

#[test]
fn it_is_unbiased_when_suits_or_the_face_down_cards_matter() {
    assert_unbiased(&hasty(), ["counter", "telltale"], "", 0.3);
    assert_unbiased(&hasty(), ["safest", "counter"], "face_down=taker", 0.3);
}

#[test]
fn it_is_unbiased_with_a_baseline_that_knows_nothing() {
    let mut networks = Networks::clone(&hasty().networks);
    let mut rng = Rng::new(1);
    networks.own.policy = Network::random(INPUTS, 1, &mut rng);
    networks.value = Network::random(TABLE_INPUTS, 1, &mut rng);
    assert_unbiased(
        &Estimator { networks: networks.into(), ..hasty() },
        ["counter", "greedy"],
        "",
        0.5,
    );
}

#[test]
fn it_takes_out_most_of_the_variance() {
    let agents = ["counter", "learned"];
    let plain = measure(None, agents, "", 100);
    let luck_free = measure(Some(&Estimator::new().unwrap()), agents, "", 100);
    assert!(plain.1 > 4.0 * luck_free.1, "{plain:?} {luck_free:?}");
}
