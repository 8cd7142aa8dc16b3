//! Relations within a budget. Their descriptions give way before any relation does.

use super::{description, marks};
use crate::i18n::{Texts, tr};
use crate::memory::Link;
use crate::render::budget::Size;
use crate::render::graph_lines::ends;
use crate::render::json;

/// Descriptions get the first of these lengths at which they all fit. If none does, the first
/// relations get the shortest and the rest go without.
const DESCRIPTION_CHARS: [usize; 4] = [300, 200, 140, 100];

#[derive(Default)]
pub struct ShownRelations<'a> {
    /// Headings and lines, each with its line break.
    pub text: String,
    pub json: Vec<json::Link<'a>>,
    /// Relations that are shown without the description that they have.
    pub undescribed: usize,
}

impl<'a> ShownRelations<'a> {
    /// Takes at most `room`. Descriptions leave `kept` of it free.
    pub fn choose(texts: &Texts, links: &'a [Link], room: Size, kept: Size) -> Self {
        let (mut lines, mut used, mut hop) = (Vec::new(), Size::default(), 0);
        for link in links {
            let heading = if link.hop == hop {
                String::new()
            } else {
                heading(texts, link.hop)
            };
            let line = format!(
                "{heading}- {}{}",
                ends(&link.line),
                marks(texts, &link.line.said)
            );
            if !(used + Size::of_line(&line)).fits(room) {
                break;
            }
            (used, hop) = (used + Size::of_line(&line), link.hop);
            lines.push((line, link));
        }
        let mut free = room - kept - used;
        let all_fit = |chars: &usize| {
            let sizes = lines
                .iter()
                .map(|(_, link)| Size::of(&description(&link.line.said, *chars)));
            sizes.sum::<Size>().fits(free)
        };
        let [.., shortest] = DESCRIPTION_CHARS;
        let chars = DESCRIPTION_CHARS
            .into_iter()
            .find(all_fit)
            .unwrap_or(shortest);
        let mut shown = Self::default();
        for (line, link) in lines {
            let description = description(&link.line.said, chars);
            shown.text += &line;
            if shown.undescribed == 0 && free.spend(Size::of(&description)) {
                shown.text += &description;
            } else {
                shown.undescribed += usize::from(!description.is_empty());
            }
            shown.text.push('\n');
            shown.json.push(link_json(link));
        }
        shown
    }
}

fn heading(texts: &Texts, hop: usize) -> String {
    let words = match hop {
        1 => tr!(texts, "reply-relations"),
        _ => tr!(texts, "graph-second-hop"),
    };
    format!("## {words}\n")
}

fn link_json(Link { line, hop }: &Link) -> json::Link<'_> {
    json::Link {
        line,
        hop: *hop,
        weight: line.weight,
        keywords: &line.keywords,
    }
}
