//! Reads a JSONL file of any size a line at a time, in whatever encoding a shell saved it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::{Problem, decode};

/// Room for the largest note with every character escaped, in UTF-16.
const MAX_LINE_BYTES: usize = 16 << 20;
const SAMPLE_BYTES: u64 = 1 << 20;

pub struct Lines {
    /// `None` once reading has failed.
    reader: Option<BufReader<File>>,
    encoding: &'static Encoding,
}

impl Lines {
    pub fn new(file: &File, legacy: Option<&'static Encoding>) -> Result<Self, Problem> {
        let mut file = file.try_clone()?;
        let mut sample = Vec::new();
        file.rewind()?;
        if (&file).take(SAMPLE_BYTES).read_to_end(&mut sample)? as u64 == SAMPLE_BYTES {
            // The cut may fall inside a character.
            let whole = sample.iter().rposition(u8::is_ascii);
            sample.truncate(whole.unwrap_or_default());
        }
        let (encoding, mark) = decode::detect(&sample, legacy)?;
        file.seek(SeekFrom::Start(mark as u64))?;
        Ok(Self {
            reader: Some(BufReader::new(file)),
            encoding,
        })
    }
}

impl Iterator for Lines {
    type Item = Result<String, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let newline: &[u8] = match self.encoding {
            encoding if encoding == UTF_16LE => b"\n\0",
            encoding if encoding == UTF_16BE => b"\0\n",
            _ => b"\n",
        };
        match read_line(self.reader.as_mut()?, newline) {
            Ok(line) if line.is_empty() => None,
            Ok(line) if line.len() > MAX_LINE_BYTES => Some(Err(Problem::TooLarge {
                mebibytes: MAX_LINE_BYTES >> 20,
            })),
            Ok(line) => Some(decode::decode_as(self.encoding, &line)),
            Err(error) => {
                self.reader = None;
                Some(Err(error.into()))
            }
        }
    }
}

/// Reads to the end of the line, and keeps little more than the limit of it.
fn read_line(reader: &mut impl BufRead, newline: &[u8]) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    while reader.take(SAMPLE_BYTES).read_until(b'\n', &mut line)? > 0 {
        let rest_of_unit = line.len() % newline.len();
        reader.take(rest_of_unit as u64).read_to_end(&mut line)?;
        if line.ends_with(newline) {
            break;
        }
        line.truncate(MAX_LINE_BYTES + 2);
    }
    Ok(line)
}
