//! The commands and flags as clap sees them, with their help in the user's language.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches};

use super::flags::{operand, switch};
use super::{COMMANDS, PROGRAM, tool_command};
use crate::admin::config::{SETTINGS, flags};
use crate::i18n::{Texts, tr};
use crate::tools::{TOOLS, Tool};

const EXAMPLES: &[&str] = &[
    "demo",
    "save \"Billing uses PostgreSQL: it needs transactions.\"",
    "search \"which database does billing use?\"",
    "search --help",
];

pub fn build(texts: &Texts) -> clap::Command {
    with_commands(texts, |_| true)
}

/// Without the commands that `words` cannot mean: a hook runs after every tool, and would spend
/// much of its time here.
pub fn build_for(texts: &Texts, words: &[OsString]) -> clap::Command {
    let mut names = COMMANDS.iter().map(|command| command.name);
    let named = names.find(|name| words.first().is_some_and(|word| word == name));
    with_commands(texts, |name| named.is_none_or(|named| named == name))
}

fn with_commands(texts: &Texts, is_wanted: impl Fn(&str) -> bool) -> clap::Command {
    let is_plain = |tool: &&&Tool| COMMANDS.iter().all(|other| other.name != tool.command);
    let tools = TOOLS.iter().filter(|tool| is_wanted(tool.command));
    let tools = tools.filter(is_plain).map(|tool| {
        let command =
            clap::Command::new(tool.command).args(tool_command::arguments(texts, tool.parameters));
        subcommand(texts, command, tool.about, tool.examples)
    });
    let others = COMMANDS.iter().filter(|other| is_wanted(other.name));
    let others = others.map(|other| {
        let command = (other.arguments)(texts, clap::Command::new(other.name));
        subcommand(texts, command, other.about, other.examples)
    });
    let version = Arg::new("version")
        .short('V')
        .long("version")
        .action(ArgAction::Version);
    let root = clap::Command::new(PROGRAM)
        .bin_name(PROGRAM)
        .no_binary_name(true)
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .args_override_self(true)
        .max_term_width(100)
        .arg(version.help(tr!(texts, "cli-flag-version")))
        .subcommands(tools.chain(others))
        .subcommand(help_command(texts));
    document(texts, root, "cli-about", EXAMPLES).args(setting_arguments(texts))
}

/// Pairs each setting's name with what its flags gave, before or after the command.
pub fn setting_flags(matches: &ArgMatches) -> Vec<(&'static str, String)> {
    let given = levels(matches).flat_map(flags::given);
    given.map(|(setting, value)| (setting.env, value)).collect()
}

pub fn wants_json(matches: &ArgMatches) -> bool {
    levels(matches).any(|level| level.get_flag("json"))
}

/// The flags that decide the language, which is needed before the rest can be parsed.
pub fn language_flags(words: &[OsString]) -> Vec<(&'static str, String)> {
    let mut words = words
        .iter()
        .map(|w| w.to_string_lossy())
        .take_while(|w| w != "--");
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let (flag, value) = word
            .split_once('=')
            .map_or((&*word, None), |(f, v)| (f, Some(v)));
        let name = match flag {
            "--lang" => "LIGHTRAG_MCP_LANG",
            "--config" => "LIGHTRAG_MCP_CONFIG",
            _ => continue,
        };
        let value = value
            .map(str::to_owned)
            .or_else(|| words.next().map(String::from));
        flags.extend(value.map(|value| (name, value)));
    }
    flags
}

fn levels(matches: &ArgMatches) -> impl Iterator<Item = &ArgMatches> {
    std::iter::once(matches).chain(matches.subcommand().map(|(_, inner)| inner))
}

/// The settings' flags work after a command too, and are listed only in the program's own help.
fn subcommand(
    texts: &Texts,
    command: clap::Command,
    about: &str,
    examples: &[&str],
) -> clap::Command {
    let settings = setting_arguments(texts).map(|argument| argument.hide(true));
    document(texts, command, about, examples).args(settings)
}

/// In place of clap's own, whose description cannot be translated.
fn help_command(texts: &Texts) -> clap::Command {
    let topic = operand("command", "COMMAND").help(tr!(texts, "cli-help-command"));
    subcommand(
        texts,
        clap::Command::new("help").arg(topic),
        "cli-help",
        &["help search"],
    )
}

fn document(
    texts: &Texts,
    command: clap::Command,
    about: &str,
    examples: &[&str],
) -> clap::Command {
    let examples: String = examples
        .iter()
        .map(|words| format!("\n  {PROGRAM} {words}"))
        .collect();
    let help = Arg::new("help")
        .short('h')
        .long("help")
        .action(ArgAction::HelpShort);
    let (usage, examples_heading) = (
        tr!(texts, "cli-heading-usage"),
        tr!(texts, "cli-heading-examples"),
    );
    command
        .about(tr!(texts, about))
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .arg(switch("json").help(tr!(texts, "cli-flag-json")))
        .arg(help.help(tr!(texts, "cli-flag-help")))
        .mut_args(|argument| {
            let heading = match argument.is_positional() {
                true => tr!(texts, "cli-heading-arguments"),
                false => tr!(texts, "cli-heading-options"),
            };
            // clap would list them in English.
            let takes_values = argument.get_action().takes_values();
            (argument.hide_possible_values(takes_values)).help_heading(heading)
        })
        .subcommand_help_heading(tr!(texts, "cli-heading-commands"))
        .help_template(format!(
            "{{about}}\n\n{usage}: {{usage}}\n\n{{all-args}}{{after-help}}"
        ))
        .after_help(format!("{examples_heading}:{examples}"))
}

fn setting_arguments(texts: &Texts) -> impl Iterator<Item = Arg> {
    let heading = tr!(texts, "cli-heading-settings");
    SETTINGS.iter().filter_map(move |setting| {
        let help = tr!(texts, setting.help);
        let argument = flags::argument(setting)?.help(format!("{help} [{}]", setting.env));
        Some(argument.help_heading(heading.clone()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::i18n::Language;

    #[test]
    fn every_example_parses() {
        let grammar = build(&Texts::new(Language::Russian));
        grammar.clone().debug_assert();
        let tools = TOOLS.iter().flat_map(|tool| tool.examples);
        for example in tools.chain(COMMANDS.iter().flat_map(|command| command.examples)) {
            let words = shlex::split(example).unwrap().into_iter();
            let words = words.take_while(|word| !["<", ">", "|"].contains(&word.as_str()));
            let parsed = grammar.clone().try_get_matches_from(words);
            assert!(parsed.is_ok(), "{example}: {parsed:?}");
        }
    }
}
