use std::collections::HashSet;

use super::{legal::random_move, *};
use crate::{
    agent::Policies,
    cards::rank,
    game::Game,
    games::pits::policies::PitsPolicy,
    testing::{assert_uniform, cards, random_game},
};

const LOWER: Rules = Rules { pass_locks: false, any_wilds: false };
const ANY: Rules = Rules { any_wilds: true, ..LOWER };

fn table(rules: Rules, beat: Option<Meld>) -> Table {
    let mut table = Table::new(rules, Start::first::<Pits>());
    table.beat = beat;
    table
}

fn view(table: &Table, hand: CardSet) -> View<'_, Pits> {
    View { table, hand, peeked: CardSet::EMPTY }
}

fn meld(text: &str) -> Meld {
    let Ok(Move::Play(meld)) = notation::parse(None, Wilds::Any, text) else {
        panic!("{text} is no meld")
    };
    meld
}

fn legal(rules: Rules, hand: CardSet, beat: Option<Meld>) -> Vec<Move> {
    Pits::legal_moves(view(&table(rules, beat), hand)).into_iter().collect()
}

fn melds(rules: Rules, hand: CardSet, beat: Option<Meld>) -> Vec<Meld> {
    legal(rules, hand, beat)
        .into_iter()
        .filter_map(|mv| if let Move::Play(meld) = mv { Some(meld) } else { None })
        .collect()
}

fn sorted_texts(melds: impl IntoIterator<Item = Meld>) -> Vec<String> {
    let mut texts: Vec<String> = melds.into_iter().map(|meld| meld.to_string()).collect();
    texts.sort();
    texts
}

#[test]
fn the_generator_matches_the_vectors() {
    assert_eq!(
        longest_list(LOWER, include_str!("../../../../tests/vectors/pits-melds.jsonl")),
        2115
    );
    assert_eq!(
        longest_list(ANY, include_str!("../../../../tests/vectors/pits-any-melds.jsonl")),
        2944
    );
}

/// Checks every list of some vectors.
fn longest_list(rules: Rules, vectors: &str) -> usize {
    let mut longest = 0;
    for line in vectors.lines() {
        #[derive(serde::Deserialize)]
        struct Case {
            hand: Vec<String>,
            beat: Option<String>,
            melds: Vec<String>,
        }
        let mut case: Case = serde_json::from_str(line).unwrap();
        case.melds.sort();
        let found =
            sorted_texts(melds(rules, cards(&case.hand.join(" ")), case.beat.as_deref().map(meld)));
        longest = longest.max(found.len());
        assert_eq!(found, case.melds, "{:?} on {:?}", case.hand, case.beat);
    }
    longest
}

/// A meld as the rules describe it: shape, order and text.
type Described = ((u8, u8), (bool, u8, bool), String);

/// Tries every declaration on every subset, straight from the words of the rules.
fn brute_force(rules: Rules, hand: CardSet) -> Vec<Described> {
    let held: Vec<Card> = hand.into_iter().collect();
    let mut found = Vec::new();
    for bits in 1..1u32 << held.len() {
        let subset: Vec<Card> =
            (0..held.len()).filter(|i| bits >> i & 1 == 1).map(|i| held[i]).collect();
        let ranks: Vec<u8> = subset.iter().map(|card| card.rank_index()).collect();
        let size = subset.len() as u8;
        for length in (1..=size).filter(|&length| length != 2 && size.is_multiple_of(length)) {
            let width = size / length;
            let singles = length > 1 && width == 1;
            let highest = if length == 1 {
                rank::JOKER
            } else if singles {
                rank::ACE
            } else {
                rank::TWO
            };
            for top in length - 1..=highest {
                let declared: Vec<u8> =
                    (top + 1 - length..=top).flat_map(|rank| vec![rank; width.into()]).collect();
                let mut places = declared.clone();
                let mut stand_ins = Vec::new();
                for rank in &ranks {
                    match places.iter().position(|place| place == rank) {
                        Some(place) => drop(places.remove(place)),
                        None => stand_ins.push(*rank),
                    }
                }
                let least_wild = if singles { rank::JOKER } else { rank::TWO };
                let fits = stand_ins
                    .iter()
                    .zip(&places)
                    .all(|(&wild, &place)| wild >= least_wild && (rules.any_wilds || wild > place));
                if fits && (rules.any_wilds || stand_ins.len() < ranks.len()) {
                    let suits: HashSet<u8> = subset
                        .iter()
                        .filter(|card| card.rank_index() != rank::JOKER)
                        .map(|card| card.suit_index())
                        .collect();
                    let mut text = subset.iter().collect::<CardSet>().to_string();
                    if ranks != declared {
                        text = format!(
                            "{text} as {}",
                            declared.into_iter().map(rank::letter).collect::<String>()
                        );
                    }
                    found.push((
                        (width, length),
                        (singles && suits.len() == 1, top, stand_ins.is_empty()),
                        text,
                    ));
                }
            }
        }
    }
    found
}

/// Up to eleven cards from a few neighbouring ranks and the wild cards.
fn wild_hand(rng: &mut Rng) -> CardSet {
    let span = 2 + rng.below(7) as u8;
    let low = rng.below(usize::from(13 - span)) as u8;
    let suits = [CardSet::deck(52), CardSet::of_suit(0) | CardSet::of_suit(2)][rng.below(2)];
    let mut pool: Vec<Card> =
        (((CardSet::below_rank(low + span) - CardSet::below_rank(low)) & suits) | WILD)
            .into_iter()
            .collect();
    rng.shuffle(&mut pool);
    pool.iter().take(3 + rng.below(9)).collect()
}

/// Hands that fill the packed counts most: the widest set, and the most ways to make one run.
const FULLEST: [&str; 4] = [
    "7c 7d 7h 7s 8c 2c 2d 2h 2s Xb Xr",
    "7c 7d 8c 8d 9c 2c 2d 2h 2s Xb Xr",
    "Kc Kd Kh Ac Ad 2c 2d 2h 2s Xb Xr",
    "3c 4c 5c 6c 7c 8c 9c Tc Jc Xb Xr",
];

/// Seeded hands under each rule for wild cards, on a lead and against melds of another such hand.
fn for_each_wild_case(hands: usize, mut visit: impl FnMut(Rules, CardSet, &[Option<Meld>])) {
    for (seed, rules) in (0..hands).flat_map(|seed| [(seed, LOWER), (seed, ANY)]) {
        let mut rng = Rng::new(seed as u64);
        let hand = seed
            .checked_sub(12)
            .and_then(|index| FULLEST.get(index))
            .map_or(wild_hand(&mut rng), |&hand| cards(hand));
        let others = melds(rules, wild_hand(&mut rng), None);
        let own = melds(rules, hand, None);
        let beats: Vec<_> = [&others, &own]
            .repeat(6)
            .iter()
            .map(|melds| Some(melds[rng.below(melds.len())]))
            .chain([None])
            .collect();
        visit(rules, hand, &beats);
    }
}

#[test]
fn the_generator_and_the_parser_match_brute_force() {
    for_each_wild_case(150, |rules, hand, beats| {
        let all = brute_force(rules, hand);
        for &beat in beats {
            let beats_it = |(shape, order, _): &&Described| {
                beat.is_none_or(|beat| {
                    *shape == (beat.width(), beat.length())
                        && *order > (beat.is_suited(), beat.top(), beat.is_natural())
                })
            };
            let mut expected: Vec<String> =
                all.iter().filter(beats_it).map(|(.., text)| text.clone()).collect();
            expected.sort();
            expected.dedup();
            assert_eq!(sorted_texts(melds(rules, hand, beat)), expected, "{hand} on {beat:?}");
        }
        for (shape, order, text) in &all {
            let read = meld(text);
            assert_eq!(
                ((read.width(), read.length()), (read.is_suited(), read.top(), read.is_natural())),
                (*shape, *order),
                "{text}"
            );
        }
        let mut whole = Vec::new();
        readings(hand, rules.wilds(), |meld| whole.push(meld));
        assert_eq!(
            whole.len(),
            all.iter()
                .filter(|((width, length), ..)| usize::from(width * length) == hand.len())
                .count()
        );
    });
}

#[test]
fn random_draws_every_legal_move_equally_often() {
    let mut rng = Rng::new(1);
    for_each_wild_case(12, |rules, hand, beats| {
        for &beat in &beats[8..] {
            let table = table(rules, beat);
            let moves = legal(rules, hand, beat);
            let places: std::collections::HashMap<Move, usize> =
                moves.iter().copied().zip(0..).collect();
            assert_uniform(moves.len(), || places[&random_move(view(&table, hand), &mut rng)]);
        }
    });
}

#[test]
fn greedy_draws_equally_from_the_moves_that_its_rule_allows() {
    let mut rng = Rng::new(1);
    let mut cases = 0;
    for_each_wild_case(400, |rules, hand, beats| {
        for &beat in beats {
            let merit = |meld: &Meld| match meld.cards == hand {
                true => Some((1, i32::from(meld.strength()), 0)),
                false => {
                    meld.is_natural().then(|| (0, -i32::from(meld.bottom()), meld.cards.len()))
                }
            };
            let all = melds(rules, hand, beat);
            let best = all.iter().filter_map(merit).max();
            let mut allowed: Vec<Move> = all
                .into_iter()
                .filter(|meld| best.is_some() && merit(meld) == best)
                .map(Move::Play)
                .collect();
            allowed.extend(best.is_none().then_some(Move::Pass));
            let table = table(rules, beat);
            let mut draw = || {
                let mv = Pits::follow(PitsPolicy::Greedy, view(&table, hand), &mut rng);
                allowed
                    .iter()
                    .position(|&other| other == mv)
                    .unwrap_or_else(|| panic!("{mv} from {hand} on {beat:?}"))
            };
            draw();
            cases += usize::from(allowed.len() > 1);
            if allowed.len() > 1 && cases % 10 == 0 {
                assert_uniform(allowed.len(), draw);
            }
        }
    });
}

#[test]
fn the_short_list_keeps_every_shape_and_strength_that_costs_no_more_wild_cards() {
    for_each_wild_case(200, |rules, hand, beats| {
        for &beat in beats {
            let mut list = Vec::new();
            Pits::short_list(view(&table(rules, beat), hand), &mut list);
            let all = legal(rules, hand, beat);
            assert!(list.iter().all(|listed| all.contains(&listed.mv)), "{hand} on {beat:?}");
            assert_eq!(
                HashSet::<_>::from_iter(list.iter().map(|listed| listed.key)).len(),
                list.len()
            );
            assert!(
                !view(&table(rules, beat), hand).is_plainly_stuck() || all == [Move::Pass],
                "{hand} on {beat:?}"
            );
            for meld in melds(rules, hand, beat) {
                let is_free = rules.any_wilds && (meld.cards - WILD).is_empty();
                let serves = |other: Meld| {
                    let spent =
                        |meld: Meld| ((meld.cards & WILD).len(), (meld.cards & JOKERS).len());
                    other.has_shape_of(meld)
                        && (other.top() == meld.top()
                            || is_free && other.strength() >= meld.strength())
                        && other.is_suited() >= meld.is_suited()
                        && spent(other) <= spent(meld)
                };
                assert!(
                    list.iter()
                        .any(|listed| matches!(listed.mv, Move::Play(other) if serves(other))),
                    "{meld} from {hand}"
                );
            }
        }
    });
}

#[test]
fn the_short_list_spares_a_suited_run_and_a_joker() {
    let mut list = Vec::new();
    Pits::short_list(
        view(&table(LOWER, Some(meld("4c 4d"))), cards("5c 5d 5h 6c 7c Kd 2s Xb")),
        &mut list,
    );
    let texts: Vec<String> = list.iter().map(|candidate| candidate.mv.to_string()).collect();
    assert_eq!(
        texts,
        ["pass", "5d 5h", "6c 2s as 66", "7c 2s as 77", "Kd 2s as KK", "2s Xb as 22"]
    );
}

#[test]
fn moves_are_read_as_people_type_them() {
    for (beat, typed, expected) in [
        (None, "8D  8c as 88", "8c 8d"),
        (None, "ks as qs", "Qs Ks As"),
        (None, "as ah", "Ah As"),
        (None, "AS 2c as aa", "As 2c as AA"),
        (None, "2c as", "As 2c as AA"),
        (None, "xb 10♦ 9♣ as 10 9 8", "9c Td Xb as 89T"),
        (Some("5c 5d 5h"), "7h xb xr", "7h Xb Xr as 777"),
        (None, " Give 10h", "give Th"),
    ] {
        assert_eq!(
            notation::parse(beat.map(meld), Wilds::Lower, typed).unwrap().to_string(),
            expected
        );
    }
    let several = notation::parse(None, Wilds::Lower, "7h Xb Xr").unwrap_err().to_string();
    assert!(
        ["777", "567", "678", "789"].iter().all(|reading| several.contains(reading)),
        "{several}"
    );
}

#[test]
fn an_illegal_move_is_told_why() {
    let hand = cards("4c 4d 9h Ks 2c");
    let reason = |table: &Table, text| {
        table
            .parse_move(text)
            .and_then(|mv| Pits::check(view(table, hand), mv))
            .unwrap_err()
            .to_string()
    };
    let following = table(LOWER, Some(meld("9c")));
    for (text, expected) in [
        ("Ah", "not held"),
        ("4c 9h", "no meld"),
        ("4c 4d", "wrong shape"),
        ("9h", "does not beat"),
    ] {
        assert!(reason(&following, text).contains(expected), "{text}");
    }
    assert!(reason(&table(LOWER, None), "pass").contains("may not pass"));
    let exchange = Table::new(LOWER, Start::new(2).carrying(&[0, 1, 2, 3, 4]));
    assert!(reason(&exchange, "give Ks").contains("not the best card"));
}

#[test]
fn sampled_worlds_respect_the_exchange() {
    let mut rng = Rng::new(1);
    for seed in 0..20 {
        random_game::<Pits>("", 3, seed, |hand| {
            let places = hand.start.carried();
            let Some(position) = hand.position().filter(|_| !places.is_empty()) else { return };
            let world = Pits::sample(position.view, position.seat, &mut rng);
            let exchanged: CardSet = hand
                .moves()
                .iter()
                .filter_map(|&mv| if let Move::Give(card) = mv { Some(card) } else { None })
                .collect();
            assert_eq!(
                world.hands.map(|cards| cards & exchanged),
                hand.state.hands.map(|cards| cards & exchanged)
            );
            for (seat, mv) in places[3..].iter().zip(hand.moves()) {
                let Move::Give(best) = mv else { panic!("{mv} starts the exchange") };
                assert!(
                    (world.hands[usize::from(*seat)] - exchanged)
                        .into_iter()
                        .all(|card| card.rank_index() <= best.rank_index())
                );
            }
        });
    }
}

#[test]
fn sampled_worlds_are_uniform_under_two_ceilings() {
    let hand = cards("Ac");
    let unseen = cards("3c 4c 5c 6c 7c");
    let mut table = table(LOWER, None);
    table.played = CardSet::deck(54) - hand - unseen;
    table.counts = [1, 1, 2, 1, 1];
    table.exchange.ceilings[2] = 3;
    table.exchange.ceilings[4] = 1;
    let mut sampler = Pits::ROLLOUT.sampler(view(&table, hand), 0);
    let mut rng = Rng::new(1);
    // Seat 4 has a 3 or a 4, seat 2 two of the three others up to the 6, and two seats share the
    // rest.
    assert_uniform(2 * 3 * 2, || sampler(&mut rng).hands.map(|cards| cards.0));
}
