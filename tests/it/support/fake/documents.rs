//! The routes under `/documents`.

use std::collections::BTreeMap;

use chrono::SecondsFormat;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::base::{Base, Stored};
use super::recordings::changed;
use super::{Request, Version};

pub fn insert(base: &mut Base, request: &Request) -> ResponseTemplate {
    let version = base.version;
    let (sent, source) = (request.text("text"), request.text("file_source").trim());
    let is_malformed = sent.trim().is_empty() || source.contains(char::is_control);
    if sent.is_empty() || (version == Version::V1_5_7 && is_malformed) {
        return version.reply("insert_empty");
    }
    let name = match (version, source) {
        (Version::V1_4_16, "") => "unknown_source",
        (Version::V1_4_16, _) => source,
        (_, "" | "unknown_source" | "no-file-path") => {
            return ResponseTemplate::new(400)
                .set_body_json(json!({"detail": "A valid file_source is required"}));
        }
        _ => source.rsplit('/').next().unwrap(),
    };
    if version != Version::V1_4_16 && base.deletion.is_some() {
        return version.reply("insert_during_deletion");
    }
    if let Some(taken) = base.named(name).filter(|_| !source.is_empty()) {
        let body = &version.recording("insert_name_taken")["body"];
        let said = body["detail"]
            .as_str()
            .or(body["message"].as_str())
            .unwrap();
        let said = with_status(said, taken).replace("billing.md", name);
        return version.reply_with(
            "insert_name_taken",
            json!({"detail": said, "message": said, "track_id": taken.track_id}),
        );
    }
    let text = sanitised(sent);
    if let Some(same) = base.holding(&text).filter(|_| version == Version::V1_4_16) {
        let said = with_status(
            version.recording("insert_same_content")["body"]["message"]
                .as_str()
                .unwrap(),
            same,
        );
        return version.reply_with(
            "insert_same_content",
            json!({"message": about(version, &said, &same.id), "track_id": same.track_id}),
        );
    }
    version.reply_with("insert", json!({"track_id": base.accept(name, &text)}))
}

pub fn track(base: &Base, track_id: &str) -> ResponseTemplate {
    let found: Vec<_> = base
        .documents
        .values()
        .filter(|row| row.track_id == track_id)
        .collect();
    let summary: Value = found
        .iter()
        .map(|row| (format!("DocStatus.{}", row.status.to_uppercase()), 1))
        .collect();
    let rows: Vec<_> = found
        .iter()
        .map(|stored| row(base.version, stored))
        .collect();
    let changes = json!({"track_id": track_id, "total_count": rows.len(), "documents": rows, "status_summary": summary});
    base.version.reply_with("track_unknown", changes)
}

pub fn list(base: &Base, request: &Request) -> ResponseTemplate {
    let (page, size) = (request.number("page", 1), request.number("page_size", 50));
    if page == 0 || !(10..=200).contains(&size) {
        return base.version.reply("paginated_size_too_small");
    }
    let mut wanted = if base.version == Version::V1_4_16 {
        Vec::new()
    } else {
        request.list("status_filters")
    };
    wanted.extend(request.body["status_filter"].as_str());
    let mut found: Vec<_> = base
        .documents
        .values()
        .filter(|row| wanted.is_empty() || wanted.contains(&row.status))
        .collect();
    match request.text("sort_field") {
        "id" => {}
        "file_path" => found.sort_by_key(|row| &row.name),
        "created_at" => found.sort_unstable_by_key(|row| row.created),
        _ => found.sort_unstable_by_key(|row| row.updated),
    }
    if request.text("sort_direction") != "asc" {
        found.reverse();
    }
    let pages = found.len().div_ceil(size);
    let rows = found
        .iter()
        .skip((page - 1) * size)
        .take(size)
        .map(|stored| row(base.version, stored));
    let pagination = json!({
        "page": page, "page_size": size, "total_count": found.len(), "total_pages": pages,
        "has_next": page < pages, "has_prev": page > 1,
    });
    let mut changes = json!({"pagination": pagination, "status_counts": status_counts(base)});
    changes["documents"] = rows.collect();
    base.version.reply_with("paginated_empty", changes)
}

pub fn counts(base: &Base) -> ResponseTemplate {
    base.version.reply_with(
        "counts_empty",
        json!({"status_counts": status_counts(base)}),
    )
}

pub fn pipeline(base: &Base) -> ResponseTemplate {
    base.version.reply(match (&base.deletion, base.is_busy()) {
        (Some(_), _) => "pipeline_deleting",
        (None, true) => "pipeline_busy",
        (None, false) => "pipeline_idle",
    })
}

pub fn delete(base: &mut Base, request: &Request) -> ResponseTemplate {
    let ids = request.list("doc_ids");
    if ids.is_empty() {
        return base.version.reply("delete_empty");
    }
    let recording = if base.is_busy() {
        "delete_busy"
    } else {
        "delete_started"
    };
    if !base.is_busy() {
        base.start_deletion(ids.iter().map(|&id| id.to_owned()).collect());
    }
    base.version
        .reply_with(recording, json!({"doc_id": ids.join(", ")}))
}

pub fn summary(stored: &Stored) -> String {
    match stored.text.char_indices().nth(250) {
        Some((end, _)) => format!("{}...", &stored.text[..end]),
        None => stored.text.clone(),
    }
}

fn row(version: Version, stored: &Stored) -> Value {
    let recording = match (stored.status, &stored.original) {
        (_, Some(_)) => "track_same_content",
        ("failed", _) => "track_failed",
        ("processing", _) => "track_processing",
        _ => "track_processed",
    };
    let recorded = &version.recording(recording)["body"]["documents"][0];
    let mut row = changed(
        recorded,
        json!({
            "id": stored.id, "file_path": stored.name, "track_id": stored.track_id,
            "content_summary": summary(stored), "content_length": stored.text.chars().count(), "chunks_count": stored.chunk_count,
            "created_at": stored.created.to_rfc3339_opts(SecondsFormat::Micros, false),
            "updated_at": stored.updated.to_rfc3339_opts(SecondsFormat::Micros, false),
        }),
    );
    if let Some((id, track_id)) = &stored.original {
        for field in ["content_summary", "error_msg"] {
            row[field] = about(version, recorded[field].as_str().unwrap(), id).into();
        }
        row["metadata"] = changed(
            &recorded["metadata"],
            json!({"original_doc_id": id, "original_track_id": track_id}),
        );
    }
    row
}

fn status_counts(base: &Base) -> Value {
    let mut counts = BTreeMap::from([("all", base.documents.len())]);
    base.documents
        .values()
        .for_each(|row| *counts.entry(row.status).or_default() += 1);
    changed(
        &base.version.recording("counts_empty")["body"]["status_counts"],
        json!(counts),
    )
}

/// LightRAG decodes HTML entities once, drops control characters and trims the ends.
fn sanitised(text: &str) -> String {
    let is_dropped = |character: char| {
        (character.is_ascii_control() && !"\t\n\r".contains(character))
            || matches!(character, '\u{fffe}' | '\u{ffff}')
    };
    htmlize::unescape(text)
        .replace(is_dropped, "")
        .trim()
        .to_owned()
}

/// A recorded message about a processed document, for one in another state.
fn with_status(message: &str, stored: &Stored) -> String {
    message
        .replace("processed", stored.status)
        .replace("PROCESSED", &stored.status.to_uppercase())
}

/// A recorded message about the scenario's first document, for another one.
fn about(version: Version, message: &str, id: &str) -> String {
    message.replace(
        version.recording("track_processed")["body"]["documents"][0]["id"]
            .as_str()
            .unwrap(),
        id,
    )
}
