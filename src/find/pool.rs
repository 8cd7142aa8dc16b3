//! The notes that the sources have offered for one question, and the verdict on their passages.

use std::collections::{HashMap, HashSet};

use super::features::{self, Setting};
use super::filter::Filter;
use super::gathered::Gathered;
use super::judge::{Candidate, Verdict};
use super::question::Question;
use super::sources::meaning::Sense;
use super::sources::{Sieve, Span, files, server, words};
use crate::error::Error;
use crate::note::NoteId;
use crate::server::lightrag::Chunk;
use crate::store::Record;
use crate::text;
use crate::text::rank::{Matcher, Weights, rarity};
use crate::truth::{Snapshot, State};

/// A paragraph of this many characters is shown once, however many notes hold it. A shorter one
/// ("Fixed.") may mean something else in each.
const LONG_ENOUGH_TO_REPEAT: usize = 80;
/// The same for a whole note, as when one preference is saved in several conversations.
const LONG_ENOUGH_TO_BE_A_COPY: usize = 24;

pub struct Pool {
    pub question: Question,
    pub(super) weights: Weights,
    sense: Option<Sense>,
    pub(super) notes: Vec<Gathered>,
    places: HashMap<NoteId, usize>,
    server_answered: bool,
}

impl Pool {
    /// With what this machine has for the question.
    pub fn gather(snapshot: &Snapshot<'_>, question: Question) -> Result<Self, Error> {
        let sense = Sense::of(snapshot, &question)?;
        Self::by_words(snapshot, question)?.with_meaning(snapshot, sense)
    }

    /// The first half of gathering, which can be done while the question is being embedded.
    pub fn by_words(snapshot: &Snapshot<'_>, question: Question) -> Result<Self, Error> {
        let (mut pool, places) = Self::open(snapshot, question)?;
        let mut spans = pool.sifted(snapshot, |sieve| places.spans(sieve))?;
        spans.extend(files::spans(snapshot, &pool.question)?);
        pool.add_all(snapshot, spans)?;
        pool.read(snapshot)?;
        Ok(pool)
    }

    /// The second half.
    pub fn with_meaning(
        mut self,
        snapshot: &Snapshot<'_>,
        sense: Option<Sense>,
    ) -> Result<Self, Error> {
        if let Some(sense) = sense {
            let spans = self.sifted(snapshot, |sieve| sense.spans(sieve))?;
            self.sense = Some(sense);
            self.add_all(snapshot, spans)?;
            self.read(snapshot)?;
        }
        Ok(self)
    }

    /// With all of one note, and nothing else.
    pub fn of_note(
        snapshot: &Snapshot<'_>,
        question: Question,
        record: &Record,
    ) -> Result<Self, Error> {
        let (mut pool, _) = Self::open(snapshot, question)?;
        pool.sense = Sense::of(snapshot, &pool.question)?;
        pool.add(snapshot, Span::of(record.clone(), 0..record.blocks))?;
        Ok(pool)
    }

    /// For when the index cannot be asked.
    pub fn empty(question: Question) -> Self {
        Self {
            weights: Weights::new(&vec![rarity(1, 0); question.terms.terms().len()]),
            question,
            sense: None,
            notes: Vec::new(),
            places: HashMap::new(),
            server_answered: false,
        }
    }

    pub fn add_chunks(&mut self, snapshot: &Snapshot<'_>, chunks: &[Chunk]) -> Result<(), Error> {
        self.server_answered = !chunks.is_empty();
        let spans = server::spans(snapshot, chunks, &self.question.filter)?;
        self.add_all(snapshot, spans)
    }

    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }

    pub fn has_meaning(&self) -> bool {
        self.sense.is_some()
    }

    pub fn record_of(&self, candidate: &Candidate) -> Option<&Record> {
        self.notes.get(candidate.note).map(|note| &note.record)
    }

    /// The passage's text, and its block if it is a part of a long note.
    pub fn passage_of(&self, candidate: &Candidate) -> Option<(String, Option<u32>)> {
        let reading = self.notes.get(candidate.note)?.reading.as_ref()?;
        let (outline, paragraph) = (
            &reading.outline,
            reading.outline.paragraphs.get(candidate.paragraph)?,
        );
        Some(match reading.is_short {
            true => (
                outline.passages.iter().map(|it| it.text.as_str()).collect(),
                None,
            ),
            false => (outline.text(paragraph).collect(), Some(paragraph.piece)),
        })
    }

    pub fn is_whole_note(&self, candidate: &Candidate) -> bool {
        let note = self.notes.get(candidate.note);
        note.is_some_and(|it| it.reading.as_ref().is_some_and(|it| it.is_short))
    }

    pub fn length_of(&self, candidate: &Candidate) -> usize {
        let reading = self
            .notes
            .get(candidate.note)
            .and_then(|it| it.reading.as_ref());
        let part = reading
            .filter(|it| !it.is_short)
            .and_then(|it| it.outline.paragraphs.get(candidate.paragraph));
        part.map(|it| it.length)
            .or(reading.map(|it| it.length))
            .unwrap_or_default()
    }

    /// It may be asked again, in a later snapshot and with more notes.
    pub fn judge(&mut self, snapshot: &Snapshot<'_>) -> Result<Verdict, Error> {
        let shown_as = self.settle(snapshot)?;
        self.read(snapshot)?;
        let setting = Setting {
            question: &self.question,
            weights: &self.weights,
            is_latin: text::is_latin(&self.question.text),
            literal_share: self.weights.literal_share(&self.question.terms),
            identifier_holders: (self.notes.iter().filter_map(|it| it.reading.as_ref()))
                .filter(|it| it.words.iter().any(|words| words.identifiers > 0.0))
                .count(),
            blocks: snapshot.reader().index().index_totals()?.blocks,
            memory_mean: self.sense.as_ref().map_or(0.0, Sense::mean),
            server_answered: self.server_answered,
        };
        let common = setting.common(&self.notes);
        let mut passages = Vec::from_iter(
            (self.notes.iter()).map(|note| setting.features(snapshot, note, common)),
        );
        features::place(Vec::from_iter(
            passages.iter_mut().flatten().map(|it| &mut it.1),
        ));
        let mut by_note = Vec::from_iter(passages.into_iter().enumerate().map(|(place, its)| {
            let judged = |(at, features, close)| Candidate::new(place, at, features, close);
            let mut all = Vec::from_iter(its.into_iter().map(judged));
            all.sort_by(|one, other| other.score.total_cmp(&one.score));
            all
        }));
        // A successor ranks at least where the note that it replaced would, whatever its own words.
        for (old, successors) in shown_as.iter().enumerate() {
            let best = by_note.get(old).and_then(|all| all.first()).cloned();
            for new in successors.iter().filter(|new| **new != old) {
                if let (Some(best), Some(all), Some(id)) = (
                    &best,
                    by_note.get_mut(*new),
                    self.notes.get(old).map(|it| it.record.note.id),
                ) {
                    let paragraph = all.first().map_or(0, |it| it.paragraph);
                    if all.first().is_none_or(|own| own.score < best.score) {
                        all.splice(
                            ..all.len().min(1),
                            [Candidate {
                                note: *new,
                                paragraph,
                                ..best.clone()
                            }],
                        );
                    }
                    self.notes
                        .get_mut(*new)
                        .map(|note| note.stands_for.insert(id));
                }
            }
        }
        let mut candidates: Vec<Candidate> = by_note.into_iter().flatten().collect();
        candidates.retain(|it| {
            shown_as
                .get(it.note)
                .is_some_and(|shown| *shown == [it.note])
                && has_a_reason(it)
        });
        // Among equals, the newer note.
        let age = |it: &Candidate| {
            self.record_of(it)
                .map(|record| (record.note.date, record.key))
        };
        candidates.sort_by(|one, other| {
            other
                .score
                .total_cmp(&one.score)
                .then_with(|| age(other).cmp(&age(one)))
        });
        let mut said = HashSet::new();
        candidates.retain(|candidate| {
            self.wording(candidate)
                .is_none_or(|words| said.insert(words))
        });
        Ok(Verdict::on(candidates, self.has_meaning()))
    }

    fn open(snapshot: &Snapshot<'_>, question: Question) -> Result<(Self, words::Places), Error> {
        let places = words::Places::find(snapshot, &question.terms)?;
        let pool = Self {
            weights: places.weights(),
            ..Self::empty(question)
        };
        Ok((pool, places))
    }

    /// What a source offers through the question's filter, and through narrower ones for the notes that
    /// must not be crowded out: those of a period that it speaks of, and those that are no commits.
    fn sifted(
        &self,
        snapshot: &Snapshot<'_>,
        source: impl Fn(&mut Sieve<'_>) -> Result<Vec<Span>, Error>,
    ) -> Result<Vec<Span>, Error> {
        let filter = &self.question.filter;
        let in_period = self.question.period.map(|period| Filter {
            period: filter.period.or(Some(period)),
            ..filter.clone()
        });
        let has_commits = !filter.without_commits && snapshot.reader().commits().has_histories()?;
        let saved = has_commits.then(|| Filter {
            without_commits: true,
            ..filter.clone()
        });
        let mut spans = Vec::new();
        for filter in [filter].into_iter().chain(&in_period).chain(&saved) {
            spans.extend(source(&mut Sieve::new(snapshot, filter))?);
        }
        Ok(spans)
    }

    /// Holds to the question whatever has come since the last time.
    fn read(&mut self, snapshot: &Snapshot<'_>) -> Result<(), Error> {
        let (terms, mut matcher) = (&self.question.terms, Matcher::new(&self.question.terms));
        for note in &mut self.notes {
            note.read(snapshot, terms, &self.weights, &mut matcher)?;
            if let Some(sense) = &self.sense {
                note.measure(snapshot, sense)?;
            }
        }
        Ok(())
    }

    fn add_all(&mut self, snapshot: &Snapshot<'_>, spans: Vec<Span>) -> Result<(), Error> {
        (spans.into_iter()).try_for_each(|span| self.add(snapshot, span))
    }

    pub(super) fn add(&mut self, snapshot: &Snapshot<'_>, span: Span) -> Result<(), Error> {
        let place = self.place_of(&span.record);
        self.notes
            .get_mut(place)
            .map_or(Ok(()), |note| note.add(snapshot, span))
    }

    pub(super) fn place_of(&mut self, record: &Record) -> usize {
        *self.places.entry(record.note.id).or_insert_with(|| {
            self.notes.push(Gathered::new(record.clone()));
            self.notes.len() - 1
        })
    }

    /// For each note, those that are shown for it: itself, its successors, or none if it has gone since.
    fn settle(&mut self, snapshot: &Snapshot<'_>) -> Result<Vec<Vec<usize>>, Error> {
        let mut shown_as = Vec::new();
        while let Some(note) = self.notes.get(shown_as.len()) {
            let (id, mut places) = (note.record.note.id, Vec::new());
            match snapshot.state_by_links(&note.record.note)? {
                State::Forgotten | State::Trashed => {}
                State::Superseded => {
                    for record in snapshot.successors(id)? {
                        let period = self.question.filter.period;
                        if period.is_none_or(|it| it.holds(record.note.date))
                            && !(record.missing && record.in_journal)
                        {
                            let is_new = !self.places.contains_key(&record.note.id);
                            places.push(self.place_of(&record));
                            if is_new {
                                self.add(snapshot, Span::of(record, 0..Gathered::WHOLE_BLOCKS))?;
                            }
                        }
                    }
                }
                _ => places.push(shown_as.len()),
            }
            shown_as.push(places);
        }
        Ok(shown_as)
    }

    /// What tells that a passage has been given already, if it is long enough to tell.
    fn wording(&self, candidate: &Candidate) -> Option<Vec<&str>> {
        let note = self.notes.get(candidate.note)?;
        let reading = note.reading.as_ref()?;
        let (outline, paragraph) = (
            &reading.outline,
            reading.outline.paragraphs.get(candidate.paragraph)?,
        );
        match reading.is_short {
            true => (reading.length >= LONG_ENOUGH_TO_BE_A_COPY && note.stands_for.is_empty())
                .then(|| outline.passages.iter().map(|it| it.text.trim()).collect()),
            false => (paragraph.length >= LONG_ENOUGH_TO_REPEAT)
                .then(|| outline.text(paragraph).map(str::trim).collect()),
        }
    }
}

/// With no vector, a passage that has nothing to do with the question has no chance at all.
fn has_a_reason(candidate: &Candidate) -> bool {
    let features = &candidate.features;
    candidate.closeness.is_some()
        || features.note_words + features.server + features.about_file > 0.0
}
