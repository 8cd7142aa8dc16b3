//! What the fake and a real LightRAG have in common, so that one scenario runs on both.

use serde_json::Value;

use super::wait::{PATIENCE, wait_for};

pub trait Server {
    fn url(&self) -> String;

    /// Every row of the listing, `dup-` rows included, oldest first.
    fn documents(&self) -> Vec<Document>;

    /// The chunks that a naive search returns, as (name, text).
    fn search(&self, query: &str) -> Vec<(String, String)>;

    /// Stores and indexes exactly this text, as another tool would.
    fn plant(&self, name: &str, text: &str);

    /// Deletes the documents of this name, as another tool would.
    fn remove(&self, name: &str);

    /// Leaves an empty server running at the same address.
    fn wipe(&self);

    fn back_up(&self);

    /// Leaves the server running with what it had at the last backup.
    fn restore(&self);

    fn set_llm_down(&self, down: bool);

    fn set_embedder_down(&self, down: bool);

    /// Calls of every kind, those for indexing included.
    fn llm_calls(&self) -> u64;

    /// SIGKILL: connections are refused, documents that were only just accepted are lost, and
    /// those being indexed stay `processing` until the next insert.
    fn kill(&self);

    /// Brings it back at the same address.
    fn revive(&self);

    /// Kills it just after the insert that `save` makes, and brings it back.
    fn crash_after_insert(&self, save: &mut dyn FnMut()) {
        save();
        self.kill();
        self.revive();
    }

    /// Waits until at least `count` documents are processed, and gives the whole listing.
    #[track_caller]
    fn wait_until_processed(&self, count: usize) -> Vec<Document> {
        wait_for(
            &format!("{count} documents are processed"),
            5 * PATIENCE,
            || {
                let documents = self.documents();
                (documents
                    .iter()
                    .filter(|row| row.status == "processed")
                    .count()
                    >= count)
                    .then_some(documents)
            },
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub id: String,
    pub name: String,
    pub status: String,
    pub track_id: String,
    /// The first 250 characters.
    pub summary: String,
    pub is_duplicate: bool,
}

impl Document {
    pub fn from_row(row: &Value) -> Self {
        let text = |field: &str| row[field].as_str().unwrap_or_default().to_owned();
        Self {
            id: text("id"),
            name: text("file_path"),
            status: text("status"),
            track_id: text("track_id"),
            summary: text("content_summary"),
            is_duplicate: row["metadata"]["is_duplicate"] == true,
        }
    }
}
