//! A machine's wall clock, which libfaketime moves. The product has no hook for it.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use crate::support::sandbox::Sandbox;

const OFFSET_FILE: &str = "clock";

pub fn can_jump() -> bool {
    library().is_some()
}

pub fn describe() -> String {
    match library() {
        Some(path) => format!("clocks jump through {}", path.display()),
        None => "clocks do not jump: CAMPAIGN_FAKETIME names no libfaketime".to_owned(),
    }
}

pub fn install(sandbox: Sandbox) -> Sandbox {
    let Some(library) = library() else {
        return sandbox;
    };
    let file = sandbox.home().join(OFFSET_FILE);
    let sandbox = sandbox
        .env("LD_PRELOAD", library)
        .env("FAKETIME_TIMESTAMP_FILE", file)
        .env("FAKETIME_NO_CACHE", "1")
        // Setting a real clock moves neither the monotonic one nor the times of files.
        .env("NO_FAKE_STAT", "1")
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    // A library that fails to load is only a warning, and the jumps would be counted all the same.
    set(&sandbox, -40 * 366 * 86_400);
    let probe = sandbox.clone().env("LIGHTRAG_URL", "off");
    let saved = probe.run(&["save", "the clock", "--json"]).ok();
    assert!(saved.contains("--19"), "libfaketime has no effect: {saved}");
    set(&sandbox, 0);
    sandbox
}

/// Puts the clock this many seconds from the true time.
pub fn set(sandbox: &Sandbox, offset: i64) {
    let draft = sandbox.write("clock.new", format!("{offset:+}\n"));
    fs::rename(draft, sandbox.home().join(OFFSET_FILE)).unwrap();
}

/// libfaketime removes its shared memory at exit, which a killed process never reaches.
pub fn tidy_after(process: u32) {
    for name in ["faketime_shm", "sem.faketime_sem"]
        .iter()
        .filter(|_| can_jump())
    {
        fs::remove_file(Path::new("/dev/shm").join(format!("{name}_{process}"))).ok();
    }
}

fn library() -> Option<OsString> {
    env::var_os("CAMPAIGN_FAKETIME").filter(|path| !path.is_empty())
}
