//! Finds the saves that a world may have left behind, when its folder was moved or renamed.

use super::tables::Tables;
use crate::cli::note;
use liveling::Rules;
use liveling_engine::compiled;
use std::fs;
use std::path::Path;

/// If a world has no `usual` save, names those beside that with its name or any of its texts.
///
/// None is taken over unasked: the world may be a copy, or be on a drive that is only unplugged.
pub fn name_strays(usual: &Path, rules: &Rules, world: &Path) {
    let name_in = |save: &Path| {
        let (name, mark) = save.file_name()?.to_str()?.strip_suffix(".save")?.rsplit_once('-')?;
        (mark.len() == 8 && mark.bytes().all(|it| it.is_ascii_hexdigit())).then(|| name.to_owned())
    };
    // A shipped world's save has no mark of a place.
    let Some(own) = name_in(usual).filter(|_| !usual.exists()) else { return };
    let shares_text = |save: &Path| {
        let is_own =
            |text: &String| compiled(rules).source.files().iter().any(|file| file.1 == *text);
        let stored = Tables::read_only(save).and_then(|tables| tables.world());
        stored.is_ok_and(|(source, _)| source.files().iter().any(|file| is_own(&file.1)))
    };
    let entries = usual.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut strays: Vec<_> = (entries.map(|entry| entry.path()))
        .filter(|save| {
            name_in(save).is_some_and(|it| it.eq_ignore_ascii_case(&own) || shares_text(save))
        })
        .collect();
    strays.sort_by_cached_key(|save| fs::metadata(save).and_then(|it| it.modified()).ok());
    let command =
        |save: &Path| format!("  liveling import \"{}\" \"{}\"", world.display(), save.display());
    let commands: Vec<_> = strays.iter().rev().map(|save| command(save)).collect();
    if !commands.is_empty() {
        note(&format!(
            "{} has no save from this place. If it was moved or renamed, stop it and bring its old \
             save over (the latest is first):\n{}",
            rules.title(),
            commands.join("\n")
        ));
    }
}
