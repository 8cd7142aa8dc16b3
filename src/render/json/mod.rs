//! Every shape that `--json` prints, where that is more than a result as it is.
//!
//! Scripts rely on these fields, so they may be added to and never renamed. A field that follows a
//! flattened result takes the place of that result's field of the same name.

mod administration;
mod tools;
mod upkeep;

pub use administration::*;
pub use tools::*;
pub use upkeep::*;
