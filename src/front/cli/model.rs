//! `model`: shows, downloads and deletes the embedding model.

use std::time::Duration;

use clap::ArgMatches;
use indicatif::ProgressBar;

use super::context::print_aside;
use super::flags::{choice, word};
use super::{Checks, Command, Context, Exit, progress};
use crate::embed::{self, Choice, Progress, Published};
use crate::i18n::{Texts, tr};
use crate::render::json;
use crate::render::units::mebibytes;
use crate::render::{self, Reply};

pub static COMMAND: Command = Command {
    name: "model",
    about: "cli-model",
    examples: &["model", "model pull", "model pull english", "model remove"],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| Box::pin(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let name = choice("name", Published::ALL.map(Published::name)).ignore_case(true);
    command
        .arg(choice("action", ["pull", "remove"]).help(tr!(texts, "cli-model-action")))
        .arg(name.help(tr!(texts, "cli-model-name")))
}

async fn run(context: &Context, matches: &ArgMatches) -> Exit {
    let named = word(matches, "name").and_then(Published::named);
    let outcome = async {
        match word(matches, "action") {
            Some("pull") => pull(context, named.unwrap_or_else(|| default_model(context))).await?,
            Some(_) => return remove(context, named),
            None => {}
        }
        Ok(show(context).await)
    };
    match outcome.await {
        Ok(reply) => context.done(&reply),
        Err(error) => {
            let message = render::model::error(context.texts(), &error);
            let reply = Reply::error(render::model::code(&error), message);
            context.show_error(&reply, Exit::Failed)
        }
    }
}

/// For `setup` and `demo`: fetches the default model unless one works or none is wanted. It says the
/// size first, and a failure only on stderr. The result is whether there is a model afterwards.
pub async fn ensure_default(context: &Context) -> bool {
    let outcome = match context.memory().model().await {
        Ok(_) => Ok(()),
        Err(embed::Error::TurnedOff) => return false,
        Err(embed::Error::NotPulled(_) | embed::Error::Damaged { .. }) => {
            pull(context, default_model(context)).await
        }
        Err(other) => Err(other),
    };
    if let Err(error) = &outcome {
        let cause = render::model::error(context.texts(), error);
        print_aside(&tr!(context.texts(), "model-going-without", cause));
    }
    outcome.is_ok()
}

/// The one that the settings name, if they do.
fn default_model(context: &Context) -> Published {
    match context.memory().settings().model.choice {
        Choice::Published(model) => model,
        _ => Published::default(),
    }
}

async fn pull(context: &Context, model: Published) -> Result<(), embed::Error> {
    let (texts, settings) = (context.texts(), &context.memory().settings().model);
    let style = progress::style("{spinner} {wide_bar} {bytes}/{total_bytes} {msg}");
    let bar = ProgressBar::new(model.download_size()).with_style(style);
    let progress = |progress| match progress {
        Progress::Starting => {
            let size = mebibytes(texts, model.download_size());
            print_aside(&tr!(
                texts,
                "model-downloading",
                name = model.name(),
                repository = model.repository(),
                size
            ));
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Progress::Downloaded(bytes) => bar.set_position(bytes),
        Progress::Converting => bar.set_message(tr!(texts, "model-converting")),
    };
    let outcome = embed::pull(settings, model, progress).await;
    bar.finish_and_clear();
    outcome
}

async fn show(context: &Context) -> Reply {
    let (texts, settings) = (context.texts(), &context.memory().settings().model);
    let state = context.memory().model().await;
    let mut lines = vec![render::model::state(texts, &state)];
    lines.extend(
        settings
            .has_upgrade()
            .then(|| render::model::upgrade(texts)),
    );
    let mut models = Vec::new();
    for model in Published::ALL {
        let (name, repository) = (model.name(), model.repository());
        let pulled = settings.pulled(model).filter(|it| !it.is_superseded());
        let bytes = pulled.map(|pulled| pulled.size());
        let size = mebibytes(texts, bytes.unwrap_or(model.download_size()));
        lines.push(match bytes {
            Some(_) => tr!(texts, "model-present", name, repository, size),
            None => tr!(texts, "model-absent", name, repository, size),
        });
        models.push(json::PublishedModel {
            name,
            repository,
            bytes,
            download_bytes: model.download_size(),
        });
    }
    let folder = settings.folder.display().to_string();
    lines.push(tr!(texts, "model-folder", path = folder.as_str()));
    Reply::new(
        lines.join("\n"),
        json::Models {
            model: render::model::state_json(texts, &state),
            models,
            folder,
        },
    )
}

fn remove(context: &Context, model: Option<Published>) -> Result<Reply, embed::Error> {
    let (texts, bytes) = (
        context.texts(),
        context.memory().settings().model.remove(model)?,
    );
    Ok(Reply::new(
        match bytes {
            0 => tr!(texts, "model-nothing-removed"),
            _ => tr!(texts, "model-removed", size = mebibytes(texts, bytes)),
        },
        json::Freed::RemovedBytes(bytes),
    ))
}
