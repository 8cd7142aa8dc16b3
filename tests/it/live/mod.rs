//! Tests that start a real LightRAG. `tests/lab/live` runs them.

mod postgres;
mod scenarios;
