//! What may be a name, and which name a misspelt one was meant to be.

/// Words that formulas give a meaning of their own.
const RESERVED: &[&str] = &["and", "or", "not", "is", "in", "self", "it", "none", "true", "false"];
const LONGEST_NAME: usize = 64;
/// The most names that a message lists: enough for any set that the language itself has.
const MOST_LISTED: usize = 64;

/// Why a formula could not spell this name, if it could not.
pub fn name_fault(name: &str) -> Option<String> {
    let spelt = name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if !spelt || name.len() > LONGEST_NAME {
        Some(format!(
            "a name is up to {LONGEST_NAME} letters, digits and `_`, and starts with a letter"
        ))
    } else {
        let why = || format!("`{name}` has a meaning in formulas, so it cannot be a name");
        RESERVED.contains(&name).then(why)
    }
}

/// The end of a message about a name that is not known: the nearest name, or else all of a few.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let name: String = name.to_lowercase().chars().take(64).collect();
    let distance = |word: &&str| strsim::damerau_levenshtein(&name, &word.to_lowercase());
    let nearest = known.iter().copied().min_by_key(distance);
    let nearest = nearest.filter(|word| distance(word) <= (name.len() / 3).max(1));
    // `speed` is nearer to `top_speed` in meaning than to `seed`.
    let longer = known.iter().copied().find(|word| word.split('_').skip(1).eq([&name]));
    match longer.or(nearest) {
        Some(word) => format!(": did you mean `{word}`?"),
        None if (1..=MOST_LISTED).contains(&known.len()) => {
            format!(": expected `{}`", known.join("`, `"))
        }
        None => String::new(),
    }
}
