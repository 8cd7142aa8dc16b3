//! A note's id: ten characters that an agent can copy without mistakes.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};

const LENGTH: usize = 10;
/// Crockford's base 32, which leaves out the letters that look like digits.
const ALPHABET: &[u8] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// The first character tells who wrote the note. It is never a digit, so no client takes an id
/// for a number, and ours is never hexadecimal, so no other tool's suffix passes for one.
const OWN_INITIALS: &[u8] = b"ghjkmnpqrstvwxyz";
const FOREIGN_INITIALS: &[u8] = b"abcdef";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NoteId([u8; LENGTH]);

impl NoteId {
    /// A new id with 49 random bits.
    pub fn random() -> Self {
        Self::derived(&[uuid::Uuid::new_v4().as_bytes()])
    }

    /// The id that every machine gives to the note identified by `parts`.
    pub fn derived(parts: &[&[u8]]) -> Self {
        Self::hashed(OWN_INITIALS, parts)
    }

    /// The id that every machine gives to another tool's document.
    pub fn foreign(identity: &str) -> Self {
        Self::hashed(FOREIGN_INITIALS, &[identity.as_bytes()])
    }

    pub fn parse(text: &str) -> Option<Self> {
        let bytes: [u8; LENGTH] = text.as_bytes().try_into().ok()?;
        let bytes = bytes.map(|byte| byte.to_ascii_lowercase());
        let valid = bytes[0].is_ascii_alphabetic() && bytes.iter().all(|b| ALPHABET.contains(b));
        valid.then_some(Self(bytes))
    }

    /// Whether another tool wrote the document.
    pub fn is_foreign(self) -> bool {
        FOREIGN_INITIALS.contains(&self.0[0])
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    fn hashed(initials: &[u8], parts: &[&[u8]]) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        let mut id = [0; LENGTH];
        for (place, (slot, byte)) in id.iter_mut().zip(hasher.finalize()).enumerate() {
            let choices = if place == 0 { initials } else { ALPHABET };
            let choice = choices.get(usize::from(byte) % choices.len());
            *slot = choice.copied().unwrap_or_default();
        }
        Self(id)
    }
}

impl fmt::Display for NoteId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for NoteId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl Serialize for NoteId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for NoteId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text)
            .ok_or_else(|| de::Error::invalid_value(de::Unexpected::Str(&text), &"a note id"))
    }
}

/// Ids as they stand in a name or a header.
pub(super) fn join(ids: &[NoteId]) -> String {
    ids.iter().map(NoteId::as_str).collect::<Vec<_>>().join("+")
}

pub(super) fn split(ids: &str) -> Vec<NoteId> {
    ids.split('+').filter_map(NoteId::parse).collect()
}
