//! What the hook puts into an agent's context. It is empty when there is nothing to say.

use regex_lite::Regex;

use super::budget::{Budget, Size};
use super::escape::{one_line, quoted, quoted_prefix};
use super::label::{Detail, label};
use crate::i18n::{Texts, tr};
use crate::memory::{Brief, Recalled, Section};

/// Claude Code takes 10,000 characters from a hook, and Codex about 2,500 tokens.
const BUDGET: Budget = Budget {
    chars: 6000,
    bytes: Some(9000),
};
const OPENING_CHARS: usize = 200;
const PASSAGE: Size = Size {
    chars: 800,
    bytes: 1600,
};

pub fn brief(texts: &Texts, brief: &Brief) -> String {
    let mut sections = vec![
        (tr!(texts, "hook-review"), &brief.review),
        (tr!(texts, "hook-tasks"), &brief.tasks),
        (tr!(texts, "hook-decisions"), &brief.decisions),
    ];
    sections.retain(|(_, section)| !section.notes.is_empty());
    if sections.is_empty() {
        return String::new();
    }
    let mut text = tr!(texts, "hook-brief") + "\n";
    // Each gets an even share of what those before it have left.
    for (sharers, (title, section)) in (1..=sections.len()).rev().zip(&sections) {
        let room = (BUDGET.room() - Size::of(&text)).divided_by(sharers);
        text += &lines(texts, title, section, room);
    }
    close(&text)
}

pub fn recalled(texts: &Texts, notes: &[Recalled]) -> String {
    if notes.is_empty() {
        return String::new();
    }
    let mut text = tr!(texts, "hook-recalled") + "\n";
    for note in notes {
        let passage = note.text.trim_end();
        let shown = quoted_prefix(passage, PASSAGE);
        let cut = if shown.len() < passage.len() {
            "…"
        } else {
            ""
        };
        text += &(label(texts, &note.summary, &[], Detail::Full) + "\n");
        text += &quoted(&format!("{shown}{cut}"));
    }
    close(&text)
}

/// Clients wrap a hook's output in tags such as `<system-reminder>`, which a note must not be able
/// to close or imitate. So any closing tag, and any opening one that is named like theirs, starts
/// with `‹`. `Vec<String>` and `a < b` stay as they are.
fn close(text: &str) -> String {
    const GAP: &str = r"[\s\u00ad\u200b-\u200f\u2060\ufeff]*";
    const ROLES: &str = "system|assistant|developer|human|instructions|(?-i:user)";
    let tag = format!(
        r"(?i)[<＜]({GAP}(?:/{GAP}[a-z][^<>/\s]*{GAP}[>＞]|(?:{ROLES}){GAP}[>＞])|/?(?:\||[a-z]+[-_:][a-z]|(?:{ROLES})\b))"
    );
    // The pattern is a constant, and a test holds it to be valid.
    let defused = Regex::new(&tag).map(|tag| tag.replace_all(text, "‹$1").into_owned());
    BUDGET.close(defused.unwrap_or_default())
}

fn lines(texts: &Texts, title: &str, section: &Section, room: Size) -> String {
    let more = tr!(texts, "hook-more") + "\n";
    let mut text = format!("## {title}\n");
    for note in &section.notes {
        let label = label(texts, &note.summary, &[], Detail::Full);
        let line = match note.text.as_str() {
            "" => format!("{label} [{}]\n", tr!(texts, "reply-text-not-held")),
            text => format!("{label} {}\n", one_line(text, OPENING_CHARS)),
        };
        if !(Size::of(&text) + Size::of(&line) + Size::of(&more)).fits(room) {
            return text + &more;
        }
        text += &line;
    }
    if section.more { text + &more } else { text }
}
