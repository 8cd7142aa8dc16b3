//! What the hook puts into an agent's context. It is empty when there is nothing to say.

use regex::Regex;

use super::budget::{Budget, Size};
use super::escape::{inline, one_line, quoted, quoted_prefix};
use super::label::{Detail, label, own_label};
use crate::i18n::{Texts, tr};
use crate::memory::{Brief, Quotation, Section};
use crate::text::calendar::day_of;
use crate::text::squeeze;

/// Claude Code takes 10,000 characters from a hook, and Codex about 2,500 tokens.
const BUDGET: Budget = Budget {
    chars: 6000,
    bytes: Some(9000),
};
const OPENING_CHARS: usize = 200;
/// A rule that is cut short may say the opposite.
const PINNED_CHARS: usize = 600;
const FILE_NOTE_CHARS: usize = 300;
const LINES_PER_SECTION: usize = 12;
const RECENT_LINES: usize = 6;
const PASSAGE: Size = Size {
    chars: 800,
    bytes: 1600,
};

/// With each note that has a line in it, and whether that line holds all of the note.
pub fn brief<'a>(texts: &Texts, brief: &'a Brief) -> (String, Vec<(&'a Quotation, bool)>) {
    let date = brief
        .last_work
        .map(|at| day_of(at).to_string())
        .unwrap_or_default();
    let section = |title, notes| SectionText::new(texts, title, notes, OPENING_CHARS);
    let mut sections = vec![
        rules(texts, "hook-pinned", &brief.rules),
        rules(texts, "hook-pinned-by-others", &brief.others_rules),
        section(tr!(texts, "hook-review"), &brief.review),
        section(tr!(texts, "hook-meanwhile", date), &brief.meanwhile).at_most(RECENT_LINES),
        section(tr!(texts, "hook-recently", date), &brief.recently).at_most(RECENT_LINES),
        section(tr!(texts, "hook-tasks"), &brief.tasks),
        section(tr!(texts, "hook-decisions"), &brief.decisions),
    ];
    sections.retain(|section| !section.lines.is_empty());
    if sections.is_empty() && brief.ended_rules.is_empty() {
        return Default::default();
    }
    let mut text = tr!(texts, "hook-brief") + "\n";
    if let Some(old) = &brief.old_catalogue {
        text += &match old.listed_at {
            Some(at) => tr!(texts, "hook-old-catalogue", date = day_of(at).to_string()),
            None => tr!(texts, "hook-no-catalogue"),
        };
        text.push('\n');
    }
    for rule in brief.ended_rules.iter().take(RECENT_LINES) {
        let name = inline(rule.by.as_deref().unwrap_or("?"), OPENING_CHARS);
        let (id, how) = (rule.id.as_str(), rule.how.as_str());
        text += &(tr!(texts, "hook-rule-ended", id, how, name) + "\n");
    }
    let more = tr!(texts, "hook-more") + "\n";
    let headings = sections
        .iter()
        .map(|section| Size::of(&section.heading) + Size::of(&more));
    let mut room = headings.fold(BUDGET.room() - Size::of(&text), |room, heading| {
        room - heading
    });
    // Standing rules take what they need. The others then take turns, the most urgent first.
    if let Some(pinned) = sections
        .first_mut()
        .filter(|_| !brief.rules.notes.is_empty())
    {
        while pinned.take_line(&mut room) {}
    }
    for _ in 0..LINES_PER_SECTION {
        for section in &mut sections {
            section.take_line(&mut room);
        }
    }
    let mut shown = Vec::new();
    for section in sections {
        let is_whole = |note: &Quotation| squeeze(&note.text).chars().count() <= section.chars;
        let notes = section.notes.iter().take(section.taken);
        shown.extend(notes.map(|note| (note, is_whole(note))));
        let is_cut = section.has_more || section.taken < section.lines.len();
        text += &section.heading;
        text.extend(section.lines.into_iter().take(section.taken));
        text += if is_cut { &more } else { "" };
    }
    (close(&text), shown)
}

/// A newer note on a rule's subject follows it, and must not pass for a rule itself.
fn rules<'a>(texts: &Texts, title: &str, pinned: &'a Section) -> SectionText<'a> {
    let mut rules = SectionText::new(texts, tr!(texts, title), pinned, PINNED_CHARS);
    for (line, note) in rules.lines.iter_mut().zip(&pinned.notes) {
        if !note.summary.note.pinned {
            *line = format!("{} [{}]\n", line.trim_end(), tr!(texts, "hook-no-rule"));
        }
    }
    rules
}

pub fn on_files(texts: &Texts, notes: &Section) -> String {
    if notes.notes.is_empty() {
        return String::new();
    }
    let mut text = tr!(texts, "hook-on-files") + "\n";
    text.extend(
        notes
            .notes
            .iter()
            .map(|note| line(texts, note, FILE_NOTE_CHARS)),
    );
    if notes.more {
        text += &tr!(texts, "hook-more-on-files");
    }
    close(&text)
}

pub fn recalled(texts: &Texts, heading: &str, notes: &[Quotation]) -> String {
    if notes.is_empty() {
        return String::new();
    }
    let mut text = tr!(texts, heading) + "\n";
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
    const ROLES: &str = "(?i-u:system|assistant|developer|human|instructions)|user";
    if !text.contains(['<', '＜']) {
        return BUDGET.close(text.to_owned());
    }
    let tag = format!(
        r"[<＜]({GAP}(?:/{GAP}[a-zA-Z][^<>/\s]*{GAP}[>＞]|(?:{ROLES}){GAP}[>＞])|/?(?:\||[a-zA-Z]+[-_:][a-zA-Z]|(?:{ROLES})(?-u:\b)))"
    );
    // The pattern is a constant, and a test holds it to be valid.
    let defused = Regex::new(&tag).map(|tag| tag.replace_all(text, "‹$1").into_owned());
    BUDGET.close(defused.unwrap_or_default())
}

struct SectionText<'a> {
    heading: String,
    notes: &'a [Quotation],
    /// The most that a line holds of its note.
    chars: usize,
    lines: Vec<String>,
    taken: usize,
    has_more: bool,
}

impl<'a> SectionText<'a> {
    fn new(texts: &Texts, title: String, section: &'a Section, chars: usize) -> Self {
        Self {
            notes: &section.notes,
            chars,
            heading: format!("## {title}\n"),
            lines: section
                .notes
                .iter()
                .map(|note| line(texts, note, chars))
                .collect(),
            taken: 0,
            has_more: section.more,
        }
    }

    fn at_most(mut self, lines: usize) -> Self {
        self.has_more |= self.lines.len() > lines;
        self.lines.truncate(lines);
        self
    }

    fn take_line(&mut self, room: &mut Size) -> bool {
        let is_taken = (self.lines.get(self.taken)).is_some_and(|line| room.spend(Size::of(line)));
        self.taken += usize::from(is_taken);
        is_taken
    }
}

fn line(texts: &Texts, note: &Quotation, chars: usize) -> String {
    // The caller knows what their own notes have replaced.
    let label = match note.summary.by_another {
        Some(_) => own_label(texts, &note.summary, Detail::Full),
        None => label(texts, &note.summary, &[], Detail::Full),
    };
    match note.text.as_str() {
        "" => format!("{label} [{}]\n", tr!(texts, "reply-text-not-held")),
        text => format!("{label} {}\n", one_line(text, chars)),
    }
}
