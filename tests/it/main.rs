//! The one test binary: it drives the real executable, as its users do.

#![allow(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::string_slice,
    clippy::unwrap_used
)]

mod fake_contract;
mod support;

mod locales;
