//! BERT's layers.

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::NdTensorView;
use rten_vecmath::{Gelu, Softmax};

use super::Error;
use super::kernels::{Kernels, LayerNorm, Linear, Scratch, at_least};
use super::model_file::{Header, Sections};

pub struct Encoder {
    width: usize,
    heads: usize,
    /// What is added to a word for its place in the text.
    positions: Vec<f32>,
    input_norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    /// Queries, keys and values, side by side.
    attention_in: Linear,
    attention_out: Linear,
    attention_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    output_norm: LayerNorm,
}

impl Encoder {
    /// Reads what `convert::write_encoder` wrote.
    pub fn read(header: &Header, file: &mut Sections) -> Result<Self, Error> {
        let kernels = Kernels::new();
        let linear = |file: &mut Sections| {
            let (steps, bias) = (file.floats()?, file.floats()?);
            Ok(kernels.linear(bytemuck::cast_slice(file.bytes()?), steps, bias))
        };
        let norm = |file: &mut Sections| {
            Ok(LayerNorm {
                weight: file.floats()?,
                bias: file.floats()?,
                epsilon: header.epsilon,
            })
        };
        let (positions, input_norm) = (file.floats()?, norm(file)?);
        let layers = (0..header.layers).map(|_| {
            Ok(Layer {
                attention_in: linear(file)?,
                attention_out: linear(file)?,
                attention_norm: norm(file)?,
                widen: linear(file)?,
                narrow: linear(file)?,
                output_norm: norm(file)?,
            })
        });
        Ok(Self {
            layers: layers.collect::<Result<_, Error>>()?,
            width: header.width,
            heads: header.heads,
            positions,
            input_norm,
        })
    }

    /// Turns each token's row of the word table into its meaning in this text.
    pub fn encode(&self, tokens: &mut [f32]) {
        let (kernels, count) = (Kernels::new(), tokens.len() / self.width);
        let (mut scratch, mut buffer) = (Scratch::default(), Vec::new());
        let mut attended = vec![0.0; tokens.len()];
        for (value, position) in tokens.iter_mut().zip(&self.positions) {
            *value += position;
        }
        self.input_norm.apply(tokens);
        for layer in &self.layers {
            let projections = at_least(&mut buffer, count * layer.attention_in.outputs());
            kernels.set_linear(&layer.attention_in, tokens, projections, &mut scratch);
            self.attend(&kernels, projections, &mut attended);
            kernels.add_linear(&layer.attention_out, &attended, tokens, &mut scratch);
            layer.attention_norm.apply(tokens);

            let wide = at_least(&mut buffer, count * layer.widen.outputs());
            kernels.set_linear(&layer.widen, tokens, wide, &mut scratch);
            Gelu {}.map_mut(wide);
            kernels.add_linear(&layer.narrow, wide, tokens, &mut scratch);
            layer.output_norm.apply(tokens);
        }
    }

    fn attend(&self, kernels: &Kernels, projections: &[f32], output: &mut [f32]) {
        let (count, head_width) = (output.len() / self.width, self.width / self.heads);
        let projections = NdTensorView::from_data([count, 3, self.heads, head_width], projections);
        let (mut weights, mut mixed) = (vec![0.0; count * count], vec![0.0; count * head_width]);
        let scale = (head_width as f32).sqrt().recip();
        for head in 0..self.heads {
            let [queries, keys, values] =
                [0usize, 1, 2].map(|part| projections.slice((.., part, head)));
            kernels.multiply(queries, keys.permuted([1, 0]), scale, &mut weights);
            for row in weights.chunks_exact_mut(count) {
                Softmax::new_mut(row).dispatch();
            }
            let weights = NdTensorView::from_data([count, count], weights.as_slice());
            kernels.multiply(weights, values, 1.0, &mut mixed);
            let places = output.chunks_exact_mut(head_width).skip(head);
            for (place, row) in places
                .step_by(self.heads)
                .zip(mixed.chunks_exact(head_width))
            {
                place.copy_from_slice(row);
            }
        }
    }
}
