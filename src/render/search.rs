//! The reply to a search: a header, the notes' passages, the graph, and what was left out.

use super::Reply;
use super::budget::{Budget, Size};
use super::caveats::{caveat, caveats_json, miss_with_cure};
use super::fragments::Fragments;
use super::graph_lines::ShownGraph;
use super::json::{self, LeftOut};
use super::label::Detail;
use super::notices::{notice_lines, notices_json};
use super::repeats::Repeats;
use super::shown_note::ShownNote;
use super::units::tenths_of_seconds;
use crate::i18n::{Texts, tr};
use crate::memory::{Caveat, Findings, Grade, Mode, Search, ServerFailure};

/// While passages are waiting for room, the graph gets one part in this many.
const GRAPH_PARTS: usize = 10;
/// The header and the notices are spelled out only if they take at most one part in this many.
const HEAD_PARTS: usize = 3;
/// A call that finds little must cost little, and one that is wrong about it must still lead on.
const DOUBTFUL_CHARS: usize = 1450;

/// What of a search the budget had room for. The reply, the activity log and the page are all made
/// from it.
pub struct FittedSearch<'a> {
    pub search: &'a Search,
    pub left_out: LeftOut,
    pub text: String,
    fragments: Fragments<'a>,
    graph: ShownGraph,
}

impl<'a> FittedSearch<'a> {
    /// In the order of the reply.
    pub fn notes(&self) -> impl Iterator<Item = &ShownNote<'a>> {
        self.fragments.shown()
    }

    pub fn graph_lines(&self) -> usize {
        self.graph.entities.json.len() + self.graph.relations.json.len()
    }

    /// What the reply says in place of an answer, if it has none.
    pub fn verdict(&self, texts: &Texts) -> Option<String> {
        match self.search.findings.grade {
            _ if self.is_blank() => Some(nothing_found(texts, self.search)),
            Grade::Nothing => Some(nothing_fits(texts, self.search)),
            Grade::Sure | Grade::Weak => None,
        }
    }

    pub fn reply(&self, texts: &Texts) -> Reply {
        let (search, findings) = (self.search, &self.search.findings);
        let json = json::Search {
            mode: mode(search),
            seconds: search.elapsed.as_secs_f64(),
            caveats: caveats_json(texts, &search.caveats),
            notices: notices_json(texts, &findings.notices),
            nothing_fits: findings.grade == Grade::Nothing,
            grade: findings.grade,
            notes: self.fragments.json(),
            entities: &self.graph.entities.json,
            relations: &self.graph.relations.json,
            left_out: self.left_out,
        };
        Reply::new(self.text.clone(), json)
    }

    fn is_blank(&self) -> bool {
        let unshown = self.left_out.passages + self.left_out.graph_lines;
        self.fragments.is_empty() && self.graph_lines() + unshown == 0
    }
}

pub fn search<'a>(texts: &'a Texts, search: &'a Search, budget: Budget) -> FittedSearch<'a> {
    let findings = &search.findings;
    let budget = match findings.is_brief {
        false => budget,
        true => Budget {
            chars: budget.chars.min(DOUBTFUL_CHARS),
            ..budget
        },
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
    let heading = match findings.grade {
        Grade::Nothing => {
            let verdict = nothing_fits(texts, search);
            format!("{verdict}\n## {}\n", tr!(texts, "reply-nearest"))
        }
        Grade::Sure | Grade::Weak => format!("## {}\n", tr!(texts, "reply-fragments")),
    };
    let (mut fragments, graph) =
        choose(texts, findings, room - Size::of(&text) - Size::of(&heading));
    if findings.notes_in_period.is_some() {
        fragments.put_in_order_of_time();
    }
    if !fragments.is_empty() {
        text += &heading;
        text += &fragments.text();
    }
    text += &graph.entities.text;
    text += &graph.relations.text;
    let passages_left_out = fragments.left_out();
    let notes_left_out = findings.notes_in_period.map(|all| all - fragments.count());
    text += &match notes_left_out {
        Some(notes) => left_out_of_period(texts, notes),
        None if !findings.is_brief => left_out(texts, passages_left_out, graph.left_out),
        None => String::new(),
    };
    let mut fitted = FittedSearch {
        search,
        left_out: LeftOut {
            notes: notes_left_out.unwrap_or_default(),
            passages: passages_left_out,
            graph_lines: graph.left_out,
            undated_graph_lines: findings.graph.undated,
        },
        text: String::new(),
        fragments,
        graph,
    };
    if fitted.is_blank() {
        text += &nothing_found(texts, search);
    }
    fitted.text = budget.close(text);
    fitted
}

/// What fits in `room`, along with the line on what does not.
fn choose<'a>(texts: &'a Texts, findings: &'a Findings, room: Size) -> (Fragments<'a>, ShownGraph) {
    let graph_lines = findings.graph.entities.len() + findings.graph.relations.len();
    let mut everything = Fragments::new(texts, findings, room);
    let has_all = findings
        .notes_in_period
        .is_none_or(|all| all == findings.notes.len());
    if graph_lines == 0 && has_all && everything.take_all() {
        return (everything, ShownGraph::default());
    }
    let passages = findings.notes.iter().map(|note| note.passages.len()).sum();
    let room = room
        - Size::of(&match findings.notes_in_period {
            Some(notes) => left_out_of_period(texts, notes),
            None => left_out(texts, passages, graph_lines),
        });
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

fn nothing_fits(texts: &Texts, search: &Search) -> String {
    doubt(texts, search).unwrap_or_else(|| tr!(texts, "search-nothing-fits"))
}

fn nothing_found(texts: &Texts, search: &Search) -> String {
    doubt(texts, search).unwrap_or_else(|| match search.mode {
        None if search.findings.is_by_words => tr!(texts, "search-no-match-by-words"),
        _ => tr!(texts, "search-no-match"),
    })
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
        Caveat::AsOf { .. }
        | Caveat::OneProject { .. }
        | Caveat::OnePeriod { .. }
        | Caveat::OneAuthor { .. } => Some(tr!(texts, "search-filtered")),
        Caveat::FellBack { .. }
        | Caveat::CatalogueBehind
        | Caveat::WeakMatch
        | Caveat::PeriodRead { .. } => None,
    };
    search.caveats.iter().find_map(doubt)
}

fn left_out_of_period(texts: &Texts, count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("[{}]", tr!(texts, "search-left-out-notes", count)),
    }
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
