//! `network`, with no Python.

use std::collections::HashMap;

use safetensors::{Dtype, tensor::TensorView};
use serde_json::json;

use crate::harness::{Lab, number};

/// One layer that gives each rank of Pishti this logit while it is on top of the pile.
fn matcher(logit: f32) -> Vec<u8> {
    let encoding = cardlab::Encoding::of::<cardlab::Pishti>();
    let (_, top) = encoding.fields.iter().find(|(name, _)| *name == "top").unwrap();
    let mut weights = vec![0.0; 15 * encoding.size];
    (0..13).for_each(|rank| weights[rank * encoding.size + top.start + rank] = logit);
    let data: Vec<u8> = weights.into_iter().flat_map(f32::to_le_bytes).collect();
    let tensor = TensorView::new(Dtype::F32, vec![15, encoding.size], &data).unwrap();
    let layers = json!([{"op": "linear", "of": 0, "weight": "weight"}]);
    let header = json!({"format": 1, "game": "pishti", "encoding": 1, "layers": layers});
    let metadata = HashMap::from([("cardlab".to_owned(), header.to_string())]);
    safetensors::serialize([("weight", tensor)], Some(metadata)).unwrap()
}

#[test]
fn a_network_plays_advises_and_rolls_out_and_its_file_is_recorded() {
    let lab = Lab::new();
    lab.write("My-Net.safetensors", matcher(20.0));
    let network = "network:weights=My-Net.safetensors";
    let run = format!("tournament pishti {network} --against random --hands 200");
    lab.run(&format!("{run} --threads 1 --out one")).ok();
    lab.run(&format!("{run} --threads 3 --out three")).ok();
    assert_eq!(lab.read("one/summary.csv"), lab.read("three/summary.csv"));
    assert!(number(&lab.rows("one/summary.csv")[0], "margin_low") > 3.0);

    let position = "--game pishti --table 7d --hand '3h 7c 9s Kd'";
    let advice = lab.run(&format!("advise --json --agent {network} {position}")).ok();
    assert!(advice.find("7c") < advice.find("3h") && advice.contains("7c"), "{advice}");

    let search = format!("mc:rollouts=2,rollout={network}");
    lab.run(&format!("tournament pishti {search} random --hands 2 --out search")).ok();
    lab.run("reproduce search").ok();
    assert!(lab.read("search/manifest.json").contains("\"rollout.weights\": \"sha256:"));

    lab.write("My-Net.safetensors", matcher(1.0));
    lab.run(&format!("{run} --out one")).fails(2, &["`weights`", "--force"]);
    lab.run("tournament pishti network random").fails(2, &["network:weights=FILE"]);
    lab.run("tournament pishti mc:rollout=exec:sh random").fails(2, &["`rollout`"]);
    lab.run("tournament pishti mc:rollout=ismcts:rollout=cheat random").fails(2, &["`cheat`"]);
}
