//! A note's name and header: what goes in comes back, and no input can forge a field.

use chrono::DateTime;

use crate::note::{Kind, Note, NoteId, Project, Status};
use crate::parts;

pub fn names(input: &str) {
    // Any name that a server may list.
    let listed = Note::from_name(input, "doc-0a");
    assert_eq!(listed.name, input);
    assert!(!listed.supersedes.contains(&listed.id));
    assert!(listed.forgotten || !listed.id.is_foreign() || listed.supersedes.is_empty());
    let tombstone = listed.tombstone();
    assert_eq!(Note::from_name(&tombstone.name, ""), tombstone);

    let [source, project] = parts(input);
    let note = sample(source, project);
    assert!(!note.name.contains(['/', '\\', '[', ']', '<', '>']));
    assert!(
        !note
            .name
            .contains(|c: char| c.is_whitespace() || c.is_control())
    );
    let read = Note::from_name(&note.name, "");
    let source = note.source.clone();
    assert_eq!(Note { source, ..read }, note);
}

pub fn headers(input: &str) {
    let [source, author, text] = parts(input);
    // A header has no empty field, and a save gives a blank source the default.
    if source.is_empty() || author.is_empty() {
        return;
    }
    let note = Note {
        kind: Kind::Task,
        status: Some(Status::Done),
        author: Some(author.to_owned()),
        based_on: vec![NoteId::foreign("a"), NoteId::foreign("b")],
        ..sample(source, "")
    };
    let (body, named) = (note.body(text), Note::from_name(&note.name, ""));
    assert!(!body.contains("<|"));
    let read = |body: &str| {
        let mut read = named.clone();
        read.read_header(body);
        read
    };
    assert_eq!(read(&body), note);
    assert_eq!(named.text_of(&body), text);

    // The listing cuts a body anywhere. What is left may say less, and nothing false.
    let cut: String = body.chars().take(input.len() % 251).collect();
    let partly = read(&cut);
    assert!(partly.author.is_none() || partly.author == note.author);
    assert!(partly.source == named.source || partly.source == note.source);
    assert!(note.based_on.starts_with(&partly.based_on));

    // Someone else's header changes nothing that decides what is current.
    let forged = read(&format!("memory: id={}{input}", note.id));
    assert_eq!((forged.id, forged.date), (note.id, note.date));
    assert_eq!(forged.supersedes, note.supersedes);
    assert!(!forged.forgotten);
}

fn sample(source: &str, project: &str) -> Note {
    Note {
        date: DateTime::from_timestamp_secs(1_700_000_000),
        project: Project::new(project),
        supersedes: vec![NoteId::derived(&[b"old"])],
        ..Note::bare(NoteId::derived(&[b"new"]), source)
    }
    .named()
}
