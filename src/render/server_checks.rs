//! LightRAG's health as graded findings. `status` prints the main ones, and `doctor` all.

use super::escape::inline;
use super::failures::{DETAIL_CHARS, server_error};
use super::json::Finding;
use super::json::Grade::{self, Failure, Warning};
use super::units::{seconds, tenths_of_seconds};
use crate::i18n::{Texts, tr};
use crate::memory::{Counts, ServerError, ServerReport};

const OLDEST_TESTED: [u32; 3] = [1, 4, 16];

/// It stops where later checks would only repeat a failure.
pub fn main_ones(texts: &Texts, server: Option<&ServerReport>) -> Vec<Finding> {
    let Some(server) = server else {
        return vec![Grade::Ok.of("connection", tr!(texts, "status-no-server"))];
    };
    let mut found = vec![connection(texts, server)];
    match &server.counts {
        Ok(counts) => found.extend([
            Grade::Ok.of("credentials", document_counts(texts, counts)),
            pipeline(texts, server, counts.waiting + counts.indexing),
            search(texts, server),
        ]),
        Err(_) if server.health.is_err() => {}
        Err(error) => found.push(Failure.of("credentials", server_error(texts, error))),
    }
    found
}

pub fn in_full(texts: &Texts, server: Option<&ServerReport>) -> Vec<Finding> {
    let mut found = main_ones(texts, server);
    if let Some(Ok(health)) = server.map(|it| &it.health) {
        found.insert(
            1,
            version(texts, health.version.as_deref().unwrap_or_default()),
        );
    }
    if let Some(Ok(Counts {
        failed: count @ 1..,
        ..
    })) = server.map(|it| &it.counts)
    {
        found.push(Warning.of("pipeline", tr!(texts, "doctor-failed-documents", count)));
    }
    found
}

fn connection(texts: &Texts, server: &ServerReport) -> Finding {
    let url = inline(server.url.trim_end_matches('/'), 400);
    let message = match server.health.as_ref().map(|health| &health.version) {
        Ok(Some(version)) => tr!(texts, "status-up", url, version = inline(version, 40)),
        Ok(None) => tr!(texts, "status-up-no-version", url),
        Err(error) => {
            let cause = server_error(texts, error);
            return Failure.of("connection", tr!(texts, "status-down", url, cause));
        }
    };
    Grade::Ok.of("connection", message)
}

fn document_counts(texts: &Texts, counts: &Counts) -> String {
    let Counts {
        processed,
        indexing,
        waiting,
        failed,
    } = counts;
    tr!(texts, "status-counts", processed, indexing, waiting, failed)
}

fn version(texts: &Texts, version: &str) -> Finding {
    let parts = version.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<u32> = parts.filter_map(|part| part.parse().ok()).collect();
    let (grade, message) = match numbers.as_slice() {
        [] => (Warning, "doctor-version-unknown"),
        old if old < &OLDEST_TESTED => (Warning, "doctor-version-old"),
        _ => (Grade::Ok, "doctor-version"),
    };
    let oldest = OLDEST_TESTED.map(|number| number.to_string()).join(".");
    let message = tr!(texts, message, version = inline(version, 40), oldest);
    grade.of("version", message)
}

fn search(texts: &Texts, server: &ServerReport) -> Finding {
    let took = match &server.search {
        Ok(took) => server.slow.unwrap_or(*took),
        // This wait is shorter than any setting, and is how a dead embedder usually shows.
        Err(ServerError::Timeout { after, .. }) => {
            let time = seconds(texts, after.as_secs_f64());
            return Failure.of("search", tr!(texts, "status-search-silent", time));
        }
        Err(error) => {
            let cause = server_error(texts, error);
            return Failure.of("search", tr!(texts, "status-search-failed", cause));
        }
    };
    let (grade, message) = match server.slow {
        Some(_) => (Warning, "status-slow"),
        None => (Grade::Ok, "status-search"),
    };
    let time = tenths_of_seconds(texts, took);
    let deadline = seconds(texts, server.deadline.as_secs_f64());
    grade.of("search", tr!(texts, message, time, deadline))
}

fn pipeline(texts: &Texts, server: &ServerReport, unfinished: u64) -> Finding {
    let words = (server.pipeline.as_ref()).and_then(|it| it.message.as_deref());
    let (grade, message) = match &server.pipeline {
        None => (Warning, "doctor-pipeline-unknown"),
        Some(pipeline) if pipeline.wedged => (Failure, "status-pipeline-wedged"),
        Some(pipeline) if pipeline.busy && words.is_some() => {
            (Grade::Ok, "status-pipeline-busy-with")
        }
        Some(pipeline) if pipeline.busy => (Grade::Ok, "status-pipeline-busy"),
        // A document that has only just arrived looks the same, so this is no failure.
        Some(_) if unfinished > 0 => (Warning, "doctor-pipeline-stalled"),
        Some(_) => (Grade::Ok, "status-pipeline-idle"),
    };
    let words = inline(words.unwrap_or_default(), DETAIL_CHARS);
    grade.of("pipeline", tr!(texts, message, words, count = unfinished))
}
