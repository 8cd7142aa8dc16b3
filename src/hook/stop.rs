//! A turn ends: after real work with nothing saved, the agent is asked once to save what it learnt.

use serde::{Deserialize, Serialize};

use super::tool_call::Effect;
use super::{Event, Hook};
use crate::i18n::tr;

/// Opens the reminder, which some clients send back as a prompt.
pub const REMINDER_MARK: &str = "[lightrag-memory]";
const ENOUGH_EDITS: usize = 3;

/// Since the last save or reminder.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Work {
    edits: usize,
    has_commit: bool,
    /// Each costs the user a turn, so each doubles the edits that the next one takes.
    fruitless_reminders: u32,
    asked_at_last_stop: bool,
}

impl Work {
    pub fn count(&mut self, effect: Effect) {
        match effect {
            Effect::None => {}
            Effect::Edits(count) => self.edits += count,
            Effect::Commit => self.has_commit = true,
            Effect::Save => (self.edits, self.has_commit, self.fruitless_reminders) = (0, false, 0),
        }
    }

    fn is_worth_a_reminder(&self) -> bool {
        self.has_commit || self.edits >= ENOUGH_EDITS << self.fruitless_reminders.min(8)
    }
}

pub fn reminder(hook: &Hook<'_>, event: &Event, work: &mut Work) -> String {
    let fields = &event.fields;
    let was_interrupted = matches!(fields.status.as_deref(), Some("aborted" | "error"));
    if hook.memory.access().read_only || was_interrupted || fields.agent_id.is_some() {
        return String::new();
    }
    let follows_a_hook =
        std::mem::take(&mut work.asked_at_last_stop) || fields.stop_hook_active == Some(true);
    if follows_a_hook || !work.is_worth_a_reminder() {
        return String::new();
    }
    *work = Work {
        fruitless_reminders: work.fruitless_reminders + 1,
        asked_at_last_stop: true,
        ..Work::default()
    };
    format!("{REMINDER_MARK} {}", tr!(hook.texts, "hook-save-reminder"))
}
