//! Graphs against plain arithmetic. The Python tests compare them with PyTorch.

use std::collections::HashMap;

use safetensors::{Dtype, tensor::TensorView};
use serde_json::{Value, json};

use super::{Graph, Interface, Scratch, activation::Activation};
use crate::{error::Result, rng::Rng};

// No size is a whole number of blocks or panels.
const INTERFACE: Interface = Interface { game: "test", encoding: 1, inputs: 70, actions: 140 };

fn numbers(count: usize) -> Vec<f32> {
    let mut rng = Rng::new(count as u64);
    (0..count).map(|_| rng.fraction() as f32 * 0.4 - 0.2).collect()
}

fn graph(game: &str, layers: Value) -> Result<Graph> {
    let shapes = [("w", vec![140, 70]), ("b", vec![140]), ("v", vec![140, 140])];
    let data = shapes.each_ref().map(|(_, shape)| {
        Vec::from_iter(numbers(shape.iter().product()).into_iter().flat_map(f32::to_le_bytes))
    });
    let views = shapes.iter().zip(&data).map(|((name, shape), data)| {
        (*name, TensorView::new(Dtype::F32, shape.clone(), data).unwrap())
    });
    let header = json!({"format": 1, "game": game, "encoding": 1, "layers": layers});
    let metadata = HashMap::from([("cardlab".to_owned(), header.to_string())]);
    Graph::parse(&safetensors::serialize(views, Some(metadata)).unwrap(), INTERFACE)
}

#[test]
fn a_pass_is_right_and_its_bits_depend_on_neither_instructions_nor_batch() {
    let layers = json!([
        {"op": "linear", "of": 0, "weight": "w", "bias": "b"},
        {"op": "activation", "of": 1, "function": "relu"},
        {"op": "activation", "of": 2, "function": "tanh"},
        {"op": "add", "of": [2, 3]},
        {"op": "linear", "of": 4, "weight": "v"},
    ]);
    let graph = graph("test", layers).unwrap();
    let mut rng = Rng::new(1);
    let observations: Vec<i8> = (0..130 * 70).map(|_| (rng.below(7) as i8 - 2).max(0)).collect();
    let masks: Vec<bool> = (0..130 * 140).map(|_| rng.below(30) == 0).collect();
    let mut logits = Vec::new();
    let mut scratch = Scratch::default();
    graph.evaluate(&observations, &masks, &mut logits, &mut scratch);

    let [first, bias, second] = [140 * 70, 140, 140 * 140].map(numbers);
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for (row, observation) in observations.chunks(70).enumerate() {
        let inputs: Vec<f32> = observation.iter().map(|&entry| entry.into()).collect();
        let sums = first.chunks(70).zip(&bias).map(|(row, bias)| dot(row, &inputs) + bias);
        let hidden: Vec<f32> = sums.map(|sum| sum.max(0.0) + sum.max(0.0).tanh()).collect();
        graph.pass::<32>(observation, &[true; 140], &mut scratch);
        for action in (0..140).filter(|action| masks[row * 140 + action]) {
            let logit = logits[row * 140 + action];
            assert!((logit - dot(&second[action * 140..], &hidden)).abs() < 1e-4);
            assert_eq!(logit.to_bits(), scratch.results[5][action].to_bits());
        }
    }
}

#[test]
fn activations_agree_with_libm() {
    type Plain = fn(f64) -> f64;
    let cases: [(Activation, Plain); 5] = [
        (Activation::Tanh, libm::tanh),
        (Activation::Elu(0.5), |x| if x < 0.0 { 0.5 * libm::expm1(x) } else { x }),
        (Activation::Silu, |x| x / (1.0 + libm::exp(-x))),
        (Activation::Gelu, |x| x / 2.0 * libm::erfc(-x / libm::sqrt(2.0))),
        (Activation::GeluTanh, |x| {
            x / 2.0 * (1.0 + libm::tanh(0.797_884_560_8 * (x + 0.044_715 * x * x * x)))
        }),
    ];
    let inputs: Vec<f32> = (-1000..=1000).map(|step| (step as f32 / 200.0).powi(3)).collect();
    let mut outputs = inputs.clone();
    for (function, plain) in cases {
        function.apply(&inputs, &mut outputs);
        for (&input, &output) in inputs.iter().zip(&outputs) {
            let error = (output - plain(input.into()) as f32).abs();
            assert!(error < 4e-7 * input.abs().max(1.0), "{function:?}({input}) is off by {error}");
        }
    }
}

#[test]
fn a_graph_that_cannot_run_is_refused_by_its_cause() {
    let cases = [
        (json!({"op": "attention", "of": 0}), "`attention`"),
        (json!({"op": "linear", "of": 1, "weight": "w"}), "layer 1: it reads a later layer"),
        (json!({"op": "linear", "of": 0, "weight": "v"}), "takes 140 inputs, and is given 70"),
        (json!({"op": "linear", "of": 0, "weight": "b"}), "has the shape [140]"),
        (json!({"op": "linear", "of": 0, "weight": "w", "bias": "v"}), "its bias has the shape"),
        (json!({"op": "affine", "of": 0, "weight": "u"}), "there is no tensor"),
        (json!({"op": "normalize", "of": 0, "group": 0, "epsilon": 1, "centred": true}), "takes 0"),
        (json!({"op": "select", "of": [0], "units": [70]}), "there is no unit 70"),
        (json!({"op": "select", "of": [0], "units": []}), "it has 0 units"),
        (json!({"op": "add", "of": [0, 0]}), "has 70 outputs, and test has 140 actions"),
    ];
    for (layer, cause) in cases {
        let error = graph("test", json!([layer])).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(graph("other", json!([])).err().unwrap().to_string().contains("for other, not test"));
}
