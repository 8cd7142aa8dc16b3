//! A tool as `tools/list` shows it. Schemas are flat, with one plain type for each argument,
//! because clients reject `$ref`, `anyOf`, type arrays and number formats.

use rmcp::model::{self, JsonObject, MetaObject, ToolAnnotations};
use serde_json::{Value, json};

use crate::i18n::{Texts, tr};
use crate::tools::{Effect, Parameter, Shape, Tool};

/// Claude Code shows the model any other tool only once it has searched for it.
const LOADED_AT_ONCE: [&str; 2] = ["memory_search", "memory_save"];

pub fn describe(texts: &Texts, tool: &Tool) -> model::Tool {
    let parameters = tool.parameters.iter().filter(|p| p.is_for_agents);
    let required = parameters.clone().filter(|p| p.is_required);
    let required: Vec<_> = required.map(|p| p.name).collect();
    let properties = parameters.map(|p| (p.name.to_owned(), property(texts, p)));
    let mut schema = JsonObject::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), Value::Object(properties.collect()));
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    let mut described = model::Tool::new(tool.name, tr!(texts, tool.description), schema);
    if LOADED_AT_ONCE.contains(&tool.name) {
        let meta = [("anthropic/alwaysLoad".to_owned(), true.into())];
        described = described.with_meta(MetaObject(meta.into_iter().collect()));
    }
    described.with_annotations(annotations(tool.effect))
}

fn property(texts: &Texts, parameter: &Parameter) -> Value {
    let description = tr!(texts, parameter.help);
    match parameter.shape {
        Shape::Text
        | Shape::Name
        | Shape::Project
        | Shape::Date
        | Shape::Until
        | Shape::DateOrAge => {
            json!({"type": "string", "description": description})
        }
        Shape::Choice(words) => {
            json!({"type": "string", "enum": words, "description": description})
        }
        Shape::Number => json!({"type": "integer", "description": description}),
        Shape::Switch | Shape::YesOrNo => json!({"type": "boolean", "description": description}),
        Shape::List | Shape::Ids => {
            json!({"type": "array", "items": {"type": "string"}, "description": description})
        }
    }
}

/// Unattended clients run only the tools that are marked as reading.
fn annotations(effect: Effect) -> ToolAnnotations {
    let annotations = ToolAnnotations::new()
        .read_only(!effect.writes())
        .open_world(false);
    match effect {
        Effect::Reads | Effect::ReadsGraph | Effect::AsksLlm => annotations,
        Effect::Adds => annotations.destructive(false).idempotent(true),
        Effect::Erases => annotations.destructive(true).idempotent(true),
    }
}
