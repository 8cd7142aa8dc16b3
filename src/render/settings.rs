//! What is wrong with the settings, in words.

use std::path::Path;

use crate::admin::config::{Expected, Origin, Problem, Setting};
use crate::i18n::{Texts, tr};

/// One problem or warning, with its cure.
pub fn problem(texts: &Texts, problem: &Problem) -> String {
    let path = |file: &Path| file.display().to_string();
    match problem {
        Problem::BadValue {
            setting,
            origin,
            shown,
            expected,
        } => {
            format!(
                "{} {}",
                bad_value(texts, setting, *origin, shown),
                expectation(texts, *expected)
            )
        }
        Problem::PlaceholderIgnored { setting } => {
            tr!(texts, "config-placeholder-ignored", name = setting.env)
        }
        Problem::HalfLogin { missing } => tr!(
            texts,
            "config-half-login",
            name = missing.env,
            key = missing.key
        ),
        Problem::WithheldFromUrl { url, file } => {
            tr!(texts, "config-withheld-from-url", url, file = path(file))
        }
        Problem::WithheldFromCertificate { file } => {
            tr!(texts, "config-withheld-from-certificate", file = path(file))
        }
        Problem::UnknownKey {
            key,
            nearest: None,
            file,
        } => tr!(texts, "config-unknown-key", key, file = path(file)),
        Problem::UnknownKey {
            key,
            nearest: Some(nearest),
            file,
        } => {
            tr!(
                texts,
                "config-misspelled-key",
                key,
                nearest = nearest.key,
                file = path(file)
            )
        }
        Problem::UnknownVariable { name, nearest } => {
            tr!(
                texts,
                "config-misspelled-variable",
                name,
                nearest = nearest.env
            )
        }
        Problem::RepeatedKey { setting, file } => tr!(
            texts,
            "config-repeated-key",
            key = setting.key,
            file = path(file)
        ),
        Problem::FileMissing { file } => tr!(texts, "config-file-missing", file = path(file)),
        Problem::FileUnreadable { file, cause } => {
            tr!(texts, "config-file-unreadable", file = path(file), cause)
        }
        Problem::FileTooLarge { file } => tr!(texts, "config-file-too-large", file = path(file)),
        Problem::FileNotUnicode { file } => {
            tr!(texts, "config-file-not-unicode", file = path(file))
        }
        Problem::FileSyntax { file, line, column } => {
            tr!(texts, "config-file-syntax", file = path(file), line, column)
        }
        Problem::FileUnwritable { file, cause } => {
            tr!(texts, "config-file-unwritable", file = path(file), cause)
        }
        Problem::NoHome => tr!(texts, "config-no-home"),
    }
}

/// Names the setting the way the user spelled it.
fn bad_value(texts: &Texts, setting: &Setting, origin: Origin, value: &str) -> String {
    let name = setting.env;
    match (origin, setting.flag) {
        (Origin::Flag, Some(flag)) => tr!(texts, "config-bad-flag", flag, name, value),
        (Origin::File, _) => tr!(texts, "config-bad-key", key = setting.key, name, value),
        _ => tr!(texts, "config-bad-variable", name, value),
    }
}

fn expectation(texts: &Texts, expected: Expected) -> String {
    match expected {
        Expected::Url => tr!(texts, "config-expected-url"),
        Expected::HeaderText => tr!(texts, "config-expected-header-text"),
        Expected::Model => tr!(texts, "config-expected-model"),
        Expected::Mode => tr!(texts, "config-expected-mode"),
        Expected::Duration => tr!(texts, "config-expected-duration"),
        Expected::Number { least } => tr!(texts, "config-expected-number", least),
        Expected::Size => tr!(texts, "config-expected-size"),
        Expected::Switch => tr!(texts, "config-expected-switch"),
        Expected::Forgetting => tr!(texts, "config-expected-forget"),
        Expected::Keywords => tr!(texts, "config-expected-keywords"),
        Expected::Language => tr!(texts, "config-expected-language"),
        Expected::JournalName => tr!(texts, "config-expected-journal-name"),
        Expected::Project => tr!(texts, "config-expected-project"),
        Expected::Line { most } => tr!(texts, "config-expected-line", most),
        Expected::Scope => tr!(texts, "config-expected-scope"),
        Expected::Hosts => tr!(texts, "config-expected-hosts"),
        Expected::Origins => tr!(texts, "config-expected-origins"),
        Expected::LogLevel => tr!(texts, "config-expected-log-level"),
        Expected::LogFormat => tr!(texts, "config-expected-log-format"),
        Expected::Path => tr!(texts, "config-expected-path"),
        Expected::Expanded => tr!(texts, "config-expected-expanded"),
        Expected::Unicode => tr!(texts, "config-expected-unicode"),
        Expected::SingleValue => tr!(texts, "config-expected-single-value"),
    }
}
