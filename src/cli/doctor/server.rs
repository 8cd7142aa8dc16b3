//! The connection, the version, the credentials, a search and the pipeline.

use super::{Finding, Grade};
use crate::i18n::{Texts, tr};
use crate::memory::ServerReport;
use crate::render::units::{seconds, tenths_of_seconds};
use crate::render::{document_counts, inline, server_error};

const OLDEST_TESTED: [u32; 3] = [1, 4, 16];

/// It stops where later checks would only repeat a failure.
pub fn findings(texts: &Texts, server: Option<&ServerReport>) -> Vec<Finding> {
    let Some(server) = server else {
        return vec![Grade::Ok.of("connection", tr!(texts, "status-no-server"))];
    };
    let url = inline(server.url.trim_end_matches('/'), 400);
    let mut findings = match &server.health {
        Ok(health) => vec![
            Grade::Ok.of("connection", tr!(texts, "status-up-no-version", url = url)),
            version(texts, health.version.as_deref()),
        ],
        Err(error) => {
            let message = tr!(
                texts,
                "status-down",
                url = url,
                cause = server_error(texts, error)
            );
            vec![Grade::Failure.of("connection", message)]
        }
    };
    let counts = match &server.counts {
        Ok(counts) => counts,
        Err(error) => {
            if server.health.is_ok() {
                findings.push(Grade::Failure.of("credentials", server_error(texts, error)));
            }
            return findings;
        }
    };
    let counted = document_counts(texts, counts);
    findings.push(Grade::Ok.of("credentials", counted));
    findings.push(search(texts, server));
    findings.push(match &server.pipeline {
        None => Grade::Warning.of("pipeline", tr!(texts, "doctor-pipeline-unknown")),
        Some(pipeline) if pipeline.wedged => {
            Grade::Failure.of("pipeline", tr!(texts, "status-pipeline-wedged"))
        }
        Some(pipeline) if pipeline.busy => {
            Grade::Ok.of("pipeline", tr!(texts, "status-pipeline-busy"))
        }
        // A document that has only just arrived looks the same, so this is no failure.
        Some(_) if counts.waiting + counts.indexing > 0 => {
            let count = counts.waiting + counts.indexing;
            Grade::Warning.of(
                "pipeline",
                tr!(texts, "doctor-pipeline-stalled", count = count),
            )
        }
        Some(_) => Grade::Ok.of("pipeline", tr!(texts, "status-pipeline-idle")),
    });
    if counts.failed > 0 {
        findings.push(Grade::Warning.of(
            "pipeline",
            tr!(texts, "doctor-failed-documents", count = counts.failed),
        ));
    }
    findings
}

fn version(texts: &Texts, version: Option<&str>) -> Finding {
    let parts = version
        .unwrap_or_default()
        .split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<u32> = parts.filter_map(|part| part.parse().ok()).collect();
    let version = inline(version.unwrap_or_default(), 40);
    let oldest = OLDEST_TESTED.map(|number| number.to_string()).join(".");
    if numbers.is_empty() {
        Grade::Warning.of(
            "version",
            tr!(texts, "doctor-version-unknown", oldest = oldest),
        )
    } else if numbers.as_slice() < OLDEST_TESTED.as_slice() {
        Grade::Warning.of(
            "version",
            tr!(
                texts,
                "doctor-version-old",
                version = version,
                oldest = oldest
            ),
        )
    } else {
        Grade::Ok.of("version", tr!(texts, "doctor-version", version = version))
    }
}

fn search(texts: &Texts, server: &ServerReport) -> Finding {
    match (&server.search, server.slow) {
        (Err(error), _) => Grade::Failure.of(
            "search",
            tr!(
                texts,
                "status-search-failed",
                cause = server_error(texts, error)
            ),
        ),
        (Ok(_), Some(delay)) => {
            let (time, deadline) = (
                tenths_of_seconds(texts, delay),
                seconds(texts, server.deadline.as_secs_f64()),
            );
            Grade::Warning.of(
                "search",
                tr!(texts, "status-slow", time = time, deadline = deadline),
            )
        }
        (Ok(took), None) => Grade::Ok.of(
            "search",
            tr!(
                texts,
                "status-search",
                time = tenths_of_seconds(texts, *took)
            ),
        ),
    }
}
