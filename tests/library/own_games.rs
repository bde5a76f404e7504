//! Games from outside the crate, at the edges of what `Game` allows.

#[allow(dead_code)]
#[path = "../../examples/hearts.rs"]
mod hearts;
#[allow(dead_code)]
#[path = "../../examples/kuhn.rs"]
mod kuhn;

use cardlab::{
    Card, CardBag, CardSet, Ending, Game, Match, Options, Registry, Rng, Start, Tournament, View,
    check_game,
};

const SEATS: usize = 8;
const SOUND: u8 = 0;
const SHOWS_A_HIDDEN_CARD: u8 = 1;
const SAMPLES_ITS_OWN_HAND: u8 = 2;

/// Eight seats hold two cards each of a double pack, and play one. The highest card loses `stake`.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Lowball<const FLAW: u8 = SOUND>;

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
struct Table {
    stake: i32,
    played: [Option<Card>; SEATS],
    leaked: Option<Card>,
}

impl<const FLAW: u8> Game for Lowball<FLAW> {
    const NAME: &str = "lowball";
    const SEATS: usize = SEATS;
    const TARGET: u32 = 5;
    type Rules = i32;
    type Move = Card;
    type Hand = CardBag;
    type Table = Table;
    type State = (Table, [CardBag; SEATS]);
    type History = [Card; SEATS];

    fn options(extra: &mut i32, options: &mut Options<'_>) {
        options.integer("extra", extra, 0..=9, "what the loser pays beyond a point");
    }

    fn deck(_: i32) -> Vec<Card> {
        CardSet::STANDARD.into_iter().take(10).flat_map(|card| [card; 2]).collect()
    }

    fn deal(extra: i32, deck: &[Card], _: Start) -> Self::State {
        let leaked = (FLAW == SHOWS_A_HIDDEN_CARD).then_some(deck[19]);
        let hands = std::array::from_fn(|seat| deck[2 * seat..][..2].iter().copied().collect());
        (Table { stake: 1 + extra, played: [None; SEATS], leaked }, hands)
    }

    fn to_move(table: &Table) -> Option<usize> {
        table.played.iter().position(Option::is_none)
    }

    fn view((table, hands): &Self::State, seat: usize) -> View<'_, Self> {
        View::new(table, hands[seat])
    }

    fn legal_moves(view: View<'_, Self>) -> impl IntoIterator<Item = Card> {
        view.hand.into_iter().collect::<CardSet>()
    }

    fn play((table, hands): &mut Self::State, card: Card) {
        let seat = Self::to_move(table).unwrap();
        table.played[seat] = Some(card);
        hands[seat].remove(card);
    }

    fn points((table, _): &Self::State, seat: usize) -> i32 {
        if table.played.iter().all(|&card| card <= table.played[seat]) { -table.stake } else { 0 }
    }

    fn sample(View { table, hand, .. }: View<'_, Self>, seat: usize, rng: &mut Rng) -> Self::State {
        let mut unseen: CardBag = Self::deck(0).into_iter().collect();
        for card in table.played.into_iter().flatten().chain(hand) {
            unseen.remove(card);
        }
        let mut unseen: Vec<Card> = unseen.into_iter().collect();
        let hands = std::array::from_fn(|other| {
            if other == seat && FLAW != SAMPLES_ITS_OWN_HAND {
                return hand;
            }
            let size = if table.played[other].is_some() { 1 } else { 2 };
            (0..size).map(|_| unseen.swap_remove(rng.below(unseen.len()))).collect()
        });
        (*table, hands)
    }
}

fn registry() -> Registry {
    Registry::new().game::<Lowball>().unwrap()
}

#[test]
fn the_examples_conform() {
    check_game::<kuhn::Kuhn>(&[]).unwrap();
    check_game::<hearts::Hearts>(&[]).unwrap();
    check_game::<hearts::Hearts>(&[("jack_bonus", "10")]).unwrap();
}

#[test]
fn the_examples_stay_short() {
    assert!(include_str!("../../examples/kuhn.rs").lines().count() < 120);
    assert!(include_str!("../../examples/hearts.rs").lines().count() < 300);
}

#[test]
fn the_suite_finds_a_leak_and_a_wrong_sample() {
    check_game::<Lowball>(&[("extra", "2")]).unwrap();
    let leak = check_game::<Lowball<SHOWS_A_HIDDEN_CARD>>(&[]).unwrap_err().to_string();
    assert!(leak.contains("view") && leak.contains("deck:"), "{leak}");
    let sample = check_game::<Lowball<SAMPLES_ITS_OWN_HAND>>(&[]).unwrap_err().to_string();
    assert!(sample.contains("another view in its sample"), "{sample}");
}

#[test]
fn eight_seats_with_a_double_pack_and_negative_points_give_true_figures() {
    let agents = ["mc:rollouts=100", "ismcts:iterations=100", "random"];
    let tournament = Tournament::new("lowball", agents).mixed().hands(960).rule("extra", 2);
    let results = tournament.clone().threads(1).run(&registry()).unwrap();
    let summary = results.csv("summary.csv").unwrap();
    assert_eq!(
        tournament.threads(3).run(&registry()).unwrap().csv("summary.csv").unwrap(),
        summary
    );
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        csv::Reader::from_reader(summary.as_bytes()).deserialize().map(Result::unwrap).collect();
    let figure = |row: usize, column: &str| rows[row][column].parse::<f64>().unwrap();
    // Somebody loses three points in each hand, and search plays its lower card.
    assert!(figure(2, "points") < -3.0 / 8.0 && figure(2, "margin_high") < 0.0, "{summary}");
    assert!(figure(0, "margin_low") > 0.0 && figure(1, "margin_low") > 0.0, "{summary}");
}

#[test]
fn a_whole_game_of_negative_points_ends_and_reads_back() {
    let mut game = Match::<Lowball>::game(1, 0);
    while let Some(&card) = game.legal_moves().first() {
        game.play(card).unwrap();
    }
    let scores = game.signed_scores();
    assert!(scores.iter().any(|&score| score <= -5), "{scores:?}");
    assert_eq!(Some(&scores[game.winner().unwrap()]), scores.iter().max());
    assert_eq!(Match::<Lowball>::from_log(&game.to_log(&[])).unwrap().signed_scores(), scores);
}

#[test]
fn a_run_of_a_game_without_a_revision_is_not_reused_unless_it_is_called_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let tournament = Tournament::new("lowball", ["random", "mc:rollouts=4"]).rule("extra", 2);
    let tournament = tournament.hands(16).out(folder.path());
    let ending = |tournament: &Tournament| tournament.run_with(&registry(), |_| {}).unwrap().ending;
    assert_eq!([ending(&tournament), ending(&tournament)], [Ending::Finished, Ending::Finished]);
    assert_eq!(ending(&tournament.unchanged()), Ending::AlreadyFinished);
}

#[test]
fn a_game_is_added_once() {
    let error = registry().game::<Lowball>().err().unwrap().to_string();
    assert!(error.contains("named lowball already"), "{error}");
}
