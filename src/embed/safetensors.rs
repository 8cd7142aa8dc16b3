//! Reads a publisher's weights a few rows at a time. The `safetensors` crate wants the whole file
//! in memory, and a multilingual one has 470 MB.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Error;

pub struct Weights {
    path: PathBuf,
    file: File,
    data_start: u64,
    tensors: HashMap<String, Tensor>,
}

/// The file's `__metadata__` has none of these.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Tensor {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let open = || -> io::Result<Self> {
            let (mut file, mut length) = (File::open(path)?, [0; 8]);
            file.read_exact(&mut length)?;
            let length = u64::from_le_bytes(length);
            Ok(Self {
                tensors: serde_json::from_reader(io::BufReader::new((&file).take(length)))?,
                data_start: length.saturating_add(8),
                path: path.to_owned(),
                file,
            })
        };
        open().map_err(|error| Error::file(path, error))
    }

    /// Some rows of a tensor, which must have rows of `width` values, and enough of them.
    pub fn rows(&self, name: &str, rows: Range<usize>, width: usize) -> Result<Vec<f32>, Error> {
        let tensor = (self
            .tensors
            .get(name)
            .or(self.tensors.get(&format!("bert.{name}"))))
        .ok_or_else(|| Error::unsupported(&self.path, format!("{name}: null")))?;
        let value_size = match tensor.dtype.as_str() {
            "F32" => 4,
            "F16" => 2,
            other => return Err(Error::unsupported(&self.path, format!("dtype: {other}"))),
        };
        let [start, end] = tensor.data_offsets;
        let offset = |row: usize| start.saturating_add((row * width * value_size) as u64);
        if tensor.shape.last() != Some(&width) || offset(rows.end) > end {
            let found = format!("{name}: {:?}", tensor.shape);
            return Err(Error::unsupported(&self.path, found));
        }
        let (mut file, mut bytes) = (&self.file, vec![0; rows.len() * width * value_size]);
        file.seek(SeekFrom::Start(
            self.data_start.saturating_add(offset(rows.start)),
        ))
        .and_then(|_| file.read_exact(&mut bytes))
        .map_err(|error| Error::file(&self.path, error))?;
        let half = |bytes: &[u8; 2]| rten_simd::float16::f16_to_f32(u16::from_le_bytes(*bytes));
        Ok(match value_size {
            4 => bytemuck::pod_collect_to_vec(&bytes),
            _ => bytes.as_chunks().0.iter().map(half).collect(),
        })
    }
}
