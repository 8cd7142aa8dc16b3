//! `demo`: the real tools on a throw-away journal, with no server.

use std::path::Path;

use clap::ArgMatches;

use super::flags::switch;
use super::{Checks, Command, Context, Exit, Stop, samples, ui};
use crate::admin::config::Config;
use crate::i18n::{Texts, tr};
use crate::memory;
use crate::render::{Reply, json};
use crate::tools::{self, LIST, SAVE, SEARCH, Tool};

pub static COMMAND: Command = Command {
    name: "demo",
    about: "cli-demo",
    examples: &["demo", "demo --ui", "demo --lang ru"],
    arguments,
    checks: Checks::LeftToCommand,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    ui::arguments(
        texts,
        command.arg(switch("ui").help(tr!(texts, "cli-demo-ui"))),
    )
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let texts = context.texts();
    let folder = tempfile::tempdir()
        .map_err(|error| context.fail(&tr!(texts, "demo-no-folder", cause = error.to_string())))?;
    super::model::ensure_default(context).await;
    let context = &Context::new(throw_away(&context.config, folder.path()), context.json);
    if matches.get_flag("ui") {
        samples::fill(context).await?;
        return Ok(ui::serve(context, matches).await);
    }
    let mut show = Show {
        context,
        paragraphs: vec![tr!(texts, "demo-opening")],
        calls: Vec::new(),
    };
    show.play().await?;
    let json = json::Demo { calls: show.calls };
    Ok(context.done(&Reply::new(show.paragraphs.join("\n\n"), json)))
}

/// Of the user's settings there remain the language, the model, and timings that only a server would use.
fn throw_away(config: &Config, folder: &Path) -> Config {
    Config {
        memory: memory::Settings {
            server: None,
            data_dir: folder.to_owned(),
            journal: None,
            mask_secrets: true,
            access: memory::Access::default(),
            ..config.memory.clone()
        },
        max_result_chars: 4000,
        problems: Vec::new(),
        ..config.clone()
    }
}

struct Show<'a> {
    context: &'a Context,
    paragraphs: Vec<String>,
    calls: Vec<json::DemoCall>,
}

impl Show<'_> {
    async fn play(&mut self) -> Result<(), Stop> {
        let text = |id| tr!(self.context.texts(), id);
        let (fact, decision) = (text("demo-note-fact"), text("demo-note-decision"));
        let (successor, question) = (text("demo-note-successor"), text("demo-question"));

        self.say("demo-step-save");
        let save = [
            ("text", &*fact),
            ("source", "billing"),
            ("date", "2024-03-14"),
        ];
        self.call(&SAVE, &save).await?;
        let fact = tools::note(self.context.memory(), "billing").await?;
        let fact = fact.summary.note.id.as_str();
        let save = [
            ("text", &*decision),
            ("kind", "decision"),
            ("based_on", fact),
            ("date", "2024-04-02"),
        ];
        self.call(&SAVE, &save).await?;

        self.say("demo-step-search");
        self.call(&SEARCH, &[("query", &question)]).await?;

        self.say("demo-step-supersede");
        let save = [
            ("text", &*successor),
            ("supersedes", fact),
            ("date", "2025-09-01"),
        ];
        self.call(&SAVE, &save).await?;
        self.call(&SEARCH, &[("query", &question)]).await?;

        self.say("demo-step-as-of");
        let search = [("query", &*question), ("as_of", "2024")];
        self.call(&SEARCH, &search).await?;

        self.say("demo-step-review");
        self.call(&LIST, &[("state", "review")]).await?;

        self.say("demo-closing");
        Ok(())
    }

    fn say(&mut self, message: &str) {
        self.paragraphs.push(tr!(self.context.texts(), message));
    }

    async fn call(&mut self, tool: &Tool, given: &[(&str, &str)]) -> Result<(), Exit> {
        let (arguments, reply) = samples::call(self.context, "demo", tool, given).await?;
        let lines = reply.text.replace('\n', "\n    ");
        self.paragraphs
            .push(format!("  > {} {arguments}\n    {lines}", tool.name));
        self.calls.push(json::DemoCall {
            tool: tool.name,
            arguments,
            result: reply.json,
        });
        Ok(())
    }
}
