//! The models, pictures and scripts that a world's files name.

use super::Source;
use crate::reader::Reader;
use crate::syntax::diagnostics::{Log, Place};
use crate::syntax::tree::{Item, Node, normalised};
use liveling_assets::{LARGEST_MODEL, beside, decode, files_named, foreign_format};
use liveling_formula::Dice;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

const ENDINGS: [&str; 7] = [".obj", ".glb", ".gltf", ".vrm", ".vrma", ".png", ".svg"];
const MOST_ASSETS: usize = 1024;
/// In bytes, for all of a world's assets together.
const LARGEST_TOTAL: usize = 256 << 20;

/// A file's bytes, or why they could not be had.
pub(crate) type Content = Result<Arc<[u8]>, String>;

/// The endings of the files of text that a world may name.
const SCRIPT: &str = ".jsonl";
pub(crate) const TABLE: &str = ".csv";
pub(crate) const TRANSLATION: &str = ".po";
/// In bytes, for one of the last two.
const LARGEST_TEXT: usize = 16 << 20;
/// What a game's level is called in a world that names none.
pub(super) const GAME_LEVEL: &str = "level.glb";

/// A file that a world names.
pub struct Asset {
    /// Its path from the world's folder, with `/` between the parts.
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl Source {
    /// Adds each model and picture that the world's files name, and the files that those need.
    ///
    /// `read` is given a path from the world's folder, which never leads out of it. It need not
    /// read on past [`LARGEST_MODEL`] bytes. What it cannot read is reported when the world loads.
    #[must_use]
    pub fn with_assets(self, read: impl FnMut(&str) -> Result<Vec<u8>, String>) -> Self {
        self.reading(false, read)
    }

    /// The same, without the files that may be only drawn. Its bodies then lack them, and a world whose
    /// steps play a model's own clips has a mistake.
    #[must_use]
    pub fn with_assets_but_art(self, read: impl FnMut(&str) -> Result<Vec<u8>, String>) -> Self {
        self.reading(true, read)
    }

    /// Whether art was left out, and all the rest could be read.
    pub fn lacks_only_art(&self) -> bool {
        self.lacks_art && self.assets.values().all(Result::is_ok)
    }

    /// Puts a game's level, as binary glTF, in the place of the world's ground. It comes before the other assets.
    #[must_use]
    pub fn with_level(mut self, glb: Arc<[u8]>) -> Self {
        let named = level_in(&self.gather(&mut Log::default()));
        self.takes_level = named.is_none();
        self.assets.insert(named.unwrap_or(GAME_LEVEL.into()), Ok(glb));
        self
    }

    fn reading(
        mut self,
        but_art: bool,
        mut read: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Self {
        let (root, mut names) = (self.gather(&mut Log::default()), Vec::new());
        named_in(&root, &mut names);
        let (count, level) = (names.len(), level_in(&root));
        names.retain(|name| !(but_art && names_an_asset(name)) || Some(name) == level.as_ref());
        self.lacks_art = names.len() < count;
        let mut total = 0;
        while let Some(name) = names.pop() {
            if self.assets.contains_key(&name) {
                continue;
            }
            let content = match self.assets.len() < MOST_ASSETS {
                true => read(&name).and_then(|bytes| admit(bytes, &mut total)),
                false => Err(format!("a world may name at most {MOST_ASSETS} files")),
            };
            let buffers = content.iter().flat_map(|bytes| files_named(&name, bytes));
            names.extend(buffers.filter_map(|file| beside(&name, &file).ok()));
            self.assets.insert(name, content);
        }
        self
    }

    /// The models and pictures that were read, each as its path and its bytes, in order of path.
    pub fn assets(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.assets.iter().filter_map(|(name, content)| Some((&**name, &**content.as_ref().ok()?)))
    }

    /// The name among [`Self::assets`] of a file of inputs.
    pub(crate) fn script(&self, file: &str) -> Result<String, String> {
        match ends_in(file, SCRIPT) {
            true => self.asset("", file).map(|asset| asset.name),
            false => {
                Err(format!("expected a list of inputs, or a file whose name ends in {SCRIPT}"))
            }
        }
    }

    /// The file that `file` names from within `model`, or from the world's files if that is empty.
    pub(crate) fn asset(&self, model: &str, file: &str) -> Result<Asset, String> {
        let name = beside(model, file)?;
        match self.assets.get(&name) {
            Some(Ok(bytes)) => Ok(Asset { name, bytes: bytes.clone() }),
            Some(Err(why)) => Err(format!("cannot use `{name}`: {why}")),
            None => Err(format!("`{name}` is not among this world's files")),
        }
    }
}

fn level_in(root: &Node) -> Option<String> {
    beside("", root.get("ground")?.get("level")?.text()?).ok()
}

fn admit(bytes: Vec<u8>, total: &mut usize) -> Content {
    if bytes.len() > LARGEST_MODEL {
        return Err(format!("a model or picture may be at most {} MB", LARGEST_MODEL >> 20));
    }
    if *total + bytes.len() > LARGEST_TOTAL {
        return Err(format!("a world's models and pictures may total {} MB", LARGEST_TOTAL >> 20));
    }
    *total += bytes.len();
    Ok(bytes.into())
}

fn names_an_asset(text: &str) -> bool {
    let text = text.to_lowercase();
    ENDINGS.iter().any(|ending| text.ends_with(ending))
}

fn ends_in(text: &str, ending: &str) -> bool {
    text.to_lowercase().ends_with(ending)
}

/// Reads the file of text that a node names into the log, so that mistakes can point into it. Gives
/// its text and the place of its start, or nothing after a mistake.
pub(crate) fn read_text(reader: &mut Reader, node: &Node, ending: &str) -> Option<(String, Place)> {
    let file = reader.text(node)?;
    let read = || {
        if !ends_in(file, ending) {
            return Err(format!("expected a file whose name ends in {ending}"));
        }
        let Asset { name, bytes } = reader.source.asset("", file)?;
        if bytes.len() > LARGEST_TEXT {
            return Err(format!("`{name}` may be at most {} MB", LARGEST_TEXT >> 20));
        }
        let text = decode(&bytes).map_err(|why| format!("{name}:{why}"))?;
        Ok((name, normalised(&text)))
    };
    let (name, text) = read().map_err(|why| reader.fail(node.place, why)).ok()?;
    reader.log.files.push((name, text.clone()));
    Some((text, Place { file: reader.log.files.len() - 1, start: 0, end: 0 }))
}

fn named_in(node: &Node, names: &mut Vec<String>) {
    match &node.item {
        Item::Text(text)
            if names_an_asset(text)
                || [SCRIPT, TABLE, TRANSLATION].iter().any(|it| ends_in(text, it)) =>
        {
            names.extend(beside("", text))
        }
        Item::List(items) => items.iter().for_each(|item| named_in(item, names)),
        _ => node.entries().iter().for_each(|entry| named_in(&entry.node, names)),
    }
}

/// The level that a node names. Nothing after a mistake.
pub(crate) fn read_level(reader: &mut Reader, node: &Node) -> Option<Asset> {
    let asset = read_asset(reader, node)?;
    // A snapshot's image is only good for the very same bytes.
    reader.rules.fingerprint = digest(&reader.source, &asset, reader.rules.fingerprint);
    Some(asset)
}

/// The model or picture that a node names. Nothing after a mistake, or if art is left out.
pub(crate) fn read_art(reader: &mut Reader, node: &Node) -> Option<Asset> {
    let is_left_out = reader.source.lacks_art && node.text().is_some_and(names_an_asset);
    if is_left_out { None } else { read_asset(reader, node) }
}

fn read_asset(reader: &mut Reader, node: &Node) -> Option<Asset> {
    let text = reader.text(node)?;
    let found = match names_an_asset(text) {
        true => reader.source.asset("", text),
        false => Err(foreign_format(text).map_or_else(
            || format!("expected a file whose name ends in {}", ENDINGS.join(", ")),
            String::from,
        )),
    };
    let asset = found.map_err(|why| reader.fail(node.place, why)).ok()?;
    reader.rules.fingerprint_with_art =
        digest(&reader.source, &asset, reader.rules.fingerprint_with_art);
    Some(asset)
}

/// Mixes in a file, and those that it names.
fn digest(source: &Source, asset: &Asset, sum: u64) -> u64 {
    let buffers = files_named(&asset.name, &asset.bytes).into_iter();
    let buffers = buffers.filter_map(|file| source.asset(&asset.name, &file).ok());
    let own = Dice::new(sum).with(xxh3_64(&asset.bytes));
    buffers.fold(own, |sum, it| sum.with(xxh3_64(&it.bytes))).bits()
}
