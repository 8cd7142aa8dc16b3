//! Our entry in a client's list of servers.

use std::time::Duration;

use serde_json::{Map, Value};

use super::format::object_at;
use super::launch::names_this_program;
use super::{Client, Error, Launch, Level, NAME};

/// So that our own message about a slow answer arrives before the client gives up.
const TIMEOUT_MARGIN: Duration = Duration::from_secs(30);

/// Adds the entry, or brings the one that is there up to date and keeps its other keys.
pub fn register(
    root: &mut Value,
    (client, level): (Client, Level),
    launch: &Launch,
    answer_timeout: Duration,
) -> Result<(), Error> {
    let names: Vec<_> = ours(root, client).map(|(name, _)| name.clone()).collect();
    let servers = object_at(root, client.servers_key())?;
    // The user may have registered it by hand, under another name.
    let name = match names.first() {
        None if servers.contains_key(NAME) => return Err(Error::NameTaken),
        Some(name) if names.iter().all(|name| name != NAME) => name,
        _ => NAME,
    };
    let entry = servers.entry(name).or_insert_with(|| Map::new().into());
    let entry = entry.as_object_mut().ok_or(Error::Layout)?;
    let is_copilots_own = (client, level) == (Client::Copilot, Level::User);
    if matches!(client, Client::Claude | Client::Copilot) {
        entry
            .entry("type")
            .or_insert(if is_copilots_own { "local" } else { "stdio" }.into());
    }
    let arguments = launch.arguments(&arguments(entry).ok_or(Error::Layout)?);
    entry.insert("command".to_owned(), launch.program.clone().into());
    entry.insert("args".to_owned(), arguments.into());
    if is_copilots_own {
        entry.entry("tools").or_insert(vec!["*"].into());
    }
    if let Some((key, per_second)) = timeout_key(client, level) {
        let least = (answer_timeout + TIMEOUT_MARGIN).as_secs() * per_second;
        if entry
            .get(key)
            .and_then(Value::as_f64)
            .is_none_or(|set| set < least as f64)
        {
            entry.insert(key.to_owned(), least.into());
        }
    }
    Ok(())
}

pub fn remove(root: &mut Value, client: Client) {
    let key = client.servers_key();
    let Some(servers) = root.get_mut(key).and_then(Value::as_object_mut) else {
        return;
    };
    let before = servers.len();
    servers.retain(|_, entry| !is_ours(entry));
    // The clients that read JSON reject a file without the key.
    if servers.is_empty()
        && before > 0
        && matches!(client, Client::Codex | Client::Hermes)
        && let Some(root) = root.as_object_mut()
    {
        root.shift_remove(key);
    }
}

pub fn ours(root: &Value, client: Client) -> impl Iterator<Item = (&String, &Value)> {
    let servers = root.get(client.servers_key()).and_then(Value::as_object);
    servers
        .into_iter()
        .flatten()
        .filter(|(_, entry)| is_ours(entry))
}

/// `None` if they are not a list of words.
pub fn arguments(entry: &Map<String, Value>) -> Option<Vec<String>> {
    match entry.get("args") {
        None | Some(Value::Null) => Some(Vec::new()),
        Some(list) => list.as_array()?.iter().map(word).collect(),
    }
}

/// A scalar as a client passes it to a program.
pub fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The key that limits a tool call, and how many of its units make a second.
pub fn timeout_key(client: Client, level: Level) -> Option<(&'static str, u64)> {
    match (client, level) {
        // Claude Code waits long enough by itself, but shares a project's file with Copilot.
        (Client::Claude, Level::User) => None,
        (Client::Claude | Client::Copilot, _) => Some(("timeout", 1000)),
        (Client::Codex, _) => Some(("tool_timeout_sec", 1)),
        (Client::Hermes, _) => Some(("timeout", 1)),
    }
}

fn is_ours(entry: &Value) -> bool {
    entry
        .get("command")
        .and_then(Value::as_str)
        .is_some_and(names_this_program)
}
