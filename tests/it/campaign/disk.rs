//! A machine's disk, which fills up and spoils pages of the journal.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use rusqlite::Connection;

use crate::journal::journal_file;
use crate::support::sandbox::Sandbox;
use crate::support::wait::eventually;

const PAGE: usize = 4096;

/// A small file system over a machine's home, for as long as this lives.
pub struct Disk(PathBuf);

/// `tests/lab/campaign/run` says so when it has given the campaign mounts of its own.
pub fn can_fill() -> bool {
    std::env::var_os("CAMPAIGN_MOUNTS").is_some_and(|value| value == "1")
}

impl Disk {
    pub fn mount(home: &Path) -> Option<Self> {
        can_fill().then(|| {
            let mut mount = Command::new("mount");
            mount
                .args(["-t", "tmpfs", "-o", "size=128m", "none"])
                .arg(home);
            assert!(mount.status().unwrap().success(), "no disk was mounted");
            Self(home.to_owned())
        })
    }

    pub fn set_full(&self, full: bool) {
        let ballast = self.0.join("ballast");
        if !full {
            return fs::remove_file(ballast).unwrap();
        }
        let fill = |mut file| io::copy(&mut io::repeat(1).take(1 << 30), &mut file);
        let error = File::create(ballast).and_then(fill).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        Command::new("umount").arg("-l").arg(&self.0).status().ok();
    }
}

/// Wipes one page of any table or index, under the running gateways.
pub fn damage(sandbox: &Sandbox, random: &mut Rng) {
    let file = journal_file(sandbox);
    eventually("a page is wiped", || wipe_a_page(&file, random).is_ok());
}

fn wipe_a_page(file: &Path, random: &mut Rng) -> Result<(), Box<dyn std::error::Error>> {
    // Opened first, and so closed last: closing it drops this process's locks on the file.
    let mut bytes = File::options().write(true).open(file)?;
    let connection = Connection::open(file)?;
    connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE); BEGIN IMMEDIATE")?;
    let sql = "SELECT pageno, name FROM dbstat WHERE pagetype = 'leaf' AND name <> 'sqlite_schema'";
    let mut pages = connection.prepare(sql)?;
    let pages: Vec<(u64, String)> = pages
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let (page, name) = random.choice(pages).unwrap();
    println!("a page of {name} is wiped");
    bytes.seek(SeekFrom::Start((page - 1) * PAGE as u64))?;
    Ok(bytes.write_all(&[0; PAGE])?)
}

/// As the owner would: `repair`, and then away with the damaged file, which holds forgotten text.
pub fn repair(sandbox: &Sandbox) -> serde_json::Value {
    let report = sandbox.run(&["repair", "--json"]).json();
    for file in sandbox.files() {
        if file.to_string_lossy().contains(".damaged-") {
            fs::remove_file(file).unwrap();
        }
    }
    report
}
