//! A program that uses every public item of version 0.1.0. It is never edited, and must keep passing.

use std::{collections::HashSet, fmt::Debug, hash::Hash, process::ExitCode};

use cardlab::{
    Agent, Card, CardSet, Cards, Error, Game, Meld, Pishti, Pits, PitsMove, Position, Registry, Results, Rng,
    Tournament, World,
};

/// Plays a world out, and then any move.
struct Sampler;

impl<G: Game> Agent<G> for Sampler {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        let copy: Position<G> = *position;
        assert!(copy.seat() < G::SEATS && copy.dealer() < G::SEATS && !G::NAME.is_empty());
        assert_eq!((position.scores().len(), position.target()), (G::SEATS, Some(3)));
        assert!(!position.hand().is_empty() && position.moves().len() < 400 && !format!("{position:?}").is_empty());
        let first: World<G> = position.sample(rng);
        let mut world = first;
        while world.to_move().is_some() {
            assert_eq!(world.points(), None);
            let moves: Vec<G::Move> = world.legal_moves();
            world.play(moves[rng.below(moves.len())]).unwrap();
        }
        let legal = position.legal_moves();
        let refusal: Error = world.play(legal[0]).unwrap_err();
        assert_eq!((refusal.exit_status(), refusal.to_string().as_str()), (2, "the hand is over"));
        assert!(first.legal_moves() == legal && !format!("{first:?} {}", legal[0]).is_empty());
        let points: Vec<u32> = world.points().unwrap();
        legal[points[position.seat()] as usize % legal.len()]
    }
}

struct Matcher;

impl Agent<Pishti> for Matcher {
    fn choose(&mut self, position: &Position<Pishti>, _: &mut Rng) -> Card {
        let (pile, unseen): (Vec<Card>, CardSet) = (position.pile(), position.unseen());
        assert!((unseen & position.hand()).is_empty());
        let top = pile.last().map(|card| card.rank_letter());
        position.hand().into_iter().max_by_key(|card| Some(card.rank_letter()) == top).unwrap()
    }
}

struct Shedder;

impl Agent<Pits> for Shedder {
    fn choose(&mut self, position: &Position<Pits>, _: &mut Rng) -> PitsMove {
        let (beat, counts): (Option<Meld>, Vec<usize>) = (position.beat(), position.counts());
        assert_eq!(counts[position.seat()], position.hand().len());
        assert!(position.unseen().len() <= counts.iter().sum());
        let merit = |mv: &PitsMove| match *mv {
            PitsMove::Play(meld) => {
                let size: u8 = meld.width() * meld.length();
                assert!(beat.is_none_or(|beat| meld.beats(beat)) && meld.declared().len() == meld.cards().len());
                (size, meld.is_natural(), meld.is_suited(), meld.to_string())
            }
            PitsMove::Give(card) | PitsMove::Take(card) => (0, false, false, card.to_string()),
            PitsMove::Pass => Default::default(),
            _ => unreachable!(),
        };
        position.legal_moves().into_iter().max_by_key(merit).unwrap()
    }
}

fn registry() -> Result<Registry, Error> {
    let boxed: Box<dyn Agent<Pits>> = Box::new(Shedder);
    drop(boxed);
    Registry::default()
        .add::<Pishti, _>("sampler", 1, "samples", || Sampler)?
        .add::<Pits, Sampler>("sampler", 1, "samples", || Sampler)?
        .add("mine", 2, "matches", || Matcher)?
        .add("mine", 2, "sheds", || Shedder)
}

#[test]
fn its_agents_play_the_same_games() {
    let registry = registry().unwrap().clone();
    let pishti = Tournament::new("pishti", ["mine", "sampler"]).against(["greedy"]).games(20).rule("target", 3);
    let results: Results = pishti.clone().seed(5).threads(2).run(&registry).unwrap();
    assert_eq!(["mine", "sampler"].map(|agent| results.figure(agent, "greedy", "points")), [Some(15.65), Some(8.75)]);
    assert_eq!(results.figure("mine", "greedy", "no such column"), None);
    assert!(results.clone().to_string().contains(&results.verdict()) && !format!("{results:?} {pishti:?}").is_empty());
    assert!(results.csv("ratings.csv").unwrap().starts_with("agent,elo,elo_low,elo_high"));
    assert_eq!(results.csv("absent.csv"), None);

    let pits = Tournament::new("pits", ["mine", "sampler"]).mixed().hands(7).games(10).rule("target", "3");
    let results = pits.run(&registry).unwrap();
    assert_eq!(["mine", "sampler"].map(|agent| results.figure(agent, "field", "points")), [Some(1.12), Some(2.0)]);
    let error: Box<dyn std::error::Error> = Tournament::new("pits", ["x"]).run(&Registry::new()).unwrap_err().into();
    assert!(error.to_string().contains("`x`"));
}

#[test]
fn its_cards_and_streams_are_the_same() {
    let [ten, joker]: [Card; 2] = ["10♦", "xb"].map(|text| text.parse().unwrap());
    assert!(ten < joker && (ten.rank_letter(), ten.suit_letter()) == ('T', 'd'));
    let (both, one): (CardSet, CardSet) = ([joker, ten].into_iter().collect(), [ten].iter().collect());
    let mut set = (both - one) | CardSet::default();
    set |= one;
    set -= both & one;
    let mut cards: Cards = set.into_iter();
    assert_eq!((cards.clone().count(), cards.next(), set.len(), set.contains(joker)), (1, Some(joker), 1, true));
    assert_eq!(format!("{both} {both:?} {ten:?}"), "Td Xb [Td Xb] Td");
    assert_eq!(HashSet::from([both, one, both]).len(), 2);

    let mut rng = Rng::new(1);
    assert_eq!((rng.clone().word(), rng.below(1000), rng.fraction()), (10147425124879122838, 550, 0.392058954611027));
}

#[test]
fn its_types_keep_their_traits() {
    fn value<T: Copy + Eq + Debug + Send + Sync>() {}
    fn key<T: Copy + Eq + Hash + Debug + std::fmt::Display + Send + Sync>() {}
    fn copied<T: Copy + Debug + Send + Sync>() {}
    fn shared<T: Clone + Send + Sync>() {}
    fn compared<T: Eq>() {}
    fn generic<G: Game>() {
        fn sent<T: Copy + Debug + Send>() {}
        sent::<World<G>>();
        value::<G::Move>();
    }
    let _: [fn(); 3] = [value::<Pishti>, value::<Pits>, generic::<Pits>];
    let _: [fn(); 4] = [key::<Card>, key::<CardSet>, key::<Meld>, key::<PitsMove>];
    let _: [fn(); 2] = [copied::<World<Pishti>>, copied::<Position<'static, Pits>>];
    let _: [fn(); 6] = [
        shared::<Registry>,
        shared::<Tournament>,
        shared::<Results>,
        shared::<Rng>,
        shared::<Error>,
        compared::<Error>,
    ];
    let _: fn(&Registry) -> ExitCode = cardlab::main;
}
