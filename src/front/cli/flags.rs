//! The kinds of argument that commands have, and the reading of what was given for them.

use clap::{Arg, ArgAction, ArgMatches};

pub fn switch(name: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue)
}

pub fn valued(name: &'static str, value_name: &'static str) -> Arg {
    operand(name, value_name).long(name)
}

pub fn operand(name: &'static str, value_name: &'static str) -> Arg {
    Arg::new(name).value_name(value_name)
}

/// An operand that is one of `words`.
pub fn choice<const N: usize>(name: &'static str, words: [&'static str; N]) -> Arg {
    Arg::new(name)
        .value_name(words.join("|"))
        .value_parser(words)
}

pub fn word<'a>(matches: &'a ArgMatches, name: &str) -> Option<&'a str> {
    matches.get_one::<String>(name).map(String::as_str)
}

pub fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    let given = matches.get_many(name).into_iter().flatten();
    given.cloned().collect()
}
