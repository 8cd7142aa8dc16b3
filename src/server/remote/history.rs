//! How long LightRAG's recent replies took and whether it is stalled, in a small file beside the
//! journal that all of this machine's processes share.
//!
//! It is only advice, so an update that is lost to another process, or to a full disk, does no harm.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use chrono::Utc;
use serde::{Deserialize, Serialize};

use crate::server::lightrag::{Mode, Retrieval};

const REPLIES_KEPT: usize = 32;
/// Fewer say too little about the slow ones.
const REPLIES_NEEDED: usize = 8;
/// Nobody notices this much, and a quick server's replies vary by more than their own length.
const SHORTEST_WAIT: Duration = Duration::from_millis(150);
/// In chunks. Such a request is answered sooner than the others.
const SMALL_REQUEST: usize = 5;
/// A stall that nobody has met for so long may be over.
const STALL_SECONDS: u64 = 60;

pub struct ReplyHistory(pub PathBuf);

#[derive(Default, PartialEq, Clone, Serialize, Deserialize)]
struct Recent {
    /// Milliseconds, for each kind of request, oldest first.
    replies: BTreeMap<String, VecDeque<u64>>,
    /// Milliseconds that commands wait since one gave up. They exit before a late reply, so only a
    /// longer wait tells them a slow server from a frozen one.
    #[serde(default)]
    patience: BTreeMap<String, u64>,
    /// The Unix time at which each mode was last seen to stall.
    stalls: BTreeMap<String, i64>,
}

impl ReplyHistory {
    /// The time within which nearly all such requests are answered.
    pub fn usual_wait(&self, retrieval: &Retrieval) -> Option<Duration> {
        let mut replies = self.read().replies;
        let mut of = |is_small| usual_wait(replies.remove(&kind_by(retrieval, is_small))?.into());
        // A machine may nearly always send requests of one size.
        let is_small = retrieval.chunks <= SMALL_REQUEST;
        of(is_small).or_else(|| Some(of(!is_small)? * 3 / 2))
    }

    pub fn commands_patience(&self, retrieval: &Retrieval) -> Option<Duration> {
        (self.read().patience.remove(&kind(retrieval))).map(Duration::from_millis)
    }

    pub fn note_giving_up(&self, retrieval: &Retrieval, waited: Duration) {
        let longer = 2 * waited.as_millis() as u64;
        self.update(|recent| _ = recent.patience.insert(kind(retrieval), longer));
    }

    pub fn add_reply(&self, retrieval: &Retrieval, took: Duration) {
        self.update(|recent| {
            if let Some(patience) = recent.patience.get_mut(&kind(retrieval)) {
                *patience = (*patience).min(took.as_millis() as u64 * 3 / 2);
            }
            let replies = recent.replies.entry(kind(retrieval)).or_default();
            replies.push_back(took.as_millis() as u64);
            replies.drain(..replies.len().saturating_sub(REPLIES_KEPT));
        });
    }

    pub fn is_stalled(&self, mode: Mode) -> bool {
        let stall = self.read().stalls.remove(&format!("{mode:?}"));
        stall.is_some_and(is_lately)
    }

    pub fn is_stalled_in_any_mode(&self) -> bool {
        self.read().stalls.into_values().any(is_lately)
    }

    pub fn set_stalled(&self, mode: Mode, stalled: bool) {
        self.update(|recent| {
            match stalled {
                true => (recent.stalls).insert(format!("{mode:?}"), Utc::now().timestamp()),
                false => recent.stalls.remove(&format!("{mode:?}")),
            };
        });
    }

    fn read(&self) -> Recent {
        let bytes = fs::read(&self.0).unwrap_or_default();
        Recent::deserialize(&mut serde_json::Deserializer::from_slice(&bytes)).unwrap_or_default()
    }

    /// It writes over the old text, whose tail `read` ignores, so the file is never seen empty.
    fn update(&self, change: impl FnOnce(&mut Recent)) {
        let before = self.read();
        let mut recent = before.clone();
        change(&mut recent);
        if recent != before
            && let Ok(mut file) = crate::private_files::open(&self.0)
        {
            let _ = file.write_all(&serde_json::to_vec(&recent).unwrap_or_default());
        }
    }
}

fn is_lately(at: i64) -> bool {
    at.abs_diff(Utc::now().timestamp()) < STALL_SECONDS
}

/// All that sets a request's time apart from another's.
fn kind(retrieval: &Retrieval) -> String {
    kind_by(retrieval, retrieval.chunks <= SMALL_REQUEST)
}

fn kind_by(retrieval: &Retrieval, is_small: bool) -> String {
    let by_name = (retrieval.keywords.as_ref()).map(|keywords| !keywords.low.is_empty());
    let (mode, rerank) = (retrieval.mode, retrieval.rerank);
    format!("{mode:?} {by_name:?} {rerank} {is_small}")
}

/// Half as long again as nine replies in ten take. A freeze or two among them does not count.
fn usual_wait(mut replies: Vec<u64>) -> Option<Duration> {
    replies.sort_unstable();
    let most = replies.get((replies.len() * 9 / 10).saturating_sub(1))?;
    let wait = Duration::from_millis(most.saturating_mul(3) / 2).max(SHORTEST_WAIT);
    (replies.len() >= REPLIES_NEEDED).then_some(wait)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_follows_the_usual_replies_and_not_the_odd_one() {
        let wait = |runs: &[(usize, u64)]| {
            let replies = runs.iter().flat_map(|&(count, took)| vec![took; count]);
            usual_wait(replies.collect()).map(|wait| wait.as_millis())
        };
        assert_eq!(wait(&[(7, 120)]), None);
        assert_eq!(wait(&[(8, 120)]), Some(180));
        assert_eq!(wait(&[(32, 5)]), Some(150));
        assert_eq!(wait(&[(29, 120), (3, 1400)]), Some(180));
        assert_eq!(wait(&[(27, 120), (5, 800)]), Some(1200));
    }
}
