//! Lengths of time as people type them.

use std::time::Duration;

/// `3m`, `1,5h` or `1_500ms`; a bare number is seconds.
pub fn parse_duration(text: &str) -> Option<Duration> {
    // A comma before three digits may as well separate thousands, so it is not guessed at.
    let is_decimal =
        |(_, rest): (&str, &str)| rest.chars().take_while(char::is_ascii_digit).count() < 3;
    let mut text = text.replace('_', "");
    if text.split_once(',').is_some_and(is_decimal) {
        text = text.replace(',', ".");
    }
    match text.parse::<f64>() {
        Ok(seconds) if seconds > u32::MAX.into() => Some(Duration::MAX),
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    }
}
