//! A world's files, and how they are laid over the worlds and packages that they build on.

pub(crate) mod assets;

use super::diagnostics::{Log, Place};
use super::tree::Node;
use liveling_formula::suggestion;
use std::collections::BTreeMap;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

/// The text of a world. Core reads no files: the host hands them over.
#[derive(Clone, Debug, Default)]
pub struct Source {
    name: String,
    files: Vec<(String, String)>,
    library: Arc<[(String, String)]>,
    assets: BTreeMap<String, assets::Content>,
    /// Whether the files that are only drawn were left unread.
    lacks_art: bool,
    /// Whether the world names no level, and so has the game's laid over its ground.
    takes_level: bool,
}

impl Source {
    /// `files` are the world's own, each as its path and its text. `library` holds what it may
    /// build on: `NAME/world.toml` with its neighbours for `extends`, and `packages/NAME.toml`
    /// for `use`.
    pub fn new(name: &str, files: Vec<(String, String)>, library: &[(&str, &str)]) -> Self {
        Self::of(
            name,
            files,
            library.iter().map(|&(path, text)| (path.into(), text.into())).collect(),
        )
    }

    fn of(name: &str, mut files: Vec<(String, String)>, library: Arc<[(String, String)]>) -> Self {
        files.sort_by_key(|(path, _)| {
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
            (name != "world.toml", name.nfc().collect::<String>())
        });
        Self { name: name.into(), files, library, ..Self::default() }
    }

    /// The world of this name in the library, if there is one.
    pub fn shipped(name: &str, library: &[(&str, &str)]) -> Option<Self> {
        Self::new(name, Vec::new(), library).base("extends", name)
    }

    /// The world's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The world's own files, each as its path and its text.
    pub fn files(&self) -> &[(String, String)] {
        &self.files
    }

    /// The files that it may build on, each as its path and its text.
    pub fn library(&self) -> &[(String, String)] {
        &self.library
    }

    /// This source, with only those files of the library that were gathered into `log`.
    pub(crate) fn as_read(&self, log: &Log) -> Self {
        let bases = &log.files[self.files.len()..];
        let used = self.library.iter().filter(|file| bases.iter().any(|base| base.0 == file.0));
        Self { library: used.cloned().collect(), ..self.clone() }
    }

    /// Everything that the world says, as one tree.
    pub(crate) fn gather(&self, log: &mut Log) -> Node {
        let mut root = Node::empty(Place::default());
        log.library = Arc::clone(&self.library);
        self.lay_onto(&mut root, &mut Vec::new(), log);
        if self.takes_level {
            let text = format!("ground.level = '{}'\nnavigation = {{}}", assets::GAME_LEVEL);
            root.merge(&Node::parse("the game's level", &text, log), &mut |_, _| {});
        }
        if log.files.is_empty() {
            log.files.push((self.name.clone(), String::new()));
        }
        if log.is_empty() && root.entries().is_empty() {
            log.add(root.place, "this world is empty: start with a kind, as in `[kinds.hen]`");
        }
        root
    }

    /// `laid` names the worlds and packages that are already there, so that each is laid once.
    fn lay_onto(&self, root: &mut Node, laid: &mut Vec<String>, log: &mut Log) {
        let mut own = Node::empty(Place::default());
        for (path, text) in &self.files {
            let file = Node::parse(path, text, log);
            own.merge(&file, &mut |old, new| {
                log.add(
                    new.place,
                    format!("`{}` is already given at {}", new.key, log.cite(old.place)),
                );
            });
        }
        for (key, what) in [("extends", "world"), ("use", "package")] {
            for node in own.get(key).map_or(&[][..], Node::items) {
                let name = node.text().unwrap_or_default();
                let Some(base) = self.base(key, name) else {
                    let names = self.library.iter().filter_map(|file| match key {
                        "extends" => file.0.strip_suffix("/world.toml"),
                        _ => file.0.strip_prefix("packages/")?.strip_suffix(".toml"),
                    });
                    log.add(
                        node.place,
                        format!("no shipped {what} is called `{name}`{}", suggestion(name, names)),
                    );
                    continue;
                };
                if !laid.contains(&base.files[0].0) {
                    laid.push(base.files[0].0.clone());
                    base.lay_onto(root, laid, log);
                }
            }
        }
        // These speak of the world that is built on, and may not be true of this one.
        root.remove(&["title", "about", "expect"]);
        root.merge(&own, &mut |_, _| {});
    }

    fn base(&self, key: &str, name: &str) -> Option<Self> {
        let (main, folder) = match key {
            "extends" => (format!("{name}/world.toml"), Some(format!("{name}/"))),
            _ => (format!("packages/{name}.toml"), None),
        };
        self.library.iter().find(|file| file.0 == main)?;
        let beside = |path: &str| {
            folder.as_ref().is_some_and(|folder| path.starts_with(folder))
                && path.ends_with(".toml")
        };
        let files = self.library.iter().filter(|file| file.0 == main || beside(&file.0));
        Some(Self::of(name, files.cloned().collect(), self.library.clone()))
    }
}
