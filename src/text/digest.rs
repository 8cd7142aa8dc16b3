//! Digests for names and checks.

use sha2::{Digest, Sha256};

/// The first `bytes` of the SHA-256 digest, in hexadecimal.
pub fn hex_digest(data: impl AsRef<[u8]>, bytes: usize) -> String {
    hex(Sha256::digest(data).iter().take(bytes))
}

pub fn hex<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> String {
    bytes.into_iter().map(|it| format!("{it:02x}")).collect()
}
