//! Files of weights: safetensors, with a record of where they came from and a checksum.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::Read,
    path::Path,
};

use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Network;
use crate::{
    error::{Error, Result, refuse},
    text::{hex, printable},
};

const FORMAT: u64 = 1;
/// All of our metadata is JSON under this one key, since the crate writes keys in no fixed order.
const KEY: &str = "cardlab";
const MOST_MEGABYTES: u64 = 64;
/// No training makes a weight this large, and below it no sum in a network can overflow.
const LARGEST_WEIGHT: f32 = 1e6;

/// Where weights came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metadata {
    pub(crate) game: String,
    /// The version of the game's features.
    pub(crate) features: u32,
    /// The command that makes these weights.
    pub(crate) command: String,
    /// The revision of each agent that training played or watched.
    pub(crate) teachers: BTreeMap<String, u32>,
    /// Whatever else a trainer keeps, such as how far it has come.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) notes: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    #[serde(flatten)]
    metadata: Metadata,
    /// Of the metadata and the tensors.
    sha256: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Tensor {
    pub(crate) shape: Vec<usize>,
    pub(crate) values: Vec<f32>,
}

impl Tensor {
    /// `None` unless it holds floats that are finite in 32 bits.
    fn read(view: &TensorView<'_>) -> Option<Self> {
        fn each<const BYTES: usize>(data: &[u8], read: impl Fn([u8; BYTES]) -> f32) -> Vec<f32> {
            data.as_chunks().0.iter().copied().map(read).collect()
        }
        let data = view.data();
        let values = match view.dtype() {
            Dtype::F64 => each(data, |bytes| f64::from_le_bytes(bytes) as f32),
            Dtype::F32 => each(data, f32::from_le_bytes),
            Dtype::BF16 => each(data, |[low, high]| f32::from_le_bytes([0, 0, low, high])),
            Dtype::F16 => each(data, |bytes| from_half(u16::from_le_bytes(bytes))),
            _ => return None,
        };
        let is_finite = values.iter().all(|value| value.is_finite());
        is_finite.then(|| Self { shape: view.shape().to_vec(), values })
    }

    fn bytes(&self) -> Vec<u8> {
        self.values.iter().flat_map(|value| value.to_le_bytes()).collect()
    }
}

fn from_half(bits: u16) -> f32 {
    let size = match bits & 0x7fff {
        0x7c00.. => f32::NAN,
        // The two formats' exponents have biases that are 112 apart.
        size => f32::from_bits(u32::from(size) << 13) * (1u128 << 112) as f32,
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// What a safetensors file holds, whoever wrote it.
pub(crate) struct Contents {
    /// What cardlab says of the tensors, unless that has been lost.
    pub(crate) header: Option<serde_json::Value>,
    pub(crate) tensors: BTreeMap<String, Tensor>,
}

impl Contents {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        if bytes.len() as u64 > MOST_MEGABYTES << 20 {
            refuse!("a file of weights has {MOST_MEGABYTES} MB at most");
        }
        let unreadable =
            |cause| Error::bad_input(format!("this is not a whole safetensors file ({cause})"));
        let (_, layout) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let file = SafeTensors::deserialize(bytes).map_err(unreadable)?;
        let stated = layout.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
        // The library drops metadata unless told, so `save_network` keeps a copy as a tensor.
        let text = stated.map(String::as_bytes).or_else(|| Some(file.tensor(KEY).ok()?.data()));
        let header: Option<serde_json::Value> =
            text.map(serde_json::from_slice).transpose().map_err(damaged)?;
        let format = header.as_ref().and_then(|header| header["format"].as_u64());
        if let Some(format) = format.filter(|&format| format != FORMAT) {
            refuse!("these weights have format {format}, and this cardlab reads format {FORMAT}");
        }
        let mut tensors = BTreeMap::new();
        for (name, view) in file.iter().filter(|&(name, _)| name != KEY) {
            let Some(tensor) = Tensor::read(&view) else {
                refuse!("`{}` holds something other than finite floats", printable(name));
            };
            tensors.insert(name.into(), tensor);
        }
        Ok(Self { header, tensors })
    }

    /// Whether `save_network` wrote it, and not `train`.
    pub(crate) fn has_layers(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header.get("layers").is_some())
    }
}

fn damaged(cause: serde_json::Error) -> Error {
    Error::bad_input(format!("its metadata is damaged ({cause})"))
}

/// Any number of named networks.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Weights {
    pub(crate) metadata: Metadata,
    /// What errors call the file.
    source: String,
    tensors: BTreeMap<String, Tensor>,
}

impl Weights {
    pub(crate) fn new(metadata: Metadata) -> Self {
        Self { metadata, source: "the new weights".into(), tensors: BTreeMap::new() }
    }

    pub(crate) fn insert<const FIRST: usize, const SECOND: usize>(
        &mut self,
        name: &str,
        network: &Network<FIRST, SECOND>,
    ) {
        let mut values = network.rows().flatten().copied();
        for (part, shape) in network.tensors() {
            let values = values.by_ref().take(shape.iter().product()).collect();
            self.tensors.insert(format!("{name}.{part}"), Tensor { shape, values });
        }
        if network.is_squared {
            self.insert_numbers(&format!("{name}.input.power"), &[2.0]);
        }
    }

    pub(crate) fn insert_numbers(&mut self, name: &str, values: &[f32]) {
        self.tensors
            .insert(name.into(), Tensor { shape: vec![values.len()], values: values.to_vec() });
    }

    /// The network called `name`, which must have these sizes.
    pub(crate) fn network<const FIRST: usize, const SECOND: usize>(
        &self,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Network<FIRST, SECOND>> {
        let mut network = Network::zero(inputs, outputs);
        self.fill(name, &mut network)?;
        if network.rows().flatten().any(|weight| weight.abs() > LARGEST_WEIGHT) {
            refuse!("{}: the network `{name}` has a weight beyond {LARGEST_WEIGHT}", self.source);
        }
        Ok(network)
    }

    pub(super) fn fill<const FIRST: usize, const SECOND: usize>(
        &self,
        name: &str,
        network: &mut Network<FIRST, SECOND>,
    ) -> Result<()> {
        let mut values = Vec::new();
        for (part, shape) in network.tensors() {
            values.extend_from_slice(self.numbers(&format!("{name}.{part}"), &shape)?);
        }
        network.rows_mut().flatten().zip(values).for_each(|(weight, value)| *weight = value);
        network.transpose();
        let power = format!("{name}.input.power");
        network.is_squared = self.tensors.contains_key(&power);
        if network.is_squared && self.numbers(&power, &[1])? != [2.0] {
            refuse!("{}: `{power}` can only be 2", self.source);
        }
        Ok(())
    }

    /// Whether there is a network called `name`.
    pub(crate) fn has_network(&self, name: &str) -> bool {
        self.tensors.contains_key(&format!("{name}.input.weight"))
    }

    /// A setting that is stored as one number, and must be above zero.
    pub(crate) fn positive(&self, name: &str) -> Result<f32> {
        match self.numbers(name, &[1])?[0] {
            number @ 1e-6..=LARGEST_WEIGHT => Ok(number),
            number => refuse!(
                "{}: `{name}` is {number}, and not from 0.000001 to {LARGEST_WEIGHT}",
                self.source
            ),
        }
    }

    pub(crate) fn numbers(&self, name: &str, shape: &[usize]) -> Result<&[f32]> {
        match self.tensors.get(name) {
            Some(tensor) if tensor.shape == shape => Ok(&tensor.values),
            Some(tensor) => {
                refuse!("{}: `{name}` has the shape {:?}, not {shape:?}", self.source, tensor.shape)
            }
            None => refuse!("{}: there is no tensor `{name}`", self.source),
        }
    }

    pub(crate) fn checksum(&self) -> String {
        let mut hash = Sha256::new();
        hash.update(serde_json::to_vec(&self.metadata).expect("metadata is plain data"));
        for (name, tensor) in &self.tensors {
            hash.update(name);
            hash.update(tensor.bytes());
        }
        hex(&hash.finalize())
    }

    /// The file. Equal weights give equal bytes.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let header =
            Header { format: FORMAT, metadata: self.metadata.clone(), sha256: self.checksum() };
        let header = serde_json::to_string(&header).expect("metadata is plain data");
        let data: Vec<Vec<u8>> = self.tensors.values().map(Tensor::bytes).collect();
        let views = self.tensors.iter().zip(&data).map(|((name, tensor), data)| {
            (
                name,
                TensorView::new(Dtype::F32, tensor.shape.clone(), data)
                    .expect("a tensor fills its shape"),
            )
        });
        safetensors::serialize(views, Some(HashMap::from([(KEY.to_owned(), header)])))
            .expect("the tensors are valid")
    }

    /// Reads a user's file, which may have been edited. If it still says what it is for, that must
    /// be this version of this game's features.
    pub(crate) fn read(path: &Path, game: &str, features: u32) -> Result<Self> {
        let source = path.display().to_string();
        let read = Self::parse(&read_bytes(path)?, &source).map_err(|error| error.at(&source));
        match read? {
            (weights, Some(_)) => weights.meant_for(game, features),
            (weights, None) => {
                let metadata = Metadata { game: game.into(), features, ..Metadata::default() };
                Ok(Self { metadata, ..weights })
            }
        }
    }

    /// Reads a file that is just as training wrote it, whatever it is for.
    pub(crate) fn read_any(path: &Path) -> Result<Self> {
        Self::unedited(&read_bytes(path)?, &path.display().to_string())
    }

    /// As [`Self::read_any`], for this version of this game's features. Errors call the file
    /// `source`.
    pub(crate) fn from_bytes(
        bytes: &[u8],
        source: &str,
        game: &str,
        features: u32,
    ) -> Result<Self> {
        Self::unedited(bytes, source)?.meant_for(game, features)
    }

    fn meant_for(self, game: &str, features: u32) -> Result<Self> {
        let Self { metadata: found, source, .. } = &self;
        if found.game != game {
            refuse!("{source}: these weights are for {}, not {game}", found.game);
        }
        if found.features != features {
            refuse!(
                "{source}: these weights are for version {} of the features, and this cardlab has \
                 version {features}
To make them again: {}",
                found.features,
                found.command
            );
        }
        Ok(self)
    }

    fn unedited(bytes: &[u8], source: &str) -> Result<Self> {
        match Self::parse(bytes, source).map_err(|error| error.at(source))? {
            (weights, Some(checksum)) if weights.checksum() == checksum => Ok(weights),
            (_, Some(_)) => {
                refuse!("{source}: the file is damaged or edited: it does not match its checksum")
            }
            (_, None) => refuse!(
                "{source}: `cardlab train` did not make this file: its metadata has no `{KEY}`"
            ),
        }
    }

    /// The weights, and the checksum that their metadata has, if they have any.
    fn parse(bytes: &[u8], source: &str) -> Result<(Self, Option<String>)> {
        let contents = Contents::parse(bytes)?;
        if contents.has_layers() {
            refuse!("`save_network` made this file, so it plays as `network:weights=FILE`");
        }
        let header = contents.header.map(Header::deserialize).transpose().map_err(damaged)?;
        let checksum = header.as_ref().map(|header| header.sha256.clone());
        let metadata = header.map(|header| header.metadata).unwrap_or_default();
        Ok((Self { metadata, source: source.into(), tensors: contents.tensors }, checksum))
    }
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut bytes));
    read.map_err(|cause| Error::unreadable(path, &cause)).and(Ok(bytes))
}
