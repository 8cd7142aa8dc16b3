//! Credentials of no particular shape, known by where they stand.

use super::{Hit, from, is_placeholder, is_wordlike, run};

/// Names in lower case. Each may be the end of a longer one, as in `OPENAI_API_KEY`.
const NAMES: &[(&str, &str)] = &[
    ("authorization", "authorization-header"),
    ("bearer ", "authorization-header"),
    ("api-key", "api-key"),
    ("api_key", "api-key"),
    ("apikey", "api-key"),
    ("private-token", "gitlab-token"),
    ("secret_access_key", "aws-secret-key"),
    ("secretaccesskey", "aws-secret-key"),
    ("accountkey", "azure-key"),
    ("lightrag_mcp_token", "api-key"),
];
const PARAMETERS: [&str; 7] = [
    "password",
    "passwd",
    "pwd",
    "secret",
    "client_secret",
    "token",
    "access_token",
];
const SCHEMES: [&str; 6] = ["bearer", "basic", "token", "apikey", "api-key", "oauth"];

pub fn in_urls(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    let mut start = 0;
    for (number, part) in text.split("://").enumerate() {
        if let Some((user, password)) = login(part).filter(|_| number > 0) {
            let password_start = start + user.len() + 1;
            hits.push(Hit {
                kind: "url-password",
                bytes: password_start..password_start + password.len(),
            });
        }
        if number > 0 {
            hits.extend(in_parameters(part, start));
        }
        start += part.len() + "://".len();
    }
    hits
}

/// As in `jdbc:postgresql://host/db?user=app&password=…`. The text starts at `offset`.
fn in_parameters(after_scheme: &str, offset: usize) -> Vec<Hit> {
    let url = run(after_scheme, |c| {
        !c.is_whitespace() && !"\"'`<>)".contains(c)
    });
    // What stands before the last `@` is the login's.
    let mut start =
        login(after_scheme).map_or(0, |(user, password)| user.len() + 1 + password.len());
    let mut hits = Vec::new();
    for part in from(url, start).split(['?', '&', ';']) {
        if let Some((name, value)) = part.split_once('=')
            && PARAMETERS
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
            && !value.is_empty()
            && !is_placeholder(value)
        {
            let value_start = offset + start + name.len() + 1;
            hits.push(Hit {
                kind: "url-password",
                bytes: value_start..value_start + value.len(),
            });
        }
        start += part.len() + 1;
    }
    hits
}

/// People paste passwords unescaped, so one may hold `@`, `/`, `?` or `#`.
fn login(after_scheme: &str) -> Option<(&str, &str)> {
    let url = run(after_scheme, |c| !c.is_whitespace() && !"\"`".contains(c));
    let (user, rest) = url.split_once(':')?;
    let first_at = rest.find('@')?;
    let authority = first_at + run(from(rest, first_at), |c| !"/?#,;".contains(c)).len();
    let (password, host) = rest.get(..authority)?.rsplit_once('@')?;
    let is_port = password
        .split_once(['/', '?', '#', ','])
        .is_some_and(|(port, _)| {
            let is_number = port.len() <= 5 && port.bytes().all(|byte| byte.is_ascii_digit());
            !port.is_empty()
                && (is_number || port.eq_ignore_ascii_case("port") || is_placeholder(port))
        });
    let is_ipv6 = user.starts_with('[') && !user.contains(']');
    let is_login =
        !user.contains(['/', '?', '#']) && !is_ipv6 && !is_port && !host.starts_with("sha256:");
    (is_login && !is_placeholder(password)).then_some((user, password))
}

pub fn after_names(text: &str) -> Vec<Hit> {
    let lower = text.to_ascii_lowercase();
    let mut hits = Vec::new();
    for (name, kind) in NAMES.iter().filter(|(name, _)| lower.contains(name)) {
        for (start, _) in lower.match_indices(name) {
            if let Some((rest, length)) = credential(name, from(text, start + name.len())) {
                let start = text.len() - rest.len();
                hits.push(Hit {
                    kind,
                    bytes: start..start + length,
                });
            }
        }
    }
    hits.sort_by_key(|hit| hit.bytes.start);
    hits.dedup_by(|next, kept| {
        let overlaps = next.bytes.start < kept.bytes.end;
        if overlaps {
            kept.bytes.end = kept.bytes.end.max(next.bytes.end);
        }
        overlaps
    });
    hits
}

/// The text from the credential on, and the credential's length.
fn credential<'a>(name: &str, after_name: &'a str) -> Option<(&'a str, usize)> {
    let (rest, shortest) = match name {
        "bearer " => (after_name, 20),
        "authorization" => {
            let header = assigned(after_name)?;
            let (scheme, rest) = header.split_at_checked(run(header, is_value).len())?;
            SCHEMES
                .iter()
                .find(|known| known.eq_ignore_ascii_case(scheme))?;
            (rest.strip_prefix(' ')?.trim_start_matches(' '), 6)
        }
        _ => (assigned(after_name)?, 12),
    };
    let value = run(rest, is_value).trim_end_matches('.');
    let after = from(rest, value.len());
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let is_credential = match name {
        "authorization" => !is_wordlike(value) || value.len() >= 24 || after.starts_with('='),
        // Here code is as likely as a credential: a call, a field, a path.
        _ => has_digit && !after.starts_with(['(', '[']) && !is_code(value),
    };
    let padding = run(after, |c| c == '=').len();
    (value.len() >= shortest && is_credential && !is_placeholder(value))
        .then_some((rest, value.len() + padding))
}

/// What follows the `:` or `=` after a name, in a header, JSON, YAML or code.
fn assigned(after_name: &str) -> Option<&str> {
    let rest = after_name
        .trim_start_matches(['"', '\'', '\\', ']', ' '])
        .strip_prefix([':', '='])?;
    Some(rest.trim_start_matches(['"', '\'', '\\', '`', '>', ' ', '\t']))
}

fn is_value(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-._~+/".contains(c)
}

fn is_code(value: &str) -> bool {
    value.contains(['.', '/'])
        && value
            .split(['.', '/', '_', '-'])
            .all(|word| word.len() < 12)
}
