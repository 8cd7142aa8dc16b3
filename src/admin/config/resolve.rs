//! Picks each setting's value from the flags, the environment, the file or the defaults.

mod server;

use std::path::{Path, PathBuf};

use super::address;
use super::file::{self, Entry};
use super::table::{CONFIG, DATA_DIR, PASSWORD, Parsed, URL};
use super::{
    Config, Effective, Environment, Expected, Origin, Problem, SETTINGS, Setting, Shape, origin_of,
    values,
};
use crate::embed;
use crate::memory::{self, ProjectSource, UserSource};
use crate::repo::Workplace;
use crate::server::lightrag::Mode;

const MAX_SHOWN_CHARS: usize = 200;
const HIDDEN: &str = "***";

pub fn resolve(flags: &[(&'static str, String)], environment: &Environment) -> Config {
    let mut resolver = Resolver {
        flags,
        environment,
        file: PathBuf::new(),
        entries: Vec::new(),
        parsed: Parsed::default(),
        origins: Vec::new(),
        problems: Vec::new(),
        warnings: Vec::new(),
    };
    let (naming_the_file, others): (Vec<_>, Vec<_>) =
        SETTINGS.iter().partition(|s| s.env == CONFIG);
    naming_the_file
        .into_iter()
        .for_each(|setting| resolver.settle(setting));
    resolver.read_file();
    others
        .into_iter()
        .for_each(|setting| resolver.settle(setting));
    resolver.notice_misspelled_variables();
    resolver.finish()
}

struct Resolver<'a> {
    flags: &'a [(&'static str, String)],
    environment: &'a Environment,
    file: PathBuf,
    entries: Vec<Entry>,
    parsed: Parsed,
    origins: Vec<Effective>,
    problems: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Resolver<'_> {
    fn read_file(&mut self) {
        let named = self.parsed.file.clone();
        let Some(path) = named.clone().or_else(|| self.environment.default_file()) else {
            return;
        };
        match file::read(&path) {
            Err(Problem::FileMissing { .. }) if named.is_none() => {}
            Err(problem) => self.problems.push(problem),
            Ok(source) => match file::parse(&source, &path) {
                Ok(document) => self.entries = file::entries(&document),
                Err(problem) => {
                    self.problems.push(problem);
                    self.entries = file::salvage_language(&source);
                }
            },
        }
        for entry in self.entries.iter().filter(|entry| entry.setting.is_none()) {
            let key = entry.keys.join(".");
            let nearest = (entry.keys.last().and_then(|last| Setting::nearest(last)))
                .or_else(|| Setting::nearest(&key))
                .filter(|setting| setting.env != CONFIG);
            let is_guard = nearest.is_some_and(|setting| setting.guard);
            let list = if is_guard {
                &mut self.problems
            } else {
                &mut self.warnings
            };
            list.push(Problem::UnknownKey {
                key: one_line(&key),
                nearest,
                file: path.clone(),
            });
        }
        self.file = path;
    }

    fn settle(&mut self, setting: &'static Setting) {
        // The default goes in first, so that a bad value leaves a sane one behind.
        if let Some(default) = setting.default {
            let outcome = (setting.parse)(&mut self.parsed, default);
            debug_assert_eq!(outcome, Ok(()), "{setting:?}");
        }
        let Some((origin, text)) = self.given(setting) else {
            let path = match setting.env {
                CONFIG => self.environment.default_file(),
                DATA_DIR => self.environment.default_data_dir(),
                _ => None,
            };
            let path = path.map(|path| path.display().to_string());
            let shown = path.or(setting.default.map(str::to_owned));
            return self.origins.push(Effective {
                setting,
                shown,
                given: None,
                origin: Origin::Default,
            });
        };
        let base = match origin {
            Origin::File => self.file.parent(),
            _ => self.environment.current_dir.as_deref(),
        };
        let home = self.environment.home.as_deref();
        let outcome = (text.as_deref().ok_or(Expected::SingleValue))
            .and_then(|text| apply(setting, text, &mut self.parsed, home, base));
        let shown = show(
            setting,
            outcome.as_deref().ok().or(text.as_deref()).unwrap_or("…"),
        );
        if let Err(expected) = outcome {
            self.problems.push(Problem::BadValue {
                setting,
                origin,
                shown: shown.clone(),
                expected,
            });
        }
        self.origins.push(Effective {
            setting,
            shown: Some(shown),
            given: text.map(Into::into),
            origin,
        });
    }

    /// The first value that is set. The text is `None` for what the file gives in a wrong shape.
    fn given(&mut self, setting: &'static Setting) -> Option<(Origin, Option<String>)> {
        let flags = self.flags.iter().filter(|(name, _)| *name == setting.env);
        let mut flags: Vec<&str> = flags.map(|(_, text)| text.as_str()).collect();
        let flag = match setting.shape {
            Shape::List => Some(flags.join(",")),
            _ => flags.pop().map(str::to_owned),
        };
        let variable = self.environment.variables.get(setting.env).cloned();
        for (origin, text) in [(Origin::Flag, flag), (Origin::Environment, variable)] {
            let text = values::tidy(text.as_deref().unwrap_or_default());
            if is_ignorable_placeholder(setting, text) {
                self.warnings.push(Problem::PlaceholderIgnored { setting });
            } else if !text.is_empty() {
                return Some((origin, Some(text.to_owned())));
            }
        }
        let mut stored = self
            .entries
            .iter()
            .filter(|entry| entry.setting == Some(setting));
        let first = stored.next()?;
        if stored.any(|other| other.text != first.text) {
            self.problems.push(Problem::RepeatedKey {
                setting,
                file: self.file.clone(),
            });
        }
        // TOML has quotes of its own, so a password is exactly what stands between them.
        let tidy = |text| {
            if setting.env == PASSWORD {
                text
            } else {
                values::tidy(text)
            }
        };
        let text = first.text.as_deref().map(tidy);
        (text != Some("")).then(|| (Origin::File, text.map(str::to_owned)))
    }

    /// LightRAG's own variables share our prefix, so only a close resemblance is worth a word.
    fn notice_misspelled_variables(&mut self) {
        for name in self.environment.variables.keys() {
            let nearest = Setting::named(name)
                .or_else(|| Setting::nearest(name).filter(|_| name.starts_with("LIGHTRAG_MCP_")));
            if let Some(nearest) = nearest.filter(|setting| setting.env != name) {
                self.warnings.push(Problem::UnknownVariable {
                    name: one_line(name),
                    nearest,
                });
            }
        }
    }

    fn finish(mut self) -> Config {
        let server = self.server();
        let search_deadline_is_set = origin_of(&self.origins, "search_deadline") != Origin::Default;
        let parsed = self.parsed;
        let data_dir = parsed
            .data_dir
            .or_else(|| self.environment.default_data_dir());
        if data_dir.is_none() {
            self.problems.push(Problem::NoHome);
        }
        let workplace = Workplace::new(self.environment.current_dir.clone(), data_dir.clone());
        let data_dir = data_dir.unwrap_or_default();
        self.origins
            .sort_by_key(|effective| SETTINGS.iter().position(|s| s == effective.setting));
        Config {
            memory: memory::Settings {
                server,
                model: embed::Settings {
                    choice: parsed.model,
                    folder: parsed.model_dir.unwrap_or_else(|| data_dir.join("models")),
                    own_folder: data_dir.join("models"),
                },
                data_dir,
                journal: parsed.journal,
                search_mode: parsed.search_mode.unwrap_or(Mode::Mix),
                search_deadline: parsed.search_deadline,
                search_deadline_is_set,
                search_timeout: parsed.search_timeout,
                answer_timeout: parsed.answer_timeout,
                server_keywords: parsed.server_keywords,
                rerank: parsed.rerank,
                mirror_limit: Some(parsed.mirror_limit).filter(|limit| parsed.mirror && *limit > 0),
                mask_secrets: parsed.mask_secrets,
                max_edges: parsed.max_edges,
                records_activity: parsed.records_activity,
                access: memory::Access {
                    project: parsed.project.unwrap_or(ProjectSource::Repository),
                    workplace,
                    agent: parsed.agent,
                    scope: parsed.scope,
                    read_only: parsed.read_only,
                    user: parsed.user.unwrap_or(UserSource::Git),
                    forgetting: parsed.forgetting,
                    by_owner: false,
                },
            },
            language: parsed.language,
            max_result_chars: parsed.max_result_chars,
            instructions: parsed.instructions,
            http: parsed.http,
            log: parsed.log,
            file: self.file,
            problems: self.problems,
            warnings: self.warnings,
            origins: self.origins,
        }
    }
}

/// Parses `text` into `parsed`, and returns it with a path made absolute against `base`.
pub fn apply(
    setting: &Setting,
    text: &str,
    parsed: &mut Parsed,
    home: Option<&Path>,
    base: Option<&Path>,
) -> Result<String, Expected> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Expected::Unicode);
    }
    let text = match setting.is_path(text) {
        true => values::path(text, home, base)?
            .to_str()
            .ok_or(Expected::Unicode)?
            .to_owned(),
        false => text.to_owned(),
    };
    let may_hold_anything = matches!(setting.shape, Shape::Secret | Shape::Prose);
    if values::placeholder(&text).is_some() || (text.contains("${") && !may_hold_anything) {
        return Err(Expected::Expanded);
    }
    (setting.parse)(parsed, &text).map(|()| text)
}

/// A client leaves `${VAR}` as it is when the variable is unset, and that means unset here too.
/// But it may be a client that expands nothing, so the guess must not lift a restriction, or send
/// notes meant for `${WORK_URL}` to the default server.
fn is_ignorable_placeholder(setting: &Setting, text: &str) -> bool {
    values::placeholder(text).is_some_and(|name| match setting.shape {
        Shape::Url => name.trim_start_matches("env:") == URL,
        _ => !setting.guard && !name.contains(":-"),
    })
}

pub fn stored_text<'a>(entries: &'a [Entry], name: &str) -> Option<&'a str> {
    let entry = entries
        .iter()
        .find(|entry| entry.setting.is_some_and(|s| s.env == name))?;
    // A value of the wrong shape must not pass for an absent one.
    Some(entry.text.as_deref().map_or("[]", values::tidy)).filter(|text| !text.is_empty())
}

pub fn show(setting: &Setting, text: &str) -> String {
    match setting.shape {
        Shape::Secret => HIDDEN.to_owned(),
        Shape::Url => one_line(&address::without_secrets(text)),
        _ => one_line(text),
    }
}

fn one_line(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = chars.by_ref().take(MAX_SHOWN_CHARS).collect();
    start + chars.next().map_or("", |_| "…")
}
