//! What a table between rounds is worth under perfect play.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use rustc_hash::FxHashMap;

use super::{
    features::{VERSION, features, key},
    network::{Network, WEIGHTS},
    table::{ROUNDS, Table},
};
use crate::{
    error::{Result, refuse},
    learn::network::Weights,
};

/// What a file of these weights says that it is for.
pub(super) const NAME: &str = "the solver of pishti";
/// No fitting makes a weight this large, and below it no sum can overflow.
const LARGEST_WEIGHT: f32 = 1e3;

/// A network for the tables before each round but the first, last round first. Each gives the
/// margin that the first seat has still to gain.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Value {
    pub(super) networks: Vec<Network>,
}

/// The tensor of the network at this place.
fn tensor(place: usize) -> String {
    format!("round{}", ROUNDS - place)
}

impl Value {
    /// The one in a file, or else the built-in one, which a process reads only once.
    pub(super) fn load(path: Option<&Path>) -> Result<Arc<Self>> {
        static BUILT_IN: OnceLock<Result<Arc<Value>>> = OnceLock::new();
        let read = |weights: Result<Weights>| Self::read(&weights?, ROUNDS - 1).map(Arc::new);
        let built_in = || {
            let bytes = include_bytes!("value.safetensors");
            read(Weights::from_bytes(bytes, "the built-in value", NAME, VERSION))
        };
        match path {
            Some(path) => read(Weights::read(path, NAME, VERSION)),
            None => BUILT_IN.get_or_init(built_in).clone(),
        }
    }

    /// The networks of the last `count` rounds.
    pub(super) fn read(weights: &Weights, count: usize) -> Result<Self> {
        let network = |place| {
            let numbers = weights.numbers(&tensor(place), &[WEIGHTS])?;
            if numbers.iter().any(|weight| weight.abs() > LARGEST_WEIGHT) {
                refuse!("the solver's `{}` has a weight beyond {LARGEST_WEIGHT}", tensor(place));
            }
            Ok(Network(Box::new(std::array::from_fn(|index| numbers[index]))))
        };
        Ok(Self { networks: (0..count).map(network).collect::<Result<_>>()? })
    }

    pub(super) fn write(&self, weights: &mut Weights) {
        for (place, network) in self.networks.iter().enumerate() {
            weights.insert_numbers(&tensor(place), &network.0[..]);
        }
    }

    /// The first seat's margin for the whole hand.
    pub(super) fn margin(&self, table: &Table) -> f32 {
        if table.is_over() {
            let [first, dealer] = table.final_points();
            return f32::from(first) - f32::from(dealer);
        }
        table.margin_so_far() + self.to_come(table)
    }

    fn to_come(&self, table: &Table) -> f32 {
        self.networks[ROUNDS - 1 - table.round()].output(&features(table))
    }
}

/// A [`Value`] for the ends of one round, which asks the network once for tables that look alike.
pub(super) struct Memo<'a> {
    value: &'a Value,
    known: FxHashMap<u64, f32>,
}

impl<'a> Memo<'a> {
    pub(super) fn new(value: &'a Value) -> Self {
        Self { value, known: FxHashMap::default() }
    }

    #[inline(always)]
    pub(super) fn margin(&mut self, table: &Table) -> f32 {
        if table.is_over() {
            return self.value.margin(table);
        }
        let to_come = self.known.entry(key(table)).or_insert_with(|| self.value.to_come(table));
        table.margin_so_far() + *to_come
    }
}
