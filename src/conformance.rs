//! One suite of checks that every game must pass.

use std::collections::HashSet;

use crate::{
    cards::{Card, CardBag},
    error::{Error, Result},
    game::{Game, GameExt, Goal, MAX_SEATS, Match, Position, Unit, World},
    protocol::PositionBuf,
    rng::Rng,
    text::spaced,
};

/// How many matches are played, and the most hands of each.
const MATCHES: u64 = 12;
const HANDS: usize = 3;
const MOST_POINTS: i32 = 10_000;

macro_rules! require {
    ($holds:expr, $($fault:tt)*) => {
        if !$holds {
            return Err(Error::failed(format!($($fault)*)));
        }
    };
}

/// Tests a game in random play under these rule options: its legal moves, that no view shows a
/// hidden card, its sampling, and that its positions and logs read back.
///
/// ```
/// cardlab::check_game::<cardlab::Pishti>(&[("face_down", "taker")])?;
/// # Ok::<(), cardlab::Error>(())
/// ```
///
/// # Errors
///
/// With the first fault that it finds, and the deck and moves that lead there.
pub fn check_game<G: Game>(rules: &[(&str, &str)]) -> Result<()> {
    check_shape::<G>()?;
    let mut rng = Rng::new(0);
    for deal in 0..MATCHES {
        let builder = rules
            .iter()
            .fold(Match::<G>::builder(), |builder, (key, value)| builder.rule(key, value));
        let mut game = builder.unit(Unit::Game).deal(deal).start()?;
        while !game.is_over() && game.hand_number() < HANDS {
            let deck = game.hands().last().map_or(Vec::new(), |(_, deck)| deck.to_vec());
            let world = game.world_mut();
            check_hand(world, &deck, &mut rng).map_err(|why| {
                let moves: Vec<String> = world.moves().iter().map(ToString::to_string).collect();
                why.hint(format_args!("deck: {}\nmoves: {}", spaced(&deck), moves.join(", ")))
            })?;
            game.next_hand();
        }
        let read = Match::<G>::from_log(&game.to_log(&[]))
            .map_err(|why| why.at("its log does not replay"))?;
        require!(read.to_log(&[]) == game.to_log(&[]), "its log replays to another game");
    }
    Ok(())
}

/// What can be told without playing.
pub(crate) fn check_shape<G: Game>() -> Result<()> {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    let name = G::NAME;
    require!(
        !name.is_empty() && name.bytes().all(is_plain),
        "`{name}` cannot name a game: use a to z, digits and -"
    );
    require!((2..=MAX_SEATS).contains(&G::SEATS), "{name} must have from 2 to {MAX_SEATS} seats");
    require!(
        G::SIDES >= 2 && G::SEATS.is_multiple_of(G::SIDES),
        "{name} must have two sides or more, of equal size"
    );
    require!(G::FIRST_DEALER < G::SEATS, "the `FIRST_DEALER` of {name} is no seat");
    require!(
        (1..=256).contains(&G::deck(G::Rules::default()).len()),
        "the deck of {name} must have 1 to 256 cards"
    );
    require!(
        ["carried", "places"].contains(&G::CARRIED),
        "the `CARRIED` of {name} must be `carried` or `places`"
    );
    let mut keys = HashSet::new();
    for option in G::known_options() {
        require!(
            keys.insert(option.name),
            "{name} has the option `{}` twice; every game has `target`",
            option.name
        );
        option
            .parse(&option.default.to_string())
            .map_err(|why| why.at(format_args!("a default of {name}")))?;
    }
    Ok(())
}

fn check_hand<G: Game>(world: &mut World<G>, deck: &[Card], rng: &mut Rng) -> Result<()> {
    require!(!world.is_over(), "the hand is over before its first move");
    let goal = Goal::new::<G>(world.stakes);
    let mut settled = None;
    while let Some(position) = world.position() {
        require!(position.seat < G::SEATS, "`to_move` names seat {}", position.seat);
        require!(
            position.view == G::view(&world.state, position.seat),
            "`mover_view` is not the mover's `view`"
        );
        check_moves(&position, rng)?;
        let watcher = rng.below(G::SEATS);
        check_sample(world, watcher, deck, rng)?;
        check_secrecy(world, watcher, deck, rng)?;
        if rng.below(16 + position.moves.len()) < 2 {
            check_json(&position)?;
        }
        settled = settled.or_else(|| world.is_settled().then(|| goal.rewards::<G>(&world.state)));
        let mv = G::random_move(position.view, rng);
        require!(
            position.legal_moves().contains(&mv),
            "`random_move` gives {mv}, which is illegal"
        );
        require!(world.has_room(), "the hand has more moves than its `History` has room for");
        world.step(mv);
    }
    let points = &G::all_points(&world.state)[..G::SEATS];
    require!(
        points.iter().all(|points| points.abs() <= MOST_POINTS),
        "the points {points:?} are past {MOST_POINTS}"
    );
    require!(
        points.chunks(G::SIDES).all(|same| *same == points[..G::SIDES]),
        "partners' points differ: {points:?}"
    );
    require!(world.is_settled(), "a hand that is over is not settled");
    require!(
        settled.is_none_or(|early| early == goal.rewards::<G>(&world.state)),
        "the rewards changed after `is_settled`"
    );
    Ok(())
}

fn check_moves<G: Game>(position: &Position<'_, G>, rng: &mut Rng) -> Result<()> {
    let legal = position.legal_moves();
    require!(!legal.is_empty(), "seat {} is to move, and has no legal move", position.seat);
    let mut texts = HashSet::new();
    for &mv in &legal {
        let text = mv.to_string();
        require!(
            !text.is_empty() && !text.contains([',', ';']),
            "`{text}` cannot be typed in a list of moves"
        );
        require!(texts.insert(text.to_lowercase()), "two legal moves are written `{text}`");
        require!(G::check(position.view, mv).is_ok(), "`check` refuses the legal move {mv}");
    }
    let mv = legal[rng.below(legal.len())];
    for text in [mv.to_string(), format!(" {mv}  ").to_uppercase()] {
        require!(
            G::read_move(position.view, &text) == Ok(mv),
            "`{text}` is not read as the move {mv}"
        );
    }
    let mut listed = Vec::new();
    G::short_list(position.view, &mut listed);
    let keys: HashSet<u32> = listed.iter().map(|candidate| candidate.key).collect();
    require!(
        !listed.is_empty() && keys.len() == listed.len(),
        "the short list needs distinct keys: {listed:?}"
    );
    require!(
        listed.iter().all(|candidate| legal.contains(&candidate.mv)),
        "the short list has an illegal move"
    );
    Ok(())
}

fn cards_held<G: Game>(state: &G::State) -> Vec<Vec<Card>> {
    (0..G::SEATS).map(|seat| G::view(state, seat).hand.into_iter().collect()).collect()
}

fn check_sample<G: Game>(
    world: &World<G>,
    seat: usize,
    deck: &[Card],
    rng: &mut Rng,
) -> Result<()> {
    let position = world.position_of(seat);
    let sizes = |state: &G::State| cards_held::<G>(state).iter().map(Vec::len).collect::<Vec<_>>();
    require!(
        position.counts() == sizes(&world.state),
        "seat {seat} is wrong about how many cards the seats hold"
    );
    let unseen = position.unseen();
    for guess in [G::sample(position.view, seat, rng), G::ROLLOUT.sampler(position.view, seat)(rng)]
    {
        require!(
            G::view(&guess, seat) == position.view,
            "seat {seat} has another view in its sample {guess:?}"
        );
        require!(
            sizes(&guess) == sizes(&world.state),
            "the hands of seat {seat}'s sample have other sizes: {guess:?}"
        );
        let mut left: CardBag = deck.iter().copied().collect();
        for (other, cards) in cards_held::<G>(&guess).into_iter().enumerate() {
            for card in cards {
                require!(
                    left.remove(card),
                    "seat {seat}'s sample has more of {card} than the deck: {guess:?}"
                );
                let may_hold = unseen.contains(card)
                    || G::view(&world.state, other).hand.into_iter().any(|held| held == card);
                require!(
                    may_hold,
                    "seat {seat}'s sample gives seat {other} the {card}, which it has seen \
                     elsewhere"
                );
            }
        }
    }
    Ok(())
}

/// Swaps two cards that a seat has not seen. If the same moves are legal, it must know the same.
fn check_secrecy<G: Game>(
    world: &World<G>,
    seat: usize,
    deck: &[Card],
    rng: &mut Rng,
) -> Result<()> {
    let position = world.position_of(seat);
    let named = position.moves.iter().flat_map(|&mv| G::cards_of(mv)).chain(position.view.peeked);
    let unseen = position.unseen() - position.hand() - named.collect();
    let places: Vec<usize> =
        (0..deck.len()).filter(|&place| unseen.contains(deck[place])).collect();
    if places.len() < 2 {
        return Ok(());
    }
    let [first, second] = [(); 2].map(|()| places[rng.below(places.len())]);
    let mut swapped = deck.to_vec();
    swapped.swap(first, second);
    if G::check_deck(world.rules, &swapped).is_err() {
        return Ok(());
    }
    let mut other = world.rewound(&swapped);
    let mut real = world.rewound(deck);
    for turn in 0..=world.moves().len() {
        // Who is to move may itself tell of a card, as when the holder of the lowest one leads.
        if other.to_move() != real.to_move()
            || other.position_of(seat).view.hand != real.position_of(seat).view.hand
        {
            return Ok(());
        }
        if let Some(&mv) = world.moves().get(turn) {
            let Ok(()) = other.play(mv) else { return Ok(()) };
            real.step(mv);
        }
    }
    require!(
        other.position_of(seat).view == position.view,
        "seat {seat}'s view changes if the unseen {} and {} change places: a card that it has \
         seen belongs in `View::peeked`, and one that it has not stays out of the `Table`",
        deck[first],
        deck[second]
    );
    Ok(())
}

fn check_json<G: Game>(position: &Position<'_, G>) -> Result<()> {
    let line = position.to_json(0);
    let read: PositionBuf<G> =
        line.parse().map_err(|why: Error| why.at("its position in JSON is refused").hint(&line))?;
    require!(
        read.position().key() == position.key(),
        "its own cards and the moves do not settle a seat's view: {line}"
    );
    Ok(())
}
