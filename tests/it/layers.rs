//! Holds the source to its architecture: imports run one way, between layers and between files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// From the top down. A module may use those of a later row, and no other.
const LAYERS: [&[&str]; 13] = [
    &["front"],
    &["tools"],
    &["render"],
    &["admin", "ingest"],
    &["memory"],
    &["find"],
    &["truth"],
    &["error"],
    &["server"],
    &["store", "repo"],
    &["embed", "note", "secrets"],
    &["text"],
    &["i18n", "private_files"],
];

/// A file's module, as in `store::repair`, with its code less its comments and tests.
type Sources = BTreeMap<String, String>;
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn each_layer_uses_only_those_below_it() {
    let floor = |module: &str| {
        let found = LAYERS.iter().position(|row| row.contains(&top(module)));
        found.unwrap_or_else(|| panic!("{module} is in no layer"))
    };
    for (file, used) in imports(&sources()) {
        for other in used.iter().filter(|other| top(other) != top(&file)) {
            assert!(floor(&file) < floor(other), "{file} → {other}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut imports = imports(&sources());
    // This one is named through `super` and a re-export.
    assert!(imports["store::marks"].contains("store::error"));
    // What remains once every file at an end of a chain is gone lies on a circle.
    while let Some(end) = imports.iter().find_map(|(file, used)| {
        let is_used = imports.values().any(|used| used.contains(file));
        (used.is_empty() || !is_used).then(|| file.clone())
    }) {
        imports.remove(&end);
        imports.values_mut().for_each(|used| _ = used.remove(&end));
    }
    assert!(imports.is_empty(), "{imports:#?}");
}

/// `ingest` stands beside the memory: it plans on the snapshots that `Importer` lends it, which hold it
/// to the caller's scope, and it writes only through `ImportWriter`. All else has only `Memory`.
#[test]
fn the_memory_is_the_only_door() {
    for (file, code) in sources() {
        let (modules, calls): (&[&str], &[&str]) = match top(&file) {
            "front" | "tools" | "render" => (
                &["find", "truth", "server", "store"],
                &[".importer()", ".reader()", ".store()"],
            ),
            // It fills in the server's settings.
            "admin" => (
                &["find", "truth", "store"],
                &[".importer()", ".reader()", ".store()"],
            ),
            "ingest" => (&["find", "server", "store"], &[".store()", "Journal"]),
            _ => continue,
        };
        for path in paths_in(&file, &code) {
            assert!(!modules.contains(&top(&path)), "{file} → {path}");
        }
        for call in calls {
            assert!(!code.contains(call), "{file} has {call}");
        }
    }
}

fn top(module: &str) -> &str {
    module.split("::").next().unwrap()
}

fn sources() -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let comment = Regex::new(r"(?m)^\s*//.*$").unwrap();
    let mut sources = Sources::new();
    for file in ignore::Walk::new(&root).flatten() {
        let place = file.path().strip_prefix(&root).unwrap().with_extension("");
        let parts = Vec::from_iter(
            place
                .iter()
                .flat_map(|it| it.to_str())
                .filter(|it| *it != "mod"),
        );
        let is_left_out = parts.contains(&"tests") || matches!(parts[..], ["lib" | "main"]);
        if file.path().extension() == Some("rs".as_ref()) && !is_left_out {
            let text = fs::read_to_string(file.path()).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            sources.insert(parts.join("::"), comment.replace_all(code, "").into());
        }
    }
    sources
}

/// For each file, the files that define what it names. What a folder says of its own parts is left out.
fn imports(sources: &Sources) -> Imports {
    let used_by = |(file, code): (&String, &String)| {
        let mut used = BTreeSet::from_iter(
            (paths_in(file, code).iter()).map(|path| defining_file(sources, path)),
        );
        used.retain(|other| {
            !other.is_empty() && !format!("{other}::").starts_with(&format!("{file}::"))
        });
        (file.clone(), used)
    };
    sources.iter().map(used_by).collect()
}

/// Every path that starts with `crate` or `super`, from the crate's root.
fn paths_in(file: &str, code: &str) -> Vec<String> {
    let start = Regex::new(r"\b(?:crate|super)::").unwrap();
    let paths = start
        .find_iter(code)
        .flat_map(|it| spread(&code[it.start()..]).0);
    paths.map(|path| absolute(file, &path)).collect()
}

/// The paths that `a::{b, c::d}` stands for, and the text after it.
fn spread(text: &str) -> (Vec<String>, &str) {
    let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let (head, mut rest) = text.split_at(text.find(|c| !is_in_path(c)).unwrap_or(text.len()));
    if !(head.ends_with("::") && rest.starts_with('{')) {
        return (vec![head.to_owned()], rest);
    }
    let mut paths = Vec::new();
    while !rest.starts_with('}') {
        let (tails, after) = spread(rest[1..].trim_start());
        paths.extend(
            tails
                .iter()
                .filter(|it| !it.is_empty())
                .map(|tail| format!("{head}{tail}")),
        );
        rest = &after[after.find([',', '}']).unwrap()..];
    }
    (paths, &rest[1..])
}

fn absolute(file: &str, path: &str) -> String {
    let mut parts = Vec::from_iter(file.split("::"));
    for part in path.split("::") {
        match part {
            "crate" => parts.clear(),
            "super" => drop(parts.pop()),
            "self" => {}
            name => parts.push(name),
        }
    }
    parts.join("::")
}

/// Follows `pub use` to where the item is written.
fn defining_file(sources: &Sources, path: &str) -> String {
    let (mut file, mut item) = (path, "");
    while !file.is_empty() && !sources.contains_key(file) {
        (file, item) = file.rsplit_once("::").unwrap_or(("", file));
    }
    let code = sources.get(file).map_or("", String::as_str);
    let exports = code
        .lines()
        .filter(|line| line.starts_with("pub") && line.contains(" use "));
    let mut exported = exports.flat_map(|line| {
        let at = code.find(line).unwrap() + line.find(" use ").unwrap() + " use ".len();
        spread(&code[at..]).0
    });
    match exported.find(|it| it.ends_with(&format!("::{item}"))) {
        Some(export) => defining_file(sources, &absolute(file, &export)),
        None => file.to_owned(),
    }
}
