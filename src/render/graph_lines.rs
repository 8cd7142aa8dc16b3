//! Entities and relations, one line each, without what the reply says already.

use super::budget::Size;
use super::escape::{inline, one_line};
use super::json;
use super::repeats::Repeats;
use crate::i18n::{Texts, tr};
use crate::memory::{EntityLine, GraphLines, RelationLine, Said};
use crate::text;

const NAME_CHARS: usize = 80;
/// A hub's merged description would take the whole of the graph's share.
const DESCRIPTION_CHARS: usize = 300;

/// `Name (kind)`
pub fn name_and_kind(entity: &EntityLine) -> String {
    let name = inline(&entity.name, NAME_CHARS);
    match entity.kind.as_str() {
        kind if kind.is_empty() || kind.eq_ignore_ascii_case("unknown") => name,
        kind => format!("{name} ({})", inline(kind, NAME_CHARS)),
    }
}

/// `One — Other`
pub fn ends(relation: &RelationLine) -> String {
    let (one, other) = &relation.ends;
    [inline(one, NAME_CHARS), inline(other, NAME_CHARS)].join(" — ")
}

/// `- subject: description`, with its line break.
fn line(texts: &Texts, subject: &str, said: &Said, description: &str) -> String {
    let mut line = format!("- {subject}");
    if said.may_be_outdated {
        line += &format!(" [{}]", tr!(texts, "reply-may-be-outdated"));
    }
    if !description.trim().is_empty() {
        line += &format!(": {}", one_line(description, DESCRIPTION_CHARS));
    }
    line + "\n"
}

/// The lines that a reply has room for.
#[derive(Default)]
pub struct ShownGraph {
    pub entities: Section<EntityLine>,
    pub relations: Section<RelationLine>,
    /// Lines with something new to say and no room.
    pub left_out: usize,
    /// What the lines say.
    pub said: Repeats,
}

pub struct Section<T> {
    /// The heading and the lines, each with its line break; empty without lines.
    pub text: String,
    pub json: Vec<json::Described<T>>,
}

impl ShownGraph {
    /// Takes entities and relations in turn. `shown` is what the reply holds already.
    pub fn choose(texts: &Texts, graph: &GraphLines, mut shown: Repeats, mut room: Size) -> Self {
        let mut chosen = Self::default();
        // A line with all of the news, or else with their first sentence. Gives what it says.
        let mut add = |section: &mut String, heading, subject: String, said: &Said| {
            let news = news(&said.descriptions, &shown);
            let heading = match section.is_empty() {
                true => format!("## {}\n", tr!(texts, heading)),
                false => String::new(),
            };
            for sentences in [&news, news.get(..1)?] {
                let description = sentences.join(" ");
                let lines = heading.clone() + &line(texts, &subject, said, &description);
                if room.spend(Size::of(&lines)) {
                    *section += &lines;
                    for sentence in sentences {
                        shown.add(sentence);
                        chosen.said.add(sentence);
                    }
                    return Some(description);
                }
            }
            chosen.left_out += 1;
            None
        };
        let (entities, relations) = (&mut chosen.entities, &mut chosen.relations);
        for at in 0..graph.entities.len().max(graph.relations.len()) {
            if let Some(it) = graph.entities.get(at) {
                let said = add(
                    &mut entities.text,
                    "reply-entities",
                    name_and_kind(it),
                    &it.said,
                );
                entities.json.extend(said.map(|said| saying(it, said)));
            }
            if let Some(it) = graph.relations.get(at) {
                let said = add(&mut relations.text, "reply-relations", ends(it), &it.said);
                relations.json.extend(said.map(|said| saying(it, said)));
            }
        }
        chosen
    }

    pub fn size(&self) -> Size {
        Size::of(&self.entities.text) + Size::of(&self.relations.text)
    }
}

impl<T> Default for Section<T> {
    fn default() -> Self {
        Self {
            text: String::new(),
            json: Vec::new(),
        }
    }
}

fn saying<T: Clone>(line: &T, description: String) -> json::Described<T> {
    let line = line.clone();
    json::Described { line, description }
}

/// The first sentences of `descriptions` that have not been said, as many as one line holds.
fn news<'a>(descriptions: &'a [String], shown: &Repeats) -> Vec<&'a str> {
    let (mut news, mut own, mut chars) = (Vec::new(), Repeats::default(), 0);
    for sentence in descriptions
        .iter()
        .flat_map(|description| text::passages(description))
    {
        if shown.covers(sentence) || own.covers(sentence) {
            continue;
        }
        let sentence = sentence.trim();
        chars += sentence.chars().count() + 1;
        if chars > DESCRIPTION_CHARS && !news.is_empty() {
            break;
        }
        own.add(sentence);
        news.push(sentence);
    }
    news
}
