//! Which models there are, which one is chosen, and where each lies.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Error, Model, convert};

#[derive(Clone, Debug)]
pub struct Settings {
    pub choice: Choice,
    /// Where converted models and unfinished downloads are kept.
    pub folder: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// The one that was pulled last. Every process on the machine agrees on that, whatever its
    /// language, so none undoes another's vectors.
    #[default]
    Auto,
    Off,
    Published(Published),
    /// A sentence-transformers folder.
    Folder(PathBuf),
}

/// The models that `model pull` knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Published {
    English,
    Multilingual,
}

/// Each spreads its cosines in its own way, so ranking has constants for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    English,
    Multilingual,
    Other,
}

/// A model that is on this machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chosen {
    /// `Published` or `Folder`.
    pub origin: Choice,
    /// For a folder, it is written when the model is first loaded.
    pub file: PathBuf,
    /// Tells a file from the one that replaces it.
    written: Option<SystemTime>,
}

impl Published {
    pub const ALL: [Self; 2] = [Self::English, Self::Multilingual];

    pub fn name(self) -> &'static str {
        match self {
            Self::English => "english",
            Self::Multilingual => "multilingual",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        (Self::ALL.into_iter()).find(|model| model.name().eq_ignore_ascii_case(name))
    }
}

impl Settings {
    /// Looks at the folder, and opens no file.
    pub fn chosen(&self) -> Result<Chosen, Error> {
        match &self.choice {
            Choice::Off => Err(Error::TurnedOff),
            Choice::Auto => (Published::ALL
                .into_iter()
                .filter_map(|model| self.pulled(model)))
            .max_by_key(|chosen| chosen.written)
            .ok_or(Error::NotPulled(None)),
            Choice::Published(model) => self.pulled(*model).ok_or(Error::NotPulled(Some(*model))),
            Choice::Folder(source) => Ok(self.converted_from(source)),
        }
    }

    pub fn pulled(&self, model: Published) -> Option<Chosen> {
        let file = self.file_of(model);
        Some(Chosen {
            origin: Choice::Published(model),
            written: Some(modified(&file)?),
            file,
        })
    }

    /// The file's name changes with any of the folder's files.
    fn converted_from(&self, source: &Path) -> Chosen {
        let stamps = convert::FILES.map(|name| modified(&source.join(name)));
        let state = crc32fast::hash(format!("{stamps:?}").as_bytes());
        let name = format!("{}{state:08x}.model", folder_prefix(source));
        Chosen {
            origin: Choice::Folder(source.to_owned()),
            file: self.folder.join(name),
            written: None,
        }
    }

    /// Deletes one model, or all that this program has put in the folder. The result is in bytes.
    pub fn remove(&self, model: Option<Published>) -> Result<u64, Error> {
        let all = Published::ALL.map(Published::name);
        let is_ours = |name: &str| match name.split_once('.') {
            Some((stem, "model" | "draft" | "download")) => match model {
                Some(model) => stem == model.name(),
                None => all.contains(&stem) || stem.starts_with("folder-"),
            },
            _ => false,
        };
        remove_where(&self.folder, is_ours)
    }

    pub(super) fn file_of(&self, model: Published) -> PathBuf {
        self.folder.join(model.name()).with_extension("model")
    }
}

impl Chosen {
    pub fn kind(&self) -> ModelKind {
        match self.origin {
            Choice::Published(Published::English) => ModelKind::English,
            Choice::Published(Published::Multilingual) => ModelKind::Multilingual,
            _ => ModelKind::Other,
        }
    }

    pub(super) fn load(&self) -> Result<Model, Error> {
        let (Choice::Folder(source), Some(folder)) = (&self.origin, self.file.parent()) else {
            return Model::load(&self.file);
        };
        Model::load(&self.file).or_else(|_| {
            let _lock = lock(folder, "folder")?;
            // Another process may have converted it meanwhile.
            Model::load(&self.file).or_else(|_| {
                remove_where(folder, |name| name.starts_with(&folder_prefix(source)))?;
                convert::convert(source, &self.file)?;
                Model::load(&self.file)
            })
        })
    }

    /// Loads it, and checks every byte.
    pub fn verify(&self) -> Result<(), Error> {
        self.load()?.verify()
    }

    pub fn size(&self) -> u64 {
        size(&self.file)
    }
}

/// Waits until no other process is writing the model of this name.
pub(super) fn lock(folder: &Path, name: &str) -> Result<File, Error> {
    fs::create_dir_all(folder)
        .and_then(|()| File::create(folder.join(name).with_extension("lock")))
        .and_then(|file| file.lock().map(|()| file))
        .map_err(|error| Error::file(folder, error))
}

fn folder_prefix(source: &Path) -> String {
    let place = crc32fast::hash(source.as_os_str().as_encoded_bytes());
    format!("folder-{place:08x}-")
}

fn remove_where(folder: &Path, is_doomed: impl Fn(&str) -> bool) -> Result<u64, Error> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let doomed = entries.filter(|entry| entry.file_name().to_str().is_some_and(&is_doomed));
    let remove = |path: PathBuf| {
        let bytes = size(&path);
        let removed = match path.is_dir() {
            true => fs::remove_dir_all(&path),
            false => fs::remove_file(&path),
        };
        removed
            .map(|()| bytes)
            .map_err(|error| Error::file(&path, error))
    };
    doomed.map(|entry| remove(entry.path())).sum()
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// Of a file, or of all in a folder.
pub(super) fn size(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| size(&entry.path())).sum(),
        Err(_) => fs::metadata(path).map_or(0, |file| file.len()),
    }
}
