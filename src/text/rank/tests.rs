use super::*;
use crate::text::{blocks, samples};

fn note(text: &str, server_rank: Option<usize>) -> Candidate {
    let piece = |(position, text): (u32, &str)| Piece {
        support: server_rank.map_or(0.0, support_of_place),
        ..Piece::new(position, text.to_owned())
    };
    Candidate {
        pieces: (0..).zip(blocks(text)).map(piece).collect(),
        whole: true,
        has_titles: false,
        length: text.chars().count(),
        name: String::new(),
        boost: 1.0,
        stands_for: Vec::new(),
        label: String::new(),
    }
}

fn filler() -> String {
    (0..30)
        .map(|line| format!("Unrelated remark number {line}.\n"))
        .collect()
}

/// The text of each pick.
fn picked(query: &str, candidates: &[Candidate]) -> Vec<String> {
    let ranking = rank(&Query::new(query, &[]), None, None, candidates);
    let text = |excerpt: &Excerpt| {
        let ranges = excerpt.titles.iter().chain([&excerpt.passages]);
        ranges
            .flat_map(|range| &ranking.passages[excerpt.candidate][range.clone()])
            .map(|passage| passage.text.as_str())
            .collect()
    };
    ranking.excerpts.iter().map(text).collect()
}

#[test]
fn a_short_note_comes_whole_and_then_its_best_sentence() {
    let text = "MongoDB lost writes. Billing keeps PostgreSQL.";
    assert_eq!(
        picked("billing", &[note(text, None)]),
        [text, "Billing keeps PostgreSQL."]
    );
}

#[test]
fn a_passage_brings_its_question_heading_and_table_head() {
    let filler = filler();
    let text = format!(
        "# Limits\n{filler}Which port?\nIt is 9621.\n{filler}| Name | Size |\n|--|--|\n| cache | 5 |\n"
    );
    let notes = [note(&text, None)];
    assert_eq!(
        picked("9621", &notes)[..2],
        ["# Limits\nWhich port?\nIt is 9621.\n", "It is 9621.\n"]
    );
    assert_eq!(
        picked("cache", &notes)[..2],
        [
            "# Limits\n| Name | Size |\n| cache | 5 |\n",
            "| Name | Size |\n| cache | 5 |\n"
        ]
    );
}

#[test]
fn code_comes_intact_before_it_comes_in_part() {
    let code = "```sh\ncd infra\n\nmake rollback\n```\n";
    let excerpts = picked("rollback", &[note(&format!("{}{code}", filler()), None)]);
    assert_eq!(excerpts[..2], [code, "make rollback\n"]);
}

#[test]
fn a_long_passage_in_two_notes_is_picked_once() {
    let text = "The billing service keeps PostgreSQL because MongoDB dropped acknowledged writes in a failover.";
    assert_eq!(
        picked("billing", &[note(text, None), note(text, None)]),
        [text]
    );
}

#[test]
fn the_servers_tail_is_shown_only_when_words_fail() {
    let mut notes: Vec<_> = (0..20)
        .map(|rank| note(&format!("Guess {rank}"), Some(rank)))
        .collect();
    notes.push(note("Raise POOL_SIZE.", None));
    assert_eq!(
        picked("POOL_SIZE", &notes),
        ["Raise POOL_SIZE.", "Guess 0", "Guess 1", "Guess 2"]
    );
    let paraphrased = picked("more connections", &notes);
    assert_eq!(
        paraphrased[..5],
        ["Guess 0", "Guess 1", "Guess 2", "Guess 3", "Guess 4"]
    );
    assert!(paraphrased.len() <= 10);
}

#[test]
fn a_successor_takes_the_place_of_the_note_it_replaced() {
    let successor = Candidate {
        stands_for: vec![note("The queue is RabbitMQ.", None)],
        ..note("We moved to NATS.", None)
    };
    let excerpts = picked("RabbitMQ queue", &[note("A long queue.", None), successor]);
    assert_eq!(excerpts[0], "We moved to NATS.");
    assert!(!excerpts.concat().contains("RabbitMQ"));
}

#[test]
fn the_label_and_the_boost_break_ties() {
    let dated = Candidate {
        label: "standup 2026-03-09".to_owned(),
        ..note("Outage two.", None)
    };
    let boosted = Candidate {
        boost: 1.15,
        ..note("Outage three.", None)
    };
    let notes = [note("Outage one.", None), dated, boosted];
    assert_eq!(picked("outage in March", &notes)[0], "Outage two.");
    assert_eq!(picked("outage", &notes)[0], "Outage three.");
}

#[test]
fn picks_are_in_order_and_never_cross_a_gap() {
    for text in samples::texts().step_by(4) {
        let mut candidate = Candidate {
            whole: false,
            ..note(&text, Some(0))
        };
        candidate.pieces.retain(|piece| piece.position != 1);
        let in_hand: String = candidate
            .pieces
            .iter()
            .map(|piece| piece.text.as_str())
            .collect();
        let ranking = rank(&Query::new("deploy 数据 go", &[]), None, None, &[candidate]);
        let passages = &ranking.passages[0];
        assert_eq!(
            passages
                .iter()
                .map(|passage| passage.text.as_str())
                .collect::<String>(),
            in_hand
        );
        assert!(
            ranking
                .excerpts
                .is_sorted_by(|one, next| one.score >= next.score)
        );
        for excerpt in ranking.excerpts {
            assert!(
                passages[excerpt.passages][1..]
                    .iter()
                    .all(|passage| passage.follows_previous)
            );
        }
    }
}
