//! A tool as a command: its parameters become flags, and the call goes the way an agent's does.

use std::io::{self, Read};

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Context, Exit, Stop};
use crate::i18n::{Texts, tr};
use crate::memory::{self, MAX_TEXT_BYTES};
use crate::tools::{self, Caller, Ending, Outcome, Parameter, Shape, Tool};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn arguments(texts: &Texts, parameters: &[Parameter]) -> Vec<Arg> {
    parameters
        .iter()
        .map(|parameter| argument(texts, parameter))
        .collect()
}

pub async fn run(context: &Context, tool: &Tool, matches: &ArgMatches) -> Result<Exit, Stop> {
    let given = given(context, tool.parameters, matches)?;
    let Outcome { reply, ending, .. } =
        context.gateway.call(tool, given, Caller::CommandLine).await;
    context.memory().mend().await;
    Ok(match ending {
        Ending::Done => context.done(&reply),
        Ending::Negative => context.show(&reply, Exit::Failed),
        Ending::Failed => context.show_error(&reply, Exit::Failed),
        Ending::Misused => context.show_error(&reply, Exit::Misused),
    })
}

/// For a command that is no tool, and takes its arguments as one does.
pub fn input<I: DeserializeOwned>(
    context: &Context,
    parameters: &[Parameter],
    matches: &ArgMatches,
) -> Result<I, Exit> {
    tools::read_input(parameters, given(context, parameters, matches)?).map_err(|failure| {
        let (reply, _) = context.gateway.explain(&failure, &Caller::CommandLine);
        context.show_error(&reply, Exit::Misused)
    })
}

fn given(
    context: &Context,
    parameters: &[Parameter],
    matches: &ArgMatches,
) -> Result<Map<String, Value>, Exit> {
    let pair = |it: &Parameter| Ok((it.name.to_owned(), value(context, it, matches)?));
    parameters.iter().map(pair).collect()
}

fn argument(texts: &Texts, parameter: &Parameter) -> Arg {
    let Parameter { name, shape, .. } = *parameter;
    let help = tr!(texts, parameter.help);
    let argument = Arg::new(name)
        .required(parameter.is_required)
        .help(help.clone());
    if parameter.is_operand {
        let argument = argument
            .value_name(name.to_uppercase())
            .allow_negative_numbers(true);
        return match shape {
            Shape::Text => {
                let help = format!("{help} {}", tr!(texts, "cli-dash-reads-stdin"));
                argument.action(ArgAction::Append).help(help)
            }
            Shape::List | Shape::Ids => argument.action(ArgAction::Append),
            _ => argument,
        };
    }
    let flag = argument.long(name.replace('_', "-"));
    let list = |flag: Arg| flag.action(ArgAction::Append).value_delimiter(',');
    match shape {
        Shape::Switch => flag.action(ArgAction::SetTrue),
        Shape::YesOrNo => (flag
            .value_name("yes|no")
            .num_args(0..=1)
            .require_equals(true))
        .default_missing_value("yes"),
        Shape::Text | Shape::Name | Shape::Project => flag.value_name(name.to_uppercase()),
        Shape::Number => flag.value_name("N").allow_negative_numbers(true),
        Shape::Date | Shape::Until => flag.value_name("DATE"),
        Shape::DateOrAge => flag.value_name("DATE|AGE"),
        Shape::List => list(flag).value_name("A,B"),
        Shape::Ids => list(flag).value_name("ID,ID"),
        Shape::Choice(words) => {
            let flag = flag.value_name(words.join("|"));
            flag.value_parser(Suggested(words))
        }
    }
}

fn value(context: &Context, parameter: &Parameter, matches: &ArgMatches) -> Result<Value, Exit> {
    if parameter.shape == Shape::Switch {
        return Ok(matches.get_flag(parameter.name).then_some(true).into());
    }
    let Some(words) = matches.get_many::<String>(parameter.name) else {
        return Ok(Value::Null);
    };
    let words: Vec<&str> = words.map(String::as_str).collect();
    Ok(match (parameter.shape, words.as_slice()) {
        (Shape::Text, ["-"]) => read_input(context)?.into(),
        (Shape::List | Shape::Ids, _) => words.into(),
        _ => words.join(" ").into(),
    })
}

fn read_input(context: &Context) -> Result<String, Exit> {
    let (texts, mut bytes) = (context.texts(), Vec::new());
    let most = MAX_TEXT_BYTES + BYTE_ORDER_MARK.len() + 1;
    if let Err(error) = io::stdin().take(most as u64).read_to_end(&mut bytes) {
        return Err(context.fail(&tr!(
            texts,
            "cli-stdin-unreadable",
            cause = error.to_string()
        )));
    }
    let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
    if text.len() > MAX_TEXT_BYTES {
        return Err(context.fail_with(&memory::Error::TextTooLarge {
            limit: MAX_TEXT_BYTES,
        }));
    }
    str::from_utf8(text).map(str::to_owned).map_err(|error| {
        let position = bytes.len() - text.len() + error.valid_up_to() + 1;
        context.fail(&tr!(texts, "cli-stdin-not-utf8", position))
    })
}

/// Gives the words to shell completion, and leaves the checking to the tool.
#[derive(Clone)]
struct Suggested(&'static [&'static str]);

impl TypedValueParser for Suggested {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
