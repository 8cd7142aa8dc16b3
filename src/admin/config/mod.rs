//! Turns flags, the environment and one TOML file into each layer's settings, in that order of
//! precedence. `docs/settings.md` is the reference.
//!
//! Loading never fails, because clients hide a server that exits: what is wrong comes back as
//! data, for the front ends to say. It reads one file and does no other I/O.

mod address;
mod file;
pub mod flags;
mod problem;
mod resolve;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;

use secrecy::SecretString;
use tracing::level_filters::LevelFilter;

pub use problem::Problem;
pub use store::{Stored, preview, store};
pub use table::{SETTINGS, Setting, Shape};
pub use values::Expected;
pub use values::duration;

use crate::i18n::Language;
use crate::memory;

/// `flags` pairs a setting's environment name with what was given on the command line.
pub fn load(flags: &[(&'static str, String)]) -> Config {
    resolve::resolve(flags, &Environment::of_process())
}

/// The settings of a process that has `variables` in place of this one's.
pub fn load_with(flags: &[(&'static str, String)], variables: BTreeMap<String, String>) -> Config {
    let environment = Environment {
        variables,
        ..Environment::of_process()
    };
    resolve::resolve(flags, &environment)
}

#[derive(Clone)]
pub struct Config {
    pub memory: memory::Settings,
    pub language: Language,
    pub max_result_chars: usize,
    pub instructions: Option<String>,
    pub http: Http,
    pub log: Log,
    /// The config file, which need not exist.
    pub file: PathBuf,
    /// While there is one, only `language` and `log` may be acted on: a scope that could not be
    /// read, for one, hides nothing.
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// One for each of [`SETTINGS`], in that order.
    pub origins: Vec<Effective>,
}

impl Config {
    /// Where the setting with this key got its value.
    pub fn origin(&self, key: &str) -> Origin {
        origin_of(&self.origins, key)
    }
}

fn origin_of(origins: &[Effective], key: &str) -> Origin {
    let found = origins.iter().find(|it| it.setting.key == key);
    found.map_or(Origin::Default, |it| it.origin)
}

#[derive(Clone, Default)]
pub struct Http {
    pub token: Option<SecretString>,
    pub allowed_hosts: Vec<String>,
    pub allowed_origins: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Log {
    /// `None` leaves it to the front end, as a server has more to log than a command.
    pub level: Option<LevelFilter>,
    pub json: bool,
}

/// A setting's value as it may be shown, and where it came from.
#[derive(Clone, Debug)]
pub struct Effective {
    pub setting: &'static Setting,
    /// One line, with secrets hidden. `None` if unset.
    pub shown: Option<String>,
    /// Exactly what was given, for `setup` to keep.
    pub given: Option<SecretString>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Flag,
    Environment,
    File,
    Default,
}

/// All that the process contributes, so that tests can supply their own.
struct Environment {
    variables: BTreeMap<String, String>,
    home: Option<PathBuf>,
    current_dir: Option<PathBuf>,
}

impl Environment {
    fn of_process() -> Self {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            let name = name.into_string().ok()?;
            // Windows ignores the case of names.
            let name = if cfg!(windows) {
                name.to_uppercase()
            } else {
                name
            };
            name.starts_with("LIGHTRAG_")
                .then(|| (name, value.to_string_lossy().into_owned()))
        });
        Self {
            variables: variables.collect(),
            home: etcetera::home_dir().ok().filter(|home| home.is_absolute()),
            current_dir: std::env::current_dir().ok(),
        }
    }

    fn default_file(&self) -> Option<PathBuf> {
        let folder = self.own_folder(if cfg!(windows) {
            r"AppData\Roaming"
        } else {
            ".config"
        });
        Some(folder?.join("config.toml"))
    }

    fn default_data_dir(&self) -> Option<PathBuf> {
        self.own_folder(if cfg!(windows) {
            r"AppData\Local"
        } else {
            ".local/share"
        })
    }

    /// Only the home folder counts. Some clients withhold `XDG_*` and `APPDATA` from a server, so
    /// honouring those would give them another journal than the command line has.
    fn own_folder(&self, parent: &str) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(parent).join("lightrag-memory"))
    }
}
