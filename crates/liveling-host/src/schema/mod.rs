//! The JSON Schema of world files, by which an editor completes and checks them.
//!
//! The compiler declares the tables of a world. Bodies and their catalogues come from the generators' own recipes.

mod generators;

use crate::{Disk, PathEntry};
use liveling_compiler::language::{declared, json_schema};
use std::path::Path;

/// Its name in a world's folder.
pub const FILE: &str = "world.schema.json";

/// The schema, as its file has it.
pub fn text() -> String {
    let mut language = declared().clone();
    let packages = liveling_worlds::FILES.iter();
    let packages =
        packages.filter_map(|(path, _)| path.strip_prefix("packages/")?.strip_suffix(".toml"));
    language.words.extend([
        ("package".into(), packages.map(String::from).collect()),
        ("shipped_world".into(), liveling_worlds::names().map(String::from).collect()),
    ]);
    generators::describe(&mut language, liveling_looks::RECIPES);
    format!("{:#}\n", json_schema(&language))
}

/// Writes the schema into a folder, and gives what to tell the user.
pub fn renew(disk: &dyn Disk, folder: &Path) -> Result<String, String> {
    if disk.kind(folder) != Some(PathEntry::Folder) {
        return Err(format!("no folder is called `{}`", folder.display()));
    }
    let path = folder.join(FILE);
    let shown = path.display();
    disk.write(&path, text().as_bytes()).map_err(|why| format!("cannot write {shown}: {why}"))?;
    Ok(format!("Wrote {shown}. A file that starts with the line `#:schema ./{FILE}` uses it."))
}
