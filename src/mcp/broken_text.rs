//! JavaScript clients send half of a surrogate pair when they cut a string inside an emoji. rmcp
//! drops such a message with no reply, and the client waits until its own timeout.

use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};

use super::MAX_MESSAGE_BYTES;

const BUFFER_BYTES: usize = 16 << 10;

/// The same lines, with U+FFFD for what is not Unicode. The last one gets a line end too.
pub fn mended(input: impl AsyncRead + Send + Unpin + 'static) -> impl AsyncRead + Send + Unpin {
    let (mut mended, output) = io::duplex(BUFFER_BYTES);
    tokio::spawn(async move {
        let mut input = BufReader::new(input);
        loop {
            // A longer line passes in parts, for the transport to refuse.
            let (mut line, mut part) = (Vec::new(), (&mut input).take(MAX_MESSAGE_BYTES as u64));
            if part.read_until(b'\n', &mut line).await? == 0 {
                return mended.write_all(b"\n").await;
            }
            let line = without_half_pairs(&String::from_utf8_lossy(&line));
            mended.write_all(line.as_bytes()).await?;
        }
    });
    output
}

fn without_half_pairs(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some((plain, escape)) = rest.find('\\').and_then(|at| rest.split_at_checked(at)) {
        let (length, is_half) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (1 + usize::from(escape.starts_with("\\\\")), false),
        };
        let (escape, after) = escape.split_at_checked(length).unwrap_or((escape, ""));
        mended.extend([plain, if is_half { "\\ufffd" } else { escape }]);
        rest = after;
    }
    mended + rest
}
