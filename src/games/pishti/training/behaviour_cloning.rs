//! Fits the network of styles to the play of their teachers.

use crate::{
    agent::{AgentSpec, Factory, Registry, Surroundings},
    cards::Card,
    cpu::{apply, multiversioned},
    error::Result,
    game::{GameKind, Stakes, Start, Unit, World, shuffled_deck},
    games::pishti::{
        learned::{
            features::{self, Knowledge, STYLE_INPUTS},
            networks::Tempered,
            policy::exp,
            scene::Scene,
            styles::{IMITATED, STYLES, Styles, TEMPERED},
        },
        rules::{JACKS, Pishti, Rules, kind_of},
    },
    learn::network::{Learner, Row, Weights},
    rng::Key,
};

/// It falls to zero in a straight line.
const LEARNING_RATE: f32 = 0.02;
/// The hands in a batch for a style that follows a policy network.
const TEMPERED_HANDS: usize = 24;
/// The share of each choice that is spread over the whole hand, so that no style rules a move out.
const LABEL_SMOOTHING: f32 = 0.001;

pub(super) struct BehaviourCloning {
    pub(super) learner: Learner<64, 16>,
    pub(super) updates: u64,
    /// One for each of [`IMITATED`].
    teachers: Vec<Factory<Pishti>>,
    rules: Rules,
    key: Key,
}

impl BehaviourCloning {
    pub(super) fn new(
        rules: Rules,
        key: Key,
        updates: u64,
        start: Option<&Weights>,
    ) -> Result<Self> {
        let styles = match start.filter(|start| start.has_network("styles")) {
            Some(start) => start.network("styles", STYLE_INPUTS, STYLES)?,
            None => Styles::random(STYLE_INPUTS, STYLES, &mut key.stream()),
        };
        let registry = Registry::new();
        let factory = |agent| {
            registry.factory(
                &AgentSpec::parse(agent, GameKind::of::<Pishti>(), &registry)?,
                &Surroundings::default(),
            )
        };
        let teachers =
            IMITATED.iter().map(|imitated| factory(imitated.agent)).collect::<Result<_>>()?;
        Ok(Self { learner: Learner::new(styles), updates, teachers, rules, key })
    }

    /// Watches each style's teacher play against `own`. A best response needs only the last style,
    /// which is its `opponent`.
    pub(super) fn update(&mut self, update: u64, own: &Tempered, opponent: Option<&Tempered>) {
        let Self { learner, teachers, rules, key, .. } = self;
        let learning_rate = LEARNING_RATE * (1.0 - update as f32 / self.updates as f32);
        learner.update(STYLES, learning_rate, |chunk, styles, gradient| {
            let style = if opponent.is_some() { STYLES - 1 } else { chunk };
            let hands = IMITATED.get(style).map_or(TEMPERED_HANDS, |imitated| imitated.hands);
            // A style with few hands still needs its say in the layers that all share.
            let weight = 1.0 / (hands as f32).sqrt();
            let mut teacher =
                teachers.get(style).map(|teacher| teacher.player().expect("it is built in"));
            let rng = &mut key.with(update).with(chunk as u64).stream();
            for _ in 0..hands {
                let deck = shuffled_deck::<Pishti>(*rules, rng);
                let start = Start::new(rng.below(2));
                let stakes = Stakes::level(Unit::Hand, 1);
                let mut world = World::<Pishti>::deal(*rules, &deck, start, stakes);
                let mut scene = Scene::new(world.state.table);
                while let Some(position) = world.position() {
                    let knowledge = Knowledge {
                        scene: &scene,
                        hand: position.hand(),
                        peeked: position.view.peeked,
                        needs: None,
                    };
                    let is_watched = position.seat == 0 && knowledge.hand.len() > 1;
                    let card = match &mut teacher {
                        _ if !is_watched => own.draw(&knowledge, 1.0, rng),
                        Some(teacher) => {
                            teacher.choose(&position, rng).expect("built-in agents never fail")
                        }
                        None => opponent.unwrap_or(own).draw(
                            &knowledge,
                            TEMPERED[style - IMITATED.len()].0,
                            rng,
                        ),
                    };
                    if is_watched {
                        fit(styles, style, &knowledge, card, weight, gradient);
                    }
                    world.step(card);
                    scene = scene.after(card);
                }
            }
        });
    }
}

/// Adds the gradient of the cross-entropy of one choice.
#[apply(multiversioned)]
fn fit(
    styles: &Styles,
    style: usize,
    knowledge: &Knowledge<'_>,
    played: Card,
    weight: f32,
    gradient: &mut Styles,
) {
    let &Knowledge { scene, hand, peeked, .. } = knowledge;
    let mut passes = [None; 4];
    let mut total = 0.0;
    for (place, card) in passes.iter_mut().zip(hand) {
        let inputs = features::of_style(
            scene,
            card,
            hand.count_of(card.rank_index()),
            !(hand & JACKS).is_empty(),
            peeked,
        );
        let pass = styles.forward(styles.sum(Row::ZERO, &inputs));
        let odds = exp(styles.output(&pass, style));
        total += odds;
        *place = Some((card, inputs, pass, odds));
    }
    let chosen = hand & kind_of(played);
    for (card, inputs, pass, odds) in passes.iter().flatten() {
        let share = f32::from(chosen.contains(*card)) / chosen.len() as f32;
        let target = share + LABEL_SMOOTHING * (1.0 / hand.len() as f32 - share);
        // A softmax leaves the level of its scores free, so a slight pull keeps them near zero.
        let derivative = odds / total - target + 1e-4 * styles.output(pass, style);
        let by_first = styles.backward(pass, &[(style, weight * derivative)], gradient);
        gradient.add_to_inputs(inputs, &by_first);
    }
}
