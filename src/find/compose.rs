//! Puts one search's findings together, from the local pool and from LightRAG's reply if it came.

use super::findings::{Findings, Grade};
use super::period;
use super::pool::Pool;
use super::selection::select;
use crate::error::Error;
use crate::note::Project;
use crate::server::lightrag::Retrieved;
use crate::truth::{
    Caveat, Notice, Snapshot, graph_lines, index_caveats, left_behind, notices, source_names,
};

pub struct Composed {
    pub findings: Findings,
    /// What this machine's copy of the server lacks.
    pub caveats: Vec<Caveat>,
    pub index_is_empty: bool,
}

pub fn compose(
    snapshot: &mut Snapshot<'_>,
    pool: &mut Pool,
    project: Option<&Project>,
    reply: Option<&Retrieved>,
) -> Result<Composed, Error> {
    let nothing = Retrieved::default();
    let Retrieved {
        chunks,
        entities,
        relations,
    } = reply.unwrap_or(&nothing);
    let names = chunks.iter().map(|chunk| chunk.name.as_str());
    snapshot.learn(names.chain(source_names(entities, relations)))?;
    pool.add_chunks(snapshot, chunks)?;
    let verdict = pool.judge(snapshot)?;
    let (question, filter) = (&pool.question, &pool.question.filter);
    let mut findings = select(snapshot, pool, &verdict)?;
    // "What did we argue about yesterday?" matches no note, and that day's notes are its best answer.
    let best = verdict.candidates.first().map(|it| it.features);
    let is_in_doubt = match findings.grade {
        Grade::Sure => false,
        Grade::Weak if question.period_may_be_subject => {
            best.is_none_or(|it| it.in_period > 0.0 || it.near_words == 0.0)
        }
        Grade::Weak | Grade::Nothing => true,
    };
    let period = match question.has_no_topic {
        true => question.period.or(filter.period),
        false => question.period.filter(|_| is_in_doubt),
    };
    let of_period = period.map(|it| period::notes_of(snapshot, pool, &verdict, it));
    if let Some(of_period) = of_period.transpose()?.flatten() {
        findings = of_period;
    } else if filter.period.is_none() && filter.author.is_none() {
        // A graph line is of no one author or time.
        findings.graph = graph_lines(snapshot, entities, relations, chunks, project)?;
    }
    findings.period = question.period;
    let index_is_empty = snapshot.reader().index().index_is_empty()?;
    findings.is_by_words = !pool.has_meaning() && !index_is_empty;
    findings.notices = notices(snapshot)?;
    let journals = Some(left_behind(snapshot)?).filter(|journals| !journals.is_empty());
    (findings.notices).extend(journals.map(|journals| Notice::OtherJournals { journals }));
    let mut caveats = index_caveats(snapshot)?;
    // Only a whole index can vouch that nothing fits.
    let is_whole = match caveats.as_slice() {
        [Caveat::CatalogueBehind] => reply.is_none(),
        others => others.is_empty(),
    };
    if findings.grade == Grade::Nothing && !is_whole {
        findings.grade = Grade::Weak;
    }
    if findings.grade == Grade::Nothing {
        findings.graph = Default::default();
    }
    // LightRAG's reply makes up for the mirror's gaps, unless it has lost notes.
    let has_lost_notes = (findings.notices.iter()).any(|it| matches!(it, Notice::Lost { .. }));
    if reply.is_some() && !has_lost_notes {
        caveats.retain(|caveat| !matches!(caveat, Caveat::PartialMirror { .. }));
    }
    Ok(Composed {
        findings,
        caveats,
        index_is_empty,
    })
}
