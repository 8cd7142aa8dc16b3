//! The encoder's arithmetic, on the widest vector instructions that the processor has.
//!
//! A matrix is a slice of rows, one for each token.

use std::sync::Once;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::ops::{BitOps, FloatOps, NarrowSaturate, NumOps, ToFloat};
use rten_simd::{Isa, SimdOp};
use rten_tensor::Matrix;
use rten_vecmath::{MinMax, Normalize, NormalizeOptions, Sum, SumSquareSub};

/// The most bytes in one register. Every row is a whole number of these.
pub const LANES: usize = 64;

/// Cheap to make, and bound to its thread.
pub struct Kernels {
    floats: GemmExecutor,
    bytes: GemmExecutor<u8, i8, i32>,
}

/// A linear layer whose weights are bytes, with a step for each output.
pub struct Linear {
    weights: PackedBMatrix<i8>,
    steps: Vec<f32>,
    bias: Vec<f32>,
}

pub struct LayerNorm {
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

/// Buffers that one layer hands on to the next.
#[derive(Default)]
pub struct Scratch {
    levels: Vec<u8>,
    sums: Vec<i32>,
}

impl Kernels {
    pub fn new() -> Self {
        // With a pool of one, the kernels run on the thread that calls them.
        static ONE_CORE: Once = Once::new();
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(1);
        ONE_CORE.call_once(|| drop(pool.build_global()));
        Self {
            floats: GemmExecutor::new(),
            bytes: GemmExecutor::new(),
        }
    }

    /// `weights` has a row for each output.
    pub fn linear(&self, weights: &[i8], steps: Vec<f32>, bias: Vec<f32>) -> Linear {
        let weights = Matrix::from_data([bias.len(), weights.len() / bias.len()], weights);
        Linear {
            weights: self.bytes.prepack_b(weights.permuted([1, 0])),
            steps,
            bias,
        }
    }

    /// `output = scale × a × b`
    pub fn multiply(&self, a: Matrix<f32>, b: Matrix<f32>, scale: f32, output: &mut [f32]) {
        let options = GemmOptions {
            alpha: scale,
            ..GemmOptions::default()
        };
        let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Unpacked(b));
        let outcome = self.floats.gemm(output, a, b, options);
        debug_assert_eq!(outcome, Ok(()));
    }

    /// `output += linear(input)`
    pub fn add_linear(
        &self,
        linear: &Linear,
        input: &[f32],
        output: &mut [f32],
        scratch: &mut Scratch,
    ) {
        self.linear_into::<true>(linear, input, output, scratch);
    }

    /// `output = linear(input)`
    pub fn set_linear(
        &self,
        linear: &Linear,
        input: &[f32],
        output: &mut [f32],
        scratch: &mut Scratch,
    ) {
        self.linear_into::<false>(linear, input, output, scratch);
    }

    fn linear_into<const ADDS: bool>(
        &self,
        linear: &Linear,
        input: &[f32],
        output: &mut [f32],
        scratch: &mut Scratch,
    ) {
        let width = linear.weights.rows();
        let levels = at_least(&mut scratch.levels, input.len());
        let (zero_points, row_steps) = ToLevels {
            input,
            width,
            // Without VNNI, x86 adds pairs of products in 16 bits, which only 7-bit inputs fit.
            top_level: if self.bytes.may_saturate() {
                126.0
            } else {
                254.0
            },
            levels: &mut *levels,
        }
        .dispatch();
        let sums = at_least(&mut scratch.sums, output.len());
        let levels = Matrix::from_data([row_steps.len(), width], &*levels);
        let options = GemmOptions {
            a_quant: Some(QuantParams {
                zero_point: &zero_points,
            }),
            ..GemmOptions::default()
        };
        let weights = GemmInputB::Packed(&linear.weights);
        let outcome = (self.bytes).gemm(sums, GemmInputA::Unpacked(levels), weights, options);
        debug_assert_eq!(outcome, Ok(()));
        FromSums::<ADDS> {
            linear,
            sums,
            row_steps: &row_steps,
            output,
        }
        .dispatch();
    }
}

/// The start of a buffer that only ever grows, so that no layer pays for clearing it.
pub fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        *buffer = vec![T::default(); length];
    }
    buffer.split_at_mut(length).0
}

impl Linear {
    pub fn outputs(&self) -> usize {
        self.bias.len()
    }
}

impl LayerNorm {
    pub fn apply(&self, rows: &mut [f32]) {
        let width = self.weight.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// Rounds each token to bytes on a scale of its own, so that an outlier in one costs the others no
/// precision. It gives each token's zero point and step.
struct ToLevels<'a> {
    input: &'a [f32],
    width: usize,
    top_level: f32,
    levels: &'a mut [u8],
}

impl SimdOp for ToLevels<'_> {
    type Output = (Vec<u8>, Vec<f32>);

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Self::Output {
        let (floats, lanes) = (isa.f32(), isa.f32().len());
        let (mut zero_points, mut steps) = (Vec::new(), Vec::new());
        for (row, levels) in
            (self.input.chunks_exact(self.width)).zip(self.levels.chunks_exact_mut(self.width))
        {
            let (least, most) = MinMax::new(row).eval(isa);
            let (least, most) = (least.min(0.0), most.max(f32::EPSILON));
            let step = (most - least) / self.top_level;
            let zero_point = (0.5 - least / step) as u8;
            let (scale, zero) = (floats.splat(step.recip()), floats.splat(zero_point.into()));
            for (values, levels) in row
                .chunks_exact(4 * lanes)
                .zip(levels.chunks_exact_mut(4 * lanes))
            {
                // A closure here would be compiled without the vector instructions.
                let mut rounded = [isa.i32().zero(); 4];
                for (rounded, values) in rounded.iter_mut().zip(values.chunks_exact(lanes)) {
                    *rounded =
                        floats.to_int_round(floats.mul_add(floats.load(values), scale, zero));
                }
                let [a, b, c, d] = rounded;
                let (low, high) = (
                    isa.i32().narrow_saturate(a, b),
                    isa.i32().narrow_saturate(c, d),
                );
                isa.u8().store(isa.i16().narrow_saturate(low, high), levels);
            }
            zero_points.push(zero_point);
            steps.push(step);
        }
        (zero_points, steps)
    }
}

/// Turns whole-number sums back into floats, with the bias.
struct FromSums<'a, const ADDS: bool> {
    linear: &'a Linear,
    sums: &'a [i32],
    row_steps: &'a [f32],
    output: &'a mut [f32],
}

impl<const ADDS: bool> SimdOp for FromSums<'_, ADDS> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (floats, integers) = (isa.f32(), isa.i32());
        let (width, lanes) = (self.linear.outputs(), floats.len());
        let rows = (self.output.chunks_exact_mut(width)).zip(self.sums.chunks_exact(width));
        for ((output, sums), row_step) in rows.zip(self.row_steps) {
            let row_step = floats.splat(*row_step);
            let columns = (output.chunks_exact_mut(lanes).zip(sums.chunks_exact(lanes)))
                .zip(self.linear.steps.chunks_exact(lanes))
                .zip(self.linear.bias.chunks_exact(lanes));
            for (((output, sums), steps), bias) in columns {
                let step = floats.mul(floats.load(steps), row_step);
                let base = match ADDS {
                    true => floats.add(floats.load(output), floats.load(bias)),
                    false => floats.load(bias),
                };
                let sums = integers.to_float(integers.load(sums));
                floats.store(floats.mul_add(sums, step, base), output);
            }
        }
    }
}
