//! The layers that turn a text's words into its meaning. A matrix is a slice of rows, one for each token.

#[cfg(target_arch = "aarch64")]
mod arm;
mod attention;
mod kernel;
mod layers;
mod linear;
mod shape;
mod tiles;
mod vectorised;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use layers::Encoder;
pub use linear::pack;
pub use shape::{Modern, Shape};
pub use vectorised::vectorised;
