//! Administration, which stands aside from the memory: our settings, other programs' config files, and the checks of both.

pub mod clients;
pub mod config;
pub mod doctor;
mod network;
pub mod setup;
