//! A client that cuts long replies gets one that fits.

use serde_json::json;

use crate::support::mcp::Mcp;
use crate::support::sandbox::Sandbox;

#[test]
fn a_reply_fits_the_client_unless_the_user_has_set_its_size() {
    let sandbox = Sandbox::offline();
    let text = "Очередь платежей повторяет запрос трижды.\n".repeat(600);
    let id = sandbox
        .run_with_input(&["save", "-", "--json"], text)
        .json()["id"]
        .take();
    let bytes = |sandbox: &Sandbox, client: &str| {
        let mut mcp = Mcp::spawn(sandbox.command(&[]));
        let info = json!({"name": client, "version": "1"});
        mcp.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info}),
        );
        let reply = mcp.request(
            "tools/call",
            json!({"name": "memory_read", "arguments": {"ids": [id]}}),
        );
        reply["result"]["content"][0]["text"]
            .as_str()
            .unwrap()
            .len()
    };
    assert!(bytes(&sandbox, "claude-code") > 25_000);
    assert!((19_000..=20_000).contains(&bytes(&sandbox, "copilot-cli")));
    assert!((10_500..=11_500).contains(&bytes(&sandbox, "codex-mcp-client")));
    assert!(
        bytes(
            &sandbox.clone().env("LIGHTRAG_MAX_RESULT_CHARS", "16000"),
            "codex-mcp-client"
        ) > 25_000
    );
}
