//! Vectors at a byte for each dimension, and their cache on disk, which all workspaces share.

use rusqlite::Connection;

use super::Source;
use crate::base::home;
use crate::store::sqlite;
use crate::text::ContentHash;

const FORMATS: &[&str] = &["CREATE TABLE vectors (text TEXT PRIMARY KEY, vector BLOB NOT NULL) WITHOUT ROWID"];

pub struct Vector {
    values: Box<[i8]>,
    length: f32,
}

fn dot(a: &[i8], b: &[i8]) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32
}

impl Vector {
    pub fn of(values: &[f32]) -> Vector {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Vector::of_bytes(values.iter().map(|value| (value / largest * 127.0).round() as i8).collect())
    }

    fn of_bytes(values: Box<[i8]>) -> Vector {
        Vector { length: dot(&values, &values).sqrt().max(1.0), values }
    }

    pub fn cosine(&self, other: &Vector) -> f32 {
        dot(&self.values, &other.values) / (self.length * other.length)
    }
}

/// A cache that cannot be used costs time and nothing else, so its errors are only logged.
pub struct VectorCache(Option<Connection>);

impl VectorCache {
    pub fn open(source: &Source) -> VectorCache {
        let model = ContentHash::of(format!("{:?}", source.weights));
        let path = home::cache_dir().join("vectors").join(format!("{model}.db"));
        let opened = sqlite::open(&path, FORMATS).inspect_err(|refusal| tracing::warn!("{}", refusal.message));
        VectorCache(opened.ok())
    }

    pub fn get(&self, text: ContentHash) -> Option<Vector> {
        let mut select = self.0.as_ref()?.prepare_cached("SELECT vector FROM vectors WHERE text = ?").ok()?;
        let bytes: Vec<u8> = select.query_row([text.to_string()], |row| row.get(0)).ok()?;
        Some(Vector::of_bytes(bytes.into_iter().map(u8::cast_signed).collect()))
    }

    pub fn put(&mut self, vectors: &[(ContentHash, Vector)]) {
        let Some(connection) = &mut self.0 else { return };
        let written = connection.transaction().and_then(|transaction| {
            for (text, vector) in vectors {
                let bytes: Vec<u8> = vector.values.iter().map(|value| value.cast_unsigned()).collect();
                transaction.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?)", (text.to_string(), bytes))?;
            }
            transaction.commit()
        });
        if let Err(error) = written {
            tracing::warn!("vectors were not cached: {error}");
        }
    }
}
