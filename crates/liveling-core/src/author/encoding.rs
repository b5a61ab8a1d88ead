//! Turns the bytes of a file that someone saved into text.

/// Text with each accent joined to its letter, where Unicode has one character for the two. Some
/// systems store them apart. Full normalisation would add 100 KB of tables to the engine for pages.
#[doc(hidden)]
pub fn composed(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for letter in text.chars() {
        let before = joined.chars().next_back().filter(|_| !letter.is_ascii());
        let both = before.and_then(|before| unicode_normalization::char::compose(before, letter));
        if both.is_some() {
            joined.pop();
        }
        joined.push(both.unwrap_or(letter));
    }
    joined
}

/// Reads UTF-8, with or without a byte order mark, and UTF-16 with one. An error starts with the
/// number of the line.
#[doc(hidden)]
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16(&units).map_err(|_| "1: this is not valid UTF-16 text".into())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').into()),
            Err(error) => {
                let line =
                    1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
                Err(format!(
                    "{line}: this is not UTF-8 text: save the file again with that encoding"
                ))
            }
        },
    }
}
