//! What trained models depend on, for every game.

use std::collections::HashSet;

use crate::{
    game::{Encode, Encoding, Game, Match, Position},
    games::{
        pishti::rules::{Pishti, PishtiFor, PishtiTeams},
        pits::rules::{Move, Pits},
    },
    rng::Rng,
    testing::{random_game, short_hash},
};

const PISHTI_RULES: [&str; 3] =
    ["", "face_down=taker,target=40", "face_down=open,jack_on_single=true"];
const PITS_RULES: [&str; 2] = ["", "pass_locks=true,target=4"];

/// Visits every seat's position at every moment of some single hands and games.
fn for_each_position<G: Encode>(rules: &[&str], mut visit: impl FnMut(Position<'_, G>)) {
    for (rules, seed) in rules.iter().flat_map(|rules| (0..6).map(move |seed| (rules, seed))) {
        random_game::<G>(rules, 1 + 2 * (seed as usize % 2), seed, |hand| {
            (0..G::SEATS).for_each(|seat| visit(hand.position_of(seat)));
        });
    }
}

fn fingerprint<G: Encode>(rules: &[&str]) -> (u32, usize, usize, String) {
    let encoding = Encoding::of::<G>();
    let mut text = format!("{:?}{:?}", encoding.fields, encoding.actions);
    for_each_position::<G>(rules, |position| {
        text.extend(position.observation().into_iter().map(|entry| char::from(b'0' + entry as u8)));
        text.extend(position.actions().into_iter().map(|(action, mv)| format!("{action}={mv}")));
    });
    (encoding.version, encoding.size, encoding.actions.len(), short_hash(&text))
}

/// If this fails, stored models would misread their input: raise the game's `ENCODING_VERSION`.
#[test]
fn an_encoding_never_changes_within_its_version() {
    let pinned = [
        (1, 261, 15, "811d6f9da71ab0e5"),
        (1, 401, 15, "15b9ae4f69170862"),
        (1, 536, 521, "41d0f19eef2f2314"),
    ];
    assert_eq!(
        [
            fingerprint::<Pishti>(&PISHTI_RULES),
            fingerprint::<PishtiTeams>(&PISHTI_RULES),
            fingerprint::<Pits>(&PITS_RULES)
        ],
        pinned.map(|(version, size, actions, hash)| (version, size, actions, hash.to_owned()))
    );
}

fn is_sound<G: Encode>(rules: &[&str]) {
    let encoding = Encoding::of::<G>();
    let mut rng = Rng::new(1);
    assert_eq!(encoding.size, G::OBSERVATION_SIZE);
    assert_eq!(HashSet::<_>::from_iter(&encoding.actions).len(), G::ACTIONS);
    let mut used = vec![false; encoding.size];
    for_each_position::<G>(rules, |position| {
        let mut observation = vec![9; encoding.size];
        let mut mask = vec![true; G::ACTIONS];
        position.encode(&mut observation, &mut mask);
        assert!(observation.iter().all(|entry| (0..=Encoding::HIGHEST).contains(entry)));
        used.iter_mut().zip(&observation).for_each(|(used, &entry)| *used |= entry > 0);

        // Other hidden cards change nothing.
        let guess = position.sample(&mut rng);
        let same = guess.position_of(position.seat);
        assert_eq!((same.observation(), same.actions()), (observation, position.actions()));

        let actions = position.actions();
        assert!(
            actions
                .iter()
                .map(|&(action, _)| action)
                .eq((0..G::ACTIONS).filter(|&action| mask[action]))
        );
        for &(action, mv) in &actions {
            assert_eq!((position.move_of(action), position.action_of(mv)), (Ok(mv), Ok(action)));
        }
        assert!(position.move_of(mask.iter().position(|&is_legal| !is_legal).unwrap()).is_err());
        assert!(position.legal_moves().into_iter().all(|mv| mask[position.action_of(mv).unwrap()]));
    });
    for (name, entries) in encoding.fields {
        assert!(used[entries].contains(&true), "`{name}` is always zero");
    }
}

#[test]
fn hidden_cards_change_nothing_and_every_legal_move_has_an_action() {
    is_sound::<Pishti>(&PISHTI_RULES);
    is_sound::<PishtiTeams>(&PISHTI_RULES);
    is_sound::<Pits>(&PITS_RULES);
}

fn field<G: Game>(encoding: &Encoding, position: &Position<'_, G>, name: &str) -> Vec<i8> {
    let (_, entries) = encoding.fields.iter().find(|(other, _)| *other == name).unwrap();
    position.observation()[entries.clone()].to_vec()
}

fn sums(entries: Vec<i8>, size: usize) -> Vec<usize> {
    entries.chunks(size).map(|chunk| chunk.iter().map(|&entry| entry as usize).sum()).collect()
}

fn shows_the_plain_rules<const SEATS: usize>() {
    let encoding = Encoding::of::<PishtiFor<SEATS>>();
    let round = 4 * SEATS;
    for deal in 0..20 {
        let mut game = Match::<PishtiFor<SEATS>>::builder()
            .rule("face_down", "taker")
            .deal(deal)
            .start()
            .unwrap();
        let mut history = Vec::new();
        let mut unmatched = Vec::new();
        let mut rng = Rng::new(deal);
        while let Some(mover) = game.to_move() {
            if game.world().moves().len().is_multiple_of(round) {
                history = vec![0; (round - 1) * 14];
                unmatched = vec![[0; 13]; SEATS];
            }
            for seat in 0..SEATS {
                let position = game.position_of(seat);
                let taken = [seat, seat + 1].map(|seat| position.taken()[seat % 2]);
                let field = |name| field(&encoding, &position, name);
                assert_eq!(sums(field("taken_cards"), 7), taken.map(|taken| taken.count.min(28)));
                assert_eq!(
                    sums(field("taken_points"), 16),
                    taken.map(|taken| taken.points.min(64) as usize)
                );
                assert_eq!(
                    field("sweeps")[0] == 1,
                    position.last_taker().unwrap_or(position.dealer()) % 2 == seat % 2
                );
                assert_eq!(sums(field("unseen"), 15), [position.unseen().len()]);
                assert_eq!(field("history"), history[..(round - 1) * 14]);
                let others = (1..SEATS).flat_map(|later| unmatched[(seat + later) % SEATS]);
                assert_eq!(field("unmatched"), Vec::from_iter(others));
            }
            let legal = game.legal_moves();
            let top = game.world().pile().pop();
            let card = legal[rng.below(legal.len())];
            game.play(card).unwrap();
            let mut entries = [0; 14];
            entries[card.rank() as usize] = 1;
            entries[13] = game.world().pile().is_empty().into();
            history.splice(..0, entries);
            if let Some(top) = top.filter(|top| top.rank() != card.rank()) {
                unmatched[mover][top.rank() as usize] = 1;
            }
        }
    }
}

#[test]
fn pishti_shows_what_the_plain_rules_say() {
    shows_the_plain_rules::<2>();
    shows_the_plain_rules::<4>();
}

#[test]
fn pits_shows_what_the_plain_rules_say() {
    let encoding = Encoding::of::<Pits>();
    for_each_position::<Pits>(&PITS_RULES[..1], |position| {
        let field = |name| field(&encoding, &position, name);
        let seats = || (0..5).map(|later| (position.seat + later) % 5);
        let spent = |seat| {
            let own =
                position.moves.iter().zip(position.movers()).filter(|&(_, mover)| mover == seat);
            own.map(|(mv, _)| if let Move::Play(meld) = mv { meld.cards().len() } else { 0 }).sum()
        };
        assert_eq!(
            sums(field("counts"), 3),
            Vec::from_iter(seats().map(|seat| position.counts()[seat]))
        );
        assert_eq!(sums(field("played"), 14), Vec::<usize>::from_iter(seats().map(spent)));
        assert_eq!(
            sums(field("known"), 14),
            Vec::from_iter(seats().map(|seat| position.known()[seat].len()))
        );
        assert_eq!(
            field("passed"),
            Vec::from_iter(seats().map(|seat| i8::from(position.passed().contains(&seat))))
        );
        assert_eq!(
            field("beat_by"),
            Vec::from_iter(seats().map(|seat| i8::from(position.beat_by() == Some(seat))))
        );
        let held = field("hand_cards");
        assert!(
            position
                .hand()
                .into_iter()
                .map(|card| card.index())
                .eq((0..54).filter(|&at| held[at] == 1))
        );
        for (action, mv) in position.actions() {
            if let Move::Play(meld) = mv {
                let name = &encoding.actions[action];
                assert_eq!(name.split(' ').next(), Some(&*meld.declared()));
                assert_eq!(
                    (name.contains("suited"), name.contains("wild")),
                    (meld.is_suited(), !meld.is_natural())
                );
            }
        }
    });
}
