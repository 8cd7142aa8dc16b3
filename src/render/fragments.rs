//! The budgeter: which passages of which notes a reply has room for.

use std::ops::Range;

use super::budget::Size;
use super::escape::{quoted, quoted_prefix, quoted_size};
use super::json;
use super::shown_note::{GAP, GAP_SIZE, LINE_BREAK, ShownNote};
use crate::i18n::Texts;
use crate::memory::{Excerpt, Findings};
use crate::text::calendar::placed;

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
            if !taken && self.is_empty() && excerpt.way.passages.len() == 1 {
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

    pub fn count(&self) -> usize {
        self.order.len()
    }

    pub fn put_in_order_of_time(&mut self) {
        let date = |at: &usize| {
            self.notes
                .get(*at)
                .map(|it| it.found.summary.note.date.map(placed))
        };
        // Among equals, the newer note was found first.
        self.order.reverse();
        self.order.sort_by_key(date);
    }

    pub fn free(&self) -> Size {
        self.room - self.used
    }

    /// How many of the picked passages are not shown in full.
    pub fn left_out(&self) -> usize {
        let mut counted: Vec<Vec<bool>> = self.notes.iter().map(|n| n.shown.clone()).collect();
        let mut count = 0;
        for excerpt in self.excerpts {
            let note = counted.get_mut(excerpt.note);
            for seen in note
                .and_then(|n| n.get_mut(excerpt.way.passages.clone()))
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

    pub fn json(&self) -> Vec<json::FoundNote<'_>> {
        Vec::from_iter(self.shown().map(|note| json::FoundNote {
            summary: &note.found.summary,
            replaces: &note.found.replaces,
            fragments: note.runs(),
            from_start: note.shows_start(),
            to_end: note.shows_end(),
            heading: note.heading,
            signals: &note.signals,
        }))
    }

    pub fn shown(&self) -> impl Iterator<Item = &ShownNote<'a>> {
        self.order.iter().filter_map(|at| self.notes.get(*at))
    }

    /// Whether the excerpt is shown now, with its titles. If not, nothing has changed.
    fn take(&mut self, excerpt: &Excerpt, limit: Size, wanted: &impl Fn(&str) -> bool) -> bool {
        let candidate = excerpt.note;
        let Some(note) = self.notes.get(candidate) else {
            return true;
        };
        let (used, was_opened) = (self.used, note.opened);
        let ranges = excerpt.way.titles.iter().chain([&excerpt.way.passages]);
        let new: Vec<usize> = ranges
            .flat_map(Range::clone)
            .filter(|at| !note.is_shown(*at))
            .collect();
        if !self.take_range(candidate, &excerpt.way.passages, limit, wanted) {
            return false;
        }
        let fits = (excerpt.way.titles.iter())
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
            let place = self.place_of(candidate);
            self.order.insert(place, candidate);
        }
        self.used = used;
        true
    }

    /// Ahead of what it corrects, or else after the note that it follows and that note's other followers.
    fn place_of(&self, candidate: usize) -> usize {
        let found = |at: usize| self.notes.get(at).map(|note| note.found);
        let corrects = |at: &usize| found(candidate).is_some_and(|it| it.ahead_of.contains(at));
        let after_followed = found(candidate).and_then(|it| it.follows).and_then(|hit| {
            let next = self.order.iter().position(|at| *at == hit)? + 1;
            let follows = |at: &&usize| found(**at).is_some_and(|it| it.follows == Some(hit));
            Some(next + self.order.iter().skip(next).take_while(follows).count())
        });
        (self.order.iter().position(corrects).or(after_followed)).unwrap_or(self.order.len())
    }

    fn take_cut(&mut self, excerpt: &Excerpt) {
        let Some(note) = self.notes.get_mut(excerpt.note) else {
            return;
        };
        let frame = Size::of(note.label(self.texts, self.room)) + GAP_SIZE + GAP_SIZE + LINE_BREAK;
        let at = excerpt.way.passages.start;
        let text = note
            .found
            .passages
            .get(at)
            .map_or("", |passage| &passage.text);
        let start = quoted_prefix(text, self.room - frame);
        if !start.trim().is_empty() {
            note.cut = Some((at, start));
            self.used = frame + quoted_size(start);
            self.order.push(excerpt.note);
        }
    }
}
