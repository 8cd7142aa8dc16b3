//! The units nearest to a vector.
//!
//! A scan of the sketches, at 56 bytes a unit, draws up a shortlist, which the vectors then put in
//! order. Nothing is kept between searches, so a hook is as quick as a gateway and none is ever stale.

use std::collections::HashSet;

use super::tables::Units;
use super::units::unit_and_vector;
use super::{Error, Unit};
use crate::embed::{ModelId, Sketcher, Vector};

/// How many units are put in order by their vectors, and how many in all if too few of those are wanted.
const SHORTLISTS: [usize; 2] = [160, 1160];
/// How many units stand for all.
const SAMPLED_UNITS: i64 = 64;

/// How far every unit roughly is from one vector. Those of the shortlists come first, in order.
pub struct Distances(Vec<Rough>);

/// Small, as there is one for every unit in the memory.
#[derive(Clone, Copy)]
struct Rough {
    distance: u32,
    note: u32,
    unit: u32,
}

/// Units from all over the memory, at even steps.
pub struct Sample {
    pub units: Vec<(Unit, Vector)>,
    /// How many units each stands for.
    pub step: i64,
}

impl Distances {
    fn new(mut all: Vec<Rough>) -> Self {
        let order = |rough: &Rough| u64::from(rough.distance) << 32 | u64::from(!rough.unit);
        if SHORTLISTS[1] < all.len() {
            all.select_nth_unstable_by_key(SHORTLISTS[1], order);
        }
        let listed = SHORTLISTS[1].min(all.len());
        all.split_at_mut(listed).0.sort_unstable_by_key(order);
        Self(all)
    }

    /// The units of other notes do not even count towards a shortlist.
    pub fn among(&self, notes: &HashSet<i64>) -> Self {
        let all = self.0.iter().copied();
        Self::new(all.filter(|it| notes.contains(&it.note.into())).collect())
    }

    /// There are more units than the shortlists hold.
    pub fn is_cut(&self) -> bool {
        self.0.len() > SHORTLISTS[1]
    }
}

impl Units<'_> {
    pub fn distances(&self, query: &Vector) -> Result<Distances, Error> {
        let (sketcher, mut all) = (Sketcher::new(query), Vec::new());
        self.all("SELECT entries FROM sketches", [], |row| {
            sketcher.measure(row.get_ref(0)?.as_blob()?, |distance, label| {
                all.push(Rough {
                    distance,
                    note: (label >> 32) as u32,
                    unit: label as u32,
                });
            });
            Ok(())
        })?;
        Ok(Distances::new(all))
    }

    /// Best first, of the notes that `admit` takes, which is asked for the nearer ones first. The
    /// distances may be from an earlier snapshot.
    pub fn nearest_units<E: From<Error>>(
        &self,
        query: &Vector,
        distances: &Distances,
        count: usize,
        mut admit: impl FnMut(i64) -> Result<bool, E>,
    ) -> Result<Vec<Unit>, E> {
        let (mut units, mut start) = (Vec::new(), 0);
        for end in SHORTLISTS {
            if units.len() < count {
                for unit in self.in_order(query, distances.0.iter().take(end).skip(start))? {
                    if units.len() < count && admit(unit.note)? {
                        units.push(unit);
                    }
                }
            }
            start = end;
        }
        Ok(units)
    }

    /// `None` if this model has made no unit at all.
    pub fn sample(&self, model: ModelId) -> Result<Option<Sample>, Error> {
        let sql = "SELECT (SELECT min(id) FROM units), (SELECT max(id) FROM units) FROM state WHERE model = ?";
        let ends = self.first(sql, [model.0], |row| {
            Ok(Option::zip(row.get(0)?, row.get(1)?))
        })?;
        let Some((first, last)): Option<(i64, i64)> = ends.flatten() else {
            return Ok(None);
        };
        let (step, mut units) = ((last - first) / SAMPLED_UNITS + 1, Vec::new());
        for id in (first..=last).step_by(step as usize) {
            let sql =
                "SELECT note, block, start, stop, vector FROM units WHERE id >= ? ORDER BY id";
            units.extend(self.first(sql, [id], unit_and_vector)?);
        }
        Ok(Some(Sample { units, step }))
    }

    fn in_order<'a>(
        &self,
        query: &Vector,
        shortlist: impl Iterator<Item = &'a Rough>,
    ) -> Result<Vec<Unit>, Error> {
        let sql = "SELECT note, block, start, stop, vector FROM units WHERE id = ?";
        let mut units = Vec::new();
        for rough in shortlist {
            let found = self.first(sql, [rough.unit], unit_and_vector)?;
            units.extend(found.map(|(unit, vector)| (unit, query.cosine(&vector))));
        }
        units.sort_by(best_first);
        Ok(units.into_iter().map(|(unit, _)| unit).collect())
    }
}

/// Among equals, the newer note.
fn best_first((a, a_cosine): &(Unit, f32), (b, b_cosine): &(Unit, f32)) -> std::cmp::Ordering {
    let place = |unit: &Unit| (-unit.note, unit.block, unit.bytes.start);
    b_cosine.total_cmp(a_cosine).then(place(a).cmp(&place(b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::note::{Note, NoteId, Scope};
    use crate::store::{EmbeddedBlock, Priority, Store, Writer};

    const MODEL: ModelId = ModelId(1);

    /// Notes with the keys from 1, on 40 subjects, and their vectors.
    fn fill(writer: &Writer<'_>) -> Result<Vec<Vector>, Error> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut direction = || Vec::from_iter((0..128).map(|_| random.f32() - 0.5));
        let subjects = Vec::from_iter((0..40).map(|_| direction()));
        let mut vectors = Vec::new();
        writer.units_mut().use_model(MODEL)?;
        for subject in subjects.iter().cycle().take(1200) {
            let vector = Vector::new(&Vec::from_iter(
                subject.iter().zip(direction()).map(|(a, b)| a + b),
            ));
            let note = Note::bare(NoteId::random(), "note").named();
            let note = writer
                .journal_mut()
                .add_to_journal(&note, "text", None, Priority::Usual)?
                .key
                .unwrap();
            let (block, units) = (
                writer.index().blocks(note, 0..1)?.remove(0),
                vec![(0..4, vector.clone())],
            );
            writer.units_mut().add_units(
                MODEL,
                &EmbeddedBlock {
                    note,
                    after: 0,
                    block,
                    units,
                },
            )?;
            vectors.push(vector);
        }
        Ok(vectors)
    }

    #[tokio::test]
    async fn the_shortlist_holds_the_nearest_behind_any_filter() {
        let check = |writer: &Writer<'_>| {
            let vectors = fill(writer)?;
            let query = &vectors[7];
            let cosine = |key: &i64| query.cosine(&vectors[*key as usize - 1]);
            for (every, count) in [(1, 20), (199, 6)] {
                let mut exact = Vec::from_iter((1..=1200).filter(|key| key % every == 0));
                exact.sort_by(|a, b| cosine(b).total_cmp(&cosine(a)));
                let among = HashSet::from_iter(exact.clone());
                let among = writer.units().distances(query)?.among(&among);
                let nearest = writer
                    .units()
                    .nearest_units(query, &among, count, |_| Ok::<_, Error>(true))?;
                assert_eq!(
                    Vec::from_iter(nearest.iter().map(|unit| unit.note)),
                    exact[..count]
                );
            }
            Ok::<_, Error>(())
        };
        Store::blank(Scope::default()).write(check).await.unwrap();
    }
}
