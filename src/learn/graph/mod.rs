//! A user's network from observations to logits, as `save_network` writes it in Python.

mod activation;
mod layer;
mod linear;
#[cfg(test)]
mod tests;

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use layer::{Layer, Materials, StoredLayer};
use linear::Sums;
use multiversion::{multiversion, target::target_cfg_f};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::network::{Contents, read_bytes};
use crate::{
    error::{Error, Result, refuse},
    game::Encode,
    text::printable,
};

/// The most units in all layers, and the most floats that their weights may take.
const UNIT_LIMIT: usize = 1 << 20;
const SIZE_LIMIT: usize = 1 << 26;
/// A pass takes as many rows as have this many units.
const PASS_UNITS: usize = 1 << 21;

#[derive(Deserialize)]
struct Header {
    game: String,
    encoding: u32,
    layers: Vec<StoredLayer>,
}

/// What a network must fit.
#[derive(Clone, Copy)]
struct Interface {
    game: &'static str,
    encoding: u32,
    inputs: usize,
    actions: usize,
}

pub(crate) struct Graph {
    interface: Interface,
    layers: Vec<Layer>,
    pass_rows: usize,
}

/// One thread's room for passes.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The observations, and then each layer's result.
    results: Vec<Vec<f32>>,
    sums: Sums,
}

impl Graph {
    pub(crate) fn load<G: Encode>(path: &Path) -> Result<Arc<Self>> {
        let interface = Interface {
            game: G::NAME,
            encoding: G::ENCODING_VERSION,
            inputs: G::OBSERVATION_SIZE,
            actions: G::ACTIONS,
        };
        Self::shared(&read_bytes(path)?, interface).map_err(|why| why.at(path.display()))
    }

    /// Threads share one copy of a file's weights, which then stays in their cache.
    fn shared(bytes: &[u8], interface: Interface) -> Result<Arc<Self>> {
        static IN_USE: Mutex<Vec<([u8; 32], Weak<Graph>)>> = Mutex::new(Vec::new());
        let hash: [u8; 32] = Sha256::digest(bytes).into();
        let graph = Arc::new(Self::parse(bytes, interface)?);
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|(_, graph)| graph.strong_count() > 0);
        if let Some(known) = in_use.iter().find(|it| it.0 == hash).and_then(|it| it.1.upgrade()) {
            return Ok(known);
        }
        in_use.push((hash, Arc::downgrade(&graph)));
        Ok(graph)
    }

    fn parse(bytes: &[u8], interface: Interface) -> Result<Self> {
        let contents = Contents::parse(bytes)?;
        let Some(header) = contents.header.as_ref().filter(|_| contents.has_layers()) else {
            refuse!(
                "`cardlab.save_network` did not make this file; one from `train` or `exploit` \
                 plays as `learned:weights=FILE`"
            );
        };
        let header = Header::deserialize(header).map_err(|cause| {
            Error::bad_input(format!("its layers cannot be run: {}", printable(&cause.to_string())))
        })?;
        let Interface { game, encoding, inputs, actions } = interface;
        if header.game != game {
            refuse!("this network is for {}, not {game}", printable(&header.game));
        }
        if header.encoding != encoding {
            refuse!(
                "this network is for version {} of the encoding, and this cardlab has version \
                 {encoding}",
                header.encoding
            );
        }
        let mut widths = vec![inputs];
        let mut layers = Vec::new();
        let mut units = inputs;
        let mut size = 0;
        for stored in header.layers {
            let layer =
                Layer::new(stored, &Materials { tensors: &contents.tensors, widths: &widths })
                    .map_err(|why| why.at(format_args!("layer {}", widths.len())))?;
            units += layer.width;
            size += layer.size();
            if units > UNIT_LIMIT || size > SIZE_LIMIT {
                refuse!("a network may have {UNIT_LIMIT} units and {SIZE_LIMIT} weights at most");
            }
            widths.push(layer.width);
            layers.push(layer);
        }
        let outputs = layers.last().map_or(0, |layer| layer.width);
        if outputs != actions {
            refuse!("this network has {outputs} outputs, and {game} has {actions} actions");
        }
        Ok(Self { interface, layers, pass_rows: PASS_UNITS / units })
    }

    /// Leaves in `logits` a row for each observation, which is right for the legal actions.
    pub(crate) fn evaluate(
        &self,
        observations: &[i8],
        masks: &[bool],
        logits: &mut Vec<f32>,
        scratch: &mut Scratch,
    ) {
        let Interface { inputs, actions, .. } = self.interface;
        scratch.results.resize_with(self.layers.len() + 1, Vec::new);
        logits.clear();
        let masks = masks.chunks(self.pass_rows * actions);
        for (observations, masks) in observations.chunks(self.pass_rows * inputs).zip(masks) {
            pass_on_best_registers(self, observations, masks, scratch);
            logits.extend(&scratch.results[self.layers.len()]);
        }
    }

    #[inline(always)]
    fn pass<const STRIP: usize>(&self, observations: &[i8], masks: &[bool], scratch: &mut Scratch) {
        let Scratch { results, sums } = scratch;
        let rows = observations.len() / self.interface.inputs;
        results[0].resize(observations.len(), 0.0);
        for (unit, &entry) in results[0].iter_mut().zip(observations) {
            *unit = entry.into();
        }
        for (layer, number) in self.layers.iter().zip(1..) {
            let (earlier, later) = results.split_at_mut(number);
            let wanted = if number == self.layers.len() { masks } else { &[] };
            later[0].resize(rows * layer.width, 0.0);
            layer.apply::<STRIP>(earlier, wanted, &mut later[0], sums);
        }
    }
}

/// Unlike other hot code, this gains much from the widest vectors, and needs fused multiply-adds.
#[multiversion(targets(
    "x86_64+avx512f+avx2+fma+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"
))]
fn pass_on_best_registers(
    graph: &Graph,
    observations: &[i8],
    masks: &[bool],
    scratch: &mut Scratch,
) {
    if target_cfg_f!(target_feature = "avx512f") {
        graph.pass::<128>(observations, masks, scratch);
    } else {
        graph.pass::<64>(observations, masks, scratch);
    }
}
