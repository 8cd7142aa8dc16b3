//! The `setup` layer.
