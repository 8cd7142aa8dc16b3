//! Tests that start a real LightRAG. `tests/lab/live` runs them.

mod campaign;
mod graph;
mod postgres;
mod scenarios;
