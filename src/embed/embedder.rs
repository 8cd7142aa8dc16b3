//! The chosen model, loaded when it is first needed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::model_file::Sections;
use super::{Chosen, Error, Model, ModelId, ModelKind, Settings, Vector};

/// Each call looks at what is chosen now, so a running gateway follows `model pull` and `model
/// remove`. Every method may read the disk, so none is for an async thread.
pub struct Embedder {
    settings: Settings,
    /// A failure is kept too, until the file changes.
    loaded: Mutex<Option<Loaded>>,
}

type Loaded = (Chosen, Result<Arc<Model>, Error>);

/// A text's meaning according to one model.
#[derive(Clone, Debug)]
pub struct Embedding {
    pub vector: Vector,
    pub model: ModelId,
    pub kind: ModelKind,
}

impl Embedder {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            loaded: Mutex::default(),
        }
    }

    /// Takes milliseconds. A long text counts by its start.
    pub fn embed(&self, text: &str) -> Result<Embedding, Error> {
        let (chosen, model) = self.load()?;
        // Damage in the word table shows only when a text meets it.
        let vector = model.embed(text).inspect_err(|error| {
            *self.lock() = Some((chosen.clone(), Err(error.clone())));
        })?;
        Ok(Embedding {
            vector,
            model: model.id(),
            kind: chosen.kind(),
        })
    }

    /// Reads only the model's header, so that a process with nothing to embed stays small.
    pub fn model_id(&self) -> Result<ModelId, Error> {
        let (chosen, loaded) = self.current()?;
        if loaded.is_none()
            && let Ok((header, _)) = Sections::open(&chosen.file)
        {
            return Ok(header.id);
        }
        drop(loaded);
        Ok(self.load()?.1.id())
    }

    pub fn kind(&self) -> Result<ModelKind, Error> {
        Ok(self.settings.chosen()?.kind())
    }

    /// The model in use, after loading it has proved it sound.
    pub fn checked(&self) -> Result<(Chosen, ModelId), Error> {
        self.load().map(|(chosen, model)| (chosen, model.id()))
    }

    fn load(&self) -> Result<(Chosen, Arc<Model>), Error> {
        let (chosen, mut loaded) = self.current()?;
        let load = || (chosen.clone(), chosen.load().map(Arc::new));
        let model = loaded.get_or_insert_with(load).1.clone()?;
        Ok((chosen, model))
    }

    /// Lets go of a model that is no longer the chosen one.
    fn current(&self) -> Result<(Chosen, MutexGuard<'_, Option<Loaded>>), Error> {
        let (chosen, mut loaded) = (self.settings.chosen(), self.lock());
        loaded.take_if(|(old, _)| Ok(&*old) != chosen.as_ref());
        Ok((chosen?, loaded))
    }

    fn lock(&self) -> MutexGuard<'_, Option<Loaded>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
