//! The units nearest to a vector.
//!
//! A scan of the sketches, at 56 bytes a unit, draws up a shortlist, which the vectors then put in
//! order. Nothing is kept between searches, so a hook is as quick as a gateway and none is ever stale.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::units::unit_and_vector;
use super::{Error, Reader, Unit};
use crate::embed::{Embedding, Sketcher, Vector};

/// So many entries fill one page of the file.
pub(super) const UNITS_PER_PAGE: i64 = 64;
/// How many units are put in order for each one that is wanted, and at the least.
const SHORTLISTED_PER_UNIT: usize = 4;
const SHORTEST_SHORTLIST: usize = 256;
/// How many units stand for all in the mean and the spread.
const SAMPLED_UNITS: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct UnitSearch {
    pub count: usize,
    /// Only the first unit of each note, which for a short note is all of it.
    pub openings_only: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Nearest {
    /// With their cosines, best first.
    pub units: Vec<(Unit, f32)>,
    /// The mean and the standard deviation of the cosines over all units, wanted or not.
    pub mean: f32,
    pub spread: f32,
}

/// What a sketch is of: the note's key, whether the unit opens it, and the unit's place in its page.
#[derive(Clone, Copy)]
pub(super) struct Label(u64);

impl Label {
    const OPENING: u64 = 1 << 7;

    pub fn new(unit: i64, note: i64, is_opening: bool) -> Self {
        Self((note << 8 | (unit % UNITS_PER_PAGE)) as u64 | (u64::from(is_opening) * Self::OPENING))
    }

    pub fn entry(self, vector: &Vector) -> Vec<u8> {
        [self.0.to_le_bytes().to_vec(), vector.sketch()].concat()
    }
}

/// Small, as there is one for every unit in the memory.
#[derive(Clone, Copy)]
struct Rough {
    distance: u32,
    unit: u32,
    note: u32,
}

impl Reader<'_> {
    /// Among the notes in scope that `admit` takes. It is asked once for a note's key, the nearer
    /// notes first. There are no units if another model made the stored vectors.
    pub fn nearest_units<E: From<Error>>(
        &self,
        query: &Embedding,
        wanted: UnitSearch,
        mut admit: impl FnMut(i64) -> Result<bool, E>,
    ) -> Result<Nearest, E> {
        if self.vectors_model()? != Some(query.model) {
            return Ok(Nearest::default());
        }
        let mut all = self.scan(&query.vector, wanted.openings_only)?;
        let mut cosines = HashMap::new();
        let mut measure = |rough: &Rough| -> Result<Option<(Unit, f32)>, Error> {
            let sql = "SELECT note, block, start, stop, vector FROM units WHERE id = ?";
            Ok(match cosines.entry(rough.unit) {
                Entry::Occupied(known) => Option::clone(known.get()),
                Entry::Vacant(new) => {
                    let found = self.first(sql, [rough.unit], unit_and_vector)?;
                    new.insert(found.map(|(unit, vector)| (unit, query.vector.cosine(&vector))))
                        .clone()
                }
            })
        };
        let mut sample = Vec::new();
        for rough in all.iter().step_by(all.len().div_ceil(SAMPLED_UNITS).max(1)) {
            sample.extend(measure(rough)?.map(|(_, cosine)| cosine));
        }

        let shortlist = (wanted.count * SHORTLISTED_PER_UNIT).max(SHORTEST_SHORTLIST);
        let (mut units, mut admitted) = (Vec::new(), HashMap::new());
        let (mut rest, mut round) = (all.as_mut_slice(), shortlist);
        // Behind a narrow filter a shortlist runs out, and the next is longer.
        while units.len() < wanted.count && !rest.is_empty() {
            if round < rest.len() {
                rest.select_nth_unstable_by_key(round, |rough| (rough.distance, !rough.unit));
            }
            let nearer;
            (nearer, rest) = rest.split_at_mut(round.min(rest.len()));
            let mut listed = Vec::new();
            for rough in nearer.iter() {
                if self.one(
                    "SELECT EXISTS (SELECT 1 FROM visible WHERE key = ?)",
                    [rough.note],
                )? {
                    listed.extend(measure(rough)?);
                }
            }
            listed.sort_by(best_first);
            let enough = units.len() + wanted.count;
            for (unit, cosine) in listed {
                let is_admitted = match admitted.entry(unit.note) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => *new.insert(admit(unit.note)?),
                };
                units.extend(is_admitted.then_some((unit, cosine)));
                if units.len() == enough {
                    break;
                }
            }
            round *= 4;
        }
        units.sort_by(best_first);
        units.truncate(wanted.count);
        let mean_of = |term: &dyn Fn(f32) -> f32| {
            sample.iter().map(|cosine| term(*cosine)).sum::<f32>() / sample.len().max(1) as f32
        };
        let mean = mean_of(&|cosine| cosine);
        let spread = mean_of(&|cosine| (cosine - mean).powi(2)).sqrt();
        Ok(Nearest {
            units,
            mean,
            spread,
        })
    }

    fn scan(&self, query: &Vector, openings_only: bool) -> Result<Vec<Rough>, Error> {
        let (sketcher, mut all) = (Sketcher::new(query), Vec::new());
        self.all("SELECT page, entries FROM sketches", [], |row| {
            let first_unit = row.get::<_, i64>(0)? * UNITS_PER_PAGE;
            sketcher.measure(row.get_ref(1)?.as_blob()?, |distance, label| {
                if !openings_only || label & Label::OPENING > 0 {
                    all.push(Rough {
                        distance,
                        unit: first_unit as u32 + (label % UNITS_PER_PAGE as u64) as u32,
                        note: (label >> 8) as u32,
                    });
                }
            });
            Ok(())
        })?;
        Ok(all)
    }
}

/// Among equals, the newer note.
fn best_first((a, a_cosine): &(Unit, f32), (b, b_cosine): &(Unit, f32)) -> std::cmp::Ordering {
    let place = |unit: &Unit| (-unit.note, unit.block, unit.bytes.start);
    b_cosine.total_cmp(a_cosine).then(place(a).cmp(&place(b)))
}
