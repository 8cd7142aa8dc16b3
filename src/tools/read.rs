//! `memory_read`

use serde::Deserialize;

use super::tool::{Call, Effect, Failure, Input, Tool, run};
use super::{Parameter, Shape};
use crate::memory::{Error, Memory, NoteText, Quote, Reading};
use crate::render::{self, Reply};

pub static TOOL: Tool = Tool {
    name: "memory_read",
    description: "tool-read",
    effect: Effect::Reads,
    parameters: &[
        Parameter::operand("ids", Shape::Ids, "tool-read-ids"),
        Parameter::option("section", Shape::Name, "tool-read-section"),
        Parameter::option("offset", Shape::Number, "tool-read-offset"),
        Parameter::option("quote", Shape::Name, "tool-read-quote"),
    ],
    command: "read",
    about: "cli-read",
    examples: &[
        "read k3f9x2ab7d release-checklist",
        "read k3f9x2ab7d --quote \"it needs transactions\"",
    ],
    run: run::<ReadRequest>,
};

#[derive(Deserialize)]
struct ReadRequest {
    ids: Vec<String>,
    #[serde(default)]
    offset: usize,
    quote: Option<String>,
    section: Option<String>,
}

impl Input for ReadRequest {
    type Output = Vec<Reading>;

    async fn run(&self, call: &Call<'_>) -> Result<Self::Output, Failure> {
        let (ids, quote) = (self.ids.clone(), self.quote.clone());
        Ok(call.memory.read(ids, quote, self.section.clone()).await?)
    }

    fn reply(&self, call: &Call<'_>, readings: &Self::Output) -> Reply {
        render::readings(call.texts, readings, self.offset, call.budget)
    }

    fn is_good_news(readings: &Self::Output) -> bool {
        let mut found = readings.iter().filter_map(|reading| reading.found.as_ref());
        found.any(|note| {
            note.quote.is_none_or(|quote| quote == Quote::Found)
                && note
                    .section
                    .as_ref()
                    .is_none_or(|section| section.title.is_some())
        })
    }
}

/// The one note that an id or a source names.
pub async fn note(memory: &Memory, reference: &str) -> Result<NoteText, Error> {
    let reference = reference.to_owned();
    let mut readings = memory.read(vec![reference.clone()], None, None).await?;
    let found = readings.pop().and_then(|reading| reading.found);
    found.ok_or(Error::UnknownNote { reference })
}
