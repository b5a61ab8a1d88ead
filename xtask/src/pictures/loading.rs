//! Loads worlds as they are on disk, so that a picture shows an edit with no build.

use crate::shell::root;
use anyhow::Result;
use liveling_compiler::Source;
use liveling_engine::{Rules, compile};
use std::fs;
use std::sync::Arc;

/// Loads a world of one file. The shipped files that it builds on are read as they are on disk.
pub fn load(text: &str) -> Result<Arc<Rules>> {
    let read = |(path, _): &(&str, &str)| fs::read_to_string(root().join("worlds").join(path));
    let texts = liveling_worlds::FILES.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let library = liveling_worlds::FILES.iter().zip(&texts);
    let library: Vec<_> = library.map(|((path, _), text)| (*path, text.as_str())).collect();
    let source = Source::new("studio", vec![("world.toml".into(), text.into())], &library);
    Ok(compile(&source, liveling_looks::RECIPES)?)
}
