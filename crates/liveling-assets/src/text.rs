//! Turns the bytes of a file that someone saved into text.

/// Reads UTF-8, or whatever a byte order mark names. An error starts with the number of the line.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed {
        return Ok(text.into());
    }
    let line = text.chars().take_while(|&it| it != '\u{fffd}').filter(|&it| it == '\n').count() + 1;
    Err(format!("{line}: this is not UTF-8 text: save the file again with that encoding"))
}
