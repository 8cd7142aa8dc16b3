//! The passages that are nearest to the question in meaning.

use super::{Sieve, Span};
use crate::embed::{Embedding, Vector};
use crate::error::Error;
use crate::find::filter::Projects;
use crate::find::question::Question;
use crate::note::Note;
use crate::store::{Distances, Sample};
use crate::truth::Snapshot;

const UNITS_WANTED: usize = 30;
/// A small memory counts as if it had so many more units, unrelated to everything.
const BACKGROUND: f32 = 10.0;
/// A passage is as common as it is close to so many of the sample.
const NEIGHBOURS: usize = 6;

/// A question's meaning, and what counts as unrelated to it in this memory.
pub struct Sense {
    pub embedding: Embedding,
    distances: Distances,
    /// Units that stand for the memory, each after its note's key.
    sample: Vec<(i64, Vector)>,
    /// In a memory about one product, every note is somewhat close to every question about it.
    mean_cosine: f32,
}

/// How close a passage is to the question.
#[derive(Clone, Copy, Debug)]
pub struct Closeness {
    pub cosine: f32,
    /// How far that is above the memory's mean, in the model's own spreads.
    pub lead: f32,
    /// How close the passage is to other notes, in the same spreads.
    pub commonness: f32,
}

impl Sense {
    /// `None` if the model cannot read the question, or while no note has a vector of that model.
    pub fn of(snapshot: &Snapshot<'_>, question: &Question) -> Result<Option<Self>, Error> {
        let (embedder, text) = (snapshot.vectors().embedder(), &question.text);
        let embed = || (question.embedding.clone()).or_else(|| embedder.embed(text).ok());
        let Some(embedding) = embedder.can_read(text).then(embed).flatten() else {
            return Ok(None);
        };
        let (reader, filter) = (snapshot.reader(), &question.filter);
        let Some(Sample { units, step }) = reader.units().sample(embedding.model)? else {
            return Ok(None);
        };
        let is_open = !snapshot.access().scope.is_limited()
            && matches!(filter.projects, Projects::All)
            && filter.except.is_empty();
        // A note that is itself the question would raise a small memory's mean.
        let holds =
            |note: &Note| filter.projects.hold(snapshot, note) && !filter.except.contains(&note.id);
        let (sampled, mut sample) = (units.len() as f32, Vec::new());
        for (unit, vector) in units {
            if is_open
                || (reader.records().record_by_key(unit.note)?).is_some_and(|it| holds(&it.note))
            {
                sample.push((unit.note, vector));
            }
        }
        // A small part of a large memory is a small memory.
        let background = BACKGROUND * (1.0 - sample.len() as f32 / sampled).max(1.0 / step as f32);
        let cosines = embedding.vector.cosines(sample.iter().map(|it| &it.1));
        Ok(Some(Self {
            mean_cosine: cosines.iter().sum::<f32>() / (sample.len() as f32 + background),
            distances: reader.units().distances(&embedding.vector)?,
            embedding,
            sample,
        }))
    }

    /// The memory's mean, in the same spreads.
    pub fn mean(&self) -> f32 {
        self.mean_cosine / self.embedding.spread
    }

    pub fn spans(&self, sieve: &mut Sieve<'_>) -> Result<Vec<Span>, Error> {
        let (reader, kept_out) = (sieve.snapshot.reader(), sieve.kept_out);
        let nearest = |distances: &Distances, sieve: &mut Sieve<'_>| {
            let admit = |key| Ok::<_, Error>(sieve.take(key)?.is_some());
            (reader.units()).nearest_units(&self.embedding.vector, distances, UNITS_WANTED, admit)
        };
        let mut units = nearest(&self.distances, sieve)?;
        if self.distances.is_cut() && units.len() < UNITS_WANTED && sieve.kept_out > kept_out {
            units = nearest(&self.distances.among(sieve.passing()?), sieve)?;
        }
        let mut spans = Vec::new();
        for unit in units {
            spans.extend(
                (sieve.take(unit.note)?).map(|record| Span::around(record.clone(), unit.block)),
            );
        }
        Ok(spans)
    }

    /// Of a vector that stands for some text of the note with this key.
    pub fn closeness(&self, note: i64, vector: &Vector) -> Closeness {
        let others = self.sample.iter().filter(|it| it.0 != note);
        let mut cosines = vector.cosines(others.map(|it| &it.1));
        if NEIGHBOURS < cosines.len() {
            cosines.select_nth_unstable_by(NEIGHBOURS, |one, other| other.total_cmp(one));
        }
        let nearest = cosines.iter().take(NEIGHBOURS).map(|it| it.max(0.0));
        let (cosine, spread) = (self.embedding.vector.cosine(vector), self.embedding.spread);
        Closeness {
            cosine,
            lead: (cosine - self.mean_cosine) / spread,
            commonness: nearest.sum::<f32>() / NEIGHBOURS as f32 / spread,
        }
    }
}
