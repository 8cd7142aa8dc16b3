//! The `render` layer.

pub mod settings;
