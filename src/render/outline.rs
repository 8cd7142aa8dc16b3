//! A long note's outline, and where one of its sections stands.

use super::budget::Size;
use super::escape::inline;
use crate::i18n::{Texts, tr};
use crate::memory::SectionRead;
use crate::text::Section;

const TITLE_CHARS: usize = 80;

/// As many levels as fit in `room`, and of the top one as many headings.
pub fn outline(texts: &Texts, sections: &[Section], room: Size) -> String {
    let head = tr!(texts, "read-outline") + "\n";
    let top = sections.iter().map(|it| it.level).min().unwrap_or(1);
    let line = |it: &Section| {
        format!(
            "{}- {} ({})\n",
            "  ".repeat(it.level - top),
            inline(&it.title, TITLE_CHARS),
            it.offset
        )
    };
    let down_to = |level| sections.iter().filter(move |it| it.level <= level);
    // A title alone is no outline.
    let shallowest = (top..=6)
        .find(|level| down_to(*level).count() > 1)
        .unwrap_or(top);
    let mut room = room - Size::of(&head) - Size::of_line(&left_out(texts, sections.len()));
    let fits = |level: &usize| {
        down_to(*level)
            .map(|it| Size::of(&line(it)))
            .sum::<Size>()
            .fits(room)
    };
    let depth = (shallowest..=6).rev().find(fits).unwrap_or(shallowest);
    let lines: Vec<String> = (down_to(depth).map(line))
        .take_while(|line| room.spend(Size::of(line)))
        .collect();
    match (lines.len(), sections.len() - lines.len()) {
        (0, _) => String::new(),
        (_, 0) => head + &lines.concat(),
        (_, more) => head + &lines.concat() + &left_out(texts, more) + "\n",
    }
}

pub fn place(texts: &Texts, section: &SectionRead) -> String {
    let name = |title: &String| inline(title, TITLE_CHARS);
    let Some(title) = &section.title else {
        return tr!(texts, "read-no-section", name = name(&section.asked)) + "\n";
    };
    let parts = [
        Some(tr!(texts, "read-section", name = name(title))),
        (section.within.as_ref()).map(|it| tr!(texts, "read-section-within", name = name(it))),
        (section.before.as_ref()).map(|it| tr!(texts, "read-section-before", name = name(it))),
        (section.after.as_ref()).map(|it| tr!(texts, "read-section-after", name = name(it))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" | ") + "\n"
}

fn left_out(texts: &Texts, count: usize) -> String {
    format!("[{}]", tr!(texts, "read-outline-more", count))
}
