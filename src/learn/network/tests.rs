use super::*;
use crate::cpu::{apply, multiversioned};

type Small = Network<96, 16>;

#[inline(always)]
fn evaluate(network: &Small, on: &[u16]) -> f32 {
    network.output(&network.forward(network.sum(Row::ZERO, on)), 1)
}

/// Half the squared error, whose gradient is added.
#[inline(always)]
fn descend(network: &Small, on: &[u16], target: f32, gradient: &mut Small) -> f32 {
    let activations = network.forward(network.sum(Row::ZERO, on));
    let error = network.output(&activations, 1) - target;
    let delta = network.backward(&activations, &[(1, error)], gradient);
    gradient.add_to_inputs(on, &delta);
    error * error / 2.0
}

/// Trains on exclusive or, one case to a chunk, and returns the last loss.
fn train(learner: &mut Learner<96, 16>, updates: usize) -> f32 {
    let case = |case: usize, network: &Small, gradient: &mut Small| {
        let left = case as u16 / 2;
        let right = case as u16 % 2;
        descend(network, &[left, 2 + right], f32::from(left ^ right), gradient)
    };
    (0..updates).fold(0.0, |_, _| learner.update(4, 0.01, case).iter().sum())
}

fn learner() -> Learner<96, 16> {
    Learner::new(Small::random(4, 2, &mut Rng::new(1)).squared(true))
}

fn stored(learner: &Learner<96, 16>) -> Weights {
    let mut weights =
        Weights::new(Metadata { game: "pits".into(), features: 3, ..Metadata::default() });
    learner.save("policy", &mut weights);
    weights
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    for is_squared in [false, true] {
        let mut network = learner().network.squared(is_squared);
        // A new network's units are too small for their squares to show.
        network.inputs.iter_mut().for_each(|row| row.0 = row.0.map(|weight| 4.0 * weight));
        assert_true_gradient(&network);
    }
}

fn assert_true_gradient(network: &Small) {
    let mut gradient = network.zeroed();
    let loss = descend(network, &[0, 3], 1.0, &mut gradient);
    let mut moved = 0;
    for (index, &delta) in gradient.rows().flatten().enumerate() {
        // A unit may switch off on one side.
        let measured = [1e-4, -1e-4].map(|nudge| {
            let mut nudged = network.clone();
            *nudged.rows_mut().flatten().nth(index).unwrap() += nudge;
            ((evaluate(&nudged, &[0, 3]) - 1.0).powi(2) / 2.0 - loss) / nudge
        });
        assert!(
            measured.iter().any(|side| (side - delta).abs() < 5e-3),
            "{index}: {measured:?} against {delta}"
        );
        moved += usize::from(delta.abs() > 1e-2);
    }
    assert!(moved > 100, "{moved}");
}

#[test]
fn vector_instructions_change_no_bit() {
    #[apply(multiversioned)]
    fn fast(network: &Small, on: &[u16], gradient: &mut Small) -> [f32; 2] {
        [evaluate(network, on), descend(network, on, 1.0, gradient)]
    }
    let network = learner().network;
    for on in [&[0, 2][..], &[1, 3], &[0, 1, 2, 3]] {
        let [mut by_vectors, mut portably] = [Small::zero(4, 2), Small::zero(4, 2)];
        let portable = [evaluate(&network, on), descend(&network, on, 1.0, &mut portably)];
        assert_eq!(
            fast(&network, on, &mut by_vectors).map(f32::to_bits),
            portable.map(f32::to_bits)
        );
        assert!(by_vectors == portably && portably != Small::zero(4, 2));
    }
}

#[test]
fn training_gives_the_same_bytes_on_any_threads_and_after_a_restore() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut whole = learner();
    let mut first_half = learner();
    let mut second_half = learner();
    assert!(pool(1).install(|| train(&mut whole, 200)) < 1e-4);
    pool(3).install(|| train(&mut first_half, 100));
    let checkpoint =
        Weights::from_bytes(&stored(&first_half).to_bytes(), "checkpoint", "pits", 3).unwrap();
    second_half.restore("policy", &checkpoint).unwrap();
    pool(2).install(|| train(&mut second_half, 100));
    assert!(stored(&whole).to_bytes() == stored(&second_half).to_bytes());
}

#[test]
fn a_wrong_or_damaged_file_is_refused_by_name() {
    let bytes = stored(&learner()).to_bytes();
    let refusal = |bytes: &[u8], game, features, inputs| {
        let weights = Weights::from_bytes(bytes, "mine.safetensors", game, features);
        let error = weights
            .and_then(|weights| weights.network::<96, 16>("policy", inputs, 2))
            .unwrap_err()
            .to_string();
        assert!(error.starts_with("mine.safetensors: "), "{error}");
        error
    };
    assert!(refusal(&bytes, "pishti", 3, 4).contains("for pits, not pishti"));
    assert!(refusal(&bytes, "pits", 4, 4).contains("version 3 of the features"));
    assert!(refusal(&bytes, "pits", 3, 5).contains("shape [4, 96], not [5, 96]"));
    for length in [0, 7, 100, bytes.len() - 1] {
        assert!(refusal(&bytes[..length], "pits", 3, 4).contains("not a whole safetensors file"));
    }
    let mut flipped = bytes.clone();
    flipped[bytes.len() - 40] ^= 1;
    assert!(refusal(&flipped, "pits", 3, 4).contains("checksum"));
    let mut later = bytes.clone();
    later[bytes.windows(9).position(|text| text == br#"format\":"#).unwrap() + 9] = b'2';
    assert!(refusal(&later, "pits", 3, 4).contains("format 2"));
}
