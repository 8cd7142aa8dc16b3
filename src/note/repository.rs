//! Which project a folder belongs to, by its git repository.
//!
//! A repository is known by its remote; without one, by its first commit; without that, by its
//! path. Git's own files are read directly, and git is run only to find a first commit.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use percent_encoding::percent_decode_str;
use url::Url;

use super::Project;
use crate::repo::git;

const GIT_WAIT: Duration = Duration::from_millis(1500);

impl Project {
    /// `None` outside a repository. A submodule is a repository of its own, so it agrees with
    /// every other clone of it.
    pub fn around(folder: &Path) -> Option<Self> {
        let folder = canonical(folder)?;
        let mut repository = folder.ancestors().find_map(Repository::of_work_tree)?;
        let mut passed = Vec::new();
        // A clone of a folder is whatever that folder's repository is.
        loop {
            let path = match repository.remote() {
                Some(Remote::Hosted { host, path }) => {
                    let name = path.rsplit('/').next().unwrap_or_default();
                    return Some(Self::of_repository(name, &format!("{host}/{path}")));
                }
                Some(Remote::Local(path)) => repository.root().join(path),
                None => return Some(repository.by_history(repository.root())),
            };
            let Some(next) = Repository::of_remote(&path) else {
                return Some(repository.by_history(&path));
            };
            passed.push(repository);
            if let Some(start) = passed.iter().position(|seen| *seen == next) {
                // Repositories that name each other must all settle on the same one.
                let first = passed.iter().skip(start).min()?;
                return Some(first.by_history(first.root()));
            }
            repository = next;
        }
    }
}

/// The git folder that all worktrees of a repository share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Repository(PathBuf);

impl Repository {
    fn of_work_tree(folder: &Path) -> Option<Self> {
        let entry = folder.join(".git");
        // In a worktree or a submodule, `.git` is a file that points at the folder.
        match read(&entry) {
            Some(link) => Self::at(&folder.join(link.strip_prefix("gitdir:")?.trim())),
            None => Self::at(&entry),
        }
    }

    /// Git lets a remote leave off `.git`.
    fn of_remote(path: &Path) -> Option<Self> {
        (Self::of_work_tree(path).or_else(|| Self::at(path)))
            .or_else(|| Self::at(&path.with_added_extension("git")))
    }

    fn at(git_folder: &Path) -> Option<Self> {
        let common = read(&git_folder.join("commondir")).unwrap_or_default();
        let shared = canonical(&git_folder.join(common.trim()))?;
        shared.join("HEAD").is_file().then_some(Self(shared))
    }

    /// The main work tree, or the folder itself for a bare repository.
    fn root(&self) -> &Path {
        let is_hidden = self.0.ends_with(".git") || self.0.ends_with(".bare");
        self.0.parent().filter(|_| is_hidden).unwrap_or(&self.0)
    }

    /// `origin`, or else the first remote.
    fn remote(&self) -> Option<Remote> {
        let remotes = remotes(&read(&self.0.join("config"))?);
        let (_, url) = remotes
            .iter()
            .find(|(name, _)| name == "origin")
            .or(remotes.first())?;
        Some(Remote::parse(url))
    }

    fn by_history(&self, named_after: &Path) -> Project {
        let folder = named_after
            .parent()
            .filter(|_| named_after.ends_with(".git"))
            .unwrap_or(named_after);
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let deadline = Instant::now() + GIT_WAIT;
        // A bare repository's HEAD may name a branch that nobody has pushed.
        let commit = self
            .first_commit("HEAD", deadline)
            .or_else(|| self.first_commit("--branches", deadline));
        let identity = commit.unwrap_or_else(|| self.0.to_string_lossy().into_owned());
        Project::of_repository(name.trim_end_matches(".git"), &identity)
    }

    /// First parents only, so that merging in another history changes nothing.
    fn first_commit(&self, tip: &str, deadline: Instant) -> Option<String> {
        let arguments = ["rev-list", "--max-parents=0", "--first-parent", tip, "--"];
        let roots = git::output(&self.0, &arguments, deadline)?;
        roots.lines().last().map(str::to_owned)
    }
}

#[derive(Debug, PartialEq)]
enum Remote {
    /// Without what differs between ssh and https: scheme, user, port, case and `.git`.
    Hosted {
        host: String,
        path: String,
    },
    Local(PathBuf),
}

impl Remote {
    fn parse(url: &str) -> Self {
        if let Some(path) = url.strip_prefix("file://") {
            let decoded = Url::parse(url).ok().and_then(|url| url.to_file_path().ok());
            return Self::Local(decoded.unwrap_or_else(|| path.into()));
        }
        let (authority, path) = match (url.split_once("://"), url.split_once(':')) {
            (Some((_, rest)), _) => rest.split_once('/').unwrap_or((rest, "")),
            // `host:path`, unless it is a Windows drive or a path with a colon in it.
            (None, Some((host, path))) if host.len() > 1 && !host.contains(['/', '\\']) => {
                (host, path)
            }
            _ => return Self::Local(url.into()),
        };
        let host = authority
            .rsplit('@')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let host = host
            .rsplit_once(':')
            .filter(|_| !host.ends_with(']'))
            .map_or(host.as_str(), |(host, _)| host);
        let host = ["ssh.", "altssh.", "www."]
            .iter()
            .find_map(|alias| host.strip_prefix(alias))
            .unwrap_or(host);
        // `github.com-work` is the usual ssh alias for a second account.
        let host = host
            .split_once(".com-")
            .map_or(host.to_owned(), |(name, _)| format!("{name}.com"));

        let path = percent_decode_str(path).decode_utf8_lossy().to_lowercase();
        let path = path
            .trim_matches('/')
            .trim_end_matches(".git")
            .trim_end_matches('/');
        // Azure DevOps and Bitbucket Server put these in one spelling and not in the other.
        let path = ["v3/", "scm/", "~/"]
            .iter()
            .find_map(|extra| path.strip_prefix(extra))
            .unwrap_or(path);
        Self::Hosted {
            host,
            path: path.replace("/_git/", "/"),
        }
    }
}

/// The name and URL of each remote in a git config file, in order.
fn remotes(config: &str) -> Vec<(String, String)> {
    let mut remotes = Vec::new();
    let mut remote = None;
    for line in config.lines().map(str::trim) {
        if let Some((section, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            let named = section
                .split_once([' ', '.'])
                .filter(|(kind, _)| kind.eq_ignore_ascii_case("remote"));
            remote = named.map(|(_, name)| name.trim().trim_matches('"'));
        } else if let (Some(name), Some((key, value))) = (remote, line.split_once('='))
            && key.trim().eq_ignore_ascii_case("url")
        {
            remotes.push((name.to_owned(), unquote(value)));
        }
    }
    remotes.retain(|(_, url)| !url.is_empty());
    remotes
}

fn unquote(value: &str) -> String {
    let (mut text, mut quoted) = (String::new(), false);
    let mut chars = value.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => quoted = !quoted,
            '\\' => text.extend(chars.next()),
            '#' | ';' if !quoted => break,
            _ => text.push(c),
        }
    }
    text.trim().to_owned()
}

fn read(file: &Path) -> Option<String> {
    let bytes = file.is_file().then(|| fs::read(file).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Without the `\\?\` that Windows adds, after which neither git nor `..` works.
fn canonical(path: &Path) -> Option<PathBuf> {
    let path = fs::canonicalize(path).ok()?;
    let plain = path.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    Some(
        plain
            .filter(|text| !text.starts_with("UNC"))
            .map(PathBuf::from)
            .unwrap_or(path),
    )
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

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
                .args("-c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always".split(' '))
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
            Project::around(&self.0.path().join(folder)).unwrap()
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
}
