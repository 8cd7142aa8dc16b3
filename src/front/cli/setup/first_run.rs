//! What `setup` does besides editing files, so that the memory is of use from the first minute.

use std::path::PathBuf;

use super::offers::Questions;
use crate::admin::clients;
use crate::admin::config::Origin;
use crate::admin::setup::{LocalServer, Places, Remark};
use crate::front::cli::context::print_aside;
use crate::front::cli::{Context, import};
use crate::i18n::tr;
use crate::ingest::{self, Job, Options};
use crate::memory::{Error, HistoryRequest, OtherJournal};
use crate::render;

/// Where a repository keeps what is written for people. The rest may hold other projects' documents.
const DOCUMENTS: [&str; 7] = [
    "README.md",
    "ARCHITECTURE.md",
    "CONTRIBUTING.md",
    "docs",
    "doc",
    "adr",
    "decisions",
];

/// Tries the default URL. `None` if the user has named one, or has saved notes for that one.
pub async fn local_server(context: &Context) -> Option<LocalServer> {
    if context.config.origin("url") != Origin::Default {
        return None;
    }
    let status = context.memory().status().await;
    let server = status.server?;
    let is_unused = status.journal.is_ok_and(|journal| journal.notes == 0);
    (server.health.is_ok() || is_unused).then(|| LocalServer {
        answers: server.health.is_ok(),
        url: server.url,
    })
}

/// Imports and follows what the user accepts, and gives a remark for what nobody could be asked about.
pub async fn offer_imports(
    context: &Context,
    places: &Places,
    questions: &Questions<'_>,
) -> Result<Vec<Remark>, Error> {
    let (texts, memory) = (context.texts(), context.memory());
    let mut remarks = Vec::new();
    for (arguments, mut options) in sources(places) {
        // What is followed already keeps the options that the user gave it.
        let followed = ingest::followed_among(memory, &options.paths).await?;
        options.paths.retain(|path| !followed.contains(path));
        (options.is_followed, options.prune) = (true, Some(tr!(texts, "import-pruned-text")));
        (options.takes_uploads, options.has_server) = (true, memory.has_server());
        let job = Job::prepare(memory, options.clone()).await?;
        let counts = job.preview(|_| ()).await?.counts;
        // Documents that a teammate has imported need following too.
        let count = counts.documents() + counts.unchanged + counts.superseded;
        if count == 0 {
            continue;
        }
        let command = format!("lightrag-memory import {arguments} --follow --prune");
        let is_shared = memory.has_server() && options.privacy() != Some(true);
        let question = match is_shared {
            true => tr!(texts, "setup-ask-import-to-server", command, count),
            false => tr!(texts, "setup-ask-import", command, count),
        };
        match questions.wants_import(&question, !is_shared) {
            Some(true) => {
                let report = import::import(context, job, false).await?;
                ingest::follow(memory, &options).await?;
                print_aside(
                    &render::import::imported(texts, &report, false, memory.settings()).text,
                );
                print_aside(&tr!(texts, "import-now-followed"));
            }
            Some(false) => {}
            None => remarks.push(Remark::CouldImport { command, count }),
        }
    }
    remarks.extend(offer_history(context, questions).await);
    Ok(remarks)
}

/// The notes that were saved with no server or with another one, which this server does not get unasked.
pub async fn notes_left_behind(context: &Context) -> Vec<Remark> {
    let memory = context.memory();
    if !memory.has_server() {
        return Vec::new();
    }
    let journals = (memory.journal_report().await).map(|report| report.other_journals);
    let remark = |journal: OtherJournal| Remark::NotesLeftBehind {
        journal: journal.name,
        count: journal.notes,
    };
    journals.into_iter().flatten().map(remark).collect()
}

/// A history that cannot be read is no reason for the setup to fail.
async fn offer_history(context: &Context, questions: &Questions<'_>) -> Option<Remark> {
    let (texts, memory) = (context.texts(), context.memory());
    memory
        .historian()
        .is_worth_offering()
        .await
        .ok()?
        .then_some(())?;
    match questions.wants_import(&tr!(texts, "setup-ask-history"), true) {
        Some(true) => {
            match import::history(context, HistoryRequest::default()).await {
                Ok(reply) => print_aside(&reply.text),
                Err(error) => context.mention(&error),
            }
            None
        }
        Some(false) => None,
        None => Some(Remark::CouldImportHistory),
    }
}

/// Each with the arguments that would import it by hand.
fn sources(places: &Places) -> Vec<(String, Options)> {
    let mut sources = Vec::new();
    if let Some(root) = crate::repo::root_of(&places.project) {
        let paths = DOCUMENTS.iter().map(|name| root.join(name));
        let paths: Vec<PathBuf> = paths.filter(|path| path.exists()).collect();
        let here = std::env::current_dir().unwrap_or_default();
        let words = paths
            .iter()
            .map(|path| render::setup::shown_path(path.strip_prefix(&here).unwrap_or(path)));
        let words: Vec<_> = words.collect();
        let arguments = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        sources.push((
            arguments,
            Options {
                paths,
                ..Options::default()
            },
        ));
    }
    for (name, from) in import::BUILT_IN {
        let folder = clients::named(name).map(|client| places.folder(client));
        let options = Options {
            paths: Vec::from_iter(folder.filter(|folder| folder.is_dir())),
            from: Some(from),
            ..Options::default()
        };
        sources.push((format!("--from {name}"), options));
    }
    sources.retain(|(_, options)| !options.paths.is_empty());
    sources
}
