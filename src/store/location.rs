//! Which file holds which server's journal.

use std::path::{Path, PathBuf};

use url::Url;

use crate::text::{hex_digest, host};

const NO_SERVER: &str = "off";
const MAX_FILE_STEM_CHARS: usize = 48;

#[derive(Clone, Debug)]
pub struct Location {
    /// The address without its scheme, `off`, or a name that the user gave.
    name: String,
    path: PathBuf,
}

impl Location {
    pub fn new(data_dir: &Path, given_name: Option<&str>, url: Option<&Url>) -> Self {
        let name = given_name.map(str::to_owned).or_else(|| url.map(address));
        Self::named(
            &data_dir.join("journals"),
            name.unwrap_or_else(|| NO_SERVER.to_owned()),
        )
    }

    /// A journal that exists, and so has its name already.
    pub(super) fn at(path: &Path) -> Self {
        Self {
            name: String::new(),
            path: path.to_owned(),
        }
    }

    pub(super) fn in_memory() -> Self {
        Self::at(Path::new(""))
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The journal beside this one that has this name, or belongs to this URL.
    pub fn other(&self, name: &str) -> Option<Self> {
        let (folder, name) = (self.path.parent()?, name.trim());
        let url = if name.contains("://") {
            name.to_owned()
        } else {
            format!("http://{name}")
        };
        let names = [
            Some(name.to_owned()),
            Url::parse(&url).ok().as_ref().map(address),
        ];
        let mut candidates = names
            .into_iter()
            .flatten()
            .map(|name| Self::named(folder, name));
        candidates.find(|other| other.path != self.path && other.path.is_file())
    }

    /// The hash keeps apart the names that a file system would confuse.
    fn named(folder: &Path, name: String) -> Self {
        let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let stem: String = plain
            .to_ascii_lowercase()
            .chars()
            .take(MAX_FILE_STEM_CHARS)
            .collect();
        Self {
            path: folder.join(format!("{stem}-{}.db", hex_digest(&name, 4))),
            name,
        }
    }
}

/// The same for every spelling of one address.
fn address(url: &Url) -> String {
    let port = url.port_or_known_default().unwrap_or_default();
    format!(
        "{}:{port}{}",
        host::canonical(url),
        url.path().trim_end_matches('/')
    )
}
