//! Seeded awkward texts for property tests.

const PARTS: &[&str] = &[
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    ". ",
    "? ",
    ": ",
    ".",
    ",",
    "_",
    "-",
    "/",
    "'",
    "++",
    "#",
    "# ",
    "- ",
    "1. ",
    "| ",
    "```",
    "```\n",
    "~~~\n",
    "Deploys",
    "went",
    "tries",
    "dying",
    "the",
    "e.g.",
    "maxChars",
    "v1.5",
    "2026-03-09",
    "Ёлки",
    "ее",
    "й",
    "İ",
    "ß",
    "é",
    "\u{301}",
    "数据",
    "。",
    "ﾛｸﾞ",
    "½",
    "🦀",
    "\u{fffd}",
    "\u{a0}",
    "\0",
    "ͺ",
    "ﷺ",
];

pub fn texts() -> impl Iterator<Item = String> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..200).map(move |count| {
        (0..count * 3)
            .filter_map(|_| random.choice(PARTS).copied())
            .collect()
    })
}
