//! What a change's snapshots hold of a word or a file. Each answer is worked out once.

use std::sync::Arc;

use dashmap::DashMap;
use itertools::Itertools;

use super::absence::{self, Absence, Lack};
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::{Parent, with_resolver};
use crate::languages::cpp::rules::standing::Surroundings;
use crate::languages::cpp::rules::{context, visit};
use crate::languages::cpp::syntax::ItemKind;
use crate::languages::rules::Change;
use crate::model::{Depth, FileId, Interned, Kind, Side, Sides, Site, Words};

/// A declaration of a word outside classes and functions.
pub struct Home {
    pub file: FileId,
    pub site: Site,
    pub name: String,
    pub is_conditional: bool,
    pub is_function: bool,
}

#[derive(Default)]
struct Memo {
    homes: DashMap<Interned, Arc<[Home]>>,
    unexplained: Sides<DashMap<FileId, Arc<[Absence]>>>,
    prefixed: DashMap<(FileId, Interned), usize>,
}

/// No lock is held while the work is done, as that may wait for other threads.
fn remembered<K: Eq + std::hash::Hash, V: Clone>(
    known: &DashMap<K, V>,
    key: K,
    work_out: impl FnOnce() -> V,
) -> V {
    let earlier = known.get(&key).map(|value| value.clone());
    earlier.unwrap_or_else(|| {
        let value = work_out();
        known.insert(key, value.clone());
        value
    })
}

/// Those anywhere in the new snapshot.
pub fn homes(change: &Change, word: &str) -> Arc<[Home]> {
    remembered(&change.memo::<Memo>().homes, word.into(), || {
        let sources = change.new.possible_sources();
        let holders = change.new.search(&Words::new([word]), sources).any().found;
        holders
            .into_iter()
            .flat_map(|file| homes_in(change.new.downcast(), file, word))
            .collect()
    })
}

/// The first use of each global name in a file that nothing known declares.
pub fn unexplained(change: &Change, side: Side, file: FileId) -> Arc<[Absence]> {
    let program = Sides::new(change.old, change.new)[side];
    remembered(&change.memo::<Memo>().unexplained[side], file, || {
        with_resolver(program.downcast(), file, |resolver| {
            let surroundings = Surroundings::new(resolver);
            let uses = resolver
                .program
                .files
                .items(file)
                .flat_map(|item| resolver.mentions(item, Depth::Whole).uses);
            // A macro may paste its argument into another name.
            let uses = uses.filter(|used| used.name.argument_of.is_none());
            let absences = uses
                .filter_map(|used| absence::of(&surroundings, used))
                .filter(|absence| absence.lack == Lack::Global);
            absences
                .unique_by(|absence| (absence.name.clone(), absence.openness))
                .collect()
        })
    })
}

/// How many global names with a prefix every build of a new file sees.
pub fn names_with_prefix(change: &Change, file: FileId, prefix: &str) -> usize {
    let program: &CppProgram = change.new.downcast();
    remembered(
        &change.memo::<Memo>().prefixed,
        (file, prefix.into()),
        || {
            let mut names = Vec::new();
            for part in program
                .includes
                .visible(file)
                .iter()
                .filter_map(|&seen| program.files.part(seen))
            {
                let skeleton = &part.facts.skeleton;
                for &(name, id) in &skeleton.names {
                    if name.starts_with(prefix)
                        && !name.contains('(')
                        && !part.item(id).is_conditional()
                        && program.files.class_around(part.item(id)).is_none()
                    {
                        names.push(name);
                    }
                }
            }
            names.into_iter().unique().count()
        },
    )
}

fn homes_in(program: &CppProgram, file: FileId, word: &str) -> Vec<Home> {
    let mut homes = visit::declarations(program, file, &[word.into()], |resolver, entity| {
        let is_global = entity.decl().kind == Kind::Enumerator
            || matches!(resolver.parent(entity), Parent::Namespace(_));
        is_global.then(|| Home {
            file,
            site: entity.site(),
            name: resolver.symbol(entity).name.to_owned(),
            is_function: entity.decl().kind == Kind::Function,
            is_conditional: context::is_conditional(entity.unit, entity.decl().at),
        })
    });
    for item in program
        .files
        .items(file)
        .filter(|item| matches!(item.get().kind, ItemKind::Macro { .. }) && item.get().name == word)
    {
        let at = item.get().span.start;
        homes.push(Home {
            file,
            site: item.part.site(at),
            name: word.to_owned(),
            is_function: false,
            is_conditional: item.is_conditional(),
        });
    }
    homes
}
