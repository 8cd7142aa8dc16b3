//! A text's meaning, as a direction with one byte for each dimension.

use super::encoder::vectorised;

#[derive(Clone, Debug, PartialEq)]
pub struct Vector {
    values: Box<[i8]>,
    length: f32,
}

impl Vector {
    pub fn new(direction: &[f32]) -> Self {
        Self::of(quantise(direction).1.collect())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::of(bytemuck::cast_slice(bytes).into())
    }

    fn of(values: Box<[i8]>) -> Self {
        let length = (dot(&values, &values) as f32).sqrt().max(1.0);
        Self { values, length }
    }

    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.values)
    }

    #[inline(always)]
    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) as f32 / (self.length * other.length)
    }

    /// The same with each of `others`, in vector instructions.
    pub fn cosines<'a>(&self, others: impl Iterator<Item = &'a Self>) -> Vec<f32> {
        vectorised(
            #[inline(always)]
            || {
                let mut cosines = Vec::new();
                for other in others {
                    cosines.push(self.cosine(other));
                }
                cosines
            },
        )
    }

    /// The direction that they have together.
    pub fn sum<'a>(vectors: impl Iterator<Item = &'a Self>) -> Self {
        let mut sums = Vec::new();
        for vector in vectors {
            sums.resize(vector.values.len(), 0.0);
            for (sum, value) in sums.iter_mut().zip(&vector.values) {
                *sum += f32::from(*value) / vector.length;
            }
        }
        Self::new(&sums)
    }

    /// Each dimension's sign, in an eighth of the room.
    pub fn sketch(&self) -> Vec<u8> {
        self.bits(|value| value > 0)
    }

    fn bits(&self, is_set: impl Fn(i8) -> bool) -> Vec<u8> {
        let byte = |values: &[i8]| {
            (values.iter()).fold(0, |byte, value| byte << 1 | u8::from(is_set(*value)))
        };
        self.values.chunks(8).map(byte).collect()
    }
}

/// Judges from [sketches](Vector::sketch) roughly how far other vectors are from one.
pub struct Sketcher {
    /// An entry's length, in words of 8 bytes.
    entry_words: usize,
    /// The signs, and two bits of how much a wrong sign matters. Each is laid out as entries are, many
    /// times over, so that a run of entries takes one flat loop.
    planes: [Vec<u64>; 3],
}

impl Sketcher {
    const ENTRIES_AT_ONCE: usize = 64;

    pub fn new(vector: &Vector) -> Self {
        // A step of two thirds of the root mean square puts the top weight near the largest values.
        let step = vector.length / (vector.values.len() as f32).sqrt() / 1.5;
        let weight = |value: i8| ((f32::from(value).abs() / step).round() as u8).min(3);
        let planes = [
            vector.sketch(),
            vector.bits(|value| weight(value) & 1 > 0),
            vector.bits(|value| weight(value) & 2 > 0),
        ];
        let as_entries = |plane: Vec<u8>| {
            let words = plane.as_chunks().0.iter().copied().map(u64::from_le_bytes);
            Vec::from_iter([0].into_iter().chain(words)).repeat(Self::ENTRIES_AT_ONCE)
        };
        Self {
            entry_words: 1 + vector.values.len() / 64,
            planes: planes.map(as_entries),
        }
    }

    /// `entries` are each an 8-byte label and a sketch. `take` gets each one's distance and label.
    pub fn measure(&self, entries: &[u8], mut take: impl FnMut(u32, u64)) {
        let (length, planes) = (self.entry_words, &self.planes);
        for words in entries.as_chunks().0.chunks(length * Self::ENTRIES_AT_ONCE) {
            let sums = vectorised(
                #[inline(always)]
                || running_distance(planes, words),
            );
            let mut before = 0;
            for (sums, entry) in sums.chunks_exact(length).zip(words.chunks_exact(length)) {
                if let (Some(sum), Some(label)) = (sums.last(), entry.first()) {
                    take(sum - before, u64::from_le_bytes(*label));
                    before = *sum;
                }
            }
        }
    }
}

/// For each word, the distance up to its end.
#[inline(always)]
fn running_distance([signs, ones, twos]: &[Vec<u64>; 3], words: &[[u8; 8]]) -> Vec<u32> {
    let (query, mut sums) = (signs.iter().zip(ones).zip(twos), vec![0; words.len()]);
    for ((sum, word), ((signs, ones), twos)) in sums.iter_mut().zip(words).zip(query) {
        let wrong = u64::from_le_bytes(*word) ^ signs;
        *sum = (wrong & ones).count_ones() + 2 * (wrong & twos).count_ones();
    }
    let mut total = 0;
    for sum in &mut sums {
        total += *sum;
        *sum = total;
    }
    sums
}

/// Of length 1, or all zeros if it has no direction.
pub(super) fn unit(mut values: Vec<f32>) -> Vec<f32> {
    let length = values.iter().map(|value| value * value).sum::<f32>().sqrt();
    for value in &mut values {
        *value = if length.is_normal() {
            *value / length
        } else {
            0.0
        };
    }
    values
}

/// The step, and each value as a whole number of steps.
pub(super) fn quantise(values: &[f32]) -> (f32, impl Iterator<Item = i8>) {
    let largest = values.iter().fold(f32::MIN_POSITIVE, |a, b| a.max(b.abs()));
    let step = largest / 127.0;
    let rounded = move |value: &f32| (value / step + 0.5f32.copysign(*value)) as i8;
    (step, values.iter().map(rounded))
}

#[inline(always)]
fn dot(a: &[i8], b: &[i8]) -> i32 {
    let products = a.iter().zip(b).map(|(a, b)| i32::from(*a) * i32::from(*b));
    products.sum()
}
