//! A tool's parameters, and the reading of what a client sends for them.
//!
//! Clients send numbers, switches and lists as strings, and unset options as `null`, `""` or
//! `"null"`. All of that is understood. What cannot be is refused by name and never dropped: a
//! lost `supersedes` would leave a false note standing.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Map, Value};

pub use super::mistake::{Expected, Mistake};
use crate::note::{NoteId, Period, Project, secrets};

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    /// The id of the message that describes it.
    pub help: &'static str,
    pub is_required: bool,
    /// On the command line it has no flag.
    pub is_operand: bool,
    pub is_for_agents: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Taken exactly as it is, even if it reads `null` or arrives as a number.
    Text,
    /// A string that is trimmed, and may be unset.
    Name,
    Choice(&'static [&'static str]),
    /// A whole number. A negative one counts as 0.
    Number,
    Switch,
    List,
    /// A list of notes' ids or source names.
    Ids,
    Date,
    /// A date, or a length of time before now.
    DateOrAge,
}

impl Parameter {
    /// What a tool works on. A tool has one at most.
    pub const fn operand(name: &'static str, shape: Shape, help: &'static str) -> Self {
        Self {
            is_required: true,
            is_operand: true,
            ..Self::option(name, shape, help)
        }
    }

    pub const fn option(name: &'static str, shape: Shape, help: &'static str) -> Self {
        Self {
            name,
            shape,
            help,
            is_required: false,
            is_operand: false,
            is_for_agents: true,
        }
    }

    pub const fn optional(mut self) -> Self {
        self.is_required = false;
        self
    }

    pub const fn hidden_from_agents(mut self) -> Self {
        self.is_for_agents = false;
        self
    }
}

/// What was given for each parameter, in the parameter's shape.
#[derive(Debug, Default)]
pub struct Arguments(BTreeMap<&'static str, Argument>);

#[derive(Debug, PartialEq)]
enum Argument {
    Text(String),
    Number(usize),
    Switch(bool),
    List(Vec<String>),
    Period(Period),
}

impl Arguments {
    pub fn read(parameters: &[Parameter], given: Map<String, Value>) -> Result<Self, Mistake> {
        let mut arguments = BTreeMap::new();
        for (key, value) in given {
            let wanted = bare(&key);
            let parameter = parameters.iter().find(|known| bare(known.name) == wanted);
            let is_text = parameter.is_some_and(|known| known.shape == Shape::Text);
            if value.is_null() || (!is_text && is_unset(&value)) {
                continue;
            }
            let Some(&Parameter { name, shape, .. }) = parameter else {
                let known = parameters.iter().map(|known| known.name).collect();
                return Err(Mistake::Unknown { key, known });
            };
            let argument = convert(shape, &value).map_err(|expected| Mistake::Bad {
                name,
                value: spelled(&value),
                expected,
            })?;
            if arguments.insert(name, argument).is_some() {
                return Err(Mistake::Repeated { name });
            }
        }
        let is_missing = |p: &&Parameter| p.is_required && !arguments.contains_key(p.name);
        match parameters.iter().find(is_missing) {
            Some(missing) => Err(Mistake::Missing { name: missing.name }),
            None => Ok(Self(arguments)),
        }
    }

    /// For a choice, the word as it is declared.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.0.get(name)? {
            Argument::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn required(&self, name: &'static str) -> Result<&str, Mistake> {
        self.text(name).ok_or(Mistake::Missing { name })
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        match self.0.get(name)? {
            Argument::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn switch(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Argument::Switch(true))
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        match self.0.get(name) {
            Some(Argument::List(items)) => items.clone(),
            _ => Vec::new(),
        }
    }

    pub fn period(&self, name: &str) -> Option<Period> {
        match self.0.get(name)? {
            Argument::Period(period) => Some(*period),
            _ => None,
        }
    }

    pub fn project(&self, name: &'static str) -> Result<Option<Project>, Mistake> {
        let parse = |text: &str| {
            // An agent may pass a remote's URL, password and all.
            Project::new(&secrets::mask(text).text).ok_or_else(|| Mistake::Bad {
                name,
                value: text.to_owned(),
                expected: Expected::Project,
            })
        };
        self.text(name).map(parse).transpose()
    }
}

/// `asOf` and `as-of` can only mean `as_of`.
fn bare(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}

fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => matches!(text.trim(), "" | "null"),
        Value::Array(items) => items.iter().all(is_unset),
        _ => false,
    }
}

fn spelled(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn convert(shape: Shape, value: &Value) -> Result<Argument, Expected> {
    let word = || single(value).ok_or(Expected::Single);
    match shape {
        Shape::Text => Ok(Argument::Text(spelled(value))),
        Shape::Name => word().map(Argument::Text),
        Shape::Choice(words) => {
            let word = word()?;
            let known = words.iter().find(|known| known.eq_ignore_ascii_case(&word));
            let known = known.ok_or(Expected::Choice(words))?;
            Ok(Argument::Text((*known).to_owned()))
        }
        Shape::Number => match word()?.parse::<f64>() {
            // The cast saturates, and every tool clamps its numbers.
            Ok(number) if number.fract() == 0.0 => Ok(Argument::Number(number as usize)),
            _ => Err(Expected::Number),
        },
        Shape::Switch => match word()?.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(Argument::Switch(true)),
            "false" | "no" | "off" | "0" => Ok(Argument::Switch(false)),
            _ => Err(Expected::Switch),
        },
        Shape::List => items(value).map(Argument::List).ok_or(Expected::List),
        Shape::Ids => {
            let items = items(value).ok_or(Expected::List)?;
            Ok(Argument::List(items.into_iter().flat_map(apart).collect()))
        }
        Shape::Date => (Period::parse(&word()?).map(Argument::Period)).ok_or(Expected::Date),
        Shape::DateOrAge => {
            let word = word()?;
            let period = Period::parse(&word).or_else(|| since(&word));
            period.map(Argument::Period).ok_or(Expected::DateOrAge)
        }
    }
}

fn single(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => match items.as_slice() {
            [only] => single(only),
            _ => None,
        },
        Value::Object(_) => None,
        _ => Some(spelled(value).trim().to_owned()),
    }
}

/// From an array, an array in a string, or a string with commas.
fn items(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Array(items) => items.iter().filter(|i| !is_unset(i)).map(single).collect(),
        Value::String(text) => match serde_json::from_str(text) {
            Ok(array @ Value::Array(_)) => items(&array),
            _ => {
                let text = text.trim();
                let inside = text.strip_prefix('[').and_then(|t| t.strip_suffix(']'));
                let parts = inside.unwrap_or(text).split([',', '\n']);
                let parts = parts.map(|part| part.trim().trim_matches(['\'', '"']));
                Some(parts.filter(|p| !p.is_empty()).map(str::to_owned).collect())
            }
        },
        _ => single(value).map(|only| vec![only]),
    }
}

/// Several ids in one item are taken apart; a source's name keeps its spaces.
fn apart(item: String) -> Vec<String> {
    let words = item.split([' ', ',']).filter(|word| !word.is_empty());
    if words.clone().all(|word| NoteId::parse(word).is_some()) {
        return words.map(str::to_owned).collect();
    }
    vec![item]
}

fn since(age: &str) -> Option<Period> {
    let age = TimeDelta::from_std(humantime::parse_duration(age).ok()?).ok()?;
    let end = Utc::now();
    let start = end
        .checked_sub_signed(age)
        .unwrap_or(DateTime::<Utc>::MIN_UTC);
    Some(Period { start, end })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_list_is_read_in_every_spelling() {
        for value in [
            json!(["a b", "42"]),
            json!([" a b ", 42, null, ""]),
            json!("[\"a b\", 42]"),
            json!("['a b', '42']"),
            json!("a b, 42,"),
        ] {
            assert_eq!(items(&value).unwrap(), ["a b", "42"], "{value}");
        }
        assert_eq!(items(&json!(["a, b"])).unwrap(), ["a, b"]);
        assert_eq!(items(&json!([{"id": 1}])), None);
    }

    #[test]
    fn ids_are_taken_apart_and_names_are_not() {
        let ids = [NoteId::random().to_string(), NoteId::random().to_string()];
        assert_eq!(apart(ids.join(" ")), ids);
        assert_eq!(apart("my plan".to_owned()), ["my plan"]);
    }

    #[test]
    fn a_number_is_whole_and_saturates() {
        for (value, number) in [
            (json!(" 700 "), 700),
            (json!(700.0), 700),
            (json!(-1), 0),
            (json!(1e30), usize::MAX),
        ] {
            assert_eq!(convert(Shape::Number, &value), Ok(Argument::Number(number)));
        }
        for value in [json!("many"), json!(1.5), json!("NaN"), json!("inf")] {
            assert_eq!(convert(Shape::Number, &value), Err(Expected::Number));
        }
    }
}
