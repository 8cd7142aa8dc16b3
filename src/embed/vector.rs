//! A text's meaning, as a direction with one byte for each dimension.

use rten_simd::{Isa, SimdOp};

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

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) as f32 / (self.length * other.length)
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
    /// For 64 dimensions each: the signs, and two bits of how much a wrong sign matters.
    words: Vec<[u64; 3]>,
}

impl Sketcher {
    pub fn new(vector: &Vector) -> Self {
        // A step of two thirds of the root mean square puts the top weight near the largest values.
        let step = vector.length / (vector.values.len() as f32).sqrt() / 1.5;
        let weight = |value: i8| ((f32::from(value).abs() / step).round() as u8).min(3);
        let planes = [
            vector.sketch(),
            vector.bits(|value| weight(value) & 1 > 0),
            vector.bits(|value| weight(value) & 2 > 0),
        ];
        let [signs, ones, twos] = planes
            .each_ref()
            .map(|plane| plane.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        Self {
            words: signs
                .zip(ones)
                .zip(twos)
                .map(|((sign, one), two)| [sign, one, two])
                .collect(),
        }
    }

    /// `entries` are each an 8-byte label and a sketch. `take` gets each one's distance and label.
    pub fn measure(&self, entries: &[u8], take: impl FnMut(u32, u64)) {
        Measure {
            words: &self.words,
            entries,
            take,
        }
        .dispatch();
    }
}

/// Plain code, which the compiler may turn into the instructions that `dispatch` finds.
struct Measure<'a, F> {
    words: &'a [[u64; 3]],
    entries: &'a [u8],
    take: F,
}

impl<F: FnMut(u32, u64)> SimdOp for Measure<'_, F> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(mut self, _: I) {
        for entry in self
            .entries
            .as_chunks()
            .0
            .chunks_exact(1 + self.words.len())
        {
            let Some((label, sketch)) = entry.split_first() else {
                continue;
            };
            let mut distance = 0;
            for (word, [signs, ones, twos]) in sketch.iter().zip(self.words) {
                let wrong = u64::from_le_bytes(*word) ^ signs;
                distance += (wrong & ones).count_ones() + 2 * (wrong & twos).count_ones();
            }
            (self.take)(distance, u64::from_le_bytes(*label));
        }
    }
}

/// The step, and each value as a whole number of steps.
pub(super) fn quantise(values: &[f32]) -> (f32, impl Iterator<Item = i8>) {
    let largest = values.iter().fold(f32::MIN_POSITIVE, |a, b| a.max(b.abs()));
    let step = largest / 127.0;
    let rounded = move |value: &f32| (value / step + 0.5f32.copysign(*value)) as i8;
    (step, values.iter().map(rounded))
}

fn dot(a: &[i8], b: &[i8]) -> i32 {
    let products = a.iter().zip(b).map(|(a, b)| i32::from(*a) * i32::from(*b));
    products.sum()
}
