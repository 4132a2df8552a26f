//! Questions about one snapshot.

mod rows;

pub use rows::{Role, Row, rows};
