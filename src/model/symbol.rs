//! A thing that code can name, and the id that all its declarations share.

use std::hash::{BuildHasher, Hash};

use anyhow::Result;
use rustc_hash::FxBuildHasher;

use super::file::{FileId, LanguageName};
use super::interned::Interned;
use super::kind::Kind;
use super::name::{Form, Name};

/// A symbol, as one of its declarations shows it.
pub struct Symbol {
    pub id: SymbolId,
    pub name: Name,
    /// The word that the declaration gives it.
    pub word: Interned,
    pub kind: Kind,
    pub language: LanguageName,
    pub file: FileId,
    /// Where that word is written, or the macro that makes it.
    pub at: u32,
    pub is_definition: bool,
    pub is_generated: bool,
    /// It belongs to a function, a macro or a template.
    pub is_local: bool,
    /// It is reached through an object or a class.
    pub is_member: bool,
    /// Other files cannot link to it.
    pub is_file_local: bool,
    /// The language supplies it, and no file of the snapshot does.
    pub is_builtin: bool,
}

/// True for what is called with no use of its name.
pub fn is_called_implicitly(kind: Kind, name: &Name) -> bool {
    matches!(kind, Kind::Constructor | Kind::Destructor)
        || (kind.is_function() && name.form() == Form::Operator)
}

/// The same from whichever file of a snapshot it is asked for. It also stays the same between
/// snapshots while the symbol keeps its name and parameters and, if file-local, its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
pub struct SymbolId(u64);

/// Reports spell it in hexadecimal, and the cache keeps the number.
impl serde::Serialize for SymbolId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_u64(self.0);
        }
        let digits: [u8; 16] = std::array::from_fn(|nth| {
            b"0123456789abcdef"[(self.0 >> (60 - 4 * nth)) as usize % 16]
        });
        serializer.serialize_str(str::from_utf8(&digits).unwrap_or_default())
    }
}

impl SymbolId {
    pub fn of_namespace(name: &str) -> SymbolId {
        SymbolId::default().with(name)
    }

    /// The id of something inside this symbol, which `part` tells from its neighbours.
    pub fn with(self, part: impl Hash) -> SymbolId {
        // The multiplication and shift make up for how little FxHash mixes.
        let hash = FxBuildHasher
            .hash_one((self.0, part))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        SymbolId(hash ^ (hash >> 29))
    }
}
