//! Visits the uses and declarations of some words.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::standing::Surroundings;
use crate::languages::cpp::names::last_part;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::resolve::{Entity, Resolver, Unit, Use, with_resolver};
use crate::languages::program::Program;
use crate::languages::rules::Change;
use crate::model::{Depth, FileId, Interned, Place, Words};

/// What `judge` makes of each use of the words in a file.
pub fn uses<T>(
    program: &CppProgram,
    file: FileId,
    words: &[Interned],
    judge: impl for<'a> Fn(&Surroundings<'_, 'a>, Use<'a>) -> Option<T>,
) -> Vec<T> {
    let words = Words::new(words);
    let judged = with_resolver(program, file, |resolver| {
        let judge_all = |item, depth| {
            let surroundings = Surroundings::new(resolver);
            let uses = resolver
                .mentions(item, depth)
                .uses
                .into_iter()
                .filter(|used| words.has(used.name.word));
            uses.filter_map(|used| judge(&surroundings, used))
                .collect_vec()
        };
        // An abridged parse is enough to clear a function. What is said against one rests on all of
        // it.
        let suspect = items_with(resolver.program, file, &words)
            .filter(|&item| !judge_all(item, Depth::Words(&words)).is_empty());
        suspect
            .flat_map(|item| judge_all(item, Depth::Whole))
            .collect()
    });
    program.files.finish_with(file);
    judged
}

/// What `judge` makes of each declaration of the words in a file, outside function bodies.
pub fn declarations<T>(
    program: &CppProgram,
    file: FileId,
    words: &[Interned],
    judge: impl for<'a> Fn(&Resolver<'a>, Entity<'a>) -> Option<T>,
) -> Vec<T> {
    with_resolver(program, file, |resolver| {
        let Some(part) = resolver.program.files.read(file) else {
            return Vec::new();
        };
        let makers: FxHashSet<&str> = words
            .iter()
            .filter_map(|word| Some(word.split_once('(')?.0))
            .collect();
        let words = Words::new(words);
        let is_wanted = |name: Interned| {
            words.has(name) || (name.contains(':') && words.has(last_part(&name).into()))
        };
        let names = part
            .facts
            .skeleton
            .names
            .iter()
            .filter(|&&(name, _)| is_wanted(name) || makers.contains(name.as_str()));
        let written = names.map(|&(_, id)| id).dedup().map(|id| part.item(id));
        let generated = items_with(resolver.program, file, &words)
            .flat_map(|item| resolver.program.macros.generated(item));
        let entities = written
            .chain(generated)
            .flat_map(|item| Unit::outline(item).entities());
        entities
            .filter(|entity| {
                entity.decl().is_symbol() && !entity.decl().local && is_wanted(entity.decl().name)
            })
            .filter_map(|entity| judge(resolver, entity))
            .collect()
    })
}

fn items_with<'a>(
    program: &'a CppProgram,
    file: FileId,
    words: &Words,
) -> impl Iterator<Item = ItemRef<'a>> + use<'a> {
    let ids = (program as &dyn Program).items_with(file, words);
    ids.into_iter()
        .filter_map(move |id| program.files.item(file, id))
}

pub fn place_of_use(used: &Use) -> Place {
    let part = used.unit.item.part;
    Place::new(
        &part.file_facts().text,
        part.site(used.name.at),
        used.name.word.len(),
    )
}

pub fn place_of(entity: Entity) -> Place {
    let (part, decl) = (entity.unit.item.part, entity.decl());
    let length = if part.written_at(decl.at).is_some() {
        decl.name.len()
    } else {
        1
    };
    Place::new(&part.file_facts().text, entity.site(), length)
}

/// Something about some words in the old version of a file, worked out when it is first needed.
pub struct OldFile<T> {
    new: FileId,
    words: Vec<Interned>,
    look: fn(&CppProgram, FileId, &[Interned]) -> T,
    found: OnceLock<T>,
}

impl<T: Default> OldFile<T> {
    pub fn new(
        new: FileId,
        words: &[Interned],
        look: fn(&CppProgram, FileId, &[Interned]) -> T,
    ) -> Self {
        OldFile {
            new,
            words: words.to_vec(),
            look,
            found: OnceLock::new(),
        }
    }

    pub fn get(&self, change: &Change) -> &T {
        self.found
            .get_or_init(|| match change.old_version(self.new) {
                Some(old) => (self.look)(change.old.downcast(), old, &self.words),
                None => T::default(),
            })
    }
}
