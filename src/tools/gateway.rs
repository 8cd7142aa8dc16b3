//! The one way into a tool, for every front end.

use std::sync::{Arc, Once};

use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use super::tool::{Call, Ending, Failure, Outcome};
use super::{Caller, Tool, arguments, client_limits};
use crate::admin::config::{Config, Origin, Problem};
use crate::i18n::{Texts, tr};
use crate::memory::{Access, Error, Memory};
use crate::render::{self, Budget, Reply};

/// Clients cut the instructions at this length, some counting UTF-16 units.
const MAX_INSTRUCTIONS: usize = 2047;

#[derive(Clone)]
pub struct Gateway {
    pub texts: Arc<Texts>,
    pub memory: Arc<Memory>,
    /// Once cancelled, calls that only read stop waiting and say so.
    pub stopping: CancellationToken,
    max_result_chars: usize,
    heeds_client_limits: bool,
    owners_instructions: Option<String>,
    problems: Vec<Problem>,
    background: Arc<Once>,
}

impl Gateway {
    /// Touches neither the disk nor the network.
    pub fn new(config: &Config) -> Arc<Self> {
        Arc::new(Self {
            texts: Arc::new(Texts::new(config.language)),
            memory: Memory::new(config.memory.clone()),
            stopping: CancellationToken::new(),
            max_result_chars: config.max_result_chars,
            // A user who has set the size of replies has the last word.
            heeds_client_limits: config.origin("max_result_chars") == Origin::Default,
            owners_instructions: config.instructions.clone(),
            problems: config.problems.clone(),
            background: Arc::new(Once::new()),
        })
    }

    /// The same tools for another caller.
    pub fn with_access(&self, access: Access) -> Arc<Self> {
        Arc::new(Self {
            memory: self.memory.with_access(access),
            ..self.clone()
        })
    }

    /// The same tools in other words.
    pub fn with_texts(&self, texts: Texts) -> Arc<Self> {
        Arc::new(Self {
            texts: Arc::new(texts),
            ..self.clone()
        })
    }

    pub async fn call(&self, tool: &Tool, given: Map<String, Value>, caller: Caller) -> Outcome {
        if let Some(reply) = self.bad_settings() {
            return Outcome::new(reply, Ending::Misused);
        }
        let outcome = run(tool, given, &self.begin(&caller)).await;
        outcome.unwrap_or_else(|failure| {
            let (reply, ending) = self.explain(&failure, &caller);
            Outcome::new(reply, ending)
        })
    }

    /// What a tool works with when `caller` asks.
    pub fn begin<'a>(&'a self, caller: &'a Caller) -> Call<'a> {
        let mut access = self.memory.access().clone();
        access.agent = access.agent.or(caller.name());
        access.by_owner = !matches!(caller, Caller::Client { .. });
        Call {
            texts: &self.texts,
            memory: self.memory.with_access(access),
            caller,
            budget: Budget {
                bytes: client_limits::most_bytes(caller).filter(|_| self.heeds_client_limits),
                ..self.budget()
            },
        }
    }

    pub fn error(&self, error: &Error) -> Reply {
        render::error(&self.texts, error, self.memory.settings())
    }

    pub fn explain(&self, failure: &Failure, caller: &Caller) -> (Reply, Ending) {
        let texts = &self.texts;
        match failure {
            Failure::Mistake(mistake) => {
                let text = mistake.describe(texts, caller);
                (Reply::error("usage", text), Ending::Misused)
            }
            Failure::Memory(error) => {
                let reply = self.error(error);
                match (error, caller) {
                    // An outage is news, and some clients block a server after a few tool errors.
                    (Error::NothingSearched { journal: None, .. }, Caller::Client { .. }) => {
                        (reply, Ending::Negative)
                    }
                    _ => (reply, Ending::Failed),
                }
            }
            Failure::Misdeclared(_) => {
                tracing::error!("{failure}");
                let text = tr!(texts, "server-bug");
                (Reply::error("failed", text), Ending::Failed)
            }
        }
    }

    /// What to say in place of any result. While there is something, no data may be touched.
    pub fn bad_settings(&self) -> Option<Reply> {
        if self.problems.is_empty() {
            return None;
        }
        let mut lines = vec![tr!(self.texts, "server-bad-settings")];
        lines.extend(
            self.problems
                .iter()
                .map(|p| render::settings::problem(&self.texts, p)),
        );
        Some(Reply::error("bad_settings", lines.join("\n")))
    }

    /// The most that one reply may take.
    pub fn budget(&self) -> Budget {
        Budget {
            chars: self.max_result_chars,
            bytes: None,
        }
    }

    pub fn instructions(&self) -> String {
        cut(self.whole_instructions(), MAX_INSTRUCTIONS)
    }

    /// How much of the owner's text does not fit.
    pub fn instructions_cut(&self) -> usize {
        let length = |_| self.whole_instructions().encode_utf16().count();
        (self.owners_instructions.as_ref().map_or(0, length)).saturating_sub(MAX_INSTRUCTIONS)
    }

    /// The rules come first, so that only the owner's own text can be cut.
    fn whole_instructions(&self) -> String {
        let mut paragraphs = vec![match self.memory.access().read_only {
            true => tr!(self.texts, "server-instructions-read-only"),
            false => tr!(self.texts, "server-instructions"),
        }];
        if self.problems.is_empty() {
            let summary = self.memory.stored_overview();
            paragraphs.extend(summary.map(|summary| render::summary(&self.texts, &summary)));
        }
        paragraphs.extend(self.owners_instructions.clone());
        paragraphs.join("\n\n")
    }

    /// Only the first call does anything.
    pub fn work_in_background(&self) {
        if self.problems.is_empty() {
            self.background.call_once(|| {
                self.memory.work_in_background();
                tokio::spawn(crate::ingest::keep_following(self.memory.clone()));
            });
        }
    }
}

async fn run(tool: &Tool, given: Map<String, Value>, call: &Call<'_>) -> Result<Outcome, Failure> {
    if let Some(reason) = tool.withheld_by(call.memory.access()) {
        return Err(reason.into());
    }
    let mut parameters = tool.parameters.to_vec();
    parameters.retain(|p| p.is_for_agents || matches!(call.caller, Caller::CommandLine));
    (tool.run)(call, arguments::read(&parameters, given)?).await
}

fn cut(text: String, max_units: usize) -> String {
    if text.encode_utf16().nth(max_units).is_none() {
        return text;
    }
    let mut units = 0;
    let fits = |c: &char| {
        units += c.len_utf16();
        units < max_units
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
