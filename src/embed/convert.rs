//! Turns a sentence-transformers folder into a model file, with its weights rounded to bytes.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::kernels::LANES;
use super::model_file::{FORMAT, Header, write_section};
use super::safetensors::Weights;
use super::tokenizer::{self, Method, Piece, Rules};
use super::vector::quantise;
use super::{Error, ModelId};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const LIMITS: &str = "sentence_bert_config.json";
const POOLING: &str = "1_Pooling/config.json";
pub const FILES: [&str; 5] = [CONFIG, TOKENIZER, WEIGHTS, LIMITS, POOLING];

const WORDS_AT_ONCE: usize = 4096;

/// Sizes are 16-bit so that no product of them overflows.
#[derive(Deserialize)]
struct Config {
    hidden_size: u16,
    intermediate_size: u16,
    num_attention_heads: u16,
    num_hidden_layers: u16,
    max_position_embeddings: u16,
    vocab_size: u32,
    layer_norm_eps: f32,
}

#[derive(Deserialize)]
struct Family {
    model_type: String,
    hidden_act: Option<String>,
}

#[derive(Deserialize)]
struct Limits {
    max_seq_length: u16,
}

#[derive(Deserialize)]
struct Pooling {
    pooling_mode_cls_token: bool,
}

#[derive(Deserialize)]
struct TokenizerFile {
    normalizer: Option<Normalizer>,
    model: Pieces,
}

#[derive(Default, Deserialize)]
struct Normalizer {
    lowercase: Option<bool>,
    strip_accents: Option<bool>,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Pieces {
    WordPiece { vocab: HashMap<String, u32> },
    Unigram { vocab: Vec<(String, f32)> },
}

/// Writes `target` whole or not at all.
pub fn convert(folder: &Path, target: &Path) -> Result<(), Error> {
    let config = read_config(&folder.join(CONFIG))?;
    let (rules, vocabulary) = read_tokenizer(&folder.join(TOKENIZER), config.vocab_size)?;
    let limit = optional::<Limits>(&folder.join(LIMITS))?.map_or(u16::MAX, |l| l.max_seq_length);
    let pooling = optional::<Pooling>(&folder.join(POOLING))?;
    let header = Header {
        format: FORMAT,
        id: identity(folder)?,
        width: config.hidden_size.into(),
        heads: config.num_attention_heads.into(),
        layers: config.num_hidden_layers.into(),
        words: config.vocab_size as usize,
        max_tokens: limit.min(config.max_position_embeddings).max(3).into(),
        epsilon: config.layer_norm_eps,
        first_token_only: pooling.is_some_and(|pooling| pooling.pooling_mode_cls_token),
        tokenizer: rules,
    };
    let unwritable = |error: io::Error| Error::file(target, error);
    let draft = target.with_extension("draft");
    let mut output = Output {
        weights: Weights::open(&folder.join(WEIGHTS))?,
        file: BufWriter::new(File::create(&draft).map_err(unwritable)?),
        target,
    };
    output.section(&serde_json::to_vec(&header).map_err(|error| unwritable(error.into()))?)?;
    output.section(&vocabulary)?;
    output.write_encoder(&header, config.intermediate_size.into())?;
    output.write_word_table(&header)?;
    (output.file.flush())
        .and_then(|()| output.file.get_ref().sync_all())
        .and_then(|()| fs::rename(&draft, target))
        .map_err(unwritable)
}

fn read_config(path: &Path) -> Result<Config, Error> {
    let family: Family = read_json(path)?;
    let activation = family.hidden_act.unwrap_or_default();
    if family.model_type != "bert" {
        return Err(Error::unsupported(
            path,
            format!("model_type: {}", family.model_type),
        ));
    }
    if !activation.starts_with("gelu") {
        return Err(Error::unsupported(
            path,
            format!("hidden_act: {activation}"),
        ));
    }
    let config: Config = read_json(path)?;
    let sizes = [
        ("hidden_size", config.hidden_size, LANES as u16),
        (
            "hidden_size",
            config.hidden_size,
            config.num_attention_heads,
        ),
        ("intermediate_size", config.intermediate_size, LANES as u16),
    ];
    match (sizes.iter()).find(|(_, size, part)| *size == 0 || !size.is_multiple_of(*part)) {
        Some((name, size, _)) => Err(Error::unsupported(path, format!("{name}: {size}"))),
        None => Ok(config),
    }
}

fn read_tokenizer(path: &Path, words: u32) -> Result<(Rules, Vec<u8>), Error> {
    let file: TokenizerFile = read_json(path)?;
    let normalizer = file.normalizer.unwrap_or_default();
    let lowercase = normalizer.lowercase.unwrap_or(false);
    let (method, special, mut pieces): (_, _, Vec<_>) = match file.model {
        Pieces::WordPiece { vocab } => (
            Method::WordPiece {
                lowercase,
                strip_accents: normalizer.strip_accents.unwrap_or(lowercase),
            },
            ["[CLS]", "[SEP]", "[UNK]"],
            (vocab.into_iter())
                .map(|(text, id)| (text, Piece { id, score: 0.0 }))
                .collect(),
        ),
        Pieces::Unigram { vocab } => (
            Method::Unigram,
            ["<s>", "</s>", "<unk>"],
            (vocab.into_iter().zip(0..))
                .map(|((text, score), id)| (text, Piece { id, score }))
                .collect(),
        ),
    };
    pieces.retain(|(_, piece)| piece.id < words);
    // They leave the vocabulary, so that a note which quotes one is still only text.
    let [first, last, unknown] = special.map(|name| {
        let place = pieces.iter().position(|(text, _)| text == name);
        let id = place.map(|place| pieces.swap_remove(place).1.id);
        id.ok_or_else(|| Error::unsupported(path, format!("{name}: null")))
    });
    let rules = Rules {
        method,
        first: first?,
        last: last?,
        unknown: unknown?,
    };
    let vocabulary = tokenizer::vocabulary(pieces).map_err(|error| Error::file(path, error))?;
    Ok((rules, vocabulary))
}

/// The same files give the same id wherever they lie, so moving a model costs no embedding.
fn identity(folder: &Path) -> Result<ModelId, Error> {
    let mut all = crc32fast::Hasher::new_with_initial(FORMAT);
    for path in FILES
        .map(|name| folder.join(name))
        .iter()
        .filter(|path| path.exists())
    {
        read_in_parts(path, |part| all.update(part))?;
    }
    Ok(ModelId(all.finalize()))
}

pub fn sha256(path: &Path) -> Result<String, Error> {
    let mut digest = Sha256::new();
    read_in_parts(path, |part| digest.update(part))?;
    Ok(crate::text::hex(&digest.finalize()))
}

fn read_in_parts(path: &Path, mut take: impl FnMut(&[u8])) -> Result<(), Error> {
    let mut read = || -> io::Result<()> {
        let mut file = io::BufReader::with_capacity(1 << 20, File::open(path)?);
        while let part @ [_, ..] = io::BufRead::fill_buf(&mut file)? {
            let length = part.len();
            take(part);
            io::BufRead::consume(&mut file, length);
        }
        Ok(())
    };
    read().map_err(|error| Error::file(path, error))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = fs::read(path).map_err(|error| Error::file(path, error))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    serde_json::from_str(&text).map_err(|error| Error::file(path, error))
}

fn optional<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    path.exists().then(|| read_json(path)).transpose()
}

struct Output<'a> {
    weights: Weights,
    file: BufWriter<File>,
    target: &'a Path,
}

impl Output<'_> {
    /// In the order of `Encoder::read`.
    fn write_encoder(&mut self, header: &Header, wide: usize) -> Result<(), Error> {
        let width = header.width;
        let table =
            |name, rows| (self.weights).rows(&format!("embeddings.{name}.weight"), rows, width);
        let mut positions = table("position_embeddings", 0..header.max_tokens)?;
        // A text is never one of a pair, so every token has the first type.
        let token_type = table("token_type_embeddings", 0..1)?;
        for (value, addend) in positions.iter_mut().zip(token_type.iter().cycle()) {
            *value += addend;
        }
        self.section(bytemuck::cast_slice(&positions))?;
        self.norm("embeddings.LayerNorm", width)?;
        for layer in 0..header.layers {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let projections =
                ["query", "key", "value"].map(|p| name(&format!("attention.self.{p}")));
            self.linear(&projections, width, width)?;
            self.linear(&[name("attention.output.dense")], width, width)?;
            self.norm(&name("attention.output.LayerNorm"), width)?;
            self.linear(&[name("intermediate.dense")], width, wide)?;
            self.linear(&[name("output.dense")], wide, width)?;
            self.norm(&name("output.LayerNorm"), width)?;
        }
        Ok(())
    }

    fn write_word_table(&mut self, header: &Header) -> Result<(), Error> {
        for start in (0..header.words).step_by(WORDS_AT_ONCE) {
            let words = start..header.words.min(start + WORDS_AT_ONCE);
            let rows =
                (self.weights).rows("embeddings.word_embeddings.weight", words, header.width)?;
            for row in rows.chunks_exact(header.width) {
                let (step, values) = quantise(row);
                let mut section = step.to_le_bytes().to_vec();
                section.extend(values.map(i8::cast_unsigned));
                self.section(&section)?;
            }
        }
        Ok(())
    }

    /// Several layers with one input become one layer with all their outputs.
    fn linear(&mut self, names: &[String], inputs: usize, outputs: usize) -> Result<(), Error> {
        let (mut steps, mut bias, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for name in names {
            bias.extend(self.weights.rows(&format!("{name}.bias"), 0..1, outputs)?);
            let rows = self
                .weights
                .rows(&format!("{name}.weight"), 0..outputs, inputs)?;
            for (step, values) in rows.chunks_exact(inputs).map(quantise) {
                steps.push(step);
                weights.extend(values);
            }
        }
        self.section(bytemuck::cast_slice(&steps))?;
        self.section(bytemuck::cast_slice(&bias))?;
        self.section(bytemuck::cast_slice(&weights))
    }

    fn norm(&mut self, name: &str, width: usize) -> Result<(), Error> {
        ["weight", "bias"].iter().try_for_each(|part| {
            let values = self.weights.rows(&format!("{name}.{part}"), 0..1, width)?;
            self.section(bytemuck::cast_slice(&values))
        })
    }

    fn section(&mut self, bytes: &[u8]) -> Result<(), Error> {
        write_section(&mut self.file, bytes).map_err(|error| Error::file(self.target, error))
    }
}
