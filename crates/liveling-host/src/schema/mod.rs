//! The JSON Schema of world files, by which an editor completes and checks them.
//!
//! `language.toml` describes the sections of a world, and a test holds it to the reader, key by
//! key. Bodies and their catalogues come from the generators' own recipes.

mod generators;
mod json;
mod language;

use crate::{Disk, Entry};
use language::Language;
use std::path::Path;

/// Its name in a world's folder.
pub const FILE: &str = "world.schema.json";

/// The schema, in JSON Schema's draft 7, which is the latest that every editor knows.
pub fn text() -> String {
    let mut language = Language::written();
    generators::describe(&mut language, liveling_looks::RECIPES);
    format!("{:#}\n", json::schema(&language))
}

/// Writes the schema into a folder, and gives what to tell the user.
pub fn renew(disk: &dyn Disk, folder: &Path) -> Result<String, String> {
    if disk.kind(folder) != Some(Entry::Folder) {
        return Err(format!("no folder is called `{}`", folder.display()));
    }
    let path = folder.join(FILE);
    let shown = path.display();
    disk.write(&path, text().as_bytes()).map_err(|why| format!("cannot write {shown}: {why}"))?;
    Ok(format!("Wrote {shown}. A file that starts with the line `#:schema ./{FILE}` uses it."))
}
