//! Every kind of credential that is masked, each beside a sample that a test masks.

use super::pattern::Form::{Assignment, Other, Token};
use super::pattern::Pattern;
use super::pattern::Releases::{AfterFirst, All, OnlyFirst};
use super::values::{
    holds_key, is_assigned, is_generated, is_header_value, is_jwt, is_key_like, is_literal,
    is_long_literal, is_placeholder, is_random, is_url_password,
};

/// Parts that several expressions share.
#[rustfmt::skip]
macro_rules! part {
    (is) => { r#"["'`\\\]* \t]*(?:=>|:=|[:=])(?:\*+ )?[ \t]*"# };
    // In quotes; or up to a space, closing punctuation or the next `;name=`.
    (value) => { concat!(
        r#"(?:\\"([^"\\\n]+)\\"|"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|["'`]?((?:[^\s"'`\\]|\\[^\snr"])+?)"#,
        r#"(?:[;,&][[:alpha:]][\w ]*=|[;,.)}\]]*(?:[\s"'`]|\\[\snr"]|$)))"#
    ) };
    (armour $edge:literal) => { concat!("-----", $edge, " [A-Z0-9 ]*PRIVATE KEY[A-Z0-9 ]*-----") };
    // What stands between the lines of a key that was indented, quoted or put in a string.
    (gap) => { r#"(?:[\s"',>#]|\\[nr]?)"# };
    (key_start) => { concat!(
        "(?:", part!(armour "BEGIN"), r"|Private-Lines: \d*)", part!(gap), "*",
        r"(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*", part!(gap), "+)*"
    ) };
    // Key material comes in lines of 64 characters or more, and few words are a third of that.
    (key_lines) => { concat!("[[:alnum:]+/=]{24,}(?:", part!(gap), "+[[:alnum:]+/=]{24,})*") };
}

// Each may be the end of a longer name, as in `PGPASSWORD` or `OPENAI_API_KEY`.
#[rustfmt::skip]
const PASSWORDS: &[&str] = &["password", "passwd", "passphrase", "pwd", "_pass", "пароль", "Пароль"];
const API_KEYS: &[&str] = &["api-key", "api_key", "apikey", "api key", "mcp_token"];
#[rustfmt::skip]
const SECRETS: &[&str] = &[
    "secret", "token", "secret_key", "secret-key", "secretkey", "secret_key_base", "access_key",
    "private_key", "signing_key", "encryption_key", "master_key", "app_key", "auth_key",
    "license_key", "credentials", "токен", "Токен",
];
const FLAGS: &[&str] = &["-password", "-api-key", "-token", "-secret"];

const fn token(
    kind: &'static str,
    prefixes: &'static [&'static str],
    rest: &'static str,
    sample: &'static str,
) -> Pattern {
    Pattern::new((kind, Token, All), prefixes, rest, |_| true, sample)
}

/// `NAME=value`, as in a shell or `.env`: whatever is not a reference is the secret itself.
const fn variable(
    kind: &'static str,
    names: &'static [&'static str],
    sample: &'static str,
) -> Pattern {
    let regex = concat!("<MARK>=", part!(value));
    Pattern::new(
        (kind, Assignment, AfterFirst),
        names,
        regex,
        is_assigned,
        sample,
    )
}

/// `name: value` may be prose or code, so the value must look the part too.
const fn field(
    kind: &'static str,
    names: &'static [&'static str],
    sample: &'static str,
) -> Pattern {
    let regex = concat!("<mark>", part!(is), part!(value));
    Pattern::new(
        (kind, Assignment, AfterFirst),
        names,
        regex,
        is_generated,
        sample,
    )
}

/// Tokens come before names, so that one in a header or a URL is reported as what it is.
#[rustfmt::skip]
pub static PATTERNS: [Pattern; 45] = [
    Pattern::new(("private-key", Other, All), &["private key"],
        concat!("(", part!(armour "BEGIN"), "(?:[^-]|-{1,4}[^-])*", part!(armour "END"), ")"),
        holds_key, "«-----BEGIN {0}PRIVATE KEY-----\n{64}\n-----END PRIVATE KEY-----»"),
    // Cut short, or PuTTY's. A short last line counts unless it is a word.
    Pattern::new(("private-key", Other, All), &["private key", "private-lines: "],
        concat!(
            "(", part!(key_start), "(?:", part!(key_lines), part!(gap), "+[[:alnum:]+/=]+|[[:alnum:]+/=]{7,})",
            r#"[A-Z0-9][[:alnum:]+/=]*)(?:[\r\n\\".`]|…|$)|("#, part!(key_start), part!(key_lines), ")"
        ),
        |_| true, "«Private-Lines: 2\n{64}\n{12}»\nPrivate-MAC: 1"),

    token("github-token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], "[[:alnum:]]{30,}", "{36}"),
    token("github-token", &["github_pat_"], r"\w{40,}", "{22}_{59}"),
    token("gitlab-token", &["glpat-", "glrt-", "gldt-", "glptt-"], r"[\w.-]{19,}[\w-]", "{20}"),
    token("anthropic-key", &["sk-ant-"], r"[\w-]{20,}", "api03-{40}_{52}"),
    token("api-key", &["sk-"], r"[\w-]{20,}", "proj-{48}"),
    token("stripe-key", &["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], "[[:alnum:]]{20,}", "{24}"),
    Pattern::new(("aws-access-key", Token, All), &["AKIA", "ASIA"], "[A-Z0-9]{16}[[:alnum:]]*",
        |rest| rest.len() == 16, "Q7RK2ZPX3MTB4WVN"),
    token("google-key", &["AIza", "GOCSPX-"], r"[\w-]{28,}", "{35}"),
    token("google-token", &["ya29."], r"[\w.-]{29,}[\w-]", "{60}"),
    token("slack-token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"], "[[:alnum:]-]{20,}", "1234-5678-{24}"),
    token("slack-webhook", &["hooks.slack.com/services/"], "[[:alnum:]/]{30,}", "T0123/B0123/{24}"),
    token("npm-token", &["npm_"], "[[:alnum:]]{36,}", "{36}"),
    token("pypi-token", &["pypi-AgE"], r"[\w-]{40,}", "{90}"),
    token("huggingface-token", &["hf_"], "[[:alnum:]]{30,}", "{34}"),
    token("groq-key", &["gsk_"], "[[:alnum:]]{40,}", "{52}"),
    token("xai-key", &["xai-"], "[[:alnum:]]{40,}", "{80}"),
    token("sendgrid-key", &["SG."], r"[\w.-]{59,}[\w-]", "{22}.{43}"),
    token("docker-token", &["dckr_pat_"], r"[\w-]{20,}", "{27}"),
    token("digitalocean-token", &["dop_v1_", "doo_v1_"], "[[:alnum:]]{60,}", "{64}"),
    token("vault-token", &["hvs.", "hvb."], r"[\w-]{24,}", "{90}"),
    token("yandex-token", &["y0_", "AQVN"], r"[\w-]{35,}", "{55}"),
    token("age-key", &["AGE-SECRET-KEY-1"], "[[:alnum:]]{50,}", "{58}"),
    Pattern::new(("jwt", Token, All), &["eyJ"], r"[\w.-]{29,}[\w-]", is_jwt, "{17}.eyJ{40}.{43}"),

    // People paste passwords unescaped, so one may hold `@`, `/`, `?` or `#`.
    Pattern::new(("url-password", Other, All), &["@"],
        r#"://[^\s@]*@sha256:|://(?:\[\w*\]|[^\s"`:/?#\[])*:([^\s"`@]+(?:@[^\s"`@/?#,;]*)*)@"#,
        is_url_password, "postgres://app:«p@ss:w0rd»@db/main"),
    Pattern::new(("url-password", Assignment, All), &["password", "passwd", "pwd", "secret", "token"],
        r#"[?&;](?i:client_|access_)?<mark>=([^\s"'`<>)?&;]+)"#,
        |value| !is_placeholder(value), "jdbc:mysql://db/main?user=app&password=«letmein»&ssl=true"),
    Pattern::new(("authorization-header", Assignment, All), &["authorization"],
        concat!("<mark>", part!(is), r#"["'`\\]*(?i:bearer|basic|token|api-?key|oauth) +([\w.~+/-]{5,}[\w~+/-]=*)"#),
        is_header_value, "Authorization: Basic «dXNlcjpwYXNz»"),
    Pattern::new(("authorization-header", Other, All), &["bearer "], r"<mark>([\w.~+/-]{19,}[\w~+/-]=*)",
        is_key_like, "Send Bearer «{32}»."),
    Pattern::new(("api-key", Assignment, OnlyFirst),
        &["api-key", "api_key", "apikey", "private-token", "secret_access_key", "secretaccesskey", "accountkey", "lightrag_mcp_token"],
        r#"<mark>["'\\\] ]*[:=]["'\\`> \t]*(?:[\w.~+/-]+[(\[]|([\w.~+/-]{11,}[\w~+/-]=*))"#,
        is_key_like, "API_KEY=«{12}»!{8}"),

    field("aws-secret-key", &["secret_access_key", "secretaccesskey"], "aws_secret_access_key = «{20}/{19}»"),
    field("azure-key", &["accountkey", "sharedaccesskey"], "AccountName=shop;AccountKey=«{86}==»;EndpointSuffix=net"),
    field("gitlab-token", &["private-token"], "PRIVATE-TOKEN: «{20}»"),
    variable("password", PASSWORDS, "PGPASSWORD=«letmein» psql"),
    variable("api-key", API_KEYS, "API_KEY=«ab1${8}!»"),
    variable("secret", SECRETS, "export JWT_SECRET='«correct horse battery»'"),
    field("password", PASSWORDS, "db_password: «hunter2»"),
    field("api-key", API_KEYS, "**API key**: «{24}»."),
    field("secret", SECRETS, r#"{"client_secret": "«{24}»"}"#),
    // People choose words for passwords. In quotes or in a connection string, one is no variable.
    Pattern::new(("password", Assignment, AfterFirst), PASSWORDS,
        concat!("<mark>", part!(is), r#"(?:\\?"([^\s"\\]+)\\?"|'([^\s']+)')|(?:Password|Pwd)=([^\s;"']+);"#),
        is_literal, r#"{"user": "app", "password": "«letmein»"}"#),
    Pattern::new(("secret", Other, AfterFirst), FLAGS, concat!(r#"-[\w-]*<mark>(?: +|\\?["'], *)"#, part!(value)),
        is_generated, "lightrag-memory setup --api-key «{24}»"),
    Pattern::new(("api-key", Other, AfterFirst), &["api-key", "api_key", "apikey", "client_secret"],
        concat!("<mark>", part!(is), r#"(?:\\?"([^\s"\\]+)\\?"|'([^\s']+)')|--api-key[ =]([\w-]+)(?:[\s`]|$)"#),
        is_long_literal, "lightrag-memory --api-key «supersecretkey» search"),
    // The mark is inside the name, or says little, so only a random value goes.
    Pattern::new(("secret", Assignment, AfterFirst), &["password", "pass", "secret", "token", "_key", "auth_accounts"],
        concat!(r"<MARK>\w*_(?:ID|ARN|UR[IL]|FILE|PATH|NAME|HASH)=|<MARK>(?:_[A-Z0-9]+)*=", part!(value)),
        is_random, "DB_PASSWORD_PROD=«{16}»"),
    Pattern::new(("password", Other, AfterFirst), &["curl "],
        concat!(r#"curl (?:(?:[^\n]|\\\r?\n)*?\s)?(?:-[a-zA-Z]*u *|--(?:proxy-)?user[ =])["']?[^\s:"']*:"#, part!(value)),
        is_literal, "curl -s -u admin:«letmein» https://example.com"),
    Pattern::new(("password", Other, AfterFirst), &["mysql", "sshpass ", "redis-cli "],
        concat!(r"(?:mysql(?:dump|admin)?(?: -\S+(?: [\w.]+)?)* -p|sshpass -p ?|redis-cli(?: -\S+(?: [\w.]+)?)* -a )", part!(value)),
        is_literal, "mysql -u root -p«letmein» shop"),
];
