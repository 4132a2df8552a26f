//! A value for each file, made when it is first asked for.

use std::sync::OnceLock;

use crate::model::FileId;

/// It costs little for the files that are never asked for, which are most.
pub struct PerFile<T>(Box<[OnceLock<Box<Page<T>>>]>);

type Page<T> = [OnceLock<Box<T>>; PAGE];

const PAGE: usize = 256;

impl<T> PerFile<T> {
    pub fn new(count: usize) -> PerFile<T> {
        PerFile((0..count.div_ceil(PAGE)).map(|_| OnceLock::new()).collect())
    }

    pub fn get(&self, file: FileId) -> Option<&T> {
        let page = self.0[file as usize / PAGE].get()?;
        page[file as usize % PAGE].get().map(Box::as_ref)
    }

    pub fn get_or_init(&self, file: FileId, make: impl FnOnce() -> T) -> &T {
        let empty = || Box::new([const { OnceLock::new() }; PAGE]);
        let page = self.0[file as usize / PAGE].get_or_init(empty);
        page[file as usize % PAGE].get_or_init(|| Box::new(make()))
    }
}
