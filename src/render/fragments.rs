//! The budgeter: which passages of which notes a reply has room for.
//!
//! A note is shown as its label and runs of adjoining passages, with a `…` line wherever text is
//! skipped. What a passage costs depends only on whether the next one is shown, so an excerpt is
//! priced by looking at its own passages and the one before them.

use std::cell::OnceCell;
use std::ops::Range;

use serde_json::{Value, json};

use super::budget::Size;
use super::escape::{quoted, quoted_prefix, quoted_size};
use super::label::{Detail, passage_label};
use super::reply::merged;
use crate::i18n::{Texts, tr};
use crate::memory::{Findings, FoundNote};
use crate::text::bare_title;
use crate::text::markdown::has_markdown_headings;
use crate::text::rank::{Excerpt, Signals};

const GAP: &str = "…\n";
const GAP_SIZE: Size = Size {
    chars: 2,
    bytes: GAP.len(),
};
const LINE_BREAK: Size = Size::ascii(1);

/// The passages chosen so far.
pub struct Fragments<'a> {
    texts: &'a Texts,
    excerpts: &'a [Excerpt],
    notes: Vec<ShownNote<'a>>,
    /// The notes that are shown, best first.
    order: Vec<usize>,
    room: Size,
    used: Size,
}

impl<'a> Fragments<'a> {
    /// Nothing is chosen yet. [`Self::text`] will never take more than `room`.
    pub fn new(texts: &'a Texts, findings: &'a Findings, room: Size) -> Self {
        Self {
            texts,
            excerpts: &findings.excerpts,
            notes: (findings.notes.iter().enumerate())
                .map(|(at, found)| ShownNote::new(found, findings.best_excerpt(at)))
                .collect(),
            order: Vec::new(),
            room,
            used: Size::default(),
        }
    }

    /// Takes the excerpts in order, skipping those that do not fit or hold a passage that is not
    /// `wanted`. `kept` stays free unless the best passage needs it; if that passage does not fit
    /// at all, it is cut.
    pub fn fill(&mut self, kept: Size, wanted: impl Fn(&str) -> bool) {
        for excerpt in self.excerpts {
            let limit = if self.is_empty() {
                self.room
            } else {
                self.room - kept
            };
            let taken = self.take(excerpt, limit, &wanted);
            if !taken && self.is_empty() && excerpt.passages.len() == 1 {
                self.take_cut(excerpt);
            }
        }
        if let Some(best) = self.excerpts.first().filter(|_| self.is_empty()) {
            self.take_cut(best);
        }
    }

    /// Takes every excerpt, or stops at the first that does not fit and says so.
    pub fn take_all(&mut self) -> bool {
        self.excerpts
            .iter()
            .all(|excerpt| self.take(excerpt, self.room, &|_| true))
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub fn free(&self) -> Size {
        self.room - self.used
    }

    /// How many of the picked passages are not shown in full.
    pub fn left_out(&self) -> usize {
        let mut counted: Vec<Vec<bool>> = self.notes.iter().map(|n| n.shown.clone()).collect();
        let mut count = 0;
        for excerpt in self.excerpts {
            let note = counted.get_mut(excerpt.candidate);
            for seen in note
                .and_then(|n| n.get_mut(excerpt.passages.clone()))
                .unwrap_or_default()
            {
                count += usize::from(!std::mem::replace(seen, true));
            }
        }
        count
    }

    /// The exact text of every run that is shown.
    pub fn runs(&self) -> impl Iterator<Item = String> {
        self.shown().flat_map(ShownNote::runs)
    }

    /// The labels and passages, ending with a line break.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(self.used.bytes);
        for note in self.shown() {
            text.push_str(note.label(self.texts, self.room));
            if note.is_textless() {
                continue;
            }
            let runs: Vec<String> = note.runs().iter().map(|run| quoted(run)).collect();
            text.push_str(if note.shows_start() { "" } else { GAP });
            text.push_str(&runs.join(GAP));
            text.push_str(if note.shows_end() { "" } else { GAP });
        }
        text
    }

    pub fn json(&self) -> Value {
        let note_json = |note: &ShownNote| {
            let shown = json!({
                "replaces": note.found.replaces,
                "fragments": note.runs(),
                "from_start": note.shows_start(),
                "to_end": note.shows_end(),
                "heading": note.heading,
                "signals": note.signals,
            });
            merged(&note.found.summary, shown)
        };
        self.shown().map(note_json).collect()
    }

    fn shown(&self) -> impl Iterator<Item = &ShownNote<'a>> {
        self.order.iter().filter_map(|at| self.notes.get(*at))
    }

    /// Whether the excerpt is shown now, with its titles. If not, nothing has changed.
    fn take(&mut self, excerpt: &Excerpt, limit: Size, wanted: &impl Fn(&str) -> bool) -> bool {
        let candidate = excerpt.candidate;
        let Some(note) = self.notes.get(candidate) else {
            return true;
        };
        let (used, was_opened) = (self.used, note.opened);
        let ranges = excerpt.titles.iter().chain([&excerpt.passages]);
        let new: Vec<usize> = ranges
            .flat_map(Range::clone)
            .filter(|at| !note.is_shown(*at))
            .collect();
        if !self.take_range(candidate, &excerpt.passages, limit, wanted) {
            return false;
        }
        let fits = (excerpt.titles.iter())
            .all(|title| self.take_range(candidate, title, limit, &|_| true));
        if let Some(note) = self.notes.get_mut(candidate).filter(|_| !fits) {
            for at in new {
                note.shown.get_mut(at..=at).unwrap_or_default().fill(false);
            }
            (self.used, note.opened) = (used, was_opened);
            self.order.retain(|shown| was_opened || *shown != candidate);
        }
        fits
    }

    fn take_range(
        &mut self,
        candidate: usize,
        range: &Range<usize>,
        limit: Size,
        wanted: &impl Fn(&str) -> bool,
    ) -> bool {
        let Some(note) = self.notes.get_mut(candidate) else {
            return true;
        };
        if note.new_passages(range).next().is_none() {
            return true;
        }
        // Most excerpts of a long list fail here, before their text is looked at closely.
        let words = note
            .new_passages(range)
            .map(|text| Size::of(text.trim_end()))
            .sum::<Size>();
        if note.cut.is_some() || !(self.used + words - GAP_SIZE - GAP_SIZE).fits(limit) {
            return false;
        }
        let is_new = !note.opened;
        let mut used = self.used + note.cost_around(range, range);
        if is_new {
            used += Size::of(note.label(self.texts, self.room));
        } else {
            used = used - note.cost_around(range, &(0..0));
        }
        if !used.fits(limit) || !note.new_passages(range).all(wanted) {
            return false;
        }
        note.shown
            .get_mut(range.clone())
            .unwrap_or_default()
            .fill(true);
        note.opened = true;
        if is_new {
            let older = self
                .order
                .iter()
                .position(|at| note.found.ahead_of.contains(at));
            self.order
                .insert(older.unwrap_or(self.order.len()), candidate);
        }
        self.used = used;
        true
    }

    fn take_cut(&mut self, excerpt: &Excerpt) {
        let Some(note) = self.notes.get_mut(excerpt.candidate) else {
            return;
        };
        let frame = Size::of(note.label(self.texts, self.room)) + GAP_SIZE + GAP_SIZE + LINE_BREAK;
        let at = excerpt.passages.start;
        let text = note
            .found
            .passages
            .get(at)
            .map_or("", |passage| &passage.text);
        let start = quoted_prefix(text, self.room - frame);
        if !start.trim().is_empty() {
            note.cut = Some((at, start));
            self.used = frame + quoted_size(start);
            self.order.push(excerpt.candidate);
        }
    }
}

/// What is shown of one note.
struct ShownNote<'a> {
    found: &'a FoundNote,
    /// The heading of its best passage, and why that passage came.
    heading: Option<&'a str>,
    signals: Signals,
    shown: Vec<bool>,
    /// Some passage is shown.
    opened: bool,
    /// All that is shown is the start of this passage.
    cut: Option<(usize, &'a str)>,
    label: OnceCell<String>,
}

impl<'a> ShownNote<'a> {
    fn new(found: &'a FoundNote, best: Option<&Excerpt>) -> Self {
        let heading = best.and_then(|best| found.passages.get(best.heading?));
        let heading = heading.filter(|_| has_markdown_headings(&found.summary.note.source));
        let shown = vec![false; found.passages.len()];
        Self {
            found,
            heading: heading.map(|heading| bare_title(&heading.text)),
            signals: best.map(|best| best.signals).unwrap_or_default(),
            shown,
            opened: false,
            cut: None,
            label: OnceCell::new(),
        }
    }

    /// With its line break, and for a note whose text is not held, a line that says so.
    fn label(&self, texts: &Texts, room: Size) -> &str {
        self.label.get_or_init(|| {
            let build = |detail| {
                passage_label(
                    texts,
                    &self.found.summary,
                    &self.found.replaces,
                    self.heading,
                    detail,
                ) + "\n"
            };
            let mut lines = build(Detail::Full);
            if !Size::of(&lines).fits(room.divided_by(2)) {
                lines = build(Detail::Brief);
            }
            if self.is_textless() {
                lines += &format!("[{}]\n", tr!(texts, "reply-text-not-held"));
            }
            lines
        })
    }

    fn is_textless(&self) -> bool {
        matches!(self.found.passages.as_slice(), [only] if only.text.is_empty())
    }

    fn is_shown(&self, at: usize) -> bool {
        self.shown.get(at) == Some(&true)
    }

    fn shows_start(&self) -> bool {
        self.found.from_start && (self.is_shown(0) || matches!(self.cut, Some((0, _))))
    }

    fn shows_end(&self) -> bool {
        self.found.to_end && self.shown.last() == Some(&true)
    }

    fn new_passages(&self, range: &Range<usize>) -> impl Iterator<Item = &str> {
        let passages = self.found.passages.get(range.clone()).unwrap_or_default();
        let new = passages
            .iter()
            .zip(range.clone())
            .filter(|(_, at)| !self.is_shown(*at));
        new.map(|(passage, _)| passage.text.as_str())
    }

    /// The part of the note's cost that showing `range` can change, if `added` were shown too.
    fn cost_around(&self, range: &Range<usize>, added: &Range<usize>) -> Size {
        let passages = &self.found.passages;
        let is_shown = |at: usize| self.is_shown(at) || added.contains(&at);
        let cost = |at: usize| {
            let text = passages.get(at).map_or("", |passage| &passage.text);
            match passages.get(at + 1) {
                Some(next) if next.follows_previous && is_shown(at + 1) => quoted_size(text),
                None if self.found.to_end => quoted_size(text.trim_end()) + LINE_BREAK,
                _ => quoted_size(text.trim_end()) + LINE_BREAK + GAP_SIZE,
            }
        };
        let opening = if self.found.from_start && is_shown(0) {
            Size::default()
        } else {
            GAP_SIZE
        };
        let affected = range.start.saturating_sub(1)..range.end;
        opening + affected.filter(|at| is_shown(*at)).map(cost).sum()
    }

    fn runs(&self) -> Vec<String> {
        let mut runs: Vec<String> = self
            .cut
            .iter()
            .map(|(_, start)| (*start).to_owned())
            .collect();
        let mut previous_is_shown = false;
        for (passage, &shown) in self.found.passages.iter().zip(&self.shown) {
            match runs.last_mut() {
                _ if !shown || passage.text.is_empty() => {}
                Some(run) if previous_is_shown && passage.follows_previous => *run += &passage.text,
                _ => runs.push(passage.text.clone()),
            }
            previous_is_shown = shown;
        }
        runs
    }
}
