//! Our hooks, in the layout that Claude Code and Codex share: event, then group, then handler.

use serde_json::{Value, json};

use super::entry;
use super::format::object_at;
use super::launch::names_this_program;
use super::{Error, Launch, SetupOptions, shell};
use crate::clients::{Hooks, Quoting};

const TIMEOUT_SECONDS: u32 = 5;

/// Adds a hook for each wanted moment that has none of ours, and brings all of ours up to date.
pub fn register(root: &mut Value, hooks: &Hooks, options: &SetupOptions) -> Result<(), Error> {
    let launch = &options.launch;
    for (moment, event) in hooks.events {
        let mut found = false;
        let groups = root.pointer_mut(&format!("/hooks/{event}"));
        for handler in items(groups).flat_map(|group| items(group.get_mut("hooks"))) {
            if let Some(arguments) = our_arguments(handler) {
                found = true;
                // Anything that the user wrote around the command would not survive requoting.
                if !arguments
                    .iter()
                    .any(|word| word.contains(['|', '&', ';', '<', '>', '$', '`']))
                {
                    set_command(handler, hooks, launch, &arguments);
                }
            }
        }
        if !found && options.hooks.contains(moment) {
            let mut handler = json!({"type": "command", "command": "", "timeout": TIMEOUT_SECONDS});
            set_command(&mut handler, hooks, launch, &["hook".to_owned()]);
            // With no matcher it also runs after a resume, a clear and a compaction.
            let groups = object_at(root, "hooks")?.entry(*event).or_insert(json!([]));
            groups
                .as_array_mut()
                .ok_or(Error::Layout)?
                .push(json!({"hooks": [handler]}));
        }
    }
    Ok(())
}

/// Also removes each group and event that held nothing else.
pub fn remove(root: &mut Value) {
    let Some(events) = root.get_mut("hooks").and_then(Value::as_object_mut) else {
        return;
    };
    let had_events = !events.is_empty();
    events.retain(|_, groups| {
        !empties(Some(groups), |group| {
            empties(group.get_mut("hooks"), |handler| {
                our_arguments(handler).is_some()
            })
        })
    });
    if had_events
        && events.is_empty()
        && let Some(root) = root.as_object_mut()
    {
        root.shift_remove("hooks");
    }
}

/// The program that each of our hooks runs.
pub fn programs(root: &Value) -> Vec<String> {
    let list = |value: Option<&Value>| value.and_then(Value::as_array).cloned().unwrap_or_default();
    let events = root
        .get("hooks")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    events
        .flat_map(|(_, groups)| list(Some(groups)))
        .flat_map(|group| list(group.get("hooks")))
        .filter_map(|handler| our_words(&handler)?.into_iter().next())
        .collect()
}

/// A file may be shared between systems, so the command must suit sh and PowerShell alike.
fn set_command(handler: &mut Value, hooks: &Hooks, launch: &Launch, arguments: &[String]) {
    let Some(handler) = handler.as_object_mut() else {
        return;
    };
    // Windows takes forward slashes too, and no shell reads them as escapes.
    let program = launch.program.replace(std::path::MAIN_SEPARATOR, "/");
    let arguments = launch.arguments(arguments);
    let words = [vec![program.clone()], arguments.clone()].concat();
    let is_split = |key| handler.contains_key(key);
    let line = shell::portable(&words).filter(|_| !is_split("args") && !is_split("commandWindows"));
    let fields = match (line, &hooks.quoting) {
        (Some(line), _) => vec![("command", line.into())],
        (None, Quoting::Arguments) => vec![("command", program.into()), ("args", arguments.into())],
        (None, Quoting::WindowsKey(key)) => vec![
            ("command", shell::posix(&words).into()),
            (*key, shell::powershell(&words).into()),
        ],
    };
    handler.extend(
        fields
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value)),
    );
}

fn our_arguments(handler: &Value) -> Option<Vec<String>> {
    Some(our_words(handler)?.into_iter().skip(1).collect())
}

fn our_words(handler: &Value) -> Option<Vec<String>> {
    let command = handler.get("command")?.as_str()?;
    let words = match handler.get("args") {
        Some(_) => [
            vec![command.to_owned()],
            entry::arguments(handler.as_object()?)?,
        ]
        .concat(),
        None => shlex::split(command)?,
    };
    let is_ours = names_this_program(words.first()?) && words.iter().any(|word| word == "hook");
    is_ours.then_some(words)
}

fn items(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

/// Drops the items for which `goes` is true, and tells whether that left the list empty.
fn empties(list: Option<&mut Value>, mut goes: impl FnMut(&mut Value) -> bool) -> bool {
    let items = list
        .and_then(Value::as_array_mut)
        .filter(|items| !items.is_empty());
    items.is_some_and(|items| {
        items.retain_mut(|item| !goes(item));
        items.is_empty()
    })
}
