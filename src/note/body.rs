//! A note's text on the server: one header line for what the name does not carry, then the text.
//!
//! ```text
//! memory: id=<id>[ kind=<kind>][ status=<status>][ by=<author>][ based_on=<id>+<id>][ source=<source>]
//! ```
//!
//! The header is short and in lower case so that it barely moves the note's embedding and gives
//! the graph no entities. The id makes every text unique, or LightRAG would refuse a repeated one.

use percent_encoding::{percent_decode_str, percent_encode_byte};

use super::{Kind, Note, Status, id, name};

/// `<|endoftext|>` fails a document on 1.4.16, so a word joiner goes between `<` and `|`.
const JOINER: char = '\u{2060}';

impl Note {
    /// The text to send for this note.
    pub fn body(&self, text: &str) -> String {
        let status = self.status.filter(|_| !self.is_retraction());
        let fields = [
            (
                "kind",
                (self.kind != Kind::Fact).then(|| self.kind.as_str().to_owned()),
            ),
            ("status", status.map(|status| status.as_str().to_owned())),
            ("by", self.author.as_deref().map(escape)),
            (
                "based_on",
                (!self.based_on.is_empty()).then(|| id::join(&self.based_on)),
            ),
            (
                "source",
                (name::slug(&self.source) != self.source).then(|| escape(&self.source)),
            ),
        ];
        let mut body = self.header_start();
        for (key, value) in fields {
            body.extend(value.map(|value| format!(" {key}={value}")));
        }
        if self.forgotten {
            // Differs from the note's own text, which may still be on the server.
            return body + " forgotten";
        }
        body + "\n" + &shift_joiners(text, |joiners| joiners + 1)
    }

    /// Takes the header's fields from the start of this note's body, which may be cut anywhere.
    pub fn read_header(&mut self, body: &str) {
        let Some(rest) = body.strip_prefix(&self.header_start()) else {
            return;
        };
        let whole_fields = rest
            .split_once('\n')
            .or_else(|| rest.rsplit_once([' ', '+']));
        for field in whole_fields.unwrap_or_default().0.split(' ') {
            match field.split_once('=').unwrap_or_default() {
                ("kind", kind) => self.kind = Kind::parse(kind).unwrap_or_default(),
                ("status", status) if !self.is_retraction() => self.status = Status::parse(status),
                ("by", author) => self.author = Some(unescape(author)),
                ("based_on", ids) => self.based_on = id::split(ids),
                ("source", source) => self.source = unescape(source),
                _ => {}
            }
        }
    }

    /// The note's own words in any part of its body.
    pub fn text_of(&self, part: &str) -> String {
        if self.id.is_foreign() {
            return part.to_owned();
        }
        let text = match part.strip_prefix(&self.header_start()) {
            Some(rest) => rest.split_once('\n').unwrap_or_default().1,
            None => part,
        };
        shift_joiners(text, |joiners| joiners.saturating_sub(1))
    }

    fn header_start(&self) -> String {
        format!("memory: id={}", self.id)
    }
}

/// Changes the number of joiners in every `<|`, counting those already there so that it reverses.
fn shift_joiners(text: &str, shift: impl Fn(usize) -> usize) -> String {
    let mut shifted = String::with_capacity(text.len());
    let mut parts = text.split('<');
    shifted.extend(parts.next());
    for part in parts {
        shifted.push('<');
        let rest = part.trim_start_matches(JOINER);
        if rest.starts_with('|') {
            let joiners = (part.len() - rest.len()) / JOINER.len_utf8();
            shifted.extend(std::iter::repeat_n(JOINER, shift(joiners)));
            shifted.push_str(rest);
        } else {
            shifted.push_str(part);
        }
    }
    shifted
}

/// Percent-encodes only what would break the line, so that Russian stays readable and short.
fn escape(value: &str) -> String {
    let mut escaped = String::new();
    for c in value.chars() {
        if c.is_whitespace() || c.is_control() || "%+<".contains(c) {
            escaped.extend(c.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn unescape(value: &str) -> String {
    percent_decode_str(value).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use chrono::DateTime;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::note::NoteId;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn name_and_body_give_back_the_note_and_a_cut_body_gives_nothing_false(
            source in "\\PC{1,30}|[a-z %+=\n]{1,20}",
            author in "\\PC{1,20}",
            text in "[a<|\u{2060}\n ]{0,30}|memory: id=k3f9x2abcd by=x\n\\PC{0,30}",
            cut in 0..200usize,
        ) {
            let note = Note {
                date: Some(DateTime::UNIX_EPOCH),
                kind: Kind::Task,
                status: Some(Status::Done),
                author: Some(author),
                based_on: vec![NoteId::foreign("a"), NoteId::foreign("b")],
                ..Note::bare(NoteId::parse("k3f9x2abcd").unwrap(), &source)
            }
            .named();
            let body = note.body(&text);
            prop_assert!(!body.contains("<|"));
            let mut read = Note::from_name(&note.name, "");
            read.read_header(&body.chars().take(cut).collect::<String>());
            prop_assert!(read.author.is_none() || read.author == note.author);
            prop_assert!(note.based_on.starts_with(&read.based_on));
            read.read_header(&body);
            prop_assert_eq!(read.text_of(&body), text);
            prop_assert_eq!(read, note);
        }
    }
}
