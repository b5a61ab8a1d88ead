//! Opens a save's SQLite file, after making sure that it is one, is whole, and is nobody else's.

use crate::cli::Outcome;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs};

/// SQLite's `application_id` of every save.
pub(super) const APPLICATION: i32 = i32::from_be_bytes(*b"LIVL");
/// SQLite's `user_version`. It rises when an earlier release could no longer use the tables.
pub(super) const VERSION: i32 = 1;

pub(super) const MAGIC: &[u8] = b"SQLite format 3\0";
const HEADER: usize = 100;

/// What can be wrong with a save.
#[derive(Debug)]
pub(super) enum Fault {
    Foreign,
    Newer(i32),
    Damaged(String),
    Sqlite(rusqlite::Error),
    Io(std::io::Error),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

impl Fault {
    /// The message for the user: the cause, and what to do.
    pub fn about(self, path: &Path) -> String {
        let file = path.display();
        let damaged = |why: &dyn fmt::Display| {
            let backup = super::backups::newest(path).map(|backup| {
                format!(". To go back to its last backup, copy {} over it", backup.display())
            });
            format!(
                "{file} is damaged ({why}), and was left as it is{}",
                backup.unwrap_or_default()
            )
        };
        match self {
            Self::Foreign => format!("{file} is not a liveling save, and was left as it is"),
            Self::Newer(version) => format!(
                "{file} is from a newer version of liveling (its format is {version}, and this one \
                 reads up to {VERSION}): update liveling to open it"
            ),
            Self::Damaged(why) => damaged(&why),
            Self::Io(error) => format!("cannot open {file}: {error}"),
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                    format!("{file} is in use by another process: stop that first, or use a copy")
                }
                Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => format!(
                    "cannot write {file}: the disk is full or failing, or the file is at a size \
                     limit ({error}). It still holds all that was saved before"
                ),
                Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                    format!("cannot write {file}: it and its folder must exist and be writable")
                }
                _ => damaged(&error),
            },
        }
    }
}

pub(super) struct Database {
    pub path: PathBuf,
    pub sql: Connection,
    /// Whether it has no tables yet.
    pub is_new: bool,
}

impl Database {
    /// With `write` it is created if need be, and shuts out every other process until dropped.
    /// The lock is the system's, so it ends with the process however that ends.
    pub fn open(path: &Path, write: bool) -> Outcome<Self> {
        Ok(Self::connect(path, write).map_err(|fault| fault.about(path))?)
    }

    fn connect(path: &Path, write: bool) -> Result<Self, Fault> {
        let exists = match inspect(path) {
            Err(Fault::Io(error)) if write && error.kind() == ErrorKind::NotFound => false,
            other => other.map(|()| true)?,
        };
        // Even a reader may have to undo the half-made write of a process that was killed.
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, write);
        // SQLite gives some relative names a meaning, such as `:memory:`.
        let sql = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
        sql.busy_timeout(Duration::ZERO)?;
        // A save may be a stranger's bug report, so nothing in it gets to run.
        sql.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
        sql.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
        sql.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        // On macOS a plain sync leaves the data in the drive's cache, which a power cut empties.
        sql.pragma_update(None, "fullfsync", true)?;
        // With a rollback journal, and not a write-ahead log, the one file holds every commit.
        sql.execute_batch(match write {
            true => "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = EXTRA; BEGIN EXCLUSIVE",
            false => "BEGIN",
        })?;
        let number = |name| sql.pragma_query_one::<i64>(None, name);
        let is_new = number("application_id")? == 0;
        if !is_new {
            check(&sql, path, number("page_count")? * number("page_size")?)?;
        } else if exists && (!write || super::backups::newest(path).is_some()) {
            return Err(Fault::Damaged("it is empty".into()));
        }
        if write {
            sql.execute_batch("ROLLBACK")?;
        }
        Ok(Self { path: path.into(), sql, is_new })
    }

    /// Does all of `work` and waits for the disk, or does none of it.
    pub fn write(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Outcome {
        let written = self.sql.transaction().and_then(|change| {
            work(&change)?;
            change.commit()
        });
        written.map_err(|error| Fault::from(error).about(&self.path))?;
        self.is_new = false;
        Ok(())
    }

    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Outcome<T> {
        Ok(work(&self.sql).map_err(|fault| fault.about(&self.path))?)
    }
}

/// Whether it is a file of SQLite's, as saves and backups are.
pub fn is_database(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    let mut read = || fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    path.is_file() && read().is_ok() && start[..] == *MAGIC
}

/// Reads the header without SQLite, which might write to a database just by opening it.
fn inspect(path: &Path) -> Result<(), Fault> {
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::Foreign);
    }
    let mut header = Vec::new();
    fs::File::open(path)?.take(HEADER as u64).read_to_end(&mut header)?;
    let number = |at: usize| i32::from_be_bytes([0, 1, 2, 3].map(|byte| header[at + byte]));
    match header.len() {
        0 => Ok(()),
        length if !header.starts_with(&MAGIC[..length.min(MAGIC.len())]) => Err(Fault::Foreign),
        1..HEADER => Err(Fault::Damaged("it is cut short".into())),
        _ => match (number(68), number(60)) {
            (APPLICATION, 1..=VERSION) => Ok(()),
            (APPLICATION, ..1) => Err(Fault::Damaged("it has no format version".into())),
            (APPLICATION, version) => Err(Fault::Newer(version)),
            _ => Err(Fault::Foreign),
        },
    }
}

fn check(sql: &Connection, path: &Path, length: i64) -> Result<(), Fault> {
    // SQLite would read the missing end of a last page as zeros.
    if fs::metadata(path)?.len() < length.unsigned_abs() {
        return Err(Fault::Damaged("it is cut short".into()));
    }
    match sql.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        _ => Err(Fault::Damaged("its pages do not fit together".into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_waits_for_the_drive_itself() {
        let folder = tempfile::tempdir().unwrap();
        let Database { sql, .. } = Database::open(&folder.path().join("a.save"), true).unwrap();
        let number = |name| sql.pragma_query_one::<i64>(None, name).unwrap();
        assert_eq!((number("fullfsync"), number("synchronous")), (1, 3));
    }
}
