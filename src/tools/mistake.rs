//! What can be wrong with a tool's arguments, and how it is said.

use super::Caller;
use crate::i18n::{Texts, tr};
use crate::render;

const MAX_ECHOED_CHARS: usize = 80;

#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("{name} is missing")]
    Missing { name: &'static str },
    #[error("{name} is given twice")]
    Repeated { name: &'static str },
    #[error("an unknown argument")]
    Unknown {
        key: String,
        known: Vec<&'static str>,
    },
    #[error("{name} has a bad value")]
    Bad {
        name: &'static str,
        value: String,
        expected: Expected,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Single,
    Choice(&'static [&'static str]),
    Number,
    Switch,
    List,
    Date,
    DateOrAge,
    Project,
}

impl Mistake {
    pub fn describe(&self, texts: &Texts, caller: &Caller) -> String {
        let echo = |text: &str| render::inline(text, MAX_ECHOED_CHARS);
        match self {
            Self::Missing { name } => tr!(texts, "argument-missing", name),
            Self::Repeated { name } => tr!(texts, "argument-repeated", name),
            Self::Unknown { key, known } => {
                let (name, all) = (echo(key), known.join(", "));
                match nearest(&name, known) {
                    Some(nearest) => {
                        tr!(texts, "argument-misspelt", name, nearest)
                    }
                    None => tr!(texts, "argument-unknown", name, known = all),
                }
            }
            Self::Bad {
                name,
                value,
                expected,
            } => {
                let name = match caller {
                    Caller::CommandLine => format!("--{}", name.replace('_', "-")),
                    Caller::Client { .. } | Caller::Page => (*name).to_owned(),
                };
                let bad = tr!(texts, "argument-bad", name, value = echo(value));
                format!("{bad} {}", expected.describe(texts))
            }
        }
    }
}

impl Expected {
    fn describe(self, texts: &Texts) -> String {
        match self {
            Self::Single => tr!(texts, "argument-expects-single"),
            Self::Choice(words) => tr!(texts, "argument-expects-choice", words = words.join(", ")),
            Self::Number => tr!(texts, "argument-expects-number"),
            Self::Switch => tr!(texts, "argument-expects-switch"),
            Self::List => tr!(texts, "argument-expects-list"),
            Self::Date => tr!(texts, "argument-expects-date"),
            Self::DateOrAge => tr!(texts, "argument-expects-date-or-age"),
            Self::Project => tr!(texts, "argument-expects-project"),
        }
    }
}

fn nearest(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let likeness = |known: &&str| strsim::jaro_winkler(known, name);
    let nearest = (known.iter().copied()).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.filter(|known| likeness(known) > 0.85)
}
