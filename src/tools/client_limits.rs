//! Clients that cut a long reply before the model sees it. A cut is blind: it can drop the best
//! passage, or join one note's text to another's label. `tests/lab/clients/run` checks this table.

use super::Caller;

/// The name that a client gives itself, and the most bytes that it passes on whole.
const LIMITS: [(&str, usize); 2] = [
    // It keeps about 12,000 bytes for any model outside its own catalogue, and we cannot tell those.
    ("codex-mcp-client", 11_500),
    // Past 20 KiB it writes the reply to a file and shows the first 500 characters.
    ("copilot-cli", 20_000),
];

pub fn most_bytes(caller: &Caller) -> Option<usize> {
    let Caller::Client { name: Some(name) } = caller else {
        return None;
    };
    LIMITS
        .iter()
        .find(|limit| limit.0 == name)
        .map(|limit| limit.1)
}
