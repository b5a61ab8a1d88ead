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
    pub fn with_assets(mut self, mut read: impl FnMut(&str) -> Result<Vec<u8>, String>) -> Self {
        let mut names = Vec::new();
        named_in(&self.gather(&mut Log::default()), &mut names);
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

/// The file that a node names. Nothing after a mistake.
pub(crate) fn read_asset(reader: &mut Reader, node: &Node) -> Option<Asset> {
    let (text, source, rules) = (reader.text(node)?, &reader.source, &mut reader.rules);
    let found = match names_an_asset(text) {
        true => source.asset("", text),
        false => Err(foreign_format(text).map_or_else(
            || format!("expected a file whose name ends in {}", ENDINGS.join(", ")),
            String::from,
        )),
    };
    if let Ok(asset) = &found {
        // A snapshot's image is only good for the very same bytes.
        let buffers = files_named(&asset.name, &asset.bytes).into_iter();
        let buffers = buffers.filter_map(|file| source.asset(&asset.name, &file).ok());
        let own = Dice::new(rules.fingerprint).with(xxh3_64(&asset.bytes));
        rules.fingerprint = buffers.fold(own, |sum, it| sum.with(xxh3_64(&it.bytes))).bits();
    }
    found.map_err(|why| reader.fail(node.place, why)).ok()
}
