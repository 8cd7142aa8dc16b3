//! Which encoding a user's file is in.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// `named` is what the user says that files are in when they are not Unicode.
pub fn encoding_of(bytes: &[u8], named: Option<&'static Encoding>) -> &'static Encoding {
    // In alphabets up to Cyrillic every other byte of UTF-16 is below 5, which no 8-bit text has.
    let start = bytes.get(..128).unwrap_or(bytes);
    let small = |first| start.iter().skip(first).step_by(2).filter(|b| **b < 5);
    match (Encoding::for_bom(bytes), named) {
        (Some((marked, _)), _) => marked,
        _ if small(1).count() * 4 > start.len() => UTF_16LE,
        _ if small(0).count() * 4 > start.len() => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        (_, Some(named)) => named,
        _ if bytes.split(|byte| *byte == b'\n').any(is_mostly_utf8) => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        }
    }
}

/// UTF-8 that is cut short, or mixed with a code page, must not be read as that code page.
fn is_mostly_utf8(line: &[u8]) -> bool {
    let valid = line.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let strays: usize = line.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    valid.filter(|letter| !letter.is_ascii()).count() >= strays.max(1)
}
