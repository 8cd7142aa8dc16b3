//! One request: what the browser sent, and the memory as the owner has it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::fields::{Fields, link};
use crate::admin::config::Config;
use crate::i18n::Texts;
use crate::memory::NoteText;
use crate::note::NoteId;
use crate::tools::{self, Call, Failure, Gateway, Tool, read_input};

/// The views that notes are opened from, and that the owner comes back to.
const LISTS: [&str; 5] = ["", "search", "review", "graph", "activity"];

pub struct Page<'a> {
    /// Its texts, like the gateway's, are worded for the owner.
    pub call: Call<'a>,
    pub agents_texts: &'a Texts,
    pub config: &'a Config,
    pub gateway: &'a Gateway,
    /// Of the view or the action.
    pub name: &'a str,
    pub fields: Fields,
}

impl Page<'_> {
    /// A tool's input, from the fields that are named like its parameters.
    pub fn input<I: DeserializeOwned>(&self, tool: &Tool) -> Result<I, Failure> {
        let given = tool.parameters.iter().filter_map(|parameter| {
            let value = self.fields.get(parameter.name)?;
            Some((parameter.name.to_owned(), Value::from(value)))
        });
        read_input(tool.parameters, given.collect())
    }

    pub fn may_write(&self) -> bool {
        !self.call.memory.access().read_only
    }

    pub async fn note(&self, reference: &str) -> Result<NoteText, Failure> {
        Ok(tools::note(&self.call.memory, reference).await?)
    }

    pub fn explain(&self, failure: &Failure) -> String {
        self.gateway.explain(failure, self.call.caller).0.text
    }

    /// The list that the owner is at or has come from, with its filters.
    pub fn back(&self) -> String {
        match LISTS.contains(&self.name) {
            true => self.fields.link(self.name, &[]),
            false => (self.fields.address("back")).unwrap_or_else(|| link("", &[])),
        }
    }

    /// The address of a view that leads back to that list.
    pub fn onward(&self, view: &str, fields: &[(&str, &str)]) -> String {
        link(view, &[fields, &[("back", &self.back())]].concat())
    }

    pub fn note_link(&self, id: NoteId) -> String {
        self.onward("note", &[("id", id.as_str())])
    }
}
