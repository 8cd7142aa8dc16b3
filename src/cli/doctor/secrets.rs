//! Stored notes that hold what would now be masked.

use super::{Finding, Grade};
use crate::cli::Context;
use crate::i18n::tr;
use crate::note::NoteId;
use crate::render;

pub async fn finding(context: &Context) -> Option<Finding> {
    let (texts, memory) = (context.texts(), context.memory());
    if !memory.settings().mask_secrets {
        return None;
    }
    let message = match memory.notes_with_secrets().await {
        Ok(ids) if ids.is_empty() => return None,
        Ok(ids) => {
            let ids: Vec<&str> = ids.iter().map(NoteId::as_str).collect();
            tr!(texts, "doctor-secrets", ids = ids.join(", "))
        }
        Err(error) => {
            let cause = render::error(texts, &error, memory.settings()).text;
            tr!(texts, "doctor-secrets-unchecked", cause = cause)
        }
    };
    Some(Grade::Warning.of("secrets", message))
}
