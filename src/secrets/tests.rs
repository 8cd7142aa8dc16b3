use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::pattern::Form;
use super::*;

/// Samples are put together at run time, or secret scanners would take them for leaks.
fn random(length: usize) -> String {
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

fn filled(sample: &str) -> String {
    let count = regex::Regex::new(r"\{([0-9]+)\}").unwrap();
    let fill = |found: &regex::Captures<'_>| random(found[1].parse().unwrap());
    count.replace_all(sample, fill).into_owned()
}

#[test]
fn every_pattern_masks_its_sample() {
    for pattern in table::PATTERNS.iter().filter(|p| p.form != Form::Token) {
        let sample = filled(pattern.sample);
        let [before, secret, after] = sample.split(['«', '»']).collect::<Vec<_>>()[..] else {
            panic!("{sample}");
        };
        let text = [before, secret, after].concat();
        let found = pattern.find(&text, &text.to_ascii_lowercase());
        let found: Vec<_> = found.into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, [secret], "{sample}");
        if pattern.releases == Releases::OnlyFirst {
            assert_eq!(mask_as_first_release(&text), [before, MASK, after].concat());
        } else {
            assert_masks(&[before, "{}", after].concat(), secret, pattern.kind);
        }
    }
}

#[test]
fn every_token_is_masked_wherever_it_stands() {
    let places = [
        "{}",
        "It is {}.",
        "KEY=\"{}\"",
        "ключ{}ключ",
        "a\\n{}",
        "https://u:{}@host",
    ];
    for pattern in table::PATTERNS.iter().filter(|p| p.form == Form::Token) {
        for prefix in pattern.marks {
            for place in places {
                assert_masks(
                    place,
                    &format!("{prefix}{}", filled(pattern.sample)),
                    pattern.kind,
                );
            }
        }
    }
}

#[test]
fn a_value_of_any_shape_goes_whole_when_its_name_gives_it_away() {
    let places = [
        ("DB_PASSWORD={}\nDB_HOST=db", "password"),
        ("Run PGPASSWORD={} psql.", "password"),
        (r#"{"db_password":"{}","port":1}"#, "password"),
        (r#""{\"password\": \"{}\"}""#, "password"),
        ("Password={};User Id=sa", "password"),
        ("Пароль: {}", "password"),
        ("curl -X POST \\\n  --user 'me:{}' host", "password"),
        ("API_KEY={}", "api-key"),
        ("**API key:** `{}`", "api-key"),
        ("client_secret: {} # rotated", "secret"),
        ("connect(authToken = '{}')", "secret"),
        ("serve --api-key {} --read-only", "secret"),
    ];
    let letters: String = random(40).matches(char::is_alphabetic).collect();
    let symbols = format!("ab1${}!#%", random(6));
    let uuid = "123e4567-e89b-12d3-a456-426614174000";
    for secret in [
        &random(20),
        &letters,
        &symbols,
        uuid,
        "Summer2024!",
        "P@ssw0rd",
    ] {
        for (place, kind) in places {
            assert_masks(place, secret, kind);
        }
    }
}

#[test]
fn a_value_that_only_resembles_a_reference_or_a_word_goes_too() {
    for value in ["Winter.2024", "!Summer2024", "$ecret123", "$abcDefgh"] {
        assert_masks("DB_PASSWORD={} make", value, "password");
    }
    for place in [
        "STRIPE_KEY={}",
        "GITHUB_TOKEN_CI={}",
        r#""args": ["--api-key", "{}"]"#,
    ] {
        assert_masks(place, &random(16), "secret");
    }
    assert_masks(r#""client_secret": "{}""#, "abcdefghijklmnop", "api-key");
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
        "Set DB_PASSWORD=${DB_PASSWORD}; password: required. AUTH_TOKEN=$(vault read x) API_KEY=$key DB_PASSWORD=",
        "The adapter sends the reference, not the key: api-key: tenant-1_api-key:ref",
        "DB_PASSWORD=op://prod/db/password JWT_SECRET=secret/data/app#jwt secret: prod-db-credentials-v2",
        "password: {{ vault_db_password }}, token: ${{ secrets.NPM_TOKEN }}, password: !secret db, PWD=/srv/app",
        "password: Option<String>, token: &str, token = os.environ[\"T\"], connect(password=db_password)",
        "token: refreshAccessToken, Token::new(), if token == expected, MAX_TOKEN=4096 USE_TOKEN=true max_tokens: 100000",
        "Pass --api-key instead, or --token <TOKEN>. curl -u $USER:$PASS, curl -u user:password, mysql -u root -p shop",
        "{\"password\": \"Enter your password\"} DB_PASSWORD_FILE=db2pass The secret: don't retry. Пароль: в хранилище.",
        "REQUIRE_TOKEN=disabled API_KEY=$apiKey DB_PASSWORD=settings.db_password PARTITION_KEY=customer_region",
        "TOKEN_URL=https://example.com/oauth2/v20240101 TOKEN_TTL=3600s SECRET_ID=123e4567-e89b-12d3-a456-426614174000",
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
