//! A long text's parts, by its headings.

use std::ops::Range;

use serde::Serialize;

use super::markdown::structure;

#[derive(Clone, Debug, Serialize)]
pub struct Section {
    pub title: String,
    pub level: usize,
    /// Where its heading starts, in characters.
    pub offset: usize,
    /// From its heading to the next that is not a part of it.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

pub fn sections(text: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let (mut open, mut counted, mut offset) = (Vec::new(), 0, 0);
    for part in structure(text) {
        let (Some(level), Some(heading)) = (part.level, text.get(part.span.clone())) else {
            continue;
        };
        while let Some((at, _)) = open.pop_if(|(_, its): &mut (usize, usize)| *its >= level) {
            if let Some(ended) = sections.get_mut(at) {
                ended.bytes.end = part.span.start;
            }
        }
        offset += text
            .get(counted..part.span.start)
            .map_or(0, |passed| passed.chars().count());
        counted = part.span.start;
        // reStructuredText may have a line over it too.
        let title = (heading.lines()).find(|line| line.contains(char::is_alphanumeric));
        open.push((sections.len(), level));
        sections.push(Section {
            title: bare_title(title.unwrap_or_default()).to_owned(),
            level,
            offset,
            bytes: part.span.start..text.len(),
        });
    }
    sections
}

/// The index of the first section with this title, or else of the first whose title holds it.
pub fn section_named(sections: &[Section], name: &str) -> Option<usize> {
    let plain =
        |title: &str| super::folded(&super::squeeze(bare_title(title)).replace(['`', '*'], ""));
    // A label shortens a long heading.
    let name = plain(name.trim_start_matches('§').trim_end_matches('…'));
    let titles: Vec<String> = sections
        .iter()
        .map(|section| plain(&section.title))
        .collect();
    let exact = titles.iter().position(|title| *title == name);
    exact.or_else(|| titles.iter().position(|title| title.contains(&name)))
}

/// A heading without its marks. The `#` of `C#` is no mark.
pub fn bare_title(heading: &str) -> &str {
    let title = heading.trim().trim_start_matches('#').trim_start();
    let unclosed = title.trim_end_matches('#');
    if unclosed.ends_with(' ') {
        unclosed.trim_end()
    } else {
        title
    }
}
