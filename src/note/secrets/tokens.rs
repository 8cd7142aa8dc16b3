//! Tokens that their issuers mark with a prefix.

use super::{Hit, from, is_placeholder, run};

/// How much of a candidate decides whether it is a token. It keeps `sk-sk-sk-…` linear.
const EVIDENCE_BYTES: usize = 96;

struct Shape {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// What may follow the prefix besides ASCII letters and digits.
    punctuation: &'static str,
    shortest: usize,
    /// What follows the prefix in a real token, with `{N}` for N random characters.
    #[cfg(test)]
    sample: &'static str,
}

macro_rules! shapes {
    ($($kind:literal $prefixes:tt $punctuation:literal $shortest:literal sample $sample:literal)+) => {
        &[$(Shape {
            kind: $kind,
            prefixes: &$prefixes,
            punctuation: $punctuation,
            shortest: $shortest,
            #[cfg(test)]
            sample: $sample,
        }),+]
    };
}

const SHAPES: &[Shape] = shapes! {
    "github-token"      ["ghp_", "gho_", "ghu_", "ghs_", "ghr_"]     ""    30 sample "{36}"
    "github-token"      ["github_pat_"]                              "_"   40 sample "{22}_{59}"
    "gitlab-token"      ["glpat-", "glrt-", "gldt-", "glptt-"]       "-_." 20 sample "{20}"
    "anthropic-key"     ["sk-ant-"]                                  "-_"  20 sample "api03-{40}_{52}"
    "api-key"           ["sk-"]                                      "-_"  20 sample "proj-{48}"
    "stripe-key"        ["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"] "" 20 sample "{24}"
    "aws-access-key"    ["AKIA", "ASIA"]                             ""    16 sample "Q7RK2ZPX3MTB4WVN"
    "google-key"        ["AIza", "GOCSPX-"]                          "-_"  28 sample "{35}"
    "google-token"      ["ya29."]                                    "-_." 30 sample "{60}"
    "slack-token"       ["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"] "-" 20 sample "1234-5678-{24}"
    "slack-webhook"     ["hooks.slack.com/services/"]                "/"   30 sample "T0123/B0123/{24}"
    "npm-token"         ["npm_"]                                     ""    36 sample "{36}"
    "pypi-token"        ["pypi-AgE"]                                 "-_"  40 sample "{90}"
    "huggingface-token" ["hf_"]                                      ""    30 sample "{34}"
    "groq-key"          ["gsk_"]                                     ""    40 sample "{52}"
    "xai-key"           ["xai-"]                                     ""    40 sample "{80}"
    "sendgrid-key"      ["SG."]                                      "-_." 60 sample "{22}.{43}"
    "docker-token"      ["dckr_pat_"]                                "-_"  20 sample "{27}"
    "digitalocean-token" ["dop_v1_", "doo_v1_"]                      ""    60 sample "{64}"
    "vault-token"       ["hvs.", "hvb."]                             "-_"  24 sample "{90}"
    "yandex-token"      ["y0_", "AQVN"]                              "-_"  35 sample "{55}"
    "age-key"           ["AGE-SECRET-KEY-1"]                         ""    50 sample "{58}"
    "jwt"               ["eyJ"]                                      "-_." 30 sample "{17}.eyJ{40}.{43}"
};

pub fn find(text: &str) -> Vec<Hit> {
    // One search per prefix is quicker than trying every prefix at every word.
    let mut starts = Vec::new();
    for shape in SHAPES {
        for prefix in shape
            .prefixes
            .iter()
            .filter(|prefix| text.contains(**prefix))
        {
            let found = text
                .match_indices(prefix)
                .filter(|(start, _)| begins_word(text, *start));
            starts.extend(found.map(|(start, _)| (start, start + prefix.len(), shape)));
        }
    }
    starts.sort_by_key(|(start, ..)| *start);

    let mut hits: Vec<Hit> = Vec::new();
    for (start, body_start, shape) in starts {
        if hits.last().is_some_and(|last| start < last.bytes.end) {
            continue;
        }
        let rest = from(text, body_start);
        let evidence = rest
            .get(..rest.floor_char_boundary(EVIDENCE_BYTES))
            .unwrap_or_default();
        if shape.is_token(shape.body(evidence)) {
            hits.push(Hit {
                kind: shape.kind,
                bytes: start..body_start + shape.body(rest).len(),
            });
        }
    }
    hits
}

impl Shape {
    fn body<'a>(&self, text: &'a str) -> &'a str {
        run(text, |c| {
            c.is_ascii_alphanumeric() || self.punctuation.contains(c)
        })
        .trim_end_matches('.')
    }

    fn is_token(&self, body: &str) -> bool {
        let has = |class: fn(&u8) -> bool| body.as_bytes().iter().any(class);
        // Names such as `sk-learn-pipeline-for-2026` are short words in one case.
        let unbroken = body.split(['-', '_', '.']).any(|part| part.len() >= 16);
        let mixed =
            has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
        let fits_kind = match self.kind {
            "aws-access-key" => body.len() == self.shortest && !has(u8::is_ascii_lowercase),
            // Any JSON in base 64 starts like this. A header too long to see past counts too.
            "jwt" => {
                body.contains(".ey")
                    || (mixed
                        && ["hbGci", "0eXAi", "raWQi"]
                            .iter()
                            .any(|key| body.starts_with(key)))
            }
            _ => true,
        };
        let last_part = body
            .rsplit(['-', '_'])
            .next()
            .filter(|part| part.len() >= 16);
        body.len() >= self.shortest
            && (unbroken || mixed)
            && fits_kind
            && !is_placeholder(last_part.unwrap_or(body))
    }
}

/// An escape such as `\n` or `%3D` ends a word too.
fn begins_word(text: &str, start: usize) -> bool {
    match text.as_bytes().get(..start).unwrap_or_default() {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'2' | b'3', _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::{MASK, mask, tests::random};
    use super::*;

    #[test]
    fn every_shape_masks_its_sample_wherever_it_stands() {
        for shape in SHAPES {
            let parts = shape.sample.split(['{', '}']).enumerate();
            let body: String = parts
                .map(|(n, part)| {
                    if n % 2 == 1 {
                        random(part.parse().unwrap())
                    } else {
                        part.to_owned()
                    }
                })
                .collect();
            for prefix in shape.prefixes {
                for template in [
                    "{}",
                    "It is {}.",
                    "KEY=\"{}\"",
                    "ключ{}ключ",
                    "a\\n{}",
                    "https://u:{}@host",
                ] {
                    let text = template.replace("{}", &format!("{prefix}{body}"));
                    let masked = mask(&text);
                    assert_eq!(masked.text, template.replace("{}", MASK));
                    assert_eq!(masked.found, [shape.kind]);
                }
            }
        }
    }
}
