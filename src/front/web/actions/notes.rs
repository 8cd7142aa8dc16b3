//! Pinning, trashing, restoring and erasing the notes that a form names.

use super::done::{Done, about};
use crate::front::web::page::Page;
use crate::i18n::tr;
use crate::memory::Draft;
use crate::render;
use crate::tools::Failure;

pub async fn pin(page: &Page<'_>, is_pinned: bool) -> Result<Done, Failure> {
    let (mut done, pinned) = (Done::new(page.back()), Some(is_pinned));
    for id in page.fields.some_ids("id")? {
        let draft = Draft {
            pinned,
            ..about(id)
        };
        done.include(&page.call.memory.save(draft).await?);
    }
    Ok(done.saying(match is_pinned {
        true => tr!(page.call.texts, "page-did-pin"),
        false => tr!(page.call.texts, "page-did-unpin"),
    }))
}

pub async fn trash(page: &Page<'_>) -> Result<Done, Failure> {
    let (mut done, ids) = (Done::new(page.back()), page.fields.some_ids("id")?);
    for id in &ids {
        let trashed = page.call.memory.trash(id.as_str(), true).await?;
        done.marks.extend(trashed.marks.iter().map(|mark| mark.id));
    }
    Ok(done.saying(tr!(page.call.texts, "page-did-trash", count = ids.len())))
}

pub async fn restore(page: &Page<'_>) -> Result<Done, Failure> {
    let (mut done, ids) = (Done::new(page.back()), page.fields.some_ids("id")?);
    for id in &ids {
        done.include(&page.call.memory.restore(id.as_str(), false).await?);
    }
    Ok(done.saying(tr!(page.call.texts, "page-did-restore", count = ids.len())))
}

/// The owner has been shown their versions, and which of them another tool wrote.
pub async fn erase(page: &Page<'_>) -> Result<Done, Failure> {
    let (texts, mut ids) = (page.call.texts, page.fields.some_ids("id")?);
    if page.fields.has("with_versions") {
        ids.extend(page.fields.ids("version")?);
    }
    let erased = page.call.memory.erase_all(ids, true).await?;
    let mut done = Done::new(page.back());
    done.sentences = render::left(texts, &erased.left, &erased.ids);
    Ok(done.saying(tr!(texts, "page-did-erase", count = erased.ids.len())))
}
