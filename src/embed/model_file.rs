//! A converted model: one file of sections, each with its length and checksum.
//!
//! The header comes first, then the vocabulary, the encoder, and one section for each row of the
//! word table. Those are all of one size and stay on the disk, since a text needs only a few.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::tokenizer::Rules;
use super::{Error, ModelId};

/// Raise it when the layout or the vectors change: models are then pulled, and notes embedded, anew.
pub const FORMAT: u32 = 1;
/// The length and the checksum.
const FRAME: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub id: ModelId,
    pub width: usize,
    pub heads: usize,
    pub layers: usize,
    pub words: usize,
    pub max_tokens: usize,
    pub epsilon: f32,
    /// A text's vector is its first token's, rather than the mean of all.
    pub first_token_only: bool,
    pub tokenizer: Rules,
}

pub fn write_section(file: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    file.write_all(&length.to_le_bytes())?;
    file.write_all(&crc32fast::hash(bytes).to_le_bytes())?;
    file.write_all(bytes)
}

pub struct Sections {
    path: PathBuf,
    file: File,
    size: u64,
    buffer: Vec<u8>,
}

impl Sections {
    pub fn open(path: &Path) -> Result<(Header, Self), Error> {
        let file = File::open(path).map_err(|error| Error::file(path, error))?;
        let mut sections = Self {
            path: path.to_owned(),
            size: file.metadata().map_or(0, |metadata| metadata.len()),
            file,
            buffer: Vec::new(),
        };
        match serde_json::from_slice::<Header>(sections.bytes()?) {
            Ok(header) if header.format == FORMAT => Ok((header, sections)),
            _ => Err(sections.damaged()),
        }
    }

    /// The next section.
    pub fn bytes(&mut self) -> Result<&[u8], Error> {
        let mut frame = [[0; 4]; 2];
        let framed = self.file.read_exact(frame.as_flattened_mut());
        let [length, checksum] = frame.map(u32::from_le_bytes);
        if framed.is_err() || u64::from(length) > self.size {
            return Err(self.damaged());
        }
        if self.buffer.len() != length as usize {
            self.buffer = vec![0; length as usize];
        }
        let read = self.file.read_exact(&mut self.buffer);
        // No section is empty, and a stretch of zeros would pass for one that is.
        match read.is_ok() && length > 0 && crc32fast::hash(&self.buffer) == checksum {
            true => Ok(&self.buffer),
            false => Err(self.damaged()),
        }
    }

    pub fn floats(&mut self) -> Result<Vec<f32>, Error> {
        self.bytes().map(bytemuck::pod_collect_to_vec)
    }

    /// The rest of the file.
    pub fn into_word_table(mut self, header: &Header) -> Result<WordTable, Error> {
        let row_size = (FRAME + size_of::<f32>() + header.width) as u64;
        match self.file.stream_position() {
            Ok(start) if start + row_size * header.words as u64 == self.size => Ok(WordTable {
                sections: self,
                start,
                row_size,
            }),
            _ => Err(self.damaged()),
        }
    }

    pub fn damaged(&self) -> Error {
        Error::Damaged {
            path: self.path.clone(),
        }
    }
}

pub struct WordTable {
    sections: Sections,
    start: u64,
    row_size: u64,
}

impl WordTable {
    /// A row's section is a step, and then each value as a number of steps.
    pub fn append_row(&mut self, word: u32, rows: &mut Vec<f32>) -> Result<(), Error> {
        let place = SeekFrom::Start(self.start + u64::from(word) * self.row_size);
        (self.sections.file.seek(place)).map_err(|_| self.sections.damaged())?;
        if let Some((step, values)) = self.sections.bytes()?.split_first_chunk() {
            let step = f32::from_le_bytes(*step);
            rows.extend(values.iter().map(|value| f32::from(*value as i8) * step));
        }
        Ok(())
    }
}
