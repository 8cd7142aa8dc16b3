//! When a search stops waiting. This is one function over futures, with no I/O of its own, so
//! that every ordering can be tested on a paused clock.
//!
//! Naive is not raced from the start: LightRAG has one event loop, and a second request doubles
//! the time of the first. It starts when the primary mode fails, or has used half the deadline.

use std::pin::pin;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::Fuse;

use tokio::time::{Instant, sleep_until};

use crate::lightrag::{self, Mode};
use crate::remote::{KnownTrouble, ServerFailure};

/// Before 1.5.7, naive mode reports a dead embedder as no match, after retrying for longer than this.
const SUSPICIOUSLY_SLOW: Duration = Duration::from_secs(1);

pub struct Plan {
    pub mode: Mode,
    pub started: Instant,
    pub deadline: Duration,
    pub wait: bool,
    pub known: KnownTrouble,
}

/// With both fields, naive stood in for the primary mode; with neither, nothing was asked.
#[derive(Debug, PartialEq)]
pub struct Raced<R> {
    pub reply: Option<(Mode, R)>,
    pub miss: Option<ServerFailure>,
}

impl<R> Default for Raced<R> {
    fn default() -> Self {
        Self {
            reply: None,
            miss: None,
        }
    }
}

/// The local result is `None` only if it missed the deadline and LightRAG found something.
pub async fn race<L, R, F: Future<Output = Result<R, ServerFailure>>>(
    plan: &Plan,
    local: impl Future<Output = L>,
    local_has_results: impl Fn(&L) -> bool,
    ask: impl Fn(Mode) -> F,
    has_results: impl Fn(&R) -> bool,
) -> (Option<L>, Raced<R>) {
    let mut local = pin!(local.fuse());
    let mut found: Option<L> = None;
    let mut first: Option<Result<R, ServerFailure>> = None;
    let mut second: Option<Result<R, ServerFailure>> = None;
    let is_naive = plan.mode == Mode::Naive;
    let (second_mode, known) = if is_naive {
        (Mode::Mix, &plan.known.naive)
    } else {
        (Mode::Naive, &plan.known.graph)
    };

    if let Some(miss) = known.clone().filter(|_| !plan.wait) {
        let result = local.as_mut().await;
        if local_has_results(&result) {
            if plan.known.naive.is_some() {
                return (
                    Some(result),
                    Raced {
                        reply: None,
                        miss: Some(miss),
                    },
                );
            }
            first = Some(Err(miss));
        }
        found = Some(result);
    }

    let mut primary = pin!(if first.is_none() {
        ask(plan.mode).fuse()
    } else {
        Fuse::terminated()
    });
    let mut fallback = pin!(Fuse::terminated());
    let (mut fallback_started, mut late, mut overdue) = (false, false, false);
    let useful = |outcome: &Option<Result<R, ServerFailure>>| matches!(outcome, Some(Ok(r)) if has_results(r));
    loop {
        let wants_fallback = match &first {
            None => late && !is_naive,
            Some(Ok(reply)) if is_naive => {
                !has_results(reply) && plan.started.elapsed() >= SUSPICIOUSLY_SLOW
            }
            Some(Ok(reply)) => !has_results(reply),
            Some(Err(miss)) => !is_naive && !is_about_credentials(miss),
        };
        if wants_fallback && !fallback_started {
            fallback.set(ask(second_mode).fuse());
            fallback_started = true;
        }
        let server_is_done = first.is_some() && (!wants_fallback || second.is_some());
        let in_hand =
            found.as_ref().is_some_and(&local_has_results) || useful(&first) || useful(&second);
        if (server_is_done && found.is_some()) || (overdue && in_hand && !plan.wait) {
            break;
        }
        tokio::select! {
            biased;
            result = &mut local => found = Some(result),
            outcome = &mut primary => first = Some(outcome),
            outcome = &mut fallback => second = Some(outcome),
            () = sleep_until(plan.started + plan.deadline / 2), if !late => late = true,
            () = sleep_until(plan.started + plan.deadline), if !overdue => overdue = true,
        }
    }

    let late = || ServerFailure::Late {
        seconds: plan.deadline.as_secs_f64(),
    };
    let answered = |mode, reply, miss| Raced {
        reply: Some((mode, reply)),
        miss,
    };
    let missed = |miss| Raced {
        reply: None,
        miss: Some(miss),
    };
    let raced = match (first, second) {
        (Some(Ok(reply)), _) if has_results(&reply) => answered(plan.mode, reply, None),
        (first, Some(Ok(reply))) if has_results(&reply) => {
            let cause =
                first.map_or_else(late, |first| first.err().unwrap_or(ServerFailure::NoMatch));
            answered(second_mode, reply, Some(cause).filter(|_| !is_naive))
        }
        // The check of an empty naive reply showed it to be an outage.
        (Some(Ok(_)), Some(Err(miss))) if is_naive => missed(miss),
        (Some(Ok(_)), None) if is_naive && fallback_started => missed(late()),
        (Some(Ok(reply)), _) => answered(plan.mode, reply, None),
        (Some(Err(ServerFailure::Busy)), Some(Ok(reply))) => {
            answered(second_mode, reply, Some(ServerFailure::Busy))
        }
        // An empty naive reply after a failed primary proves nothing.
        (Some(Err(miss)), _) | (None, Some(Err(miss))) => missed(miss),
        (None, _) => missed(late()),
    };
    (found, raced)
}

fn is_about_credentials(miss: &ServerFailure) -> bool {
    use lightrag::Error::{LoginRefused, Unauthorized};
    matches!(
        miss,
        ServerFailure::Failed {
            error: Unauthorized { .. } | LoginRefused
        }
    )
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use tokio::time::sleep;

    use super::*;

    /// After how many milliseconds it answers, and with how many results.
    type Answer = (u64, Result<usize, ServerFailure>);

    const NEVER: u64 = 3_600_000;
    const LATE: ServerFailure = ServerFailure::Late { seconds: 1.5 };
    const FAILED: ServerFailure = ServerFailure::Failed {
        error: lightrag::Error::LlmOutage,
    };

    #[derive(Debug, PartialEq)]
    struct Seen {
        ended: u64,
        asked: Vec<(Mode, u64)>,
        raced: Raced<usize>,
    }

    fn plan() -> Plan {
        Plan {
            mode: Mode::Mix,
            started: Instant::now(),
            deadline: Duration::from_millis(1500),
            wait: false,
            known: KnownTrouble::default(),
        }
    }

    fn stalled(naive_too: bool) -> Plan {
        let known = KnownTrouble {
            graph: Some(ServerFailure::Stalled),
            naive: naive_too.then_some(ServerFailure::Stalled),
        };
        Plan { known, ..plan() }
    }

    async fn run(plan: Plan, local: (u64, usize), graph: Answer, naive: Answer) -> Seen {
        let now = || plan.started.elapsed().as_millis() as u64;
        let asked = RefCell::new(Vec::new());
        let ask = |mode| {
            asked.borrow_mut().push((mode, now()));
            let (delay, outcome) = if mode == Mode::Naive {
                naive.clone()
            } else {
                graph.clone()
            };
            sleep(Duration::from_millis(delay)).map(|()| outcome)
        };
        let local = sleep(Duration::from_millis(local.0)).map(|()| local.1);
        let (_, raced) = race(&plan, local, |n| *n > 0, ask, |n| *n > 0).await;
        Seen {
            ended: now(),
            asked: asked.take(),
            raced,
        }
    }

    fn seen(
        ended: u64,
        asked: &[(Mode, u64)],
        reply: Option<(Mode, usize)>,
        miss: Option<ServerFailure>,
    ) -> Seen {
        Seen {
            ended,
            asked: asked.to_vec(),
            raced: Raced { reply, miss },
        }
    }

    /// `name: plan, local, graph, naive => ended, asked, reply, miss;`
    macro_rules! orderings {
        ($($name:ident: $plan:expr, $local:expr, $graph:expr, $naive:expr => $($expected:expr),+;)+) => {$(
            #[tokio::test(start_paused = true)]
            async fn $name() {
                use Mode::{Mix, Naive};
                let _ = (Mix, Naive);
                assert_eq!(run($plan, $local, $graph, $naive).await, seen($($expected),+));
            }
        )+};
    }

    orderings! {
        a_healthy_server_is_asked_once:
            plan(), (5, 1), (100, Ok(3)), (50, Ok(2)) => 100, &[(Mix, 0)], Some((Mix, 3)), None;
        a_quick_server_waits_for_the_local_index:
            plan(), (200, 1), (100, Ok(3)), (50, Ok(2)) => 200, &[(Mix, 0)], Some((Mix, 3)), None;
        a_stuck_local_index_does_not_hold_the_servers_results:
            plan(), (NEVER, 1), (100, Ok(3)), (50, Ok(2)) => 1500, &[(Mix, 0)], Some((Mix, 3)), None;
        naive_starts_at_once_when_the_primary_fails:
            plan(), (5, 1), (100, Err(FAILED)), (50, Ok(2))
            => 150, &[(Mix, 0), (Naive, 100)], Some((Naive, 2)), Some(FAILED);
        a_late_primary_still_wins_before_the_deadline:
            plan(), (5, 1), (1200, Ok(3)), (50, Ok(2)) => 1200, &[(Mix, 0), (Naive, 750)], Some((Mix, 3)), None;
        naive_stands_in_at_the_deadline:
            plan(), (5, 0), (NEVER, Ok(3)), (50, Ok(2))
            => 1500, &[(Mix, 0), (Naive, 750)], Some((Naive, 2)), Some(LATE);
        local_results_go_out_at_the_deadline:
            plan(), (5, 1), (NEVER, Ok(3)), (NEVER, Ok(2)) => 1500, &[(Mix, 0), (Naive, 750)], None, Some(LATE);
        a_failed_primary_and_a_hanging_naive_end_at_the_deadline:
            plan(), (5, 1), (100, Err(FAILED)), (NEVER, Ok(2)) => 1500, &[(Mix, 0), (Naive, 100)], None, Some(FAILED);
        with_nothing_in_hand_the_first_results_end_the_search:
            plan(), (5, 0), (NEVER, Ok(3)), (4000, Ok(2))
            => 4750, &[(Mix, 0), (Naive, 750)], Some((Naive, 2)), Some(LATE);
        an_empty_naive_does_not_end_the_wait_for_the_primary:
            plan(), (5, 0), (4000, Ok(3)), (50, Ok(0)) => 4000, &[(Mix, 0), (Naive, 750)], Some((Mix, 3)), None;
        wait_outlasts_the_deadline:
            Plan { wait: true, ..plan() }, (5, 1), (9000, Ok(3)), (50, Ok(2))
            => 9000, &[(Mix, 0), (Naive, 750)], Some((Mix, 3)), None;
        wait_takes_naive_after_the_timeout:
            Plan { wait: true, ..stalled(true) }, (5, 1), (20_000, Err(FAILED)), (50, Ok(2))
            => 20_000, &[(Mix, 0), (Naive, 750)], Some((Naive, 2)), Some(FAILED);
        an_empty_naive_after_a_failure_is_that_failure:
            plan(), (5, 0), (100, Err(FAILED)), (50, Ok(0)) => 150, &[(Mix, 0), (Naive, 100)], None, Some(FAILED);
        two_empty_replies_are_no_match:
            plan(), (5, 0), (100, Ok(0)), (50, Ok(0)) => 150, &[(Mix, 0), (Naive, 100)], Some((Mix, 0)), None;
        naive_may_find_what_the_graph_did_not:
            plan(), (5, 0), (100, Ok(0)), (50, Ok(2))
            => 150, &[(Mix, 0), (Naive, 100)], Some((Naive, 2)), Some(ServerFailure::NoMatch);
        refused_credentials_are_not_tried_twice:
            plan(), (5, 1), (10, Err(ServerFailure::Failed { error: lightrag::Error::LoginRefused })), (50, Ok(2))
            => 10, &[(Mix, 0)], None, Some(ServerFailure::Failed { error: lightrag::Error::LoginRefused });
        a_stalled_server_is_not_asked_when_there_are_local_results:
            stalled(true), (5, 1), (100, Ok(3)), (50, Ok(2)) => 5, &[], None, Some(ServerFailure::Stalled);
        a_stalled_server_is_asked_when_there_is_nothing_else:
            stalled(true), (5, 0), (100, Ok(3)), (50, Ok(2)) => 105, &[(Mix, 5)], Some((Mix, 3)), None;
        a_stalled_graph_goes_straight_to_naive:
            stalled(false), (5, 1), (NEVER, Ok(3)), (50, Ok(2))
            => 55, &[(Naive, 5)], Some((Naive, 2)), Some(ServerFailure::Stalled);
        a_quick_empty_naive_is_no_match:
            Plan { mode: Naive, ..plan() }, (5, 0), (100, Err(FAILED)), (50, Ok(0))
            => 50, &[(Naive, 0)], Some((Naive, 0)), None;
        a_slow_empty_naive_is_checked_for_a_dead_embedder:
            Plan { mode: Naive, ..plan() }, (5, 0), (3000, Err(FAILED)), (1600, Ok(0))
            => 4600, &[(Naive, 0), (Mix, 1600)], None, Some(FAILED);
    }
}
