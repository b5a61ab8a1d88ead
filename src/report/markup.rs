//! Makes a world's text safe to put in a page.

/// For content or a quoted attribute.
pub fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&text.replace(char::is_control, " ")).into()
}

/// One of our own sentences, with the names in backticks set as code.
pub fn sentence(text: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_string(),
        _ => format!("<code>{part}</code>"),
    };
    escaped(text).split('`').enumerate().map(part).collect()
}

/// The markup of each item, one after another.
pub fn each<T>(items: impl IntoIterator<Item = T>, markup: impl FnMut(T) -> String) -> String {
    items.into_iter().map(markup).collect()
}
