//! The SQLite database behind the cache. Each shelf is a ring of bytes that drops its oldest rows.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Result, TransactionBehavior, params};

use super::Shelf;

/// How long to wait for another process to finish writing.
const PATIENCE: Duration = Duration::from_secs(2);

const PAGE_BYTES: usize = 8192;

/// What a row takes besides its value.
const ROW_OVERHEAD: usize = 64;

pub struct Row {
    pub shelf: Shelf,
    pub key: i64,
    /// `None` deletes the row.
    pub value: Option<Vec<u8>>,
}

impl Row {
    /// With the room that it leaves unused in its page, on average.
    pub fn size(&self) -> u64 {
        self.value.as_ref().map_or(0, |value| {
            (value.len() + value.len().min(PAGE_BYTES) / 2 + ROW_OVERHEAD) as u64
        })
    }
}

pub struct Store(Connection);

impl Store {
    pub fn open(path: &Path) -> Result<Store> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(PATIENCE)?;
        // Nothing is worth a wait for the disk: checksums catch what a power cut leaves.
        connection.execute_batch(
            "PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; \
             PRAGMA cache_size = -512; PRAGMA journal_size_limit = 16777216",
        )?;
        // It counts the tables, so that a database of an earlier release gets those that it lacks.
        let version: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version < Shelf::ALL.len() as i64 {
            let tables = Shelf::ALL.map(|shelf| {
                // `end` is the row's position in the ring: the size of all that was ever written up
                // to it.
                format!(
                    "CREATE TABLE IF NOT EXISTS {shelf:?} (end INTEGER PRIMARY KEY, key INTEGER UNIQUE, value BLOB);"
                )
            });
            let (count, tables) = (tables.len(), tables.concat());
            connection.execute_batch(&format!(
                "PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {tables} PRAGMA user_version = {count}; COMMIT"
            ))?;
        }
        Ok(Store(connection))
    }

    pub fn get(&self, shelf: Shelf, key: i64) -> Result<Option<Vec<u8>>> {
        let mut select = self
            .0
            .prepare_cached(&format!("SELECT value FROM {shelf:?} WHERE key = ?"))?;
        select.query_row([key], |row| row.get(0)).optional()
    }

    /// Newest first.
    pub fn all(&self, shelf: Shelf) -> Result<Vec<(i64, Vec<u8>)>> {
        let mut select = self.0.prepare(&format!(
            "SELECT key, value FROM {shelf:?} ORDER BY end DESC"
        ))?;
        select
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect()
    }

    pub fn write(&self, rows: &[Row], capacity: u64) -> Result<()> {
        let transaction =
            rusqlite::Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?;
        for shelf in Shelf::ALL
            .into_iter()
            .filter(|&shelf| rows.iter().any(|row| row.shelf == shelf))
        {
            let rows = rows.iter().filter(|row| row.shelf == shelf);
            let mut end: i64 = transaction.query_row(
                &format!("SELECT ifnull(max(end), 0) FROM {shelf:?}"),
                [],
                |row| row.get(0),
            )?;
            // Room is made first, so that the file does not grow past its bound even for a moment.
            let start = end + rows.clone().map(Row::size).sum::<u64>() as i64
                - shelf.share(capacity) as i64;
            transaction.execute(&format!("DELETE FROM {shelf:?} WHERE end <= ?"), [start])?;
            let mut insert =
                transaction.prepare(&format!("REPLACE INTO {shelf:?} VALUES (?, ?, ?)"))?;
            for row in rows {
                end += row.size() as i64;
                match &row.value {
                    Some(value) => insert.execute(params![end, row.key, value])?,
                    None => transaction
                        .execute(&format!("DELETE FROM {shelf:?} WHERE key = ?"), [row.key])?,
                };
            }
        }
        transaction.commit()
    }
}
