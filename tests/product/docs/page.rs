//! A page of Markdown, as its fenced blocks and the prose between them.

use std::fs;
use std::path::Path;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Page {
    /// Its path from the root.
    pub name: String,
    pub blocks: Vec<Block>,
    prose: String,
}

pub struct Block {
    pub line: usize,
    /// The words after the opening fence. The first is its language.
    marks: Vec<String>,
    pub text: String,
}

impl Block {
    pub fn language(&self) -> &str {
        self.marks.first().map_or("", String::as_str)
    }

    /// The value of `name=value`, which is empty for a bare `name`.
    pub fn mark(&self, name: &str) -> Option<&str> {
        let mut pairs = self.marks.iter().map(|mark| mark.split_once('=').unwrap_or((mark, "")));
        pairs.find(|pair| pair.0 == name).map(|pair| pair.1)
    }
}

impl Page {
    pub fn all() -> Vec<Self> {
        let names = ["", "docs/"].into_iter().flat_map(|folder| {
            let entries = fs::read_dir(root().join(folder)).unwrap();
            entries.map(move |entry| format!("{folder}{}", entry.unwrap().file_name().display()))
        });
        names.filter(|name| name.ends_with(".md")).map(|name| Self::read(&name)).collect()
    }

    pub fn read(name: &str) -> Self {
        Self::of(name, &fs::read_to_string(root().join(name)).unwrap())
    }

    pub fn of(name: &str, text: &str) -> Self {
        let mut page = Self { name: name.into(), blocks: Vec::new(), prose: String::new() };
        let mut lines = text.lines().zip(1..);
        while let Some((text, line)) = lines.next() {
            let Some(marks) = text.trim_start().strip_prefix("```") else {
                page.prose.extend([text, "\n"]);
                continue;
            };
            let inside = lines.by_ref().take_while(|(text, _)| text.trim() != "```");
            let text = inside.flat_map(|(text, _)| [text, "\n"]).collect();
            let marks = marks.split_whitespace().map(String::from).collect();
            page.blocks.push(Block { line, marks, text });
        }
        page
    }

    pub fn links(&self) -> impl Iterator<Item = &str> {
        self.prose.split("](").skip(1).filter_map(|rest| rest.split(')').next())
    }

    /// Of its headings, as GitHub makes them.
    pub fn anchors(&self) -> impl Iterator<Item = String> {
        let headings = self.prose.lines().filter(|line| line.starts_with('#'));
        headings.map(|heading| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
        })
    }
}
