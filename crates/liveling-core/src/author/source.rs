//! A world's files, and how they are laid over the worlds and packages that they build on.

use super::mistake::{Log, Place, suggestion};
use super::tree::Node;

/// The text of a world. Core reads no files: the host hands them over.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    files: Vec<(String, String)>,
    library: &'static [(&'static str, &'static str)],
}

impl Source {
    /// `files` are the world's own, each as its path and its text. `library` holds what it may
    /// build on: `NAME/world.toml` with its neighbours for `extends`, and `packages/NAME.toml`
    /// for `use`.
    pub fn new(
        name: &str,
        mut files: Vec<(String, String)>,
        library: &'static [(&'static str, &'static str)],
    ) -> Self {
        files.sort_by_cached_key(|(path, _)| {
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
            (name != "world.toml", name)
        });
        Self { name: name.into(), files, library }
    }

    /// The world of this name in the library, if there is one.
    pub fn shipped(name: &str, library: &'static [(&'static str, &'static str)]) -> Option<Self> {
        let folder = format!("{name}/");
        let files =
            library.iter().filter(|file| file.0.starts_with(&folder) && file.0.ends_with(".toml"));
        let files = files.map(|&(path, text)| (path.into(), text.into())).collect();
        library
            .iter()
            .any(|file| file.0 == format!("{name}/world.toml"))
            .then(|| Self::new(name, files, library))
    }

    /// The world's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Everything that the world says, as one tree.
    pub(super) fn gather(&self, log: &mut Log) -> Node {
        let mut root = Node::empty(Place::default());
        self.lay_onto(&mut root, &mut Vec::new(), log);
        if log.files.is_empty() {
            log.files.push((self.name.clone(), String::new()));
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
        root.remove(&["title", "about"]);
        root.merge(&own, &mut |_, _| {});
    }

    fn base(&self, key: &str, name: &str) -> Option<Self> {
        if key == "extends" {
            return Self::shipped(name, self.library);
        }
        let &(path, text) =
            self.library.iter().find(|file| file.0 == format!("packages/{name}.toml"))?;
        Some(Self::new(name, vec![(path.into(), text.into())], self.library))
    }
}
