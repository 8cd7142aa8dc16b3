//! `--write`: a note is saved, found and deleted.

use std::future::pending;
use std::time::Duration;

use super::{Finding, Grade};
use crate::cli::Context;
use crate::i18n::tr;
use crate::memory::{Delivery, ProbeSearch};
use crate::render::{self, delivery};

pub async fn findings(context: &Context, patience: Duration) -> Vec<Finding> {
    let (texts, memory) = (context.texts(), context.memory());
    let words = |error| render::error(texts, &error, memory.settings()).text;
    let interrupted = async {
        if tokio::signal::ctrl_c().await.is_err() {
            pending::<()>().await;
        }
    };
    let probe = match crate::memory::probe(memory, patience, interrupted).await {
        Ok(probe) => probe,
        Err(error) => {
            return vec![Grade::Failure.of(
                "write",
                tr!(texts, "doctor-probe-failed", cause = words(error)),
            )];
        }
    };
    let failure = |message| Grade::Failure.of("write", message);
    let search = match probe.search {
        ProbeSearch::Found => Grade::Ok.of("write", tr!(texts, "doctor-probe-found")),
        ProbeSearch::NotFound => failure(tr!(texts, "doctor-probe-not-found")),
        ProbeSearch::NotIndexed(stage) => failure(tr!(
            texts,
            "doctor-probe-not-indexed",
            stage = delivery(texts, &stage)
        )),
        ProbeSearch::Interrupted => failure(tr!(texts, "doctor-probe-interrupted")),
        ProbeSearch::Failed(error) => {
            failure(tr!(texts, "doctor-probe-failed", cause = words(error)))
        }
    };
    let id = probe.id.to_string();
    let deletion = match probe.deletion {
        Ok(Delivery::Deleted | Delivery::Local) => {
            Grade::Ok.of("delete", tr!(texts, "doctor-probe-deleted"))
        }
        Ok(stage) => Grade::Warning.of(
            "delete",
            tr!(
                texts,
                "doctor-probe-pending",
                id = id,
                stage = delivery(texts, &stage)
            ),
        ),
        Err(error) => Grade::Failure.of(
            "delete",
            tr!(texts, "doctor-probe-left", id = id, cause = words(error)),
        ),
    };
    vec![search, deletion]
}
