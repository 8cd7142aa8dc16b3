//! Fuzzes the parsers that this project wrote. The modules under test are the product's own
//! files, compiled a second time, since the library has no public API. `run` starts it.

#![no_main]
// Only the parsers of these modules are called.
#![expect(dead_code, unused_imports)]

#[path = "../../../../src/note/mod.rs"]
mod note;
#[path = "../../../../src/text/mod.rs"]
mod text;

#[path = "../../../../src/secrets/mod.rs"]
mod secrets;

#[path = "../../../../src/repo"]
mod repo {
    pub mod changes;
    pub mod remote;
}

#[path = "../../../../src/ingest"]
mod ingest {
    pub mod dates;
    pub mod decode;
    pub mod document;
    pub mod front_matter;
    mod kind;
    pub mod markup;
    mod options;
    mod problem;
    mod yaml;

    pub use {crate::text::calendar::DateOrder, options::Options, problem::Problem};
}

#[path = "../../../../src/embed"]
mod embed {
    pub mod calibration;
    pub mod convert;
    pub mod encoder;
    mod error;
    pub mod model;
    pub mod model_file;
    mod parallel;
    pub mod published;
    pub mod sections;
    pub mod tokenizer;
    pub mod vector;

    pub use {error::Error, model_file::ModelId, published::Published, vector::Vector};
}

/// `ingest::Problem` can carry an error of this layer, which no parser makes.
mod memory {
    #[derive(Debug)]
    pub enum Error {
        Server(ServerError),
    }

    #[derive(Debug)]
    pub enum ServerError {}

    impl ServerError {
        pub fn is_outage(&self) -> bool {
            match *self {}
        }
    }
}

mod code;
mod files;
mod model;
mod names;
mod prose;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    match name.as_str() {
        "names" => |bytes| names::names(&lossy(bytes)),
        "headers" => |bytes| names::headers(&lossy(bytes)),
        "text" => |bytes| prose::text(&lossy(bytes)),
        "queries" => |bytes| prose::queries(&lossy(bytes)),
        "secrets" => |bytes| prose::secrets(&lossy(bytes)),
        "dates" => |bytes| files::dates(&lossy(bytes)),
        "periods" => |bytes| files::periods(&lossy(bytes)),
        "front-matter" => files::front_matter,
        "documents" => |bytes| files::documents(&lossy(bytes)),
        "mentions" => |bytes| code::mentions(&lossy(bytes)),
        "git" => |bytes| code::git(&lossy(bytes)),
        "tokens" => |bytes| model::tokens(&lossy(bytes)),
        "model-file" => |bytes| model::model_file(bytes, false),
        "old-model-file" => |bytes| model::model_file(bytes, true),
        other => panic!("FUZZ_TARGET names no target: {other:?}"),
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Cuts one input into several at `¦`, which `words.dict` offers. The last part takes the rest.
fn parts<const N: usize>(input: &str) -> [&str; N] {
    let mut parts = input.splitn(N, '¦');
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}
