//! How a client's hooks are registered.

#[derive(Debug)]
pub struct Hooks {
    pub events: &'static [HookEvent],
    pub quoting: Quoting,
    /// The client skips a new hook until the user has approved it.
    pub needs_approval: bool,
}

/// The client's name for a moment.
pub type HookEvent = (Moment, &'static str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    Prompt,
}

/// How a command is written when no one line suits both sh and PowerShell.
#[derive(Debug)]
pub enum Quoting {
    /// As `command` and `args`, which need no shell.
    Arguments,
    /// For sh, and under this key for PowerShell.
    WindowsKey(&'static str),
}

impl Hooks {
    pub const NONE: Self = Self {
        events: &[],
        quoting: Quoting::Arguments,
        needs_approval: false,
    };
}
