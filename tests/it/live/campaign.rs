//! The fault campaign against a real LightRAG.

use std::time::Duration;

use crate::campaign::{DEFAULT_DEADLINE, Plan, run};
use crate::support::lab::Lab;

#[test]
#[ignore = "needs a real LightRAG; run it with tests/lab/campaign/run real"]
fn a_short_run_keeps_every_promise() {
    let plan = Plan {
        seed: 1,
        rounds: 1,
        operations: 200,
        faults: 18,
        losses_every: 2,
        pace: Duration::from_millis(150),
        deadline: DEFAULT_DEADLINE,
        margin: None,
    };
    run(&Lab::start(), &plan.or_as_asked());
}
