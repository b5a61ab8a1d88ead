//! The table of idempotency keys. It is made with its first row, so a save need not have it.

use super::tables::Tables;
use crate::cli::Outcome;
use liveling_host::{Applied, MOST_APPLIED};
use rusqlite::Connection;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS applied (serial INTEGER PRIMARY KEY, \
    key INTEGER NOT NULL, newcomer INTEGER)";

impl Tables {
    /// Oldest first.
    pub(super) fn applied(&self) -> Outcome<Vec<Applied>> {
        self.0.read(|sql| {
            if !sql.table_exists(None, "applied")? {
                return Ok(Vec::new());
            }
            let mut query = sql.prepare("SELECT key, newcomer FROM applied ORDER BY serial")?;
            let rows = query.query_map([], |row| {
                Ok(Applied { key: row.get::<_, i64>(0)?.cast_unsigned(), newcomer: row.get(1)? })
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }
}

pub(super) fn write(sql: &Connection, applied: &[Applied]) -> rusqlite::Result<()> {
    if applied.is_empty() {
        return Ok(());
    }
    sql.execute_batch(SCHEMA)?;
    let mut insert = sql.prepare("INSERT INTO applied VALUES (NULL, ?, ?)")?;
    for Applied { key, newcomer } in applied {
        insert.execute((key.cast_signed(), newcomer))?;
    }
    let oldest = "DELETE FROM applied WHERE serial <= (SELECT max(serial) FROM applied) - ?";
    sql.execute(oldest, [MOST_APPLIED]).map(drop)
}
