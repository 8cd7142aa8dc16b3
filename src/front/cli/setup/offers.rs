//! What `setup` adds only with the user's consent: a flag, or an answer on a terminal.

use std::io::{self, IsTerminal};

use clap::ArgMatches;

use crate::admin::clients::Moment;
use crate::admin::setup::{SetupOptions, Step};
use crate::front::cli::Context;
use crate::front::cli::context::ask;
use crate::i18n::{Texts, tr};
use crate::render::setup::shown_path;

pub struct Questions<'a> {
    texts: &'a Texts,
    matches: &'a ArgMatches,
    can_ask: bool,
    /// The usual offers are taken without a question.
    takes_usual: bool,
    /// There was a usual offer, and nobody to ask.
    pub were_skipped: bool,
}

impl<'a> Questions<'a> {
    pub fn new(context: &'a Context, matches: &'a ArgMatches) -> Self {
        let has_terminal = io::stdin().is_terminal() && io::stderr().is_terminal() && !context.json;
        let takes_usual = matches.get_flag("yes")
            || matches.get_flag("print")
            || (has_terminal && matches.get_flag("dry-run"));
        Self {
            texts: context.texts(),
            matches,
            can_ask: has_terminal && !takes_usual,
            takes_usual,
            were_skipped: false,
        }
    }

    /// Puts into `options` what the user accepts.
    pub fn settle(&mut self, steps: &[Step], options: &mut SetupOptions) {
        let mut offered = options.clone();
        offered.instructions = Some(tr!(self.texts, "setup-instructions"));
        if self.accepts("setup-ask-instructions", steps, options, &offered) {
            *options = offered;
        }

        // These spend tokens in every turn, so `--yes` does not imply them.
        let extras = [
            (Moment::Prompt, "prompt-hook", "setup-ask-prompt-hook"),
            (Moment::Stop, "save-reminder", "setup-ask-save-reminder"),
        ];
        let offered = options.with_hooks(&Moment::USUAL);
        let wants_extra = extras.iter().any(|extra| self.matches.get_flag(extra.1));
        if !wants_extra && !self.accepts("setup-ask-hook", steps, options, &offered) {
            return;
        }
        *options = offered;
        for (moment, flag, question) in extras {
            let offered = options.with_hooks(&[moment]);
            let is_new = || steps.iter().any(|step| step.differs(options, &offered));
            if self.matches.get_flag(flag)
                || (self.can_ask
                    && is_new()
                    && ask(&tr!(self.texts, question), moment == Moment::Prompt))
            {
                *options = offered;
            }
        }
    }

    /// `None` if there is nobody to ask. `--yes` does not answer: a server may be shared, and its
    /// LLM reads every note.
    pub fn wants_import(&self, question: &str, enter_means: bool) -> Option<bool> {
        match self.matches.get_flag("import") {
            true => Some(true),
            false => self.can_ask.then(|| ask(question, enter_means)),
        }
    }

    /// For an offer that `--yes` accepts.
    fn agrees(&mut self, question: &str) -> bool {
        self.were_skipped |= !self.takes_usual && !self.can_ask;
        self.takes_usual || (self.can_ask && ask(question, true))
    }

    /// What changes no file needs no question.
    fn accepts(
        &mut self,
        question: &str,
        steps: &[Step],
        options: &SetupOptions,
        offered: &SetupOptions,
    ) -> bool {
        let changed = steps.iter().filter(|step| step.differs(options, offered));
        let files = Vec::from_iter(changed.map(|step| shown_path(&step.file))).join(", ");
        files.is_empty() || self.agrees(&tr!(self.texts, question, files))
    }
}
