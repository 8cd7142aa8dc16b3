//! All that the judge knows of a passage. A new signal is a new line here, and a new fit.

use serde::{Deserialize, Serialize};

use super::gathered::{Gathered, Reading};
use super::question::Question;
use super::sources::meaning::Closeness;
use crate::text::rank::{Weights, Words};
use crate::truth::Snapshot;

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident,)+) => {
        /// The same type holds the weights.
        #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Features { $($(#[$doc])* pub $name: f32,)+ }

        pub const NAMES: &[&str] = &[$(stringify!($name)),+];

        impl Features {
            pub fn values(&self) -> [f32; NAMES.len()] {
                [$(self.$name),+]
            }
        }
    };
}

features! {
    // The query's words, as `Words` describes them.
    own_words,
    near_words,
    sentence_words,
    note_words,
    topic_words,
    name_words,
    subject_words,
    quotes,
    /// Exact identifiers come first, as far as they are the question and few notes have them.
    rare_identifiers,
    is_record,
    /// Half of a long question's words mean more than all of a short one's.
    rarity_held,
    /// The logarithm of its place in the pool by words, and by meaning. These suit any scale.
    words_place,
    meaning_place,
    // Closeness in meaning, in spreads above the memory's mean.
    meaning,
    meaning_after,
    note_meaning,
    /// How much closer a short note is as a whole than its closest part is.
    whole_meaning,
    /// A passage that is close to many others is close to many questions too.
    commonness,
    /// A model cannot tell `E0502` from `E0503`.
    meaning_of_identifiers,
    /// Words and meaning often say the same thing twice.
    meaning_and_words,
    /// The question is in Latin letters and the passage is not, or the reverse. They share few words then.
    other_script,
    meaning_in_other_script,
    // The passage itself.
    length,
    /// How far its length falls short of a sentence's.
    is_scrap,
    /// It is a part of a long note. Its words and its meaning then weigh differently.
    is_part,
    near_words_in_part,
    scrap_in_part,
    opens_note,
    is_heading,
    // What else vouches for it.
    server,
    /// It is anchored to a file that the question names, as far as such names are the question.
    about_file,
    in_period,
    other_project,
    is_unmerged,
    /// It counts only against the other passages, and not against "none of these".
    is_commit,
    // The same for every passage, so these only move the chance that none of them answers.
    bias,
    question_rarity,
    memory_size,
    /// How many passages share the chance.
    pool_size,
    share_of_parts,
    memory_mean,
    /// The closeness of the tenth nearest note: a question with no answer is about as close to many.
    crowd,
    server_answered,
    has_period,
}

/// So many notes make a crowd.
const CROWD: usize = 10;
const SENTENCE_CHARS: f32 = 90.0;

/// What is the same for all the passages of one question.
pub struct Setting<'a> {
    pub question: &'a Question,
    pub weights: &'a Weights,
    pub is_latin: bool,
    /// The share of the question that is identifiers, and how many notes have them all.
    pub literal_share: f32,
    pub identifier_holders: usize,
    pub blocks: u64,
    pub memory_mean: f32,
    pub server_answered: bool,
}

impl Setting<'_> {
    pub fn common(&self, notes: &[Gathered]) -> Features {
        let mut leads = Vec::from_iter(
            notes
                .iter()
                .filter_map(|it| best_lead(it.reading.as_ref()?)),
        );
        leads.sort_by(|one, other| other.total_cmp(one));
        let readings = notes.iter().filter_map(|it| it.reading.as_ref());
        let (short, long): (Vec<_>, Vec<_>) = readings.partition(|it| it.is_short);
        let parts = long.iter().map(|it| it.words.len()).sum::<usize>() as f32;
        let passages = (parts + short.len() as f32).max(1.0);
        Features {
            pool_size: passages.ln(),
            share_of_parts: parts / passages,
            bias: 1.0,
            question_rarity: self.weights.total.ln_1p(),
            memory_size: (self.blocks as f32).ln_1p(),
            memory_mean: self.memory_mean,
            crowd: leads.get(CROWD - 1).copied().unwrap_or_default().max(0.0),
            server_answered: self.server_answered.into(),
            has_period: self.question.period.is_some().into(),
            ..Features::default()
        }
    }

    /// Those of each passage, by the index of its paragraph. A short note is one passage.
    pub fn features(
        &self,
        snapshot: &Snapshot<'_>,
        note: &Gathered,
        common: Features,
    ) -> Vec<(usize, Features, Option<Closeness>)> {
        let Some(reading) = &note.reading else {
            return Vec::new();
        };
        let (outline, note_meaning) = (&reading.outline, best_lead(reading).unwrap_or_default());
        let (access, saved) = (snapshot.access(), &note.record.note);
        let of_note = Features {
            note_meaning,
            other_script: match reading.is_latin == self.is_latin {
                true => 0.0,
                false => 1.0 - self.literal_share,
            },
            about_file: f32::from(note.is_about_file) * self.literal_share,
            in_period: (self.question.period)
                .is_some_and(|it| it.holds(saved.date))
                .into(),
            other_project: (saved.project.is_some()
                && access.current_project().is_some()
                && !access.in_current_project(saved))
            .into(),
            is_unmerged: snapshot.is_unmerged(saved).into(),
            is_commit: saved.anchors.is_commit.into(),
            ..common
        };
        if reading.is_short {
            let Some((at, best)) =
                (reading.words.iter().enumerate().rev()).max_by_key(|it| it.1.own.to_bits())
            else {
                return Vec::new();
            };
            let most = |part: fn(&Words) -> f32| reading.words.iter().map(part).fold(0.0, f32::max);
            let words = Words {
                near: best.in_note,
                in_sentence: most(|it| it.in_sentence),
                as_subject: most(|it| it.as_subject),
                quotes: most(|it| it.quotes),
                identifiers: most(|it| it.identifiers),
                ..*best
            };
            let closeness = (reading.closeness.iter().flatten().copied())
                .max_by(|a, b| a.lead.total_cmp(&b.lead));
            let whole = reading.whole.or(closeness);
            let features = Features {
                whole_meaning: whole.map_or(0.0, |it| it.lead - note_meaning),
                commonness: whole.map_or(0.0, |it| it.commonness),
                meaning_after: note_meaning,
                server: note.server.values().copied().fold(0.0, f32::max),
                ..self.of_passage(of_note, words, closeness, reading.length)
            };
            return vec![(at, features, closeness)];
        }
        let mut all = Vec::new();
        for (at, (paragraph, words)) in outline.paragraphs.iter().zip(&reading.words).enumerate() {
            let closeness = reading.closeness.get(at).copied().flatten();
            let features = self.of_passage(of_note, *words, closeness, paragraph.length);
            let next = outline
                .paragraphs
                .get(at + 1)
                .filter(|it| it.run == paragraph.run);
            let after = next.and_then(|_| *reading.closeness.get(at + 1)?);
            let features = Features {
                meaning_after: after.map_or(features.meaning, |it| it.lead),
                is_part: 1.0,
                near_words_in_part: features.near_words,
                scrap_in_part: features.is_scrap,
                opens_note: (at == 0 && reading.from_start).into(),
                is_heading: outline.is_heading(paragraph).into(),
                about_file: features.about_file * f32::from(at == 0 || words.identifiers > 0.0),
                server: note
                    .server
                    .get(&paragraph.piece)
                    .copied()
                    .unwrap_or_default(),
                ..features
            };
            // A table's rule scores by its neighbours, and says nothing.
            if outline
                .text(paragraph)
                .any(|text| text.contains(char::is_alphanumeric))
            {
                all.push((at, features, closeness));
            }
        }
        all
    }

    fn of_passage(
        &self,
        of_note: Features,
        words: Words,
        closeness: Option<Closeness>,
        chars: usize,
    ) -> Features {
        let meaning = closeness.map_or(0.0, |it| it.lead);
        Features {
            own_words: words.own,
            near_words: words.near,
            sentence_words: words.in_sentence,
            note_words: words.in_note,
            topic_words: words.as_topic,
            name_words: words.in_name,
            subject_words: words.as_subject,
            quotes: words.quotes,
            rare_identifiers: words.identifiers * self.literal_share
                / self.identifier_holders.max(1) as f32,
            is_record: words.is_record,
            rarity_held: (words.near * self.weights.total).sqrt(),
            meaning,
            commonness: closeness.map_or(0.0, |it| it.commonness),
            meaning_of_identifiers: meaning * self.literal_share,
            meaning_and_words: meaning * words.near,
            meaning_in_other_script: meaning * of_note.other_script,
            length: (chars as f32).ln_1p(),
            is_scrap: (SENTENCE_CHARS.ln() - (chars as f32).ln_1p()).max(0.0),
            ..of_note
        }
    }
}

/// Adds the features that compare all the passages of a pool. Equals share a place.
pub fn place(mut passages: Vec<&mut Features>) {
    let mut by = |value: fn(&Features) -> f32, place: fn(&mut Features) -> &mut f32| {
        passages.sort_unstable_by(|one, other| value(other).total_cmp(&value(one)));
        let mut ahead = 0;
        for equals in passages.chunk_by_mut(|one, other| value(one) == value(other)) {
            let logarithm = (ahead as f32).ln_1p();
            ahead += equals.len();
            equals.iter_mut().for_each(|it| *place(it) = logarithm);
        }
    };
    by(|it| it.near_words, |it| &mut it.words_place);
    by(|it| it.meaning, |it| &mut it.meaning_place);
}

fn best_lead(reading: &Reading) -> Option<f32> {
    reading
        .closeness
        .iter()
        .flatten()
        .map(|it| it.lead)
        .reduce(f32::max)
}
