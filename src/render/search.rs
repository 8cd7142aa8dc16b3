//! The reply to a search: a header, the notes' passages, the graph, and what was left out.

use serde_json::json;

use super::Reply;
use super::budget::{Budget, Size};
use super::caveats::{caveat, caveats_json, miss_with_cure};
use super::fragments::Fragments;
use super::graph_lines::ShownGraph;
use super::label::Detail;
use super::nearest::{self, nearest};
use super::notices::{notice_lines, notices_json};
use super::repeats::Repeats;
use super::units::tenths_of_seconds;
use crate::i18n::{Texts, tr};
use crate::memory::{Caveat, Findings, Mode, Search, ServerFailure};

/// While passages are waiting for room, the graph gets one part in this many.
const GRAPH_PARTS: usize = 10;
/// The header and the notices are spelled out only if they take at most one part in this many.
const HEAD_PARTS: usize = 3;

pub fn search(texts: &Texts, search: &Search, budget: Budget) -> Reply {
    let findings = &search.findings;
    let budget = match findings.nothing_fits {
        true => Budget {
            chars: budget.chars.min(nearest::REPLY_CHARS),
            ..budget
        },
        false => budget,
    };
    let room = budget.room();
    let mut text = head(texts, search, Detail::Full);
    let verdict = is_blank(findings).then(|| nothing_found(texts, search));
    let head_room = match &verdict {
        Some(verdict) => room - Size::of(verdict),
        None => room.divided_by(HEAD_PARTS),
    };
    if !Size::of(&text).fits(head_room) {
        text = head(texts, search, Detail::Brief);
    }
    let heading = format!("## {}\n", tr!(texts, "reply-fragments"));
    let nothing = Findings::default();
    let fitting = if findings.nothing_fits {
        &nothing
    } else {
        findings
    };
    let (fragments, graph) = choose(texts, fitting, room - Size::of(&text) - Size::of(&heading));
    if !fragments.is_empty() {
        text += &heading;
        text += &fragments.text();
    }
    text += &graph.entities.text;
    text += &graph.relations.text;
    let passages_left_out = fragments.left_out();
    text += &left_out(texts, passages_left_out, graph.left_out);
    let mut notes = fragments.json();
    if findings.nothing_fits && verdict.is_none() {
        text += &(doubt(texts, search).unwrap_or_else(|| tr!(texts, "search-nothing-fits")) + "\n");
        let heading = format!("## {}\n", tr!(texts, "reply-nearest"));
        let (lines, json) = nearest(texts, findings, room - Size::of(&text) - Size::of(&heading));
        text.extend((!lines.is_empty()).then(|| heading + &lines));
        notes = json.into();
    } else if fragments.is_empty() && graph.size().chars + passages_left_out + graph.left_out == 0 {
        text += &verdict.unwrap_or_else(|| nothing_found(texts, search));
    }
    let json = json!({
        "mode": mode(search),
        "seconds": search.elapsed.as_secs_f64(),
        "caveats": caveats_json(texts, &search.caveats),
        "notices": notices_json(texts, &findings.notices),
        "nothing_fits": findings.nothing_fits,
    "notes": notes,
        "entities": graph.entities.json,
        "relations": graph.relations.json,
        "left_out": {
            "passages": passages_left_out,
            "graph_lines": graph.left_out,
            "undated_graph_lines": findings.graph.undated,
        },
    });
    Reply {
        text: budget.close(text),
        json,
    }
}

/// What fits in `room`, along with the line on what does not.
fn choose<'a>(texts: &'a Texts, findings: &'a Findings, room: Size) -> (Fragments<'a>, ShownGraph) {
    let graph_lines = findings.graph.entities.len() + findings.graph.relations.len();
    let mut everything = Fragments::new(texts, findings, room);
    if graph_lines == 0 && everything.take_all() {
        return (everything, ShownGraph::default());
    }
    let passages = findings.notes.iter().map(|note| note.passages.len()).sum();
    let room = room - Size::of(&left_out(texts, passages, graph_lines));
    let mut fragments = Fragments::new(texts, findings, room);
    if graph_lines == 0 {
        fragments.fill(Size::default(), |_| true);
        return (fragments, ShownGraph::default());
    }
    fragments.fill(room.divided_by(GRAPH_PARTS), |_| true);
    let mut shown = Repeats::default();
    fragments.runs().for_each(|run| shown.add(&run));
    let graph = ShownGraph::choose(texts, &findings.graph, shown, fragments.free());
    if !fragments.is_empty() {
        fragments.fill(graph.size(), |passage| !graph.said.overlaps(passage));
    }
    (fragments, graph)
}

/// The header and the notices, ending with a line break.
fn head(texts: &Texts, search: &Search, detail: Detail) -> String {
    let seconds = tenths_of_seconds(texts, search.elapsed);
    let mut parts = vec![tr!(
        texts,
        "search-header",
        mode = mode(search),
        time = seconds
    )];
    parts.extend(
        search
            .caveats
            .iter()
            .map(|each| caveat(texts, each, detail)),
    );
    parts.extend(match (search.findings.graph.undated, detail) {
        (0, _) => None,
        (count, Detail::Full) => Some(tr!(texts, "search-undated", count)),
        (_, Detail::Brief) => Some(tr!(texts, "search-undated-brief")),
    });
    let notices = notice_lines(texts, &search.findings.notices, detail);
    format!("[{}]\n{notices}", parts.join("; "))
}

fn mode(search: &Search) -> &'static str {
    search.mode.map_or("instant", Mode::as_str)
}

fn is_blank(findings: &Findings) -> bool {
    let graph = &findings.graph;
    findings.excerpts.is_empty() && graph.entities.is_empty() && graph.relations.is_empty()
}

fn nothing_found(texts: &Texts, search: &Search) -> String {
    doubt(texts, search).unwrap_or_else(|| tr!(texts, "search-no-match"))
}

/// Why finding nothing may prove nothing. An outage is never reported as no match.
fn doubt(texts: &Texts, search: &Search) -> Option<String> {
    let doubt = |caveat: &Caveat| match caveat {
        Caveat::NoServerResults { cause } => Some(tr!(
            texts,
            "search-incomplete",
            cause = miss_with_cure(texts, cause)
        )),
        Caveat::FellBack { cause } if *cause != ServerFailure::NoMatch => Some(tr!(
            texts,
            "search-incomplete",
            cause = miss_with_cure(texts, cause)
        )),
        Caveat::JournalUnreadable { .. } => Some(tr!(texts, "search-incomplete-journal")),
        Caveat::LocalSearchLate => Some(tr!(texts, "search-incomplete-late")),
        Caveat::NotEmbedded => Some(tr!(texts, "search-not-embedded")),
        Caveat::PartialMirror { .. } => Some(tr!(texts, "search-incomplete-mirror")),
        Caveat::AsOf { .. } | Caveat::OneProject { .. } => Some(tr!(texts, "search-filtered")),
        Caveat::FellBack { .. } | Caveat::CatalogueBehind | Caveat::WeakMatch => None,
    };
    search.caveats.iter().find_map(doubt)
}

/// Never longer for smaller counts, so that room can be kept for it before they are known.
fn left_out(texts: &Texts, passages: usize, lines: usize) -> String {
    let line = match (passages, lines) {
        (0, 0) => return String::new(),
        (_, 0) => tr!(texts, "search-left-out-passages", passages),
        (0, _) => tr!(texts, "search-left-out-lines", lines),
        _ => tr!(texts, "search-left-out-both", passages, lines),
    };
    format!("[{line}]")
}
