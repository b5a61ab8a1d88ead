//! Mistakes in a world's files, each with its place and its likely fix.

use liveling_formula::suggestion;
use std::fmt;
use std::sync::Arc;

/// Beyond this many, more would not help.
const MOST_MISTAKES: usize = 200;

/// Characters of a line that are shown on each side of a mistake's start.
const SHOWN: usize = 70;

/// Bytes of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

/// One thing that is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The file's path, as the host gave it.
    pub file: String,
    /// Counting from 1.
    pub line: usize,
    /// In characters, counting from 1.
    pub column: usize,
    /// The cause, and the likely fix.
    pub message: String,
    /// The line, or as much as fits, with a line of marks under it.
    excerpt: [String; 2],
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, line, column, message, excerpt: [text, marks] } = self;
        write!(out, "{file}:{line}:{column}: {message}")?;
        if text.is_empty() { Ok(()) } else { write!(out, "\n{line:>5} | {text}\n      | {marks}") }
    }
}

/// Everything that is wrong with a world, in the order of its files and lines.
#[derive(Clone)]
pub struct Mistakes(Vec<Mistake>);

impl Mistakes {
    /// There is at least one.
    pub fn iter(&self) -> std::slice::Iter<'_, Mistake> {
        self.0.iter()
    }
}

impl<'a> IntoIterator for &'a Mistakes {
    type Item = &'a Mistake;
    type IntoIter = std::slice::Iter<'a, Mistake>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|mistake| writeln!(out, "{mistake}\n"))?;
        match self.0.len() {
            1 => write!(out, "1 mistake"),
            MOST_MISTAKES => write!(out, "{MOST_MISTAKES} mistakes, and there may be more"),
            count => write!(out, "{count} mistakes"),
        }
    }
}

impl fmt::Debug for Mistakes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Mistakes {}

/// The files that have been read, and the mistakes found in them so far.
#[derive(Default)]
pub struct Log {
    /// Each one's path and text.
    pub files: Vec<(String, String)>,
    /// The files that the world could build on, likewise.
    pub library: Arc<[(String, String)]>,
    found: Vec<(Place, String)>,
    reported: usize,
    muted: u32,
}

impl Log {
    /// Text that several kinds inherit is read once for each, so only a place's first mistake is kept.
    pub fn add(&mut self, place: Place, message: impl Into<String>) {
        let message = message.into();
        self.reported += 1;
        let known = |(at, said): &(Place, String)| {
            *at == place && said.split('`').next() == message.split('`').next()
        };
        if self.muted == 0 && !self.is_full() && !self.found.iter().any(known) {
            self.found.push((place, message));
        }
    }

    /// Says that no `what`, such as a kind or a clip, has a name. It points to a package that would
    /// bring that in, or else to those that are `known`.
    pub fn unknown<'n>(
        &self,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> String {
        let header = format!("[{what}s.{name}");
        let opens =
            |line: &str| line.strip_prefix(&header).is_some_and(|it| it.starts_with([']', '.']));
        let unread = self.library.iter().filter(|file| self.files.iter().all(|it| it.0 != file.0));
        let packages = unread.filter_map(|(path, text)| {
            let package = path.strip_prefix("packages/")?.split(['/', '.']).next()?;
            Some((text.lines().filter(|line| opens(line)).count(), package)).filter(|it| it.0 > 0)
        });
        match packages.max() {
            Some((_, package)) => {
                format!("no {what} is called `{name}`: add \"{package}\" to `use`")
            }
            None => format!("no {what} is called `{name}`{}", suggestion(name, known)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// How many have been reported, repeats included.
    pub fn count(&self) -> usize {
        self.reported
    }

    /// Drops mistakes until [`Self::unmute`], for text that is tried now and read again later.
    pub fn mute(&mut self) -> usize {
        self.muted += 1;
        self.reported
    }

    /// Takes what [`Self::mute`] gave, and gives how many mistakes were dropped.
    pub fn unmute(&mut self, before: usize) -> usize {
        self.muted -= 1;
        std::mem::replace(&mut self.reported, before) - before
    }

    pub fn is_full(&self) -> bool {
        self.found.len() == MOST_MISTAKES
    }

    pub fn text(&self, place: Place) -> &str {
        self.files.get(place.file).and_then(|file| file.1.get(place.start..place.end)).unwrap_or("")
    }

    /// As in `world.toml:12`.
    pub fn cite(&self, place: Place) -> String {
        let mistake = self.locate(place, String::new());
        format!("{}:{}", mistake.file, mistake.line)
    }

    pub fn into_mistakes(mut self) -> Mistakes {
        let mut found = std::mem::take(&mut self.found);
        found.sort();
        Mistakes(found.into_iter().map(|(place, message)| self.locate(place, message)).collect())
    }

    fn locate(&self, place: Place, message: String) -> Mistake {
        let (file, text) = &self.files[place.file];
        let (before, after) = text.split_at(text.floor_char_boundary(place.start));
        let (lead, rest) =
            (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""));
        let column = lead.chars().count();
        let shown = lead.chars().skip(column.saturating_sub(SHOWN)).chain(rest.chars().take(SHOWN));
        let marked = rest.char_indices().take_while(|(at, _)| place.start + at < place.end).count();
        let marks = " ".repeat(column.min(SHOWN)) + &"^".repeat(marked.clamp(1, SHOWN));
        let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
        Mistake {
            file: file.clone(),
            line: before.matches('\n').count() + 1,
            column: column + 1,
            message: message.chars().map(printable).collect(),
            excerpt: [shown.map(printable).collect(), marks],
        }
    }
}
