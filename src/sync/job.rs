//! A job's times, and the job as it is after each thing that can happen to it.

use std::time::Duration;

use chrono::{DateTime, Utc};

use super::schedule;
use crate::store::{Cause, Job, Stage, Trouble};

/// How long an accepted note may be unlisted, or unworked on, while the pipeline is idle.
pub const SETTLING: Duration = Duration::from_secs(2);
/// How long it may be unlisted while the pipeline is busy.
pub const LONGEST_UNLISTED: Duration = Duration::from_secs(30);

/// How long the job has been at its stage. If the clock has gone back, that is taken to be long.
pub fn age(job: &Job) -> Duration {
    since(job.staged)
}

pub fn since(moment: DateTime<Utc>) -> Duration {
    (Utc::now() - moment).abs().to_std().unwrap_or_default()
}

pub fn is_old(job: &Job) -> bool {
    age(job) > LONGEST_UNLISTED
}

/// For the short waits between polls; one far ahead was set by a clock that has gone back.
pub fn is_due(job: &Job) -> bool {
    !(job.due - Utc::now())
        .to_std()
        .is_ok_and(|wait| wait < LONGEST_UNLISTED)
}

pub fn moved(job: &Job, stage: Stage, wait: Duration) -> Job {
    Job {
        stage,
        staged: Utc::now(),
        due: Utc::now() + wait,
        processed: None,
        ..job.clone()
    }
}

/// Still in the server's hands. The server has answered, so an earlier outage is over.
pub fn postponed(job: &Job) -> Job {
    Job {
        due: Utc::now() + schedule::between_polls(since(job.processed.unwrap_or(job.staged))),
        trouble: job.trouble.clone().filter(|_| job.failures > 0),
        ..job.clone()
    }
}

pub fn failed(job: &Job, stage: Stage, cause: Cause, detail: String) -> Job {
    let failures = job.failures + 1;
    Job {
        failures,
        trouble: Some(Trouble { cause, detail }),
        ..moved(job, stage, schedule::after_failure(failures))
    }
}
