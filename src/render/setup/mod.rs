//! What `setup` did to the clients' files, and what `doctor` finds in them.

mod file_error;
mod registration;
mod report;

pub use file_error::shown_path;
pub use registration::registration;
pub use report::{remarks, report};
