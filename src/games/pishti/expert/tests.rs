use std::collections::BTreeMap;

use super::{
    holdings::Holdings,
    per_style::PerStyle,
    style::{OpponentModel, prior},
    *,
};
use crate::{
    cards::CardSet,
    game::{Game, GameExt, Goal, Match, Scale, Stakes, Start, Unit, World, shuffled_deck},
    games::pishti::{
        learned::scene::Scene,
        rules::{ROUND, State},
    },
    testing::{cards, options, player, random_game, subsets},
};

const ALL: Inference = Inference { this_round: true, earlier_rounds: true };

fn reasoner(effort: f32, evidence: Inference) -> Reasoner {
    Reasoner::new(Networks::load(None).unwrap(), effort, evidence, true)
}

fn payoff(position: &Position<'_, Pishti>) -> Payoff {
    Payoff::new(position.stakes, position.seat)
}

#[test]
fn holdings_stand_for_every_hand_once() {
    let unseen = cards("2c 2d 2h Tc Td Jc Jd Jh Js 5h 9c 9d");
    let holdings = Holdings::new(unseen, 4);
    for size in 1..=4 {
        let level = &holdings.levels[size].holdings;
        assert_eq!(
            level.iter().map(|holding| holding.ways).sum::<f32>(),
            subsets(unseen, size).len() as f32
        );
        for (kind, &of_kind) in holdings.kinds.iter().enumerate() {
            for (source, rest) in
                holdings.sources(size, kind).iter().zip(&holdings.levels[size - 1].holdings)
            {
                let expected = (of_kind - rest.cards)
                    .into_iter()
                    .last()
                    .map(|card| rest.cards | CardSet::of(card));
                assert_eq!(
                    (source.copies > 0.0).then(|| level[usize::from(source.holding)].cards),
                    expected
                );
            }
        }
    }
}

/// Plays out every deal of the last round, card by card, in the engine.
struct BruteForce<'a> {
    opponent: OpponentModel<'a>,
    goal: Goal,
    seat: usize,
}

/// Deals that the searching seat cannot tell apart, each with its chance.
type Worlds = Vec<(State, PerStyle)>;

impl BruteForce<'_> {
    /// The worlds of a position and its scene, with each style at its prior chance before the
    /// round.
    fn worlds(&mut self, hand: &World<Pishti>) -> (Worlds, Scene) {
        let position = hand.position().unwrap();
        let mut scenes = vec![Scene::opening(position.view.table)];
        for &card in hand.moves() {
            scenes.push(scenes.last().unwrap().after(card));
        }
        let round_start = hand.moves().len() - hand.moves().len() % usize::from(ROUND);
        let world = |held: CardSet| {
            let mut state = hand.state;
            state.hands[1] = held;
            state.face_down = (position.unseen() - held) | position.view.peeked;
            let mut chance = prior(self.opponent.networks);
            for turn in (round_start..hand.moves().len())
                .filter(|&turn| scenes[turn].table.mover() != self.seat)
            {
                let then = held | hand.moves()[turn..].iter().step_by(2).collect();
                chance *= self.opponent.chance(&scenes[turn], then, hand.moves()[turn], true);
            }
            (state, chance)
        };
        let worlds =
            subsets(position.unseen(), hand.state.hands[1].len()).into_iter().map(world).collect();
        (worlds, *scenes.last().unwrap())
    }

    fn after(&mut self, worlds: &Worlds, scene: Scene, card: Card) -> f32 {
        let mut worlds = worlds.clone();
        worlds.iter_mut().for_each(|(state, _)| Pishti::play(state, card));
        self.value(&worlds, scene.after(card))
    }

    fn value(&mut self, worlds: &Worlds, scene: Scene) -> f32 {
        match Pishti::mover(&worlds[0].0) {
            None => worlds
                .iter()
                .map(|(end, chance)| chance.sum() * self.goal.rewards::<Pishti>(end)[self.seat])
                .sum(),
            Some(seat) if seat == self.seat => worlds[0].0.hands[0]
                .into_iter()
                .map(|card| self.after(worlds, scene, card))
                .fold(f32::MIN, f32::max),
            Some(_) => {
                let mut by_reply: BTreeMap<Card, Worlds> = BTreeMap::new();
                for &(state, chance) in worlds {
                    for card in state.hands[0] {
                        let chance =
                            chance * self.opponent.chance(&scene, state.hands[0], card, true);
                        by_reply.entry(card).or_default().push((state, chance));
                    }
                }
                by_reply.iter().map(|(&card, worlds)| self.after(worlds, scene, card)).sum()
            }
        }
    }
}

#[test]
fn the_last_round_agrees_with_brute_force() {
    let [mut searcher, mut other] =
        [(); 2].map(|()| reasoner(1e9, Inference { earlier_rounds: false, ..ALL }));
    let cases = [
        ("", 1),
        ("face_down=open,jack_on_single=true", 1),
        ("face_down=taker,last_card_pishti=false", 1),
    ];
    for (rules, hands) in cases.into_iter().chain([("target=25", 2)]) {
        for seed in 0..3 {
            random_game::<Pishti>(rules, hands, seed, |hand| {
                let Some(position) = hand.position().filter(|_| hand.moves().len() >= 40) else {
                    return;
                };
                let opponent = other.search(&position, payoff(&position)).opponent;
                let goal = Goal::new::<Pishti>(hand.stakes);
                let mut brute_force = BruteForce { opponent, goal, seat: position.seat };
                let (worlds, scene) = brute_force.worlds(hand);
                let total: f32 = worlds.iter().map(|(_, chance)| chance.sum()).sum();
                let opinion = searcher.consider(&position, payoff(&position));
                for (&card, found) in
                    opinion.choice.cards.iter().zip(opinion.searched).take(opinion.choice.count)
                {
                    let expected = brute_force.after(&worlds, scene, card) / total;
                    assert!(
                        (found - expected).abs() < 2e-3,
                        "{card}: {found}, not {expected}, in {hand:?}"
                    );
                }
            });
        }
    }
}

#[test]
fn the_default_effort_comes_close_to_a_full_search() {
    let mut reasoners = [DEFAULT_EFFORT as f32, 1e6].map(|effort| reasoner(effort, ALL));
    let mut losses = Vec::new();
    for seed in 0..6 {
        random_game::<Pishti>("", 1, seed, |hand| {
            let Some(position) = hand.position().filter(|position| position.hand().len() == 3)
            else {
                return;
            };
            let [quick, full] = reasoners
                .each_mut()
                .map(|reasoner| reasoner.consider(&position, payoff(&position)).choice);
            losses.push(full.scores[full.pick(1e-6, 0.5)] - full.scores[quick.pick(1e-6, 0.5)]);
        });
    }
    let mean = losses.iter().sum::<f32>() / losses.len() as f32;
    assert!(mean < 0.02, "a choice loses {mean} on average");
}

#[test]
fn it_tells_a_weak_opponent_from_a_strong_one() {
    let mut reasoner = reasoner(1.0, ALL);
    let mut rng = Rng::new(1);
    let strong = ["random", "greedy", "safest", "learned"].map(|opponent| {
        let mut players = [player::<Pishti>("learned"), player(opponent)];
        let belief = |deal| {
            let mut world = *Match::<Pishti>::hand(1, deal).world();
            while world.moves().len() < 32 {
                world.step(players[world.to_move().unwrap()].choose_in(&world, &mut rng).unwrap());
            }
            let position = world.position_of(0);
            belief::infer(
                &position,
                &mut reasoner.search(&position, payoff(&position)).opponent,
                ALL,
            )
            .styles
            .strong()
        };
        (0..30).map(belief).sum::<f32>() / 30.0
    });
    assert!(strong[..3].iter().all(|&chance| chance < 0.25) && strong[3] > 0.8, "{strong:?}");
}

#[test]
fn the_chance_of_the_game_rises_with_the_lead() {
    let mut expert = reasoner(10.0, ALL);
    random_game::<Pishti>("", 1, 5, |hand| {
        if ![0, 9, 18].contains(&hand.moves().len()) {
            return;
        }
        let chances = [[30, 95], [80, 80], [95, 30]].map(|[own, other]| {
            let mut hand = *hand;
            let seat = hand.state.table.mover();
            hand.stakes.unit = Unit::Game;
            hand.stakes.scores[seat] = own;
            hand.stakes.scores[1 - seat] = other;
            let assessment =
                expert.rate(&hand.position().unwrap(), &mut Rng::new(0)).unwrap().unwrap();
            assert_eq!(assessment.scale, Scale::Win);
            assessment.moves[0].value.unwrap()
        });
        assert!(chances[0] < 0.05 && chances[2] > 0.95 && chances.is_sorted(), "{chances:?}");
    });
}

#[test]
fn it_beats_safest_under_every_rule() {
    for text in [
        "",
        "face_down=open,opening_jack=redeal,last_card_pishti=false",
        "face_down=taker,jack_on_single=true",
    ] {
        let options = options::<Pishti>(text);
        let rules = Pishti::rules(&options);
        let mut rng = Rng::new(1);
        let mut players = [player::<Pishti>("expert:effort=20"), player("safest")];
        let mut totals = [0; 2];
        for _ in 0..40 {
            let deck = shuffled_deck::<Pishti>(rules, &mut rng);
            for dealer in 0..2 {
                let start = Start::new(dealer);
                let mut hand =
                    World::<Pishti>::deal(rules, &deck, start, Stakes::new(Unit::Hand, &options));
                while let Some(position) = hand.position() {
                    hand.step(players[position.seat].choose(&position, &mut rng).unwrap());
                }
                totals = [0, 1].map(|seat| totals[seat] + hand.points().unwrap()[seat]);
            }
        }
        assert!(totals[0] > totals[1] + 80, "{totals:?} with {text}");
    }
}
