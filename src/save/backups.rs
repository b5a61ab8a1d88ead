//! Copies of a save, beside it. Each is a save like any other.

use super::database::{Database, Fault};
use crate::cli::{Outcome, note};
use std::fs;
use std::path::{Path, PathBuf};

/// How many days' backups are kept.
const KEPT: usize = 5;
const ENDING: &str = ".backup";

fn beside(save: &Path, suffix: &str) -> PathBuf {
    let mut name = save.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The backups whose names have this shape, with 0 for each digit. Oldest first.
fn shaped(save: &Path, wanted: &str) -> Vec<PathBuf> {
    let folder = Path::new(".").join(save.parent().unwrap_or(save));
    let own = format!("{}.", save.file_name().unwrap_or_default().to_string_lossy());
    let backup = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let day = name.strip_prefix(&own)?.strip_suffix(ENDING)?;
        let shape = day.chars().map(|letter| if letter.is_ascii_digit() { '0' } else { letter });
        shape.eq(wanted.chars()).then(|| beside(save, &format!(".{day}{ENDING}")))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut backups: Vec<_> = entries.filter_map(backup).collect();
    backups.sort();
    backups
}

fn daily_ones(save: &Path) -> Vec<PathBuf> {
    shaped(save, "0000-00-00")
}

/// Refuses to start anew where a save has gone missing, since its backups would be rotated away.
pub fn check_not_lost(save: &Path) -> Outcome {
    let file = save.display();
    if save.exists() {
        return Ok(());
    }
    if let Some(backup) = newest(save) {
        return Err(format!(
            "{file} is missing, but its backups are there. To go on from the last, copy {} to \
             {file}. To start anew, move the backups away",
            backup.display()
        )
        .into());
    }
    if let Some(backup) = shaped(save, "before-0000-00-00-000000").pop() {
        note(&format!("{file} starts anew. An earlier world is kept in {}.", backup.display()));
    }
    Ok(())
}

pub(super) fn newest(save: &Path) -> Option<PathBuf> {
    daily_ones(save).pop()
}

impl Database {
    /// Makes today's backup if there is none yet, and removes the oldest beyond a few.
    pub(super) fn back_up_daily(&self) -> Outcome {
        let today = beside(&self.path, &format!(".{}{ENDING}", self.now("%Y-%m-%d")?));
        if !today.exists() {
            self.copy_to(&today)?;
            // Those of later dates come from a clock that was wrong, then or now, and push none out.
            let earlier = daily_ones(&self.path).into_iter().filter(|backup| *backup < today);
            earlier.rev().skip(KEPT - 1).try_for_each(fs::remove_file)?;
        }
        Ok(())
    }

    /// Makes a backup that is never removed, and gives its path.
    pub(super) fn back_up_for_good(&self) -> Outcome<PathBuf> {
        let stamp = format!(".before-{}", self.now("%Y-%m-%d-%H%M%S")?);
        let mut path = beside(&self.path, &format!("{stamp}{ENDING}"));
        for number in 2.. {
            if !path.exists() {
                break;
            }
            path = beside(&self.path, &format!("{stamp}-{number}{ENDING}"));
        }
        self.copy_to(&path).map(|()| path)
    }

    fn now(&self, format: &str) -> Outcome<String> {
        let query = "SELECT strftime(?, 'now', 'localtime')";
        self.read(|sql| Ok(sql.query_one(query, [format], |row| row.get(0))?))
    }

    /// The copy gets its name only once it is whole.
    fn copy_to(&self, path: &Path) -> Outcome {
        let part = std::path::absolute(beside(&self.path, &format!("{ENDING}.part")))?;
        fs::remove_file(&part).ok();
        let copy = || -> Result<(), Fault> {
            self.sql
                .execute("VACUUM INTO CAST(? AS TEXT)", [part.as_os_str().as_encoded_bytes()])?;
            Ok(fs::rename(&part, path)?)
        };
        let copied = copy().inspect_err(|_| drop(fs::remove_file(&part)));
        Ok(copied.map_err(|fault| fault.about(path))?)
    }
}
