//! Private keys in PEM, OpenSSH, PGP or PuTTY form: whole, cut short, quoted or on one line.

use super::{Hit, from, is_wordlike, run};

const DASHES: &str = "-----";
const PUTTY: &str = "Private-Lines: ";
const HEADERS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];
/// Key material comes in lines of 64 characters or more, and few words are a third of that.
const FULL_LINE: usize = 24;

pub fn find(text: &str) -> Vec<Hit> {
    let mut hits: Vec<Hit> = Vec::new();
    let mut starts: Vec<_> = text
        .match_indices("-----BEGIN ")
        .chain(text.match_indices(PUTTY))
        .collect();
    starts.sort_unstable();
    for (start, opening) in starts {
        if hits.last().is_some_and(|last| start < last.bytes.end) {
            continue;
        }
        let rest = from(text, start + opening.len());
        let after = match opening {
            PUTTY => after_material(rest.trim_start_matches(|c: char| c.is_ascii_digit())),
            _ => after_label(rest).and_then(after_body),
        };
        hits.extend(after.map(|after| Hit {
            kind: "private-key",
            bytes: start..text.len() - after.len(),
        }));
    }
    hits
}

fn after_label(text: &str) -> Option<&str> {
    let label = run(text, |c| {
        c.is_ascii_uppercase() || c.is_ascii_digit() || c == ' '
    });
    from(text, label.len())
        .strip_prefix(DASHES)
        .filter(|_| label.contains("PRIVATE KEY"))
}

/// `None` if no key follows, as in a note about the format.
fn after_body(text: &str) -> Option<&str> {
    let (body, rest) = text.split_once(DASHES).unwrap_or((text, ""));
    let holds_key = || {
        body.split(|c| !is_base64(c)).any(is_full_line)
            || (body.contains(is_base64)
                && body
                    .trim()
                    .chars()
                    .all(|c| is_base64(c) || "\r\n\\".contains(c))
                && !body.starts_with(' '))
    };
    match rest.strip_prefix("END ").and_then(after_label) {
        Some(after) if holds_key() => Some(after),
        _ => after_material(body).map(|after| from(text, body.len() - after.len())),
    }
}

/// Where base 64 gives way to prose, for a key without its closing line.
fn after_material(text: &str) -> Option<&str> {
    let mut rest = skip_gap(text);
    // A key has few headers, and the bound keeps a flood of them from being read again and again.
    for _ in HEADERS {
        if HEADERS.iter().any(|header| rest.starts_with(header)) {
            let header = rest.chars().take(200).take_while(|c| !"\n\\".contains(*c));
            rest = skip_gap(from(rest, header.map(char::len_utf8).sum()));
        }
    }
    let mut after = None;
    loop {
        let line = run(rest, is_base64);
        rest = from(rest, line.len());
        if !is_full_line(line) {
            let ends_line =
                rest.is_empty() || rest.starts_with(['\n', '\r', '\\', '"', '.', '…', '`']);
            let is_last = ends_line && !is_wordlike(line) && (after.is_some() || line.len() >= 8);
            return if is_last { Some(rest) } else { after };
        }
        after = Some(rest);
        rest = skip_gap(rest);
    }
}

/// What stands between the lines of a key that was indented, quoted or put in a string.
fn skip_gap(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || "\"',>#".contains(c));
        match text.strip_prefix('\\') {
            Some(rest) => text = rest.strip_prefix(['n', 'r']).unwrap_or(rest),
            None => return text,
        }
    }
}

fn is_full_line(line: &str) -> bool {
    line.len() >= FULL_LINE && line.contains(|c: char| c.is_ascii_uppercase())
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=".contains(c)
}
