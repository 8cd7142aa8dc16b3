//! A real git repository in a sandbox.

use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;

use super::sandbox::Sandbox;

/// A shell whose working directory is the repository.
pub struct Checkout {
    sandbox: Sandbox,
    folder: String,
}

impl Checkout {
    /// It starts with one empty commit on `main`.
    pub fn new(sandbox: Sandbox, folder: &str) -> Self {
        let git = which::which("git").expect("these tests need git");
        let sandbox = sandbox.in_folder(folder).env("PATH", git.parent().unwrap());
        let checkout = Self {
            sandbox,
            folder: folder.to_owned(),
        };
        checkout.git("init -b main");
        checkout.git(&format!("commit --allow-empty -m {folder}"));
        checkout
    }

    pub fn root(&self) -> PathBuf {
        self.home().join(&self.folder)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        self.sandbox.write(self.root().join(path), contents)
    }

    pub fn commit(&self) {
        self.commit_on("2026-01-15");
    }

    pub fn commit_on(&self, day: &str) {
        self.git("add -A");
        self.git(&format!("commit -m Change --date {day}T10:00:00Z"));
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        let output = Command::new(which::which("git").unwrap())
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(arguments.split(' '))
            .env_clear()
            .env("HOME", self.home())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .current_dir(self.root())
            .output()
            .unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Deref for Checkout {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}
