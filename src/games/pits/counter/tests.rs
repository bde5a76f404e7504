//! Tests of the Pits `counter`.

use super::*;
use crate::{
    cards::Card,
    game::Start,
    games::pits::rules::{SEATS, Table, WILD, Wilds, readings},
    rng::Rng,
    testing::{cards, random_game},
};

/// Seat 0 is to move with `hand`, and seat 4 has just played `beat`, if that is not empty.
fn table(hand: &str, beat: &str, counts: [u8; SEATS]) -> (Table, CardSet) {
    let mut table =
        Table::new(Rules { pass_locks: false, any_wilds: false }, Start::first::<Pits>());
    table.counts = counts;
    if !beat.is_empty() {
        table.beat = Some(Meld::set(cards(beat)));
        table.owner = 4;
        table.played = cards(beat);
    }
    (table, cards(hand))
}

/// The moves with every idea, and with `fewer`.
fn with_and_without(fewer: Ideas, (table, hand): (Table, CardSet)) -> [String; 2] {
    [Ideas::ALL, fewer].map(|ideas| {
        choose(ideas, View { table: &table, hand, peeked: CardSet::EMPTY }).to_string()
    })
}

#[test]
fn split_keeps_a_run_whole() {
    let position = table("4c 5d 6h 7s 8c Tc Kd", "3c", [7, 9, 9, 9, 9]);
    assert_eq!(with_and_without(Ideas { split: false, ..Ideas::ALL }, position), ["Tc", "4c"]);
}

#[test]
fn count_sees_that_an_ace_wins_the_lead() {
    let (mut table, hand) = table("6c Ac", "4c", [2, 9, 9, 9, 9]);
    table.played |= WILD;
    assert_eq!(with_and_without(Ideas { count: false, ..Ideas::ALL }, (table, hand)), ["Ac", "6c"]);
}

#[test]
fn save_wilds_spends_no_two_early() {
    let position = table("3c 5d 7h 9s Jc Ad 2c", "Kc Kd", [7, 9, 9, 9, 9]);
    assert_eq!(
        with_and_without(Ideas { save_wilds: false, ..Ideas::ALL }, position),
        ["pass", "Ad 2c as AA"]
    );
}

#[test]
fn block_leads_no_single_to_a_seat_with_one_card() {
    let position = table("4c 9c 9d Qh", "", [4, 1, 9, 9, 9]);
    assert_eq!(with_and_without(Ideas { block: false, ..Ideas::ALL }, position), ["9c 9d", "4c"]);
}

#[test]
fn exchange_gives_a_stray_card_and_keeps_a_run() {
    let mut table = Table::new(
        Rules { pass_locks: false, any_wilds: false },
        Start::new(2).carrying(&[0, 1, 2, 3, 4]),
    );
    let [two, joker]: [Card; 2] = ["2c", "Xb"].map(|card| card.parse().unwrap());
    for mv in [Move::Give(two), Move::Give(joker), Move::Take(joker)] {
        table.play(mv);
    }
    let position = (table, cards("3c 4d 5h 6s 8c Tc Td Qc Qd Ac Ad Xb"));
    assert_eq!(
        with_and_without(Ideas { exchange: false, ..Ideas::ALL }, position),
        ["give 8c", "give 3c"]
    );
}

/// Tries every subset that holds the lowest card as a meld.
fn fewest_melds(hand: CardSet) -> usize {
    if hand.is_empty() {
        return 0;
    }
    let others = hand.without_lowest().0;
    let subsets =
        std::iter::successors(Some(others), |&subset| (subset != 0).then(|| (subset - 1) & others));
    let is_meld = |cards| {
        let mut found = false;
        readings(cards, Wilds::Lower, |_| found = true);
        found
    };
    subsets
        .map(CardSet)
        .filter(|&rest| is_meld(hand - rest))
        .map(|rest| 1 + fewest_melds(rest))
        .min()
        .unwrap()
}

#[test]
fn the_split_has_as_few_melds_as_brute_force_finds() {
    let mut rng = Rng::new(1);
    for round in 0..250 {
        // Few ranks make many overlapping runs.
        let mut deck: Vec<Card> = CardSet::below_rank(4 + round % 9).into_iter().collect();
        rng.shuffle(&mut deck);
        let hand: CardSet = deck[..7 + rng.below(6)].iter().collect();
        assert_eq!(Split::fewest(hand | WILD).melds(), fewest_melds(hand), "{hand}");
    }
}

#[test]
fn a_meld_without_threats_cannot_be_beaten() {
    let mut safe = 0;
    for seed in 0..400 {
        random_game::<Pits>(["", "wilds=any"][seed as usize % 2], 1, seed, |hand| {
            let Some(position) = hand.position() else { return };
            if position
                .beat()
                .is_some_and(|beat| threats(beat, position.hand(), position.rules()) == 0)
            {
                assert_eq!(position.legal_moves(), [Move::Pass], "{:?}", hand.state);
                safe += 1;
            }
        });
    }
    assert!(safe > 1000);
}

#[test]
fn the_memo_plays_the_moves_of_the_plain_counter() {
    let mut memo = Memo::default();
    let mut rng = Rng::new(1);
    for (rules, seed) in ["", "wilds=any", "pass_locks=true"].into_iter().cycle().zip(0..60) {
        random_game::<Pits>(rules, 3, seed, |hand| {
            let Some(position) =
                hand.position().filter(|at| at.view.table.exchange.step().is_none())
            else {
                return;
            };
            // The same hand again, at tables with other counts, other cards played and other sets
            // to beat.
            for _ in 0..4 {
                let mut table = *position.view.table;
                table.counts = table.counts.map(|count| count.min(1 + rng.below(12) as u8));
                table.played |= CardSet(rng.word() & rng.word()) & position.unseen();
                if let Some(beat) =
                    table.beat.as_mut().filter(|beat| beat.length() == 1 && beat.width() <= 4)
                {
                    *beat = Meld::set(
                        CardSet::of_rank(rng.below(13) as u8).lowest_few(beat.width().into()),
                    );
                }
                let view = View { table: &table, ..position.view };
                let remembered = match (table.plain_single(), table.beat) {
                    (Some(beat), _) => memo.over_single(view, beat).map(Meld::single),
                    (None, Some(beat)) => memo.answer(view, beat),
                    (None, None) => memo.lead(view),
                };
                assert_eq!(remembered, choose(Ideas::ALL, view).meld());
            }
        });
    }
}
