//! Tells a credential from what stands where one would: a reference, code, a word of prose.

/// What follows a credential's name in prose, schemas and switches.
const KEYWORDS: &str = "true false yes off enabled disabled none null nil undefined empty unset required optional \
    string str text secret token changeme example redacted include omit same-origin \
    argon2 argon2id pbkdf2 sha256 sha512 base64 oauth2 ed25519";

/// Parts of the names of variables and fields that hold credentials.
const HOLDERS: &str = "pass pw key token secret cred auth env vault conf var";

/// Whether this stands where a credential would: `${TOKEN}`, `<key>`, `xxxx`, `YOUR_API_KEY`.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| {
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
        || value.strip_prefix('$').is_some_and(is_variable)
        || (value.contains('_') && is_variable(value))
        || lower.chars().all(|c| "x*.…-_".contains(c))
        || lower.starts_with("your-")
        || lower.starts_with("your_")
        || ["password", "$password", "%s"].contains(&lower.as_str())
}

/// Whether the value is given here, and is not a switch, a count or a pointer to it.
pub fn is_literal(value: &str) -> bool {
    let is_count = value.len() < 6 && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_keyword = (KEYWORDS.split(' ')).any(|word| word.eq_ignore_ascii_case(value));
    let is_prompt = value.starts_with("YOUR") && value.bytes().all(|b| b.is_ascii_uppercase());
    value.len() >= 4
        && !is_prompt
        && !is_count
        && !is_keyword
        && !is_placeholder(value)
        && !is_reference(value)
}

/// After `NAME=`, what only looks like a variable or a field is one if it says what it holds:
/// `$dbPassword` and `settings.key`, and not `$ecret123` or `Winter.2024`.
pub fn is_assigned(value: &str) -> bool {
    let lower = value.to_lowercase();
    let says_what_it_holds = (HOLDERS.split(' ')).any(|word| lower.contains(word));
    let is_shell_variable = (value.strip_prefix('$'))
        .is_some_and(|name| name.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
    let is_bare = !value.contains(|c: char| c.is_whitespace() || "/\\([{<:=".contains(c));
    is_literal(value)
        || (value.len() >= 6
            && is_bare
            && is_reference(value)
            && !is_placeholder(value)
            && !says_what_it_holds
            && !is_shell_variable)
}

/// Longer than the words that follow a credential's name in prose.
pub fn is_long_literal(value: &str) -> bool {
    value.len() >= 14 && is_literal(value)
}

pub fn is_random(value: &str) -> bool {
    value.len() >= 12 && is_generated(value) && !is_name(value)
}

/// Whether the value could be nothing but a credential: no word, name or phrase.
pub fn is_generated(value: &str) -> bool {
    let word = value.trim_end_matches(['!', '?', '*', '>']);
    let is_word_and_number = word.chars().all(char::is_alphanumeric)
        && word.starts_with(char::is_alphabetic)
        && word.ends_with(|c: char| c.is_ascii_digit());
    value.len() >= 6
        && !value.contains(char::is_whitespace)
        && is_literal(value)
        && (is_word_and_number || !is_name(word))
}

/// A variable, a template, a call, a path or an entry of a vault.
fn is_reference(value: &str) -> bool {
    let bare = value.trim_start_matches(['$', '%', '{', '[', '<', '(', '!', '*', '&', '=', ':']);
    let is_part_of_name = |c: char| c.is_alphanumeric() || "_.:-".contains(c);
    let (name, rest) = bare.split_at(bare.find(|c| !is_part_of_name(c)).unwrap_or(bare.len()));
    let is_used = bare != value || rest.starts_with(['(', '[', '<']);
    let is_closed =
        rest.is_empty() || rest.starts_with(['(', '[', '<', '>', '}', ']', '%', '/', ' ']);
    ["${", "$(", "{{", "#{"]
        .iter()
        .any(|open| value.starts_with(open))
        || (is_used && is_closed && is_name(name))
        || (value.contains(['/', ':', '.', '\\', '=']) && is_name(value))
}

/// Words joined as in an identifier, a path or an address.
fn is_name(value: &str) -> bool {
    let joins = |c: char| "-_./:#~=\\".contains(c) || !(c.is_ascii() || c.is_alphanumeric());
    value.split(joins).all(is_word)
}

/// `vault`, `accessToken`, `S3` or `2024`, and not `q7Rk2Z` or `qRkZpX`.
fn is_word(word: &str) -> bool {
    let letters: Vec<char> = word.chars().collect();
    let is_hump = |pair: &&[char]| matches!(pair, [a, b] if a.is_lowercase() && b.is_uppercase());
    let humps = letters.windows(2).filter(is_hump).count();
    let numbers = word.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<&str> = numbers.filter(|number| !number.is_empty()).collect();
    let is_endless = word.is_ascii() && word.len() / (humps + 1) >= 20;
    letters.iter().all(|c| c.is_alphanumeric())
        && !is_endless
        && (humps < 2 || letters.len() > 4 * humps + 3)
        && numbers.len() <= 1
        && numbers.iter().all(|number| number.len() <= 4)
}

/// What follows a token's prefix. Names such as `sk-learn-for-2026` are short words in one case.
pub fn is_token(body: &str) -> bool {
    let is_unbroken = body.split(['-', '_', '.']).any(|part| part.len() >= 16);
    let last_part = body.rsplit(['-', '_']).next().filter(|end| end.len() >= 16);
    (is_unbroken || is_mixed(body)) && !is_placeholder(last_part.unwrap_or(body))
}

fn is_mixed(text: &str) -> bool {
    [
        u8::is_ascii_digit,
        u8::is_ascii_uppercase,
        u8::is_ascii_lowercase,
    ]
    .iter()
    .all(|class| text.as_bytes().iter().any(class))
}

/// Any JSON in base 64 starts with `eyJ`.
pub fn is_jwt(body: &str) -> bool {
    let is_header = (["hbGci", "0eXAi", "raWQi"].iter()).any(|key| body.starts_with(key));
    body.contains(".ey") || (is_header && is_mixed(body))
}

/// Whether there is a key between the two lines of armour, and not a note about the format.
pub fn holds_key(armoured: &str) -> bool {
    let body = armoured.split("-----").nth(2).unwrap_or_default();
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let is_bare = (body.trim().chars()).all(|c| is_base64(c) || "\r\n\\".contains(c));
    body.split(|c| !is_base64(c)).any(|line| line.len() >= 24)
        || (is_bare && body.contains(is_base64) && !body.starts_with(' '))
}

/// What stands between `host:` and a later `@` may be a port and a path.
pub fn is_url_password(value: &str) -> bool {
    let is_port = value
        .split_once(['/', '?', '#', ','])
        .is_some_and(|(port, _)| {
            let is_number = port.len() <= 5 && port.bytes().all(|byte| byte.is_ascii_digit());
            !port.is_empty()
                && (is_number || port.eq_ignore_ascii_case("port") || is_placeholder(port))
        });
    !is_port && !value.contains("://") && !is_placeholder(value)
}

/// After a scheme such as `Basic`, anything but a plain word.
pub fn is_header_value(value: &str) -> bool {
    let is_odd = |c: char| c.is_ascii_digit() || c.is_ascii_uppercase() || c == '=';
    (value.chars().skip(1).any(is_odd) || value.len() >= 24) && !is_placeholder(value)
}

/// It has a digit, and is not a field or a path.
pub fn is_key_like(value: &str) -> bool {
    let mut words = value.split(['.', '/', '_', '-']);
    let is_code = value.contains(['.', '/']) && words.all(|word| word.len() < 12);
    value.contains(|c: char| c.is_ascii_digit()) && !is_code && !is_placeholder(value)
}
