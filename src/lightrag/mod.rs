//! The `lightrag` layer.
