//! Notes on one subject, where nobody has linked them. Likeness orders and warns; only a link,
//! which an agent gave or clearly meant, hides a note.

mod likeness;
mod links;
mod neighbours;
mod overlaps;
mod tasks;

pub use links::{ImpliedLinks, implied_links, meant_namesakes};
pub use overlaps::{
    QuotedNote, both_true, compare_arrivals, compare_saved, each_pair, keep_comparing,
};
