//! The files that a compiler would see when it compiles one file.

use std::cell::OnceCell;
use std::hash::Hash;

use super::memo::Memo;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::syntax::is_standard_header;
use crate::model::{FileId, Interned};

/// How far a lookup looks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reach {
    /// What is declared before the use, in the file or in what it includes. A table sees what its
    /// includers do.
    Strict,
    /// Also what is declared later, or by a file that includes this header.
    Lenient,
}

pub struct Sight<'a> {
    program: &'a CppProgram,
    file: FileId,
    strict: OnceCell<&'a [FileId]>,
    lenient: OnceCell<&'a [FileId]>,
    optional_headers: OnceCell<Vec<FileId>>,
    declarer_counts: Memo<Interned, usize>,
}

impl<'a> Sight<'a> {
    pub fn new(program: &'a CppProgram, file: FileId) -> Sight<'a> {
        let (strict, lenient, optional_headers, declarer_counts) = Default::default();
        Sight {
            program,
            file,
            strict,
            lenient,
            optional_headers,
            declarer_counts,
        }
    }

    /// Sorted, and with their names published.
    pub fn files(&self, reach: Reach) -> &'a [FileId] {
        let includes = &self.program.includes;
        let published = |files: &'a [FileId]| {
            self.program.scopes.publish(files);
            files
        };
        let readers = || self.program.macros.readers(self.file);
        match reach {
            Reach::Strict => self.strict.get_or_init(|| {
                published(if self.is_table() {
                    &readers().visible
                } else {
                    includes.visible(self.file)
                })
            }),
            Reach::Lenient => self.lenient.get_or_init(|| {
                published(if readers().includers.is_empty() {
                    includes.visible_from_hosts(self.file)
                } else {
                    &readers().visible
                })
            }),
        }
    }

    pub fn is_table(&self) -> bool {
        let mut inclusions = self.program.macros.inclusions_of(self.file);
        inclusions.next().is_some()
    }

    /// The items in sight that may declare a name outside classes.
    pub fn declarers(&self, word: Interned, reach: Reach) -> Vec<ItemRef<'a>> {
        self.program.scopes.declarers(word, self.files(reach))
    }

    /// How many `declarers` and namespaces have a name.
    pub fn declarer_count(&self, word: Interned) -> usize {
        self.declarer_counts.get_or(word, || {
            self.program
                .scopes
                .declarer_count(word, self.files(Reach::Strict))
        })
    }

    /// True for a header that only some builds include, in a project that has a standard library.
    pub fn is_optional(&self, header: FileId) -> bool {
        let find = || {
            let (includes, visible) = (&self.program.includes, self.files(Reach::Strict));
            let mut written = visible.iter().flat_map(|&file| includes.of(file));
            if !written
                .any(|(include, targets)| targets.is_empty() && is_standard_header(&include.path))
            {
                return Vec::new();
            }
            let certain = includes.always_included(self.file);
            visible
                .iter()
                .copied()
                .filter(|file| !certain.contains(file))
                .collect()
        };
        self.optional_headers
            .get_or_init(find)
            .binary_search(&header)
            .is_ok()
    }
}
