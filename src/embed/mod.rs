//! The embedding model: a small BERT that runs in this process, on one core.
//!
//! ```text
//! hub ─download─► the publisher's files ─convert─► one model file ─load─► tokenizer + encoder
//! ```
//!
//! `shelf` knows which models there are and which one is chosen. `Embedder` loads it on first use.

mod convert;
mod download;
mod embedder;
mod encoder;
mod error;
mod kernels;
mod model;
mod model_file;
mod safetensors;
mod shelf;
mod tokenizer;
mod vector;

pub use download::{Progress, pull};
pub use embedder::{Embedder, Embedding};
pub use error::Error;
use model::Model;
pub use model::ModelId;
pub use shelf::{Choice, Chosen, ModelKind, Published, Settings};
pub use vector::{Sketcher, Vector};
