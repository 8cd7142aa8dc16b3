//! Where `setup` puts its lines for the agent, and that they hide nobody's rules.

use std::fs;

use crate::setup::snapshot;
use crate::support::sandbox::Sandbox;

#[test]
fn our_lines_go_where_the_client_reads_and_hide_no_rules() {
    let cases: [(&str, &[&str], &str); 9] = [
        ("claude", &["AGENTS.md"], "AGENTS.md"),
        ("claude", &["AGENTS.md", "CLAUDE.md"], "CLAUDE.md"),
        ("claude", &[".claude/CLAUDE.md"], ".claude/CLAUDE.md"),
        ("claude", &[".cursorrules"], ".claude/CLAUDE.md"),
        ("claude", &[".cursor/rules/a.mdc"], ".claude/CLAUDE.md"),
        ("copilot", &["CLAUDE.md"], "CLAUDE.md"),
        ("hermes", &["CLAUDE.md"], "CLAUDE.md"),
        ("codex", &["CLAUDE.md"], "AGENTS.override.md"),
        (
            "codex",
            &["AGENTS.md", "AGENTS.override.md"],
            "AGENTS.override.md",
        ),
    ];
    for (client, existing, expected) in cases {
        let sandbox = Sandbox::offline().in_folder("app/.git").in_folder("app");
        for file in existing {
            sandbox.write(format!("app/{file}"), "Team rules.\n");
        }
        let before = snapshot(&sandbox);
        sandbox.run(&["setup", client, "--project", "--yes"]);
        let holders = sandbox.files_holding("`memory_search`");
        assert_eq!(
            holders,
            [sandbox.home().join("app").join(expected)],
            "{client}"
        );
        sandbox.run(&["setup", "--project", "--remove"]).ok();
        let mut after = snapshot(&sandbox);
        after.retain(|(_, file)| file.starts_with(sandbox.home().join("app")));
        assert_eq!(after, before);
    }
}

#[test]
fn doctor_finds_rules_that_our_file_hides_and_setup_brings_them_back() {
    let ours = "<!-- lightrag-memory:start -->\nSearch first.\n<!-- lightrag-memory:end -->\n";
    for (hiding, rules, client) in [
        ("CLAUDE.md", "AGENTS.md", "claude"),
        ("AGENTS.md", "CLAUDE.md", "codex"),
    ] {
        let sandbox = Sandbox::offline().in_folder("app/.git").in_folder("app");
        let hiding = sandbox.write(format!("app/{hiding}"), ours);
        let rules = sandbox.write(format!("app/{rules}"), "Team rules.\n");
        let report = sandbox.run(&["doctor"]);
        let complaint = format!("in place of {}", rules.display());
        assert!(
            report.code == Some(1) && report.stdout.contains(&complaint),
            "{report:#?}"
        );
        sandbox.run(&["setup", client, "--project", "--yes"]).ok();
        assert!(!hiding.exists() && fs::read_to_string(rules).unwrap().contains("memory_search"));
        assert!(!sandbox.run(&["doctor"]).stdout.contains("in place of"));
    }
    let sandbox = Sandbox::offline();
    sandbox.write(".codex/AGENTS.md", ours);
    sandbox.write(".codex/AGENTS.override.md", "My rules.\n");
    assert!(
        sandbox
            .run(&["doctor"])
            .stdout
            .contains("misses the memory's lines")
    );
}

#[test]
fn instructions_that_do_not_fit_get_a_warning() {
    for (repeats, is_cut) in [(1, false), (200, true)] {
        let sandbox = Sandbox::offline().env(
            "LIGHTRAG_MCP_INSTRUCTIONS",
            "Billing notes. ".repeat(repeats),
        );
        assert_eq!(sandbox.run(&["doctor"]).stdout.contains("cut off"), is_cut);
        assert_eq!(
            sandbox.run(&["setup", "codex"]).stderr.contains("cut off"),
            is_cut
        );
    }
}
