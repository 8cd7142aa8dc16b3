//! The tools. One declaration gives a tool its schema, the reading of its arguments and its
//! command-line twin, so a new one needs a file here and a line in [`TOOLS`].

mod answer;
mod forget;
mod graph;
mod list;
mod read;
mod save;
mod search;
mod status;

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::arguments::{Arguments, Mistake, Parameter};
use crate::i18n::Texts;
use crate::memory::{self, Memory};
use crate::render::{Budget, Reply};

pub static TOOLS: &[&Tool] = &[
    &search::TOOL,
    &save::TOOL,
    &read::TOOL,
    &list::TOOL,
    &graph::TOOL,
    &forget::TOOL,
    &answer::TOOL,
    &status::TOOL,
];

pub struct Tool {
    pub name: &'static str,
    /// The id of the message that describes it to an agent.
    pub description: &'static str,
    pub effect: Effect,
    pub parameters: &'static [Parameter],
    /// The name of its twin.
    pub command: &'static str,
    /// The id of the message that describes the twin in one line.
    pub about: &'static str,
    /// What follows the program's name in each example of the twin's `--help`.
    pub examples: &'static [&'static str],
    pub run: for<'a> fn(Call<'a>) -> BoxFuture<'a, Result<Outcome, Failure>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Reads through LightRAG's LLM, which is slow and sees past any scope.
    AsksLlm,
    Adds,
    Erases,
}

pub struct Call<'a> {
    pub texts: &'a Texts,
    pub memory: &'a Arc<Memory>,
    pub arguments: Arguments,
    pub caller: Caller,
    /// The most that a reply may take.
    pub budget: Budget,
}

#[derive(Clone, Debug)]
pub enum Caller {
    Client {
        name: Option<String>,
    },
    /// The process exits after the call, so nothing can be left to the background.
    CommandLine,
}

pub struct Outcome {
    pub reply: Reply,
    /// If not, the twin exits with 1. For an agent it is an ordinary reply either way, because
    /// some clients block a server after a few tool errors.
    pub is_positive: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("a mistake in the arguments")]
    Mistake(#[from] Mistake),
    #[error(transparent)]
    Memory(#[from] memory::Error),
}

impl Tool {
    /// Why these settings take the tool away, if they do.
    pub fn withheld_by(&self, access: &memory::Access) -> Option<memory::Error> {
        match self.effect {
            Effect::Adds | Effect::Erases => access.ensure_writable().err(),
            Effect::AsksLlm => access.ensure_unscoped().err(),
            Effect::Reads => None,
        }
    }
}

impl Effect {
    pub fn writes(self) -> bool {
        matches!(self, Self::Adds | Self::Erases)
    }
}

impl Caller {
    fn name(&self) -> Option<String> {
        match self {
            Self::Client { name } => name.clone(),
            Self::CommandLine => Some("cli".to_owned()),
        }
    }
}

impl From<Reply> for Outcome {
    fn from(reply: Reply) -> Self {
        Self {
            reply,
            is_positive: true,
        }
    }
}
