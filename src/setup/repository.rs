//! What a repository's entries say of access to the memory.

use std::path::Path;

use super::launch::parse_arguments;
use super::{Places, entry, format};
use crate::clients::{self, Level};
use crate::config::{self, Config};

/// Nothing else is taken: the files arrive with a clone, and may use a client's own placeholders.
const ABOUT_ACCESS: [&str; 4] = [
    "LIGHTRAG_MCP_SCOPE",
    "LIGHTRAG_MCP_READ_ONLY",
    "LIGHTRAG_MCP_PROJECT",
    "LIGHTRAG_MCP_CONFIG",
];

/// The settings of each entry of ours that has a word on access, in the repository around `folder`.
pub fn repository_settings(folder: &Path) -> Vec<Config> {
    let Ok(places) = Places::around(folder) else {
        return Vec::new();
    };
    let mut settings = Vec::new();
    for client in clients::ALL {
        let file = places.servers_file(client, Level::Project);
        // In the home folder, a project's file is the user's, and is that client's business alone.
        let file = file.filter(|file| {
            file.exists() && places.servers_file(client, Level::User).as_ref() != Some(file)
        });
        let root = file
            .and_then(|file| format::read(&file).ok())
            .unwrap_or_default();
        for (_, entry) in entry::ours(&root, client) {
            let words = entry
                .as_object()
                .and_then(entry::arguments)
                .unwrap_or_default();
            let flags = parse_arguments(&words)
                .into_iter()
                .filter_map(|argument| argument.setting);
            let mut given = entry::our_variables(entry, client);
            given.extend(flags.map(|(setting, value)| (setting.env.to_owned(), value)));
            given.retain(|name, _| ABOUT_ACCESS.contains(&name.as_str()));
            if !given.is_empty() {
                settings.push(config::load_with(&[], given));
            }
        }
    }
    settings
}
