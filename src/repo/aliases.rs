//! Short names for a host, which mean something only on this machine.

use std::time::Instant;

use wildmatch::WildMatch;

use super::git;
use super::remote::Remote;
use super::repository::{Repository, read};

/// The remote with git's `insteadOf` and ssh's `HostName` applied.
pub fn spelled_out(repository: &Repository, url: &str, deadline: Instant) -> Remote {
    let rewritten = || {
        // This only prints the address; it connects to nothing.
        let arguments = ["--git-dir=.", "ls-remote", "--get-url", "--", url];
        git::output(&repository.0, &arguments, deadline)
    };
    let rewritten = Remote::parse(url)
        .has_short_host()
        .then(rewritten)
        .flatten();
    match Remote::parse(rewritten.as_deref().unwrap_or(url).trim()) {
        Remote::Hosted { host, path } => {
            let home = etcetera::home_dir().ok();
            let config = home.and_then(|home| read(&home.join(".ssh/config")));
            let host = host_name(&config.unwrap_or_default(), &host).unwrap_or(host);
            Remote::parse(&format!("ssh://{host}/{path}"))
        }
        local => local,
    }
}

/// The first `HostName` under a `Host` line that the alias matches.
fn host_name(ssh_config: &str, alias: &str) -> Option<String> {
    let mut applies = false;
    for line in ssh_config.to_lowercase().lines() {
        let mut words = line
            .split([' ', '\t', '=', '"'])
            .filter(|word| !word.is_empty());
        match words.next() {
            Some("host") => applies = words.any(|pattern| WildMatch::new(pattern).matches(alias)),
            Some("match") => applies = false,
            Some("hostname") if applies => return Some(words.next()?.replace("%h", alias)),
            _ => {}
        }
    }
    None
}
