//! The graph's scenarios on a real LightRAG.

use crate::graph;
use crate::support::lab::Lab;

#[test]
#[ignore = "needs a real LightRAG: tests/lab/server/live"]
fn loose_names_find_entities() {
    graph::loose_names_find_entities(&Lab::start());
}

#[test]
#[ignore = "needs a real LightRAG: tests/lab/server/live"]
fn a_hub_is_cut_to_the_limits() {
    graph::a_hub_is_cut_to_the_limits(&Lab::start());
}

#[test]
#[ignore = "needs a real LightRAG: tests/lab/server/live"]
fn only_what_is_true_is_named() {
    graph::only_what_is_true_is_named(&Lab::start());
}
