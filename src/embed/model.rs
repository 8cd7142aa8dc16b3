//! A loaded model.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::encoder::Encoder;
use super::model_file::{Header, Sections, WordTable};
use super::tokenizer::Tokenizer;
use super::{Error, Vector};

/// Vectors can be compared only if their models have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelId(pub u32);

pub struct Model {
    header: Header,
    tokenizer: Tokenizer,
    encoder: Encoder,
    words: Mutex<WordTable>,
}

impl Model {
    pub(super) fn load(path: &Path) -> Result<Self, Error> {
        let (header, mut file) = Sections::open(path)?;
        let tokenizer = Tokenizer::new(header.tokenizer.clone(), file.bytes()?.to_vec());
        Ok(Self {
            tokenizer: tokenizer.ok_or_else(|| file.damaged())?,
            encoder: Encoder::read(&header, &mut file)?,
            words: Mutex::new(file.into_word_table(&header)?),
            header,
        })
    }

    pub fn id(&self) -> ModelId {
        self.header.id
    }

    /// Takes milliseconds, so it is not for an async thread. A long text counts by its start.
    pub fn embed(&self, text: &str) -> Result<Vector, Error> {
        let width = self.header.width;
        let mut tokens = self.rows(self.tokenizer.encode(text, self.header.max_tokens))?;
        self.encoder.encode(&mut tokens);
        let (sum, others) = tokens.split_at_mut(width);
        if !self.header.first_token_only {
            for token in others.chunks_exact(width) {
                (sum.iter_mut().zip(token)).for_each(|(sum, value)| *sum += value);
            }
        }
        Ok(Vector::new(sum))
    }

    /// Reads the whole word table, which loading leaves on the disk.
    pub(super) fn verify(&self) -> Result<(), Error> {
        (0..self.header.words as u32).try_for_each(|word| self.rows([word]).map(drop))
    }

    fn rows(&self, words: impl IntoIterator<Item = u32>) -> Result<Vec<f32>, Error> {
        let mut table = self.words.lock().unwrap_or_else(PoisonError::into_inner);
        let mut rows = Vec::new();
        for word in words {
            table.append_row(word, &mut rows)?;
        }
        Ok(rows)
    }
}
