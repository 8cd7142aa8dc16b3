//! `export`: streams the notes to stdout, to a file or to a folder.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::{ArgMatches, value_parser};
use tempfile::NamedTempFile;
use tokio::sync::mpsc;

use super::context::print_aside;
use super::flags::{choice, operand, switch, word};
use super::{Checks, Command, Context, Exit};
use crate::i18n::{Texts, tr};
use crate::ingest;
use crate::memory::{self, ExportRequest, LeftOut, Quotation};
use crate::render::{self, Reply};

/// How many notes, of up to 1 MiB each, may wait to be written.
const QUEUE: usize = 16;

pub static COMMAND: Command = Command {
    name: "export",
    about: "export-about",
    examples: &[
        "export backup.jsonl",
        "export | ssh laptop lightrag-memory import -",
        "export --format markdown notes",
    ],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| Box::pin(run(context, matches)),
};

#[derive(Clone, Copy)]
struct Export<'a> {
    context: &'a Context,
    request: ExportRequest,
}

#[derive(Default)]
struct Written {
    notes: u64,
    left_out: LeftOut,
    in_the_way: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
enum Trouble {
    #[error(transparent)]
    Memory(#[from] memory::Error),
    #[error(transparent)]
    Output(#[from] io::Error),
}

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let path = operand("path", "PATH").value_parser(value_parser!(PathBuf));
    let format = choice("format", ["jsonl", "markdown"]).long("format");
    command.args([
        path.help(tr!(texts, "export-help-path")),
        format.help(tr!(texts, "export-help-format")),
        switch("force").help(tr!(texts, "export-help-force")),
        switch("private").help(tr!(texts, "export-help-private")),
    ])
}

async fn run(context: &Context, matches: &ArgMatches) -> Exit {
    let texts = context.texts();
    let path = matches
        .get_one::<PathBuf>("path")
        .filter(|path| path.as_os_str() != "-");
    let shown = path.map_or("stdout".into(), |path| {
        render::inline(&path.to_string_lossy(), 500)
    });
    let is_markdown = word(matches, "format") == Some("markdown");
    let export = Export {
        context,
        request: ExportRequest {
            with_private: matches.get_flag("private"),
            without_marks: is_markdown,
        },
    };
    let outcome = match path {
        None if is_markdown => return context.misuse(&tr!(texts, "export-needs-folder")),
        None => to_stream(export, io::stdout()).await,
        Some(folder) if is_markdown => to_folder(export, folder).await,
        Some(file) if file.is_file() && !matches.get_flag("force") => {
            return context.fail(&tr!(texts, "export-exists", path = shown));
        }
        Some(file) => to_file(export, file).await,
    };
    match outcome {
        // Stdout holds the notes.
        Ok(written) if path.is_none() => {
            let Reply { text, json } = summary(texts, &written);
            print_aside(&if context.json { json.to_string() } else { text });
            Exit::Done
        }
        Ok(written) => context.show(
            &summary(texts, &written),
            Exit::done_if(written.in_the_way.is_empty()),
        ),
        Err(Trouble::Memory(error)) => context.fail_with(&error),
        Err(Trouble::Output(error)) if error.kind() == ErrorKind::BrokenPipe => Exit::Done,
        Err(Trouble::Output(error)) => context.fail(&tr!(
            texts,
            "export-unwritable",
            path = shown,
            cause = error.to_string()
        )),
    }
}

fn summary(texts: &Texts, written: &Written) -> Reply {
    render::import::exported(texts, written.notes, &written.left_out, &written.in_the_way)
}

/// The file is private, and appears only when it is complete.
async fn to_file(export: Export<'_>, path: &Path) -> Result<Written, Trouble> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if path.exists() && !path.is_file() {
        // A device or a pipe is written to, never replaced.
        return to_stream(export, fs::OpenOptions::new().write(true).open(path)?).await;
    }
    let draft = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    let written = to_stream(export, draft.as_file()).await?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(io::Error::from)?;
    Ok(written)
}

async fn to_stream(export: Export<'_>, stream: impl Write) -> Result<Written, Trouble> {
    let (mut stream, mut notes) = (BufWriter::new(stream), 0);
    let left_out = each_note(export, |note| {
        notes += u64::from(!note.summary.note.is_mark());
        ingest::write_line(&mut stream, note)
    })
    .await?;
    stream.flush()?;
    Ok(Written {
        notes,
        left_out,
        ..Written::default()
    })
}

async fn to_folder(export: Export<'_>, folder: &Path) -> Result<Written, Trouble> {
    fs::create_dir_all(folder)?;
    let (mut notes, mut in_the_way) = (0, Vec::new());
    let left_out = each_note(export, |note| {
        match ingest::write_markdown(folder, note)? {
            Some(path) => in_the_way.push(path),
            None => notes += 1,
        }
        Ok(())
    })
    .await?;
    Ok(Written {
        notes,
        left_out,
        in_the_way,
    })
}

async fn each_note(
    export: Export<'_>,
    mut write: impl FnMut(&Quotation) -> io::Result<()>,
) -> Result<LeftOut, Trouble> {
    let (sender, mut receiver) = mpsc::channel(QUEUE);
    let writing = async move {
        while let Some(note) = receiver.recv().await {
            write(&note)?;
        }
        io::Result::Ok(())
    };
    let (left_out, written) = tokio::join!(
        export.context.memory().export(export.request, sender),
        writing
    );
    written?;
    Ok(left_out?)
}
