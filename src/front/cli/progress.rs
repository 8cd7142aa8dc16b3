//! Progress bars. They are drawn on stderr, and only if that is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

/// For work whose size is not known.
pub fn counter(stage: String) -> ProgressBar {
    let bar = ProgressBar::no_length().with_message(stage);
    bar.with_style(style("{spinner} {msg} {pos}"))
}

pub fn bar(stage: String, length: u64) -> ProgressBar {
    let bar = ProgressBar::new(length).with_message(stage);
    bar.with_style(style(BAR))
}

pub const BAR: &str = "{spinner} {msg} {wide_bar} {pos}/{len}";

pub fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}
