//! Choices that a teacher has labelled, and the gradient of a policy on them.

use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    game::{Stakes, Start, Unit, World, shuffled_deck},
    games::pishti::{
        learned::{
            features::Knowledge,
            networks::Tempered,
            policy::{Choice, PolicyNetwork},
            scene::{CHOICES, Scene},
        },
        rules::{Pishti, ROUND, Rules, one_of_each_kind},
    },
    learn::network::Row,
    rng::Rng,
};

/// One table in this many comes of loose play, and one in this many has each rule changed.
const LOOSE_TABLES: usize = 4;
const VARIANT_TABLES: usize = 16;
/// A smaller derivative does not pay for a backward pass.
const LEAST_DERIVATIVE: f32 = 0.003;

/// What a teacher says of one choice, in bytes: each kind's probability, and then the square root
/// of its regret, which tells small losses apart.
#[derive(Debug, Clone, Copy)]
pub(super) struct Label(pub(super) [[u8; 4]; 2]);

impl Label {
    const ROOT_PARTS: f32 = 64.0;

    pub(super) fn new(probabilities: [f32; 4], regrets: [f32; 4]) -> Self {
        Self([
            probabilities.map(|probability| (255.0 * probability + 0.5) as u8),
            regrets.map(|regret| (Self::ROOT_PARTS * regret.sqrt() + 0.5) as u8),
        ])
    }

    #[inline(always)]
    fn probabilities(self) -> [f32; 4] {
        let [a, b, c, d] = self.0[0].map(f32::from);
        let total = ((a + b) + (c + d)).max(1.0);
        [a / total, b / total, c / total, d / total]
    }

    #[inline(always)]
    fn regrets(self) -> [f32; 4] {
        self.0[1].map(|root| f32::from(root) / Self::ROOT_PARTS).map(|root| root * root)
    }
}

/// One choice of a round.
pub(super) struct Lesson {
    hand: CardSet,
    /// This round's, up to `turn`.
    moves: [Card; CHOICES],
    turn: u8,
    /// The seat that learns, if only one does. It changes with each deal.
    pupil: u8,
    pub(super) label: Label,
}

impl Lesson {
    pub(super) fn is_of_pupil(&self) -> bool {
        self.turn % 2 == self.pupil
    }
}

/// Lessons from one table.
pub(super) struct Course {
    pub(super) world: World<Pishti>,
    pub(super) lessons: Vec<Lesson>,
}

impl Course {
    /// At the table that `policy` plays to in some `rounds`. It has no lessons yet.
    pub(super) fn after(rounds: usize, policy: &Tempered, rng: &mut Rng) -> Self {
        let mut rules = Rules::default();
        rules.jack_on_single ^= rng.below(VARIANT_TABLES) == 0;
        rules.last_card_pishti ^= rng.below(VARIANT_TABLES) == 0;
        let looseness = if rng.below(LOOSE_TABLES) == 0 { 12.0 } else { 1.5 };
        let deck = shuffled_deck::<Pishti>(rules, rng);
        let stakes = Stakes::level(Unit::Hand, 1);
        let mut world = World::<Pishti>::deal(rules, &deck, Start::new(1), stakes);
        let mut scene = Scene::new(world.state.table);
        while let Some(position) = world.position()
            && position.moves.len() < rounds * usize::from(ROUND)
        {
            let card = policy.draw(&Knowledge::plain(&scene, position.hand()), looseness, rng);
            world.step(card);
            scene = scene.after(card);
        }
        Self { world, lessons: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn scene_after(&self, moves: &[Card]) -> Scene {
        let mut scene = Scene::new(self.world.state.table);
        for &card in moves {
            scene = scene.after(card);
        }
        scene
    }

    /// Plays the round on some deals, by the labels, but with a share of random moves. `label` is
    /// told the round's moves, the hand, and whether that is the pupil's.
    pub(super) fn play(
        &mut self,
        deals: usize,
        exploration: f64,
        rng: &mut Rng,
        label: &mut dyn FnMut(&[Card], CardSet, bool) -> Label,
    ) {
        let unseen = CardSet::STANDARD - self.world.state.table.shown;
        let mut cards: Vec<Card> = unseen.into_iter().collect();
        for pupil in [0, 1].into_iter().cycle().take(deals) {
            rng.shuffle(&mut cards);
            let mut hands = [&cards[..4], &cards[4..8]].map(CardSet::from_iter);
            let mut moves = [cards[0]; CHOICES];
            for turn in 0..CHOICES {
                let hand = hands[turn % 2];
                let kinds = one_of_each_kind(hand);
                let mut place = rng.below(kinds.len());
                if kinds.len() > 1 {
                    let label = label(&moves[..turn], hand, turn % 2 == usize::from(pupil));
                    self.lessons.push(Lesson { hand, moves, turn: turn as u8, pupil, label });
                    if rng.fraction() >= exploration {
                        let drawn = rng.weighted(label.0[0].map(f64::from));
                        place = drawn.filter(|&drawn| drawn < kinds.len()).unwrap_or(place);
                    }
                }
                moves[turn] = kinds.nth(place);
                hands[turn % 2] = hand.without(moves[turn]);
            }
        }
    }
}

/// The weights of the two parts of a loss: the cross-entropy to a label's probabilities, and the
/// regret to expect.
#[derive(Clone, Copy)]
pub(super) struct Loss {
    pub(super) imitation: f32,
    pub(super) regret: f32,
}

#[apply(multiversioned)]
pub(super) fn add_gradient(
    (network, temperature): (&PolicyNetwork, f32),
    (course, lesson): (&Course, &Lesson),
    loss: Loss,
    gradient: &mut PolicyNetwork,
) {
    let scene = course.scene_after(&lesson.moves[..lesson.turn.into()]);
    let mut choice = Choice::unscored(&Knowledge::plain(&scene, lesson.hand));
    let shared = network.sum(Row::ZERO, &choice.position);
    let mut passes = [None; 4];
    for (index, place) in passes[..choice.count].iter_mut().enumerate() {
        let pass = network.forward(network.sum(shared, &choice.moves[index]));
        choice.scores[index] = network.output(place.insert(pass), 0);
    }
    let own = choice.chances(temperature);
    let wanted = lesson.label.probabilities();
    let regrets = lesson.label.regrets();
    let mean: f32 = (0..4).map(|index| own[index] * regrets[index]).sum();
    let mut derivatives = [0.0f32; 4];
    let mut steepest = 0;
    for index in 0..choice.count {
        let derivative = loss.imitation * (own[index] - wanted[index])
            + loss.regret * own[index] * (regrets[index] - mean);
        derivatives[index] = if derivative.abs() < LEAST_DERIVATIVE { 0.0 } else { derivative };
        if derivative.abs() > derivatives[steepest].abs() {
            steepest = index;
        }
    }
    // They must cancel exactly, or all scores drift off together.
    derivatives[steepest] -= derivatives.iter().sum::<f32>();
    if derivatives[steepest] == 0.0 {
        return;
    }
    let mut by_shared = Row::ZERO;
    for index in 0..choice.count {
        if let Some(pass) = passes[index].as_ref().filter(|_| derivatives[index] != 0.0) {
            let delta = network.backward(pass, &[(0, derivatives[index])], gradient);
            // The last feature names the rank, which equilibrium play has no use for.
            let features = &choice.moves[index];
            gradient.add_to_inputs(&features[..features.len() - 1], &delta);
            by_shared.add(&delta);
        }
    }
    gradient.add_to_inputs(&choice.position, &by_shared);
}
