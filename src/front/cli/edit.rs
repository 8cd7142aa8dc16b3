//! `edit`: opens a note in the user's editor, and saves the result as its next version.

use std::path::Path;
use std::{env, fs, io, process};

use clap::ArgMatches;
use tempfile::TempPath;

use super::context::print_aside;
use super::flags::{operand, word};
use super::{Checks, Command, Context, Exit, Stop};
use crate::error::ensure_not_blank;
use crate::i18n::{Texts, tr};
use crate::memory::{Draft, Error, Memory, Saved};
use crate::note::NoteId;
use crate::render;
use crate::text;
use crate::tools;

const USUAL_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

pub static COMMAND: Command = Command {
    name: "edit",
    about: "edit-about",
    examples: &["edit k3f9x2ab7d"],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let id = operand("id", "ID").required(true);
    command.arg(id.help(tr!(texts, "tool-forget-id")))
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let (texts, memory) = (context.texts(), context.owners_memory());
    memory.access().ensure_writable()?;
    let note = tools::note(&memory, word(matches, "id").unwrap_or_default()).await?;
    let (id, before) = (note.summary.note.id, note.runs.concat());
    if !note.whole {
        return Err(Error::TextNotHeld { id }.into());
    }
    let mut editors = ["VISUAL", "EDITOR"].into_iter().flat_map(env::var);
    let editor =
        (editors.find(|name| !name.trim().is_empty())).unwrap_or_else(|| USUAL_EDITOR.to_owned());
    let (file, bytes) = edit_in(&editor, &before).map_err(|error| {
        let (editor, cause) = (render::inline(&editor, 200), error.to_string());
        context.fail(&tr!(texts, "edit-failed", editor, cause))
    })?;
    let exit = match text::file::decode(&bytes, None) {
        Ok(after) => match save(&memory, id, as_typed(&before, &after)).await {
            Ok(saved) => return Ok(context.deliver_and_show(saved).await),
            Err(error) => context.fail_with(&error),
        },
        Err(_) => context.fail(&tr!(texts, "edit-not-text")),
    };
    if !bytes.trim_ascii().is_empty()
        && let Ok(path) = file.keep()
    {
        print_aside(&tr!(texts, "edit-kept", path = path.display().to_string()));
    }
    Ok(exit)
}

async fn save(memory: &Memory, id: NoteId, text: String) -> Result<Saved, Error> {
    ensure_not_blank("text", &text)?;
    let id = Some(id.to_string());
    memory
        .save(Draft {
            id,
            text,
            ..Draft::default()
        })
        .await
}

/// The person takes as long as they like, so this is the one program that gets no time limit.
fn edit_in(editor: &str, text: &str) -> io::Result<(TempPath, Vec<u8>)> {
    let file = tempfile::Builder::new()
        .suffix(".md")
        .tempfile()?
        .into_temp_path();
    fs::write(&file, text)?;
    // A command with its flags, or the bare path of a program, spaces and all.
    let words = shlex::split(editor).filter(|_| !Path::new(editor).is_file());
    let mut words = words.unwrap_or_else(|| vec![editor.to_owned()]).into_iter();
    let program = which::which(words.next().unwrap_or_default()).map_err(io::Error::other)?;
    let status = process::Command::new(program)
        .args(words)
        .arg(&file)
        .status()?;
    if !status.success() {
        return Err(io::Error::other(status.to_string()));
    }
    let bytes = fs::read(&file)?;
    Ok((file, bytes))
}

/// Without the line endings that an editor adds by itself.
fn as_typed(before: &str, after: &str) -> String {
    let plain = |text: &str| text.replace("\r\n", "\n").trim_end_matches('\n').to_owned();
    match plain(after) {
        same if same == plain(before) => before.to_owned(),
        changed => changed,
    }
}
