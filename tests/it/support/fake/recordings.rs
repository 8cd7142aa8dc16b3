//! The replies that `tests/lab/server/record.py` took from real servers.

use std::collections::HashMap;
use std::fs;
use std::sync::LazyLock;

use serde_json::Value;
use wiremock::ResponseTemplate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    V1_4_16,
    V1_5_4,
    V1_5_7,
}

static RECORDINGS: LazyLock<HashMap<(Version, String), Value>> = LazyLock::new(|| {
    let mut recordings = HashMap::new();
    for version in Version::ALL {
        let folder = format!(
            "{}/tests/fixtures/lightrag/{}",
            env!("CARGO_MANIFEST_DIR"),
            version.as_str()
        );
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path
                .extension()
                .is_some_and(|extension| extension == "json")
            {
                let name = path.file_stem().unwrap().to_string_lossy().into_owned();
                recordings.insert(
                    (version, name),
                    serde_json::from_slice(&fs::read(path).unwrap()).unwrap(),
                );
            }
        }
    }
    recordings
});

impl Version {
    pub const ALL: [Self; 3] = [Self::V1_5_7, Self::V1_5_4, Self::V1_4_16];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::V1_4_16 => "1.4.16",
            Self::V1_5_4 => "1.5.4",
            Self::V1_5_7 => "1.5.7",
        }
    }

    #[track_caller]
    pub fn recording(self, name: &str) -> &'static Value {
        let recording = RECORDINGS.get(&(self, name.to_owned()));
        recording.unwrap_or_else(|| panic!("{} has no recording {name}", self.as_str()))
    }

    /// A recorded reply, as it came.
    #[track_caller]
    pub fn reply(self, name: &str) -> ResponseTemplate {
        self.reply_with(name, Value::Object(serde_json::Map::new()))
    }

    /// A recorded reply with new values for some of its fields.
    #[track_caller]
    pub fn reply_with(self, name: &str, changes: Value) -> ResponseTemplate {
        let recording = self.recording(name);
        let headers = &recording["headers"];
        let body = match changed(&recording["body"], changes) {
            Value::String(text) => text,
            json => json.to_string(),
        };
        let reply = ResponseTemplate::new(recording["status"].as_u64().unwrap() as u16)
            .set_body_raw(body, headers["content-type"].as_str().unwrap());
        match headers["retry-after"].as_str() {
            Some(seconds) => reply.insert_header("retry-after", seconds),
            None => reply,
        }
    }
}

/// A copy in which the fields that were recorded take their values from `changes`. It gains no
/// field, so each version keeps its own shape.
pub fn changed(recorded: &Value, changes: Value) -> Value {
    let (Value::Object(fields), Value::Object(mut changes)) = (recorded, changes) else {
        return recorded.clone();
    };
    let mut value_of = |name: &String, recorded: &Value| {
        changes
            .swap_remove(name)
            .unwrap_or_else(|| recorded.clone())
    };
    fields
        .iter()
        .map(|(name, recorded)| (name.clone(), value_of(name, recorded)))
        .collect()
}
