//! Turns a file's bytes into text, or says why that would be a guess.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

use super::Problem;

/// `legacy` is what the user says that files are in when they are not Unicode.
pub fn decode(bytes: &[u8], legacy: Option<&'static Encoding>) -> Result<String, Problem> {
    let (encoding, mark) = detect(bytes, legacy)?;
    decode_as(encoding, bytes.get(mark..).unwrap_or_default())
}

pub fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, Problem> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(String::from).ok_or(Problem::Damaged {
        encoding: encoding.name(),
    })
}

/// The encoding, and the length of the byte order mark.
pub fn detect(
    bytes: &[u8],
    legacy: Option<&'static Encoding>,
) -> Result<(&'static Encoding, usize), Problem> {
    if let Some(marked) = Encoding::for_bom(bytes) {
        return Ok(marked);
    }
    let encoding = match (unmarked_utf16(bytes), legacy) {
        (Some(encoding), _) => encoding,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ if bytes.contains(&0) => return Err(Problem::Binary),
        (_, Some(encoding)) => encoding,
        _ if is_partly_utf8(bytes) => UTF_8,
        _ => code_page(bytes)?,
    };
    Ok((encoding, 0))
}

/// In alphabets up to Cyrillic every other byte is below 5, which no 8-bit text has.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let bytes = bytes.get(..128).unwrap_or(bytes);
    let small = |first| {
        bytes
            .iter()
            .skip(first)
            .step_by(2)
            .filter(|byte| **byte < 5)
            .count()
    };
    let (even, odd) = (small(0), small(1));
    let encoding = if odd > even { UTF_16LE } else { UTF_16BE };
    (even.max(odd) * 4 > bytes.len() && even.min(odd) * 8 < bytes.len()).then_some(encoding)
}

/// UTF-8 that is cut short or mixed with a code page must not be read as that code page.
fn is_partly_utf8(bytes: &[u8]) -> bool {
    let (mut letters, mut strays) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        letters += chunk
            .valid()
            .chars()
            .filter(|letter| !letter.is_ascii())
            .count();
        strays += chunk.invalid().len();
    }
    let mut lines = bytes.split(|byte| *byte == b'\n');
    letters >= strays || lines.any(|line| !line.is_ascii() && str::from_utf8(line).is_ok())
}

/// Takes a code page only if the detector and the shape of the words agree: Russian words are all
/// bytes above ASCII, and Western ones have a few among plain letters.
fn code_page(bytes: &[u8]) -> Result<&'static Encoding, Problem> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    let (mut russian, mut western, mut lone) = (0, 0, 0);
    let is_letter = |byte: &u8| *byte >= 0xC0 && ![0xD7, 0xF7].contains(byte);
    for word in bytes.split(|byte| !byte.is_ascii_alphabetic() && !is_letter(byte)) {
        match word.iter().filter(|byte| is_letter(byte)).count() {
            0 => {}
            high if high * 3 <= word.len() * 2 => western += 1,
            1 => lone += 1,
            _ => russian += 1,
        }
    }
    let read = |encoding: &'static Encoding| encoding.decode_without_bom_handling(bytes).0;
    let agrees = |encoding| read(encoding) == read(guess);
    // In Windows-1252 these are signs that nobody types, and in DOS's Russian they are words.
    let only_signs =
        russian + western + lone == 0 && !read(WINDOWS_1252).contains(['¨', '¤', 'ˆ', 'ª']);
    if (russian > western || only_signs) && agrees(WINDOWS_1251) {
        Ok(WINDOWS_1251)
    } else if (western > russian || only_signs) && (agrees(WINDOWS_1252) || is_plain_english(bytes))
    {
        Ok(WINDOWS_1252)
    } else {
        Err(Problem::UnknownEncoding {
            guess: guess.name(),
        })
    }
}

/// The detector takes a lone `£5`, `±` or `naïve` for Polish or Latvian.
fn is_plain_english(bytes: &[u8]) -> bool {
    let padded: Vec<char> = format!(" {} ", WINDOWS_1252.decode_without_bom_handling(bytes).0)
        .chars()
        .collect();
    padded.windows(3).all(|around| match *around {
        [before, '£' | '±' | '½' | '¼' | '¾' | '©' | '®', after] => {
            !before.is_alphabetic() && !after.is_alphabetic()
        }
        ['a', 'ï', _] => true,
        [_, sign, _] => sign.is_ascii() || "‘’“”–—…•°\u{a0}".contains(sign),
        _ => false,
    })
}

pub fn is_binary(text: &str) -> bool {
    let is_odd = |c: &char| c.is_control() && !c.is_whitespace() && !"\x1a\x1b".contains(*c);
    text.contains('\0') || text.chars().filter(is_odd).count() > 2 + text.len() / 50
}

#[cfg(test)]
mod tests {
    use encoding_rs::{IBM866, KOI8_R, WINDOWS_1250};

    use super::*;

    const RUSSIAN: &str = "Решение: храним счета в PostgreSQL — «ещё» № 5.";

    #[test]
    fn unicode_is_read_with_or_without_a_mark() {
        for text in [RUSSIAN, "Plain words", "Счета"] {
            for marked in [text.to_owned(), format!("\u{feff}{text}")] {
                let wide =
                    |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
                for bytes in [
                    marked.clone().into_bytes(),
                    wide(u16::to_le_bytes),
                    wide(u16::to_be_bytes),
                ] {
                    assert_eq!(decode(&bytes, None).unwrap(), text);
                }
            }
        }
    }

    #[test]
    fn the_two_windows_code_pages_are_told_apart() {
        for (encoding, text) in [
            (WINDOWS_1251, RUSSIAN),
            (WINDOWS_1251, "The deploy script is owned by Иван Петров."),
            (WINDOWS_1252, "Le café est fermé à Zürich."),
            (WINDOWS_1252, "It’s “done” – for 5 €."),
            (WINDOWS_1252, "A naïve plan costs £30m ± 5."),
        ] {
            assert_eq!(decode(&encoding.encode(text).0, None).unwrap(), text);
        }
    }

    #[test]
    fn another_code_page_is_refused_until_it_is_named() {
        let russian = "Мы храним счета в базе данных и не удаляем их.";
        for (encoding, text) in [
            (KOI8_R, russian),
            (IBM866, russian),
            (WINDOWS_1250, "Zażółć gęślą jaźń, proszę państwa."),
        ] {
            let bytes = encoding.encode(text).0;
            assert!(
                matches!(decode(&bytes, None), Err(Problem::UnknownEncoding { .. })),
                "{encoding:?}"
            );
            assert_eq!(decode(&bytes, Some(encoding)).unwrap(), text);
        }
    }

    #[test]
    fn broken_utf8_is_not_taken_for_a_code_page() {
        let mixed = [&*WINDOWS_1251.encode(RUSSIAN).0, "\nДа\n".as_bytes()].concat();
        for bytes in [&RUSSIAN.as_bytes()[..7], &mixed] {
            assert!(matches!(
                decode(bytes, None),
                Err(Problem::Damaged { encoding: "UTF-8" })
            ));
        }
        assert!(matches!(
            decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None),
            Err(Problem::Binary)
        ));
    }
}
