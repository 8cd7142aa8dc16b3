//! How much a reply may hold, and how much a text takes.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub chars: usize,
    /// For clients that cut a reply by bytes.
    pub bytes: Option<usize>,
}

impl Budget {
    pub fn room(self) -> Size {
        Size {
            chars: self.chars,
            bytes: self.bytes.unwrap_or(usize::MAX),
        }
    }

    /// The finished text of a reply. Only a budget too small for the reply's frame makes it cut.
    pub fn close(self, mut text: String) -> String {
        text.truncate(text.trim_end_matches('\n').len());
        if !Size::of(&text).fits(self.room()) {
            let kept = (self.room() - Size::of("…")).prefix(&text);
            text = self.room().prefix(&format!("{kept}…")).to_owned();
        }
        text
    }
}

/// A length by both measures of a budget. Subtraction stops at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub chars: usize,
    pub bytes: usize,
}

impl Size {
    pub fn of(text: &str) -> Self {
        Self {
            chars: text.chars().count(),
            bytes: text.len(),
        }
    }

    /// With its line break.
    pub fn of_line(text: &str) -> Self {
        Self::of(text) + Self::ascii(1)
    }

    pub const fn ascii(length: usize) -> Self {
        Self {
            chars: length,
            bytes: length,
        }
    }

    pub fn fits(self, room: Self) -> bool {
        self.chars <= room.chars && self.bytes <= room.bytes
    }

    /// Takes `size` out of this room, if it fits.
    pub fn spend(&mut self, size: Self) -> bool {
        let fits = size.fits(*self);
        if fits {
            *self = *self - size;
        }
        fits
    }

    pub fn divided_by(self, parts: usize) -> Self {
        Self {
            chars: self.chars / parts,
            bytes: self.bytes / parts,
        }
    }

    /// The longest start of `text` that fits.
    pub fn prefix(self, text: &str) -> &str {
        let end = text
            .char_indices()
            .nth(self.chars)
            .map_or(text.len(), |(at, _)| at);
        text.get(..text.floor_char_boundary(end.min(self.bytes)))
            .unwrap_or_default()
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            chars: self.chars.saturating_add(other.chars),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Size {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            chars: self.chars.saturating_sub(other.chars),
            bytes: self.bytes.saturating_sub(other.bytes),
        }
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), Add::add)
    }
}
