//! A world's lines in another language. The step never reads them, so they change no history.

use crate::Presentation;
use liveling_sim::story::{Speech, capitalised};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Translation {
    /// As the world's files name it, such as `de` or `pt-BR`.
    pub language: String,
    /// By their ids.
    pub lines: BTreeMap<String, Vec<Stretch>>,
    /// What fills a blank, for what would.
    pub words: BTreeMap<String, String>,
}

/// A part of a translated line.
pub enum Stretch {
    Words(String),
    /// By its place among the blanks of the line as it was written.
    Blank(usize),
}

impl Presentation {
    /// The translation into a language, or else one into the same language of another region.
    pub fn translation(&self, language: &str) -> Option<&Translation> {
        let tag = |it: &str| it.to_lowercase().replace('_', "-");
        let main = |it: &str| tag(it).split('-').next().map(String::from);
        let exact = self.translations.iter().find(|it| tag(&it.language) == tag(language));
        exact.or_else(|| self.translations.iter().find(|it| main(&it.language) == main(language)))
    }

    /// A line in a language. One that has no translation into it is as it was written.
    pub fn translate(&self, speech: Speech, language: &str) -> String {
        let translation = self.translation(language);
        let Some((it, line)) = translation.and_then(|it| Some((it, it.lines.get(speech.id())?)))
        else {
            return speech.text();
        };
        let blanks: Vec<_> = speech.arguments().map(|argument| argument.1).collect();
        let words = line.iter().filter_map(|stretch| match stretch {
            Stretch::Words(words) => Some(words.as_str()),
            Stretch::Blank(at) => {
                blanks.get(*at).map(|word| it.words.get(word).unwrap_or(word).as_str())
            }
        });
        capitalised(&words.collect::<String>())
    }
}
