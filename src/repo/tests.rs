use std::fs;
use std::process::Command;

use super::Workplace;
use super::remote::Remote;
use crate::note::Project;

struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// `None` where git is not installed.
    fn new() -> Option<Self> {
        let sandbox = which::which("git")
            .ok()
            .map(|_| Self(tempfile::tempdir().unwrap()));
        if sandbox.is_none() {
            eprintln!("skipped: git is not installed");
        }
        sandbox
    }

    fn git(&self, folder: &str, arguments: &str) {
        let folder = self.0.path().join(folder);
        fs::create_dir_all(&folder).unwrap();
        let mut command = Command::new("git");
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_"))
        {
            command.env_remove(name);
        }
        let output = command
            .args(
                "-c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always"
                    .split(' '),
            )
            .args(arguments.split(' '))
            .env("GIT_CONFIG_GLOBAL", self.0.path().join("no-config"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .current_dir(folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
    }

    fn start(&self, folder: &str) {
        self.git(folder, "init -b main");
        self.git(folder, &format!("commit --allow-empty -m {folder}"));
        self.git(folder, "commit --allow-empty -m second");
    }

    fn project(&self, folder: &str) -> Project {
        let workplace = Workplace::new(Some(self.0.path().join(folder)), None);
        workplace.checkout().unwrap().project.clone()
    }
}

#[test]
fn every_way_of_checking_a_repository_out_agrees() {
    for (remote, name) in [
        (None, "app."),
        (Some("git@example.com:team/billing.git"), "billing."),
    ] {
        let Some(sandbox) = Sandbox::new() else {
            return;
        };
        sandbox.start("app");
        if let Some(url) = remote {
            sandbox.git("app", &format!("remote add origin {url}"));
        }
        sandbox.git("app/src/deep", "worktree add ../../../feature");
        sandbox.git("", "clone app copy#1");
        sandbox.git("", "clone -o source copy#1 copy-of-copy");
        sandbox.git("", "clone --no-local --depth 1 app shallow");
        sandbox.start("outer");
        sandbox.git("outer", "submodule add ../app vendored");

        let project = sandbox.project("app");
        assert!(project.as_str().starts_with(name), "{project}");
        for folder in [
            "app/src/deep",
            "feature",
            "copy#1",
            "copy-of-copy",
            "shallow",
            "outer/vendored",
        ] {
            assert_eq!(sandbox.project(folder), project, "{folder}");
        }
        assert_ne!(sandbox.project("outer"), project);
    }
}

#[test]
fn unrelated_repositories_of_one_name_differ() {
    let Some(sandbox) = Sandbox::new() else {
        return;
    };
    sandbox.start("a/app");
    sandbox.start("b/app");
    for folder in ["c/app", "d/app", "e/app", "f/app"] {
        sandbox.git(folder, "init");
    }
    sandbox.git("e/app", "remote add origin https://example.com/one/app");
    sandbox.git("f/app", "remote add origin https://example.com/two/app");
    let projects =
        ["a", "b", "c", "d", "e", "f"].map(|parent| sandbox.project(&format!("{parent}/app")));
    assert!(
        projects
            .iter()
            .all(|project| Project::new("app").unwrap().covers(project))
    );
    assert_eq!(std::collections::BTreeSet::from(projects).len(), 6);
}

#[test]
fn local_remotes_may_form_a_ring_or_disappear() {
    let Some(sandbox) = Sandbox::new() else {
        return;
    };
    sandbox.start("app");
    let project = sandbox.project("app");
    sandbox.git("", "clone --bare app backup/app.git");
    sandbox.git("app", "remote add origin ../backup/app");
    sandbox.git("", "clone backup/app.git copy");
    assert_eq!(
        [sandbox.project("app"), sandbox.project("copy")],
        [project.clone(), project.clone()]
    );
    fs::rename(
        sandbox.0.path().join("backup"),
        sandbox.0.path().join("moved"),
    )
    .unwrap();
    assert_eq!(sandbox.project("copy"), project);
}

#[test]
fn spellings_of_one_remote_agree() {
    for (plain, spellings) in [
        (
            "https://github.com/team/app",
            &[
                "git@github.com:Team/App.git",
                "github.com:/team/app",
                "git@github.com-work:team/app",
                "ssh://git@ssh.github.com:443/team/app.git/",
                "https://me:word@GitHub.com/team/app.git",
            ][..],
        ),
        (
            "https://org@dev.azure.com/org/My%20Team/_git/app",
            &["git@ssh.dev.azure.com:v3/org/My%20Team/app"],
        ),
        (
            "https://git.example.com/scm/team/app.git",
            &["ssh://git@git.example.com:7999/team/app.git"],
        ),
    ] {
        for spelling in spellings {
            assert_eq!(Remote::parse(spelling), Remote::parse(plain));
        }
    }
    assert_ne!(
        Remote::parse("git@github.com:team/app"),
        Remote::parse("git@gitlab.com:team/app")
    );
    assert_eq!(
        Remote::parse(r"C:\code\app"),
        Remote::Local(r"C:\code\app".into())
    );
}
