//! What a command works with, and the only way by which it prints.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::ArgMatches;
use futures_util::future::LocalBoxFuture;

use crate::admin::config::{self, Config};
use crate::i18n::{Texts, tr};
use crate::memory::{self, Memory, Saved};
use crate::render::{self, Calls, Reply};
use crate::tools::{self, Caller, Gateway};

pub struct Context {
    pub config: Config,
    pub gateway: Arc<Gateway>,
    /// `--json` was given.
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Exit {
    Done = 0,
    Failed = 1,
    /// A mistake in the arguments or the settings.
    Misused = 2,
}

/// Why a command ends early.
pub enum Stop {
    Memory(memory::Error),
    /// The cause has been printed.
    Reported(Exit),
}

impl Context {
    /// Touches neither the disk nor the network.
    pub fn new(config: Config, json: bool) -> Self {
        Self {
            gateway: Gateway::new(&config),
            config,
            json,
        }
    }

    /// Runs a command, and says why if it stops.
    pub fn attend<'a>(
        &'a self,
        work: impl Future<Output = Result<Exit, Stop>> + 'a,
    ) -> LocalBoxFuture<'a, Exit> {
        Box::pin(async {
            work.await.unwrap_or_else(|stop| match stop {
                Stop::Memory(error) => self.fail_with(&error),
                Stop::Reported(exit) => exit,
            })
        })
    }

    pub fn texts(&self) -> &Texts {
        &self.gateway.texts
    }

    /// Not to be used while `config.problems` holds any.
    pub fn memory(&self) -> &Arc<Memory> {
        &self.gateway.memory
    }

    /// The memory as the person at the command line has it.
    pub fn owners_memory(&self) -> Arc<Memory> {
        self.gateway.begin(&Caller::CommandLine).memory
    }

    pub async fn deliver_and_show(&self, mut saved: Saved) -> Exit {
        tools::try_delivering(self.memory(), &mut saved).await;
        self.done(&render::saved(self.texts(), &saved, Calls::Commands))
    }

    /// The value of a command's `--timeout`.
    pub fn timeout(&self, matches: &ArgMatches, usual: Duration) -> Result<Duration, Exit> {
        let Some(given) = matches.get_one::<String>("timeout") else {
            return Ok(usual);
        };
        let value = render::inline(given, 80);
        config::duration(given)
            .map_err(|_| self.misuse(&tr!(self.texts(), "cli-sync-bad-timeout", value)))
    }

    /// Reports what is doubtful or wrong in the settings.
    pub fn check_settings(&self) -> Result<(), Exit> {
        for warning in &self.config.warnings {
            print_aside(&render::settings::problem(self.texts(), warning));
        }
        if let count @ 1.. = self.gateway.instructions_cut() {
            print_aside(&tr!(self.texts(), "doctor-instructions-cut", count));
        }
        match self.gateway.bad_settings() {
            Some(reply) => Err(self.show_error(&reply, Exit::Misused)),
            None => Ok(()),
        }
    }

    /// Prints a result as text or as JSON. It gives `exit`, unless the printing failed.
    pub fn show(&self, reply: &Reply, exit: Exit) -> Exit {
        let printed = match self.json {
            true => print(&reply.json.to_string()),
            false => print(&reply.text),
        };
        if printed == Exit::Done { exit } else { printed }
    }

    pub fn done(&self, reply: &Reply) -> Exit {
        self.show(reply, Exit::Done)
    }

    /// Prints an error on stderr, and with `--json` on stdout as well.
    pub fn show_error(&self, reply: &Reply, exit: Exit) -> Exit {
        print_aside(&reply.text);
        if self.json {
            self.show(reply, exit)
        } else {
            exit
        }
    }

    pub fn fail(&self, message: &str) -> Exit {
        self.show_error(&Reply::error("failed", message.to_owned()), Exit::Failed)
    }

    pub fn misuse(&self, message: &str) -> Exit {
        self.show_error(&Reply::error("usage", message.to_owned()), Exit::Misused)
    }

    pub fn fail_with(&self, error: &memory::Error) -> Exit {
        self.show_error(&self.gateway.error(error), Exit::Failed)
    }

    /// For an error that does not end the command.
    pub fn mention(&self, error: &memory::Error) {
        print_aside(&self.gateway.error(error).text);
    }
}

impl Exit {
    pub fn done_if(succeeded: bool) -> Self {
        if succeeded { Self::Done } else { Self::Failed }
    }
}

impl From<memory::Error> for Stop {
    fn from(error: memory::Error) -> Self {
        Self::Memory(error)
    }
}

impl From<Exit> for Stop {
    fn from(exit: Exit) -> Self {
        Self::Reported(exit)
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Writes lines to stdout. A reader that has left, as `head` does, is no failure; a full disk is.
pub fn print(text: &str) -> Exit {
    match write_lines(&mut io::stdout().lock(), text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            print_aside(&format!("stdout: {error}"));
            Exit::Failed
        }
        _ => Exit::Done,
    }
}

/// Writes lines to stderr.
pub fn print_aside(text: &str) {
    write_lines(&mut io::stderr().lock(), text).ok();
}

/// Asks for a yes or a no. The end of the input means no.
pub fn ask(question: &str, enter_means: bool) -> bool {
    print_aside(question);
    let answer = io::stdin().lines().next().and_then(Result::ok);
    answer.is_some_and(|answer| match &*answer.trim().to_lowercase() {
        "" => enter_means,
        word => ["y", "yes", "д", "да"].contains(&word),
    })
}

fn write_lines(stream: &mut (impl Write + IsTerminal), text: &str) -> io::Result<()> {
    let text = match stream.is_terminal() {
        true => Cow::Owned(without_controls(text)),
        false => Cow::Borrowed(text),
    };
    stream.write_all(text.as_bytes())?;
    if !text.ends_with('\n') {
        stream.write_all(b"\n")?;
    }
    stream.flush()
}

/// Stored text must not be able to move a terminal's cursor or set its clipboard.
fn without_controls(text: &str) -> String {
    let is_command = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    text.replace("\r\n", "\n").replace(is_command, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_escape_sequences() {
        assert_eq!(
            without_controls("a\u{1b}[2J\tb\r\nc\r\u{9b}"),
            "a\u{fffd}[2J\tb\nc\u{fffd}\u{fffd}"
        );
    }
}
