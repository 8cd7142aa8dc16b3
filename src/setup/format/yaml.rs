//! YAML.

use serde_json::{Map, Value};
use yaml_edit::{Mapping, ScalarValue, YamlFile, YamlValue};

use crate::setup::Error;

pub fn parse(text: &str) -> Result<Value, Error> {
    yaml_serde::from_str(text).map_err(|error| match error.location() {
        Some(place) => Error::Syntax {
            line: place.line(),
            column: place.column(),
        },
        None => Error::Layout,
    })
}

pub fn rewrite(text: &str, old: &Value, new: &Value) -> Option<String> {
    let file: YamlFile = text.parse().ok()?;
    let root = file.ensure_document().as_mapping()?;
    rewrite_mapping(&root, old.as_object()?, new.as_object()?)?;
    Some(file.to_string())
}

fn rewrite_mapping(
    mapping: &Mapping,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
) -> Option<()> {
    for (key, value) in new {
        match (old.get(key), value) {
            (Some(before), _) if before == value => {}
            (Some(Value::Object(old)), Value::Object(new)) => {
                rewrite_mapping(&mapping.get_mapping(key)?, old, new)?;
            }
            _ => mapping.set(key, node(value)),
        }
    }
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        mapping.remove(key)?;
    }
    Some(())
}

fn node(value: &Value) -> YamlValue {
    match value {
        Value::String(text) => YamlValue::Scalar(ScalarValue::double_quoted(text)),
        Value::Array(items) => YamlValue::Sequence(items.iter().map(node).collect()),
        Value::Object(members) => {
            let members = members
                .iter()
                .map(|(key, value)| (key.clone(), node(value)));
            YamlValue::Mapping(members.collect())
        }
        other => YamlValue::Scalar(ScalarValue::parse(other.to_string())),
    }
}
