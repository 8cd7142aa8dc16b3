//! What the tests stand on: the real binary in a throw-away home, and a LightRAG for it to talk
//! to, fake or real. Everything blocks and every wait has a limit, so tests are plain functions.

pub mod expect;
pub mod fake;
pub mod git;
pub mod http;
pub mod lab;
pub mod mcp;
pub mod model;
pub mod port;
pub mod sandbox;
pub mod server;
pub mod wait;
