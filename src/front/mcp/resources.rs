//! MCP resources: the profile, the catalogues of entities and of keywords, and a note by its id.

use percent_encoding::percent_decode_str;
use rmcp::ErrorData;
use rmcp::model::{Resource, ResourceContents, ResourceTemplate};

use crate::i18n::{Texts, tr};
use crate::memory::{self, Profile};
use crate::render::{self, Budget};
use crate::tools::Gateway;

const MEDIA_TYPE: &str = "text/markdown";
const NOTE_PREFIX: &str = "memory://note/";
const MAX_ECHOED_CHARS: usize = 80;

/// A resource that shows a part of the profile.
struct Overview {
    uri: &'static str,
    name: &'static str,
    /// Ids of messages.
    title: &'static str,
    description: &'static str,
    render: fn(&Texts, &Profile, Budget) -> String,
}

static OVERVIEWS: [Overview; 3] = [
    Overview {
        uri: "memory://profile",
        name: "profile",
        title: "resource-profile",
        description: "resource-profile-description",
        render: |texts, profile, budget| render::profile(texts, profile, budget).text,
    },
    Overview {
        uri: "memory://entities",
        name: "entities",
        title: "resource-entities",
        description: "resource-entities-description",
        render: render::entity_catalogue,
    },
    Overview {
        uri: "memory://keywords",
        name: "keywords",
        title: "resource-keywords",
        description: "resource-keywords-description",
        render: render::keyword_catalogue,
    },
];

pub fn list(texts: &Texts) -> Vec<Resource> {
    let describe = |overview: &Overview| {
        Resource::new(overview.uri, overview.name)
            .with_title(tr!(texts, overview.title))
            .with_description(tr!(texts, overview.description))
            .with_mime_type(MEDIA_TYPE)
    };
    OVERVIEWS.iter().map(describe).collect()
}

pub fn templates(texts: &Texts) -> Vec<ResourceTemplate> {
    let note = ResourceTemplate::new(format!("{NOTE_PREFIX}{{id}}"), "note")
        .with_title(tr!(texts, "resource-note"))
        .with_description(tr!(texts, "resource-note-description"))
        .with_mime_type(MEDIA_TYPE);
    vec![note]
}

pub async fn read(gateway: &Gateway, uri: &str) -> Result<ResourceContents, ErrorData> {
    if let Some(reply) = gateway.bad_settings() {
        return Err(ErrorData::internal_error(reply.text, None));
    }
    let texts = &gateway.texts;
    match text_at(gateway, uri).await {
        Ok(Some(text)) => Ok(ResourceContents::text(text, uri).with_mime_type(MEDIA_TYPE)),
        Ok(None) | Err(memory::Error::Blank { .. } | memory::Error::TooLong { .. }) => {
            let message = tr!(
                texts,
                "resource-unknown",
                uri = render::inline(uri, MAX_ECHOED_CHARS)
            );
            Err(ErrorData::resource_not_found(
                message,
                Some(serde_json::json!({ "uri": uri })),
            ))
        }
        Err(error) => Err(ErrorData::internal_error(gateway.error(&error).text, None)),
    }
}

async fn text_at(gateway: &Gateway, uri: &str) -> Result<Option<String>, memory::Error> {
    let (texts, budget) = (&gateway.texts, gateway.budget());
    if let Some(overview) = OVERVIEWS.iter().find(|overview| overview.uri == uri) {
        let profile = gateway.memory.profile(None).await?;
        return Ok(Some((overview.render)(texts, &profile, budget)));
    }
    let Some(id) = uri.strip_prefix(NOTE_PREFIX) else {
        return Ok(None);
    };
    let id = percent_decode_str(id).decode_utf8_lossy().into_owned();
    let readings = gateway.memory.read(vec![id], None, None).await?;
    let exists = readings.iter().any(|reading| reading.found.is_some());
    Ok(exists.then(|| render::readings(texts, &readings, 0, budget).text))
}
