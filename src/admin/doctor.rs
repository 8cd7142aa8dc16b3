//! The checks of everything between an agent and LightRAG, as data. `render::doctor` grades them
//! and names the cure for each failure.

use std::io;

use crate::admin::config::Config;
use crate::admin::network::network_kind;
use crate::admin::setup::{self, Places, Registration};
use crate::memory::{Error, Memory, Probe, Report};
use crate::note::NoteId;
use crate::repo::{GitError, GitHealth};

pub struct Diagnosis {
    pub config: Config,
    /// How much of the owner's instructions does not fit.
    pub instructions_cut: usize,
    /// `None` while the settings have problems, since no data may be touched then.
    pub checks: Option<Checks>,
}

pub struct Checks {
    pub report: Report,
    /// The kind of network file system that the journal is on.
    pub network: Option<String>,
    /// Stored notes that hold what would now be masked.
    pub unmasked: Result<Vec<NoteId>, Error>,
    /// The model cannot read many of the notes.
    pub model_is_unsuited: bool,
    pub model_has_upgrade: bool,
    pub git: Result<GitHealth, GitError>,
    /// It writes, so it is for the caller to run.
    pub probe: ProbeOutcome,
    pub clients: io::Result<Vec<Registration>>,
}

pub enum ProbeOutcome {
    NotAsked,
    /// LightRAG failed another check.
    Skipped,
    Ran(Box<Result<Probe, Error>>),
}

pub async fn examine(config: &Config, memory: &Memory, instructions_cut: usize) -> Diagnosis {
    Diagnosis {
        config: config.clone(),
        instructions_cut,
        checks: match config.problems.is_empty() {
            true => Some(check(config, memory).await),
            false => None,
        },
    }
}

async fn check(config: &Config, memory: &Memory) -> Checks {
    let mut report = memory.status().await;
    if report.journal.is_ok()
        && let Err(error) = memory.check_journal().await
    {
        report.journal = Err(error);
    }
    Checks {
        network: network_kind(&report.journal_path),
        unmasked: match memory.settings().mask_secrets {
            true => memory.notes_with_secrets().await,
            false => Ok(Vec::new()),
        },
        model_is_unsuited: report.model.is_ok()
            && memory.has_foreign_notes().await.unwrap_or(false),
        model_has_upgrade: memory.settings().model.has_upgrade(),
        git: GitHealth::at(memory.access().workplace.folder().unwrap_or(".".as_ref())),
        probe: ProbeOutcome::NotAsked,
        clients: async { Ok(setup::registrations(&Places::of_process()?, config).await) }.await,
        report,
    }
}
