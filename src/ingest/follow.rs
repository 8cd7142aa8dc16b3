//! Imports that are repeated: by `sync`, and by a running server whenever their files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use chrono::{SubsecRound, Utc};
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::walk::find;
use super::{Job, Options, Report};
use crate::memory::{Access, Error, Memory, ProjectSource};
use crate::note::NoteId;
use crate::store::FollowedPath;

/// The server has started and answered by then.
const FIRST_LOOK: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_secs(5);
/// A large folder is looked at less often, so that it takes only this share of the time.
const REST_PER_WORK: u32 = 200;
const LONGEST_REST: Duration = Duration::from_secs(300);

/// The import as it was first run, so that it gives the same projects wherever it is repeated.
#[derive(Serialize, Deserialize)]
struct Recipe {
    options: Options,
    folder: Option<PathBuf>,
    project: ProjectSource,
}

/// Remembers each path that exists, in place of what was remembered of it.
pub async fn follow(memory: &Memory, options: &Options) -> Result<(), Error> {
    let access = memory.access();
    access.ensure_unscoped()?;
    for path in options
        .paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
    {
        let recipe = Recipe {
            options: Options {
                paths: vec![path.clone()],
                ..options.clone()
            },
            folder: access.workplace.folder().map(Path::to_owned),
            project: access.project.clone(),
        };
        let followed = FollowedPath {
            path: path.to_string_lossy().into_owned(),
            recipe: serde_json::to_string(&recipe).unwrap_or_default(),
            files_digest: String::new(),
            last_run: Utc::now().trunc_subsecs(0),
        };
        memory
            .journal()
            .write(move |_, writer| Ok(writer.follow(&followed)?))
            .await?;
    }
    Ok(())
}

/// Whether it was followed. Its notes stay.
pub async fn unfollow(memory: &Memory, path: &Path) -> Result<bool, Error> {
    memory.access().ensure_unscoped()?;
    let path = path
        .canonicalize()
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_default();
    let path = path.to_string_lossy().into_owned();
    memory
        .journal()
        .write(move |_, writer| Ok(writer.unfollow(&path)?))
        .await
}

/// None for a caller with a scope, who may not learn of other projects' folders.
pub async fn followed(memory: &Memory) -> Result<Vec<FollowedPath>, Error> {
    if memory.access().scope.is_limited() {
        return Ok(Vec::new());
    }
    memory
        .journal()
        .read(|snapshot| Ok(snapshot.reader().followed_paths()?))
        .await
}

/// Imports every followed path again, or only those whose files have changed.
pub async fn refresh_followed(
    memory: &Arc<Memory>,
    only_changed: bool,
) -> Result<Vec<(String, Report)>, Error> {
    let mut reports = Vec::new();
    if memory.access().read_only {
        return Ok(reports);
    }
    for followed in followed(memory).await? {
        let Ok(Recipe {
            options,
            folder,
            project,
        }) = serde_json::from_str(&followed.recipe)
        else {
            tracing::warn!(
                "how to import {} cannot be read; follow it again",
                followed.path
            );
            continue;
        };
        let workplace = memory.access().workplace.at(folder);
        let memory = memory.with_access(Access {
            project,
            workplace,
            ..memory.access().clone()
        });
        let (started, digest) = (
            Utc::now().trunc_subsecs(0),
            files_digest(&options, memory.access()),
        );
        if only_changed && digest == followed.files_digest {
            continue;
        }
        let mut job = Job::prepare(&memory, options).await?;
        job.last_run = Some(followed.last_run);
        let report = job.write(job.preview(|_| ()).await?, || ()).await?;
        reports.push((followed.path.clone(), job.finish(report)));
        let done = FollowedPath {
            files_digest: digest,
            last_run: started,
            ..followed
        };
        memory
            .journal()
            .write(move |_, writer| Ok(writer.note_followed_run(&done)?))
            .await?;
    }
    Ok(reports)
}

pub async fn keep_following(memory: Arc<Memory>) {
    let mut rest = FIRST_LOOK;
    loop {
        tokio::time::sleep(rest).await;
        rest = BETWEEN_LOOKS;
        if followed(&memory).await.is_ok_and(|paths| !paths.is_empty()) {
            // Reading files blocks, and must hold up neither a reply nor the program's exit.
            let (memory, runtime, (done, took)) =
                (memory.clone(), Handle::current(), oneshot::channel());
            std::thread::spawn(move || done.send(runtime.block_on(look_for_changes(&memory))));
            rest =
                (took.await.unwrap_or_default() * REST_PER_WORK).clamp(BETWEEN_LOOKS, LONGEST_REST);
        }
    }
}

/// How long it took to find that nothing has changed.
async fn look_for_changes(memory: &Arc<Memory>) -> Duration {
    let started = Instant::now();
    match refresh_followed(memory, true).await {
        Ok(reports) if reports.is_empty() => return started.elapsed(),
        Ok(reports) => {
            for (path, _) in reports
                .iter()
                .filter(|(_, report)| report.counts.failed > 0)
            {
                tracing::warn!("not all of {path} was imported; `sync` tells why");
            }
        }
        Err(error) => tracing::warn!("followed folders were not imported: {error}"),
    }
    Duration::ZERO
}

fn files_digest(options: &Options, access: &Access) -> String {
    let files = find(options, access).files.into_iter().map(|file| {
        let state = file
            .path
            .metadata()
            .ok()
            .map(|found| (found.len(), found.modified().ok()));
        format!("{} {state:?}\n", file.source)
    });
    NoteId::derived(&[files.collect::<String>().as_bytes()]).to_string()
}
