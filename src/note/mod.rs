//! The `note` layer.
