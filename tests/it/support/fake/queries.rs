//! `/query/data` and `/query`.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::base::Base;
use super::graph::{describe, distinct};
use super::index::{Subject, content_words, is_cjk};
use super::recordings::changed;
use super::{Request, Version};

#[derive(Default)]
pub struct Queries {
    /// A part of a query, and the parts of document names that such a query finds.
    pub pins: Vec<(String, Vec<String>)>,
    /// What the LLM answers in place of echoing the question.
    pub answer: Option<String>,
    pub cached_answers: HashMap<String, String>,
    pub cached_keywords: HashSet<String>,
}

struct Found {
    chunks: Vec<usize>,
    chunks_before_budget: usize,
    entities: Vec<Subject>,
    relations: Vec<Subject>,
}

impl Queries {
    pub fn retrieve(&mut self, base: &mut Base, request: &Request) -> ResponseTemplate {
        let version = base.version;
        let is_naive = request.mode() == "naive";
        let found = match self.find(base, request) {
            Ok(found) => found,
            Err("no_match") if is_naive => return version.reply("query_data_no_match_naive"),
            Err("no_match") => {
                let metadata = json!({"failure_reason": "no_results", "mode": request.mode()});
                return version.reply_with("query_data_no_match", json!({"metadata": metadata}));
            }
            Err(problem) => return version.reply(&format!("query_data_{problem}")),
        };
        let shapes = &version.recording("query_data_hit")["body"]["data"];
        let names = names(base, &found);
        let chunks = found.chunks.iter().map(|&position| base.index.chunk(position)).map(|chunk| {
            let reference = (names.iter().position(|&name| name == chunk.name).unwrap() + 1).to_string();
            let changes = json!({"reference_id": reference, "content": chunk.text, "file_path": chunk.name, "chunk_id": chunk.id});
            changed(&shapes["chunks"][0], changes)
        });
        let lines = |subjects: &[Subject], kind: &str| -> Value {
            subjects
                .iter()
                .map(|subject| describe(base, subject, &shapes[kind][0]))
                .collect()
        };
        let recording = if is_naive {
            "query_data_hit_naive"
        } else {
            "query_data_hit"
        };
        let counts = changed(
            &version.recording(recording)["body"]["metadata"]["processing_info"],
            json!({
                "total_entities_found": found.entities.len(), "entities_after_truncation": found.entities.len(),
                "total_relations_found": found.relations.len(), "relations_after_truncation": found.relations.len(),
                "total_chunks_found": found.chunks_before_budget, "merged_chunks_count": found.chunks_before_budget,
                "final_chunks_count": found.chunks.len(),
            }),
        );
        let keywords = json!({"high_level": request.list("hl_keywords"), "low_level": request.list("ll_keywords")});
        version.reply_with(recording, json!({
            "data": {
                "entities": lines(&found.entities, "entities"), "relationships": lines(&found.relations, "relationships"),
                "chunks": chunks.collect::<Value>(), "references": references(&names, &shapes["references"][0]),
            },
            "metadata": {"query_mode": request.mode(), "keywords": keywords, "processing_info": counts},
        }))
    }

    pub fn answer(&mut self, base: &mut Base, request: &Request) -> ResponseTemplate {
        let version = base.version;
        let found = match self.find(base, request) {
            Ok(found) => found,
            Err("no_match") => return version.reply("query_no_context"),
            Err("embedder_down_naive") if version != Version::V1_5_7 => {
                return version.reply("query_no_context");
            }
            Err("llm_down" | "embedder_down" | "embedder_down_naive") => {
                return version.reply("query_llm_down");
            }
            Err(_) => return version.reply("query_too_short"),
        };
        // The stored documents are no part of the key, which is why answers go stale.
        let key = ["query", "mode", "user_prompt", "hl_keywords", "ll_keywords"]
            .map(|field| request.body[field].to_string())
            .join("\n");
        if !self.cached_answers.contains_key(&key) {
            base.llm_calls += 1;
            if base.llm_down {
                return version.reply("query_llm_down");
            }
            let echo = || format!("Stand-in answer to: {}", request.text("query"));
            self.cached_answers
                .insert(key.clone(), self.answer.clone().unwrap_or_else(echo));
        }
        let references = references(
            &names(base, &found),
            &version.recording("query_answer")["body"]["references"][0],
        );
        version.reply_with(
            "query_answer",
            json!({"response": self.cached_answers[&key], "references": references}),
        )
    }

    /// The error is the end of a recording's name, after `query_data_`.
    fn find(&mut self, base: &mut Base, request: &Request) -> Result<Found, &'static str> {
        validate(base.version, request)?;
        let (query, mode) = (request.text("query"), request.mode());
        let mut keywords = [request.list("hl_keywords"), request.list("ll_keywords")]
            .concat()
            .join(" ");
        if mode != "naive" && keywords.is_empty() {
            let key = format!("{mode}\n{query}");
            if !self.cached_keywords.contains(&key) {
                base.llm_calls += 1;
                if base.llm_down {
                    return Err("llm_down");
                }
                self.cached_keywords.insert(key);
            }
            keywords = content_words(query).collect::<Vec<_>>().join(" ");
        }
        if base.embedder_down {
            return Err(if mode == "naive" {
                "embedder_down_naive"
            } else {
                "embedder_down"
            });
        }
        let mut hits = self.pinned(base, query).unwrap_or_else(|| match mode {
            "naive" => base.index.search(query),
            "mix" => base.index.search(&format!("{query} {keywords}")),
            // These modes reach chunks only through the graph.
            _ => base
                .index
                .search(&keywords)
                .into_iter()
                .filter(|&hit| !base.index.chunk(hit).subjects.is_empty())
                .collect(),
        });
        if hits.is_empty() {
            return Err("no_match");
        }
        let graph_items = if mode == "naive" {
            0
        } else {
            request.number("top_k", 40)
        };
        let subjects = |are_relations: bool| -> Vec<Subject> {
            let all = hits.iter().flat_map(|&hit| &base.index.chunk(hit).subjects);
            distinct(
                all.filter(|subject| subject.1.is_some() == are_relations),
                graph_items,
            )
            .into_iter()
            .cloned()
            .collect()
        };
        let (entities, relations) = (subjects(false), subjects(true));
        hits.truncate(request.number("chunk_top_k", 20));
        let (chunks_before_budget, budget) =
            (hits.len(), request.number("max_total_tokens", 30_000));
        let mut tokens = 0;
        hits.retain(|&hit| {
            tokens += base.index.chunk(hit).text.chars().count().div_ceil(4);
            tokens <= budget
        });
        Ok(Found {
            chunks: hits,
            chunks_before_budget,
            entities,
            relations,
        })
    }

    fn pinned(&self, base: &Base, query: &str) -> Option<Vec<usize>> {
        let (_, parts) = self.pins.iter().rfind(|(part, _)| query.contains(part))?;
        let rows = parts.iter().flat_map(|part| {
            base.documents
                .values()
                .filter(move |row| row.name.contains(part))
        });
        Some(rows.flat_map(|row| row.chunks.iter().copied()).collect())
    }
}

/// Each refusal stands for its kind: the status and the shape are right, the wording may not be.
fn validate(version: Version, request: &Request) -> Result<(), &'static str> {
    let query = request.text("query");
    if query.chars().count() >= 3 && query.trim().is_empty() {
        return Err("blank");
    }
    if version != Version::V1_5_7 {
        let is_valid = query.chars().count() >= 3
            && request
                .number("top_k", 1)
                .min(request.number("chunk_top_k", 1))
                >= 1;
        return if is_valid { Ok(()) } else { Err("too_short") };
    }
    let weight: usize = query
        .trim()
        .chars()
        .map(|character| 1 + usize::from(is_cjk(character)))
        .sum();
    let is_too_much = |keywords: Vec<&str>| {
        keywords.len() > 64 || keywords.iter().any(|keyword| keyword.chars().count() > 512)
    };
    if weight < 3 || query.chars().count() > 65_536 {
        Err("too_short")
    } else if ["top_k", "chunk_top_k"]
        .iter()
        .any(|field| !(1..=1000).contains(&request.number(field, 1)))
    {
        Err("top_k_large")
    } else if is_too_much(request.list("hl_keywords")) || is_too_much(request.list("ll_keywords")) {
        Err("many_keywords")
    } else {
        Ok(())
    }
}

fn names<'a>(base: &'a Base, found: &Found) -> Vec<&'a str> {
    distinct(
        found
            .chunks
            .iter()
            .map(|&position| base.index.chunk(position).name.as_str()),
        usize::MAX,
    )
}

fn references(names: &[&str], recorded: &Value) -> Value {
    let reference = |(name, number): (_, usize)| {
        changed(
            recorded,
            json!({"reference_id": number.to_string(), "file_path": name}),
        )
    };
    names.iter().zip(1..).map(reference).collect()
}
