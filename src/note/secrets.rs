//! Masks credentials before a note reaches the disk or the network.
//!
//! Only shapes that are credentials beyond much doubt are masked, because a note is never
//! rewritten and masking cannot be undone. Plain scans do the work: compiling regular expressions
//! would cost a one-shot `save` more than the save itself.

mod labelled;
mod private_keys;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

const MASK: &str = "[REDACTED]";
/// Keeps the time linear, whatever the nesting.
const MAX_PASSES: usize = 8;

#[derive(Debug)]
pub struct Masked<'a> {
    pub text: Cow<'a, str>,
    /// The kind of each credential that was masked, such as `github-token`.
    pub found: Vec<&'static str>,
}

pub fn mask(text: &str) -> Masked<'_> {
    let mut masked = Masked {
        text: text.into(),
        found: Vec::new(),
    };
    // Masking a key can bring together the two halves of another, around it.
    for _ in 0..MAX_PASSES {
        let found_before = masked.found.len();
        mask_once(&mut masked);
        if masked.found.len() == found_before {
            break;
        }
    }
    masked
}

fn mask_once(masked: &mut Masked<'_>) {
    // Tokens go first so that one in a header or a URL is reported as what it is.
    for find in [
        private_keys::find,
        tokens::find,
        labelled::in_urls,
        labelled::after_names,
    ] {
        let hits = find(&masked.text);
        if hits.is_empty() {
            continue;
        }
        let (mut rewritten, mut done) = (String::with_capacity(masked.text.len()), 0);
        for Hit { kind, bytes } in hits {
            rewritten.extend([masked.text.get(done..bytes.start).unwrap_or_default(), MASK]);
            masked.found.push(kind);
            done = bytes.end;
        }
        rewritten.extend(masked.text.get(done..));
        masked.text = rewritten.into();
    }
}

/// Each scan gives its hits in order and without overlap.
struct Hit {
    kind: &'static str,
    bytes: Range<usize>,
}

/// The start of `text` as far as its characters are `wanted`.
fn run(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    text.split(|c| !wanted(c)).next().unwrap_or_default()
}

fn from(text: &str, start: usize) -> &str {
    text.get(start..).unwrap_or_default()
}

/// Whether this stands where a credential would: `${TOKEN}`, `<key>`, `xxxx`, `YOUR_API_KEY`.
fn is_placeholder(value: &str) -> bool {
    let is_name = |name: &str| {
        name.chars()
            .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    let brackets = [
        ("<", ">"),
        ("{", "}"),
        ("[", "]"),
        ("%", "%"),
        ("${", "}"),
        ("$(", ")"),
        ("#{", "}"),
    ];
    let lower = value.to_ascii_lowercase();
    brackets
        .iter()
        .any(|(open, close)| value.starts_with(open) && value.ends_with(close))
        || value.strip_prefix('$').is_some_and(is_name)
        || (value.contains('_') && is_name(value))
        || lower.chars().all(|c| "x*.…-_".contains(c))
        || ["your-", "your_"]
            .iter()
            .any(|start| lower.starts_with(start))
        || ["password", "$password", "%s"].contains(&lower.as_str())
}

/// Words have no digits, and no capitals after their first letter.
fn is_wordlike(value: &str) -> bool {
    !value
        .chars()
        .skip(1)
        .any(|c| c.is_ascii_digit() || c.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Samples are put together at run time, or secret scanners would take them for leaks.
    pub fn random(length: usize) -> String {
        "q7Rk2ZpX9mTb4WvN".chars().cycle().take(length).collect()
    }

    fn armour(edge: &str, label: &str) -> String {
        format!("-----{edge} {label}PRIVATE KEY-----")
    }

    #[track_caller]
    fn assert_masks(template: &str, secret: &str, kind: &str) {
        let text = template.replace("{}", secret);
        let masked = mask(&text);
        assert_eq!(masked.text, template.replace("{}", MASK));
        assert_eq!(masked.found, [kind], "{text}");
        assert!(mask(&masked.text).found.is_empty(), "{text}");
    }

    #[test]
    fn a_password_in_a_url_goes_and_the_address_stays() {
        for password in [
            "hunter2",
            "p@ss:w0rd",
            "a/b#c?d",
            "12345",
            "пароль",
            "$ecret1",
            "p%40ss",
            "it's",
        ] {
            for template in [
                "postgres://app:{}@db:5432/main, ask ops@example.com",
                "\"redis://:{}@cache/a@b\"",
            ] {
                assert_masks(template, password, "url-password");
            }
        }
        assert_masks(
            "smtp://me@example.com:{}@mail.example.com",
            "hunter2",
            "url-password",
        );
    }

    #[test]
    fn a_credential_after_its_name_goes() {
        for (template, kind) in [
            (
                "curl -H 'Authorization: Bearer {}' host",
                "authorization-header",
            ),
            ("{\"authorization\": \"basic {}\"}", "authorization-header"),
            (
                "headers[\"Proxy-Authorization\"] = \"Token {}\"",
                "authorization-header",
            ),
            ("Send Bearer {}.", "authorization-header"),
            ("X-API-Key: {}", "api-key"),
            ("export LIGHTRAG_API_KEY=\"{}\"", "api-key"),
            ("aws_secret_access_key = {}\n", "aws-secret-key"),
        ] {
            assert_masks(template, &random(40), kind);
        }
        assert_masks(
            "Authorization: Basic {}",
            "dXNlcjpwYXNz",
            "authorization-header",
        );
    }

    #[test]
    fn a_private_key_goes_whole_or_cut_short_and_the_prose_after_it_stays() {
        let line = random(64);
        for label in ["", "RSA ", "OPENSSH ", "ENCRYPTED "] {
            for gap in ["\n", "\r\n", "\\n", " ", "\n    ", "\n> ", "\"\n\""] {
                let cut = [armour("BEGIN", label), line.clone(), line.clone()].join(gap);
                let whole = [cut.clone(), "Zg==".to_owned(), armour("END", label)].join(gap);
                for key in [whole, format!("{cut}{gap}q7Rk2"), cut] {
                    assert_masks("Ключ: {}\nRotate it in March.", &key, "private-key");
                }
            }
        }
        let headers = "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n";
        assert_masks(
            "{}...",
            &format!("{}\n{headers}\n{line}", armour("BEGIN", "RSA ")),
            "private-key",
        );
        assert_masks(
            "{}\nPrivate-MAC: 1",
            &format!("Private-Lines: 1\n{line}"),
            "private-key",
        );
    }

    #[test]
    fn what_only_resembles_a_credential_is_left_alone() {
        let mention = format!(
            "It starts with {} and ends with {}.",
            armour("BEGIN", ""),
            armour("END", "")
        );
        let certificate = format!(
            "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----",
            random(64)
        );
        for text in [
            "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8, request 123e4567-e89b-12d3-a456-426614174000.",
            "Authorization: Bearer ${TOKEN}, Authorization: Bearer <token>, Authorization: Bearer YOUR_API_TOKEN",
            "Authorization: Basic authentication is off. Authorization: Bearer JWT. Authorization: OAuth2-based.",
            "postgres://app:${DB_PASSWORD}@db postgres://app:$PGPASS@db postgres://user:password@host x://u:***@h",
            "http://localhost:8080/@scope/pkg http://host:80?to=a@b.c ssh://git@github.com:22/a/b http://[::1]:80/a@b",
            "docker://alpine:3.19@sha256:0a1b https://example.com/a:b@c http://host:${PORT}/users/a@b.c",
            "api_key = load_from_vault_v2(name), api_key: settings.openai2_key, API_KEY=/run/secrets/key1",
            "sk-learn-pipeline-for-the-2026-release task-0123456789abcdef0123456789abcdef sk-your-key-goes-right-here",
            "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx npm_config_registry hf_hub_download ASIAPACIFICOPERATIONSTEAM",
            "Токен лежит в хранилище, пароль меняем раз в год.",
            &mention,
            &certificate,
        ] {
            let masked = mask(text);
            assert_eq!((masked.text.as_ref(), masked.found.len()), (text, 0));
        }
    }

    /// A scan that went back over the text would take minutes on these.
    #[test]
    fn a_flood_of_near_misses_comes_back_unchanged() {
        for unit in [
            "sk-",
            "-eyJ",
            "a://b:",
            "api_key=",
            "bearer ",
            &armour("BEGIN", ""),
            "Private-Lines: ",
        ] {
            let text = unit.repeat((1 << 17) / unit.len());
            assert!(mask(&text).found.is_empty(), "{unit}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn masking_twice_changes_nothing_more(parts in prop::collection::vec(prop::sample::select(vec![
            "ghp_".to_owned(), "sk-".into(), "eyJ".into(), ".".into(), "x://".into(), "u:".into(), "@".into(),
            " ".into(), "\n".into(), "é".into(), "/".into(), "Authorization: ".into(), "Bearer ".into(),
            "api_key=".into(), armour("BEGIN", ""), armour("END", ""), random(8), random(40),
        ]), 0..14)) {
            let text = parts.concat();
            let once = mask(&text);
            prop_assert_eq!(once.found.is_empty(), once.text == text);
            prop_assert_eq!(&mask(&once.text).text, &once.text);
        }
    }
}
