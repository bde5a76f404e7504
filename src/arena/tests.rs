use crate::{
    agent::Registry,
    experiment::{Proposal, Schedule, Typed},
};

#[test]
fn a_mixed_table_evens_out_seats_and_neighbours() {
    for agents in 2..=5 {
        let draft = Proposal {
            game: Typed::from(&"pits"),
            agents: vec![Typed::from(&"random"); agents],
            mixed: Some(Typed::from(&true)),
            ..Proposal::default()
        };
        let table = &Schedule::new(&draft.resolve(&Registry::new()).unwrap().0).tables[0];
        let mut seated = vec![[0; 5]; agents];
        let mut follows = vec![vec![0; agents]; agents];
        for deal in 0..500 {
            for seating in (0..5).map(|rotation| table.seating(deal, rotation, 5).map(usize::from))
            {
                (0..5).for_each(|seat| seated[seating[seat]][seat] += 1);
                follows[seating[0]][seating[1]] += 1;
            }
            if agents == 5 || (deal + 1).is_multiple_of(agents as u64) {
                assert!(seated.iter().flatten().all(|&count| count == seated[0][0]), "{seated:?}");
                let pairs = || {
                    (0..agents)
                        .flat_map(|a| (0..agents).filter(move |&b| a != b).map(move |b| (a, b)))
                        .map(|(a, b)| follows[a][b])
                };
                assert!(
                    pairs().max().unwrap() - pairs().min().unwrap() <= 1,
                    "{agents} agents, deal {deal}: {follows:?}"
                );
            }
        }
    }
}
