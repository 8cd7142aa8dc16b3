//! Turns a file's bytes into text, or says why that would be a guess.

use encoding_rs::{Encoding, WINDOWS_1251, WINDOWS_1252};

use super::Problem;
use crate::text::encoding_of;

pub fn decode(bytes: &[u8], named: Option<&'static Encoding>) -> Result<String, Problem> {
    let encoding = trusted_encoding(bytes, named)?;
    match encoding.decode_with_bom_removal(bytes) {
        (text, false) => Ok(text.into_owned()),
        _ => Err(Problem::Damaged {
            encoding: encoding.name(),
        }),
    }
}

/// A code page that nobody named is taken only if it reads as Windows' Russian or Western one does.
pub fn trusted_encoding(
    bytes: &[u8],
    named: Option<&'static Encoding>,
) -> Result<&'static Encoding, Problem> {
    let guess = encoding_of(bytes, named);
    let reads_like = |usual: &'static Encoding| usual.decode(bytes).0 == guess.decode(bytes).0;
    // The detector takes a lone `£5` or `naïve` for Polish or Latvian.
    let is_english = |c: char| c.is_ascii() || "£±½¼¾©®ï‘’“”–—…•°\u{a0}".contains(c);
    match guess.name() {
        name if name.starts_with("UTF") => Ok(guess),
        _ if bytes.contains(&0) => Err(Problem::Binary),
        _ if named.is_some() || reads_like(WINDOWS_1251) || reads_like(WINDOWS_1252) => Ok(guess),
        _ if (WINDOWS_1252.decode(bytes).0.chars()).all(is_english) => Ok(WINDOWS_1252),
        guess => Err(Problem::UnknownEncoding { guess }),
    }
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
