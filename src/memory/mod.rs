//! The one API that front ends call.

mod settings;

pub use settings::{ProjectSource, Settings};
