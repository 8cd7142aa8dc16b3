//! What is known of which branches' work a checkout holds.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::branch_work::{Finding, Work};
use super::cache::Stamp;
use super::git::{Git, GitError};
use crate::text::hex_digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HoldsWork {
    Yes,
    NotMerged,
    Unknown,
}

/// By the digest of each piece of work.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Merges {
    /// The commit that showed it to be merged. This outlasts the branch and git's reflog, and lets
    /// one command check them all after a commit or a switch.
    proofs: HashMap<String, String>,
    /// Those commits that this checkout lacks.
    lacking: HashSet<String>,
    /// What was found of the rest, while the branch was as its stamp says.
    others: HashMap<String, (Stamp, HoldsWork)>,
}

impl Merges {
    /// What still holds at another commit, or after a fetch.
    pub(super) fn at(&self, git: &Git, head: &str) -> Result<Self, GitError> {
        let proofs: HashSet<&str> = self.proofs.values().map(String::as_str).collect();
        let mut lacking =
            git.walk_from(&Vec::from_iter(proofs.iter().copied()), &format!("^{head}"))?;
        lacking.retain(|commit| proofs.contains(commit.as_str()));
        Ok(Self {
            proofs: self.proofs.clone(),
            lacking,
            others: HashMap::new(),
        })
    }

    pub(super) fn get(&self, work: &Work<'_>, branch: &Stamp) -> Option<HoldsWork> {
        let key = digest(work);
        match (self.proofs.get(&key), self.others.get(&key)) {
            (Some(proof), _) if !self.lacking.contains(proof) => Some(HoldsWork::Yes),
            (_, Some((stamp, merged))) if stamp == branch => Some(*merged),
            _ => None,
        }
    }

    pub(super) fn add(&mut self, work: &Work<'_>, branch: Stamp, finding: Finding) {
        match finding {
            Finding::In(proof) => _ = self.proofs.insert(digest(work), proof),
            other => {
                _ = self
                    .others
                    .insert(digest(work), (branch, HoldsWork::of(&other)))
            }
        }
    }
}

impl HoldsWork {
    pub(super) fn of(finding: &Finding) -> Self {
        match finding {
            Finding::In(_) => Self::Yes,
            Finding::Absent => Self::NotMerged,
            Finding::Unknown => Self::Unknown,
        }
    }
}

/// A branch's name must not outlive an erased note here.
fn digest(work: &Work<'_>) -> String {
    hex_digest(
        format!("{} {} {}", work.commit, work.at_fork, work.branch),
        8,
    )
}
