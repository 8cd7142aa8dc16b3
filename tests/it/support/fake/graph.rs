//! The graph routes, and how mentions merge into one entity or relation.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::Request;
use super::base::Base;
use super::index::{Subject, content_words};
use super::recordings::changed;

const SEPARATOR: &str = "<SEP>";
/// LightRAG's defaults. Past eight descriptions its LLM writes a summary; the fake keeps eight.
const MAX_DESCRIPTIONS: usize = 8;
const MAX_PATHS: usize = 75;
const MAX_CHUNK_IDS: usize = 200;

pub fn respond(base: &Base, request: &Request) -> ResponseTemplate {
    let neighbours = neighbours(base);
    let labels = neighbours.keys().copied();
    let body = match request.path.as_str() {
        "/graphs" => return subgraph(base, &neighbours, request),
        "/graph/label/list" => labels.collect(),
        "/graph/label/popular" => by_degree(&neighbours, labels)
            .into_iter()
            .take(request.number("limit", 300))
            .collect(),
        "/graph/label/search" if request.number("limit", 50) > 100 => {
            return base.version.reply("label_search_limit_large");
        }
        "/graph/label/search" => {
            let part = request.text("q").trim().to_lowercase();
            let mut found: Vec<_> = labels
                .filter(|label| !part.is_empty() && label.to_lowercase().contains(&part))
                .collect();
            found.sort_by_key(|label| (!label.to_lowercase().starts_with(&part), label.len()));
            found
                .into_iter()
                .take(request.number("limit", 50))
                .collect()
        }
        "/graph/entity/exists" => json!({"exists": neighbours.contains_key(request.text("name"))}),
        _ => return base.version.reply("route_unknown"),
    };
    ResponseTemplate::new(200).set_body_json::<Value>(body)
}

/// `recorded`, an entity or a relation in any of the shapes that routes give it, about `subject`.
pub fn describe(base: &Base, subject: &Subject, recorded: &Value) -> Value {
    let mentions = &base.index.graph[subject];
    let chunks = || {
        mentions
            .iter()
            .map(|mention| base.index.chunk(mention.chunk))
    };
    let mut paths = distinct(chunks().map(|chunk| chunk.name.as_str()), MAX_PATHS + 1);
    if let Some(one_too_many) = paths.get_mut(MAX_PATHS) {
        *one_too_many = "...truncated...(KEEP Old)";
    }
    let sentences = distinct(
        mentions.iter().map(|mention| mention.sentence.as_str()),
        MAX_DESCRIPTIONS,
    );
    let mut keywords = BTreeSet::new();
    for sentence in &sentences {
        let words: Vec<_> = content_words(sentence)
            .filter(|word| word.chars().count() > 2)
            .collect();
        keywords.extend(words.into_iter().rev().take(3));
    }
    changed(
        recorded,
        json!({
            "entity_name": subject.0, "entity_id": subject.0, "src_id": subject.0, "tgt_id": subject.1,
            "description": sentences.join(SEPARATOR), "file_path": paths.join(SEPARATOR),
            "source_id": distinct(chunks().map(|chunk| chunk.id.as_str()), MAX_CHUNK_IDS).join(SEPARATOR),
            "keywords": Vec::from_iter(keywords).join(","), "weight": mentions.len() as f64,
        }),
    )
}

type Neighbours<'a> = BTreeMap<&'a str, Vec<&'a str>>;

fn subgraph(base: &Base, neighbours: &Neighbours, request: &Request) -> ResponseTemplate {
    let label = request.text("label");
    let mut reached = by_degree(
        neighbours,
        neighbours
            .keys()
            .copied()
            .filter(|&name| label == "*" || name == label),
    );
    let mut seen: BTreeSet<_> = reached.iter().copied().collect();
    let mut level = reached.clone();
    for _ in 0..request.number("max_depth", 3) {
        let next = level.iter().flat_map(|name| &neighbours[name]).copied();
        level = by_degree(neighbours, next.filter(|name| seen.insert(name)));
        reached.extend(&level);
    }
    let limit = request.number("max_nodes", 1000).min(1000);
    let is_truncated = reached.len() > limit;
    reached.truncate(limit);

    let recorded = &base.version.recording("graphs")["body"];
    let (node, edge) = (&recorded["nodes"][0], &recorded["edges"][0]);
    let nodes = reached.iter().map(|&name| {
        let properties = describe(base, &(name.to_owned(), None), &node["properties"]);
        changed(
            node,
            json!({"id": name, "labels": [name], "properties": properties}),
        )
    });
    let kept: BTreeSet<_> = reached.iter().copied().collect();
    let edges = base.index.graph.keys().filter_map(|subject| {
        let (source, target) = (subject.0.as_str(), subject.1.as_deref()?);
        (kept.contains(source) && kept.contains(target)).then(|| {
            let properties = describe(base, subject, &edge["properties"]);
            changed(edge, json!({"id": format!("{source}-{target}"), "source": source, "target": target, "properties": properties}))
        })
    });
    let (nodes, edges): (Value, Value) = (nodes.collect(), edges.collect());
    base.version.reply_with(
        "graphs",
        json!({"nodes": nodes, "edges": edges, "is_truncated": is_truncated}),
    )
}

fn neighbours(base: &Base) -> Neighbours<'_> {
    let mut neighbours = Neighbours::new();
    for (name, other) in base.index.graph.keys() {
        neighbours.entry(name).or_default().extend(other.as_deref());
        if let Some(other) = other {
            neighbours.entry(other).or_default().push(name);
        }
    }
    neighbours
}

fn by_degree<'a>(neighbours: &Neighbours, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_by_cached_key(|&name| Reverse(neighbours[name].len()));
    names
}

pub fn distinct<T: Ord + Copy>(items: impl Iterator<Item = T>, limit: usize) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items
        .filter(|&item| seen.insert(item))
        .take(limit)
        .collect()
}
