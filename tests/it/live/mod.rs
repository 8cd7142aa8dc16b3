//! Tests that start a real LightRAG. `tests/lab/live` runs them.

mod graph;
mod postgres;
mod scenarios;
