//! Finds the occurrences of a word, and what each one means.

use std::sync::Arc;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::pattern::Pattern;
use crate::index::is_word_byte;
use crate::index::{FileId, Index, ItemRef, Site, Skipped, join};
use crate::lang::{Base, Interned, ItemKind, Kind, Problem, Span, Wants};
use crate::progress;
use crate::resolve::{Answer, Entity, Parent, Resolver, SymbolId, Use, with_resolver};

/// A symbol, with the place of one of its definitions or declarations.
#[derive(Clone)]
pub struct Named {
    pub id: SymbolId,
    pub name: Arc<str>,
    pub kind: Kind,
    pub site: Site,
    /// The last part of its name.
    pub(super) word: Interned,
    pub(super) local: bool,
    pub(super) is_member: bool,
    pub(super) is_file_local: bool,
}

pub(super) struct Occurrence {
    pub file: FileId,
    /// The word, or the name of the macro that makes it.
    pub span: Span,
    pub word: Interned,
    pub meaning: Meaning,
    /// The symbol whose definition holds a use.
    pub within: Option<Arc<str>>,
}

pub(super) enum Meaning {
    Declares {
        symbol: Named,
        is_definition: bool,
        generated: bool,
    },
    /// One symbol, or the candidates.
    Refers(SmallVec<[Named; 1]>),
    Unresolved {
        doubt: Doubt,
        spelled: String,
    },
}

/// What a use with no target could still be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    /// It is outside the snapshot.
    Nothing,
    /// It follows an object of unknown type.
    Member,
    /// No declaration is in sight, but one may be in a header that was not found.
    Global,
    /// As `Global`, after `struct` in a header.
    Tag,
    Anything,
}

/// A class and its base, or a method and the one that it overrides.
pub(super) struct Inheritance {
    pub heir: Named,
    pub base: Named,
}

#[derive(Default)]
pub(super) struct Scan {
    pub occurrences: Vec<Occurrence>,
    pub inheritances: Vec<Inheritance>,
    /// The macros whose bodies may declare the word.
    pub generators: Vec<Interned>,
    pub skipped: Vec<Skipped>,
}

impl Named {
    pub(super) fn of<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> Named {
        let (symbol, decl) = (resolver.symbol(entity), entity.decl());
        Named {
            id: symbol.id,
            name: symbol.name.into(),
            kind: symbol.kind,
            site: entity.site(),
            word: decl.name,
            local: decl.local,
            is_member: !matches!(symbol.kind, Kind::Macro | Kind::Enumerator)
                && matches!(resolver.parent(entity), Parent::Type(_) | Parent::Foreign),
            is_file_local: symbol.is_file_local,
        }
    }
}

impl Occurrence {
    pub fn symbols(&self) -> &[Named] {
        match &self.meaning {
            Meaning::Declares { symbol, .. } => std::slice::from_ref(symbol),
            Meaning::Refers(targets) => targets,
            Meaning::Unresolved { .. } => &[],
        }
    }

    pub fn defined(&self) -> Option<&Named> {
        match &self.meaning {
            Meaning::Declares { symbol, is_definition: true, .. } => Some(symbol),
            _ => None,
        }
    }

    /// True if it has no known target, but could mean this symbol.
    pub fn may_mean(&self, index: &Index, symbol: &Named) -> bool {
        let Meaning::Unresolved { doubt, .. } = self.meaning else { return false };
        let is_in_reach = || !symbol.is_file_local || index.path(self.file) == &*symbol.site.path;
        self.word == symbol.word
            && !symbol.local
            && match doubt {
                Doubt::Nothing => false,
                Doubt::Member => symbol.is_member && (index.is_header(self.file) || is_in_reach()),
                Doubt::Global => !symbol.is_member && is_in_reach(),
                Doubt::Tag => symbol.kind.is_tag(),
                Doubt::Anything => index.is_header(self.file) || is_in_reach(),
            }
    }
}

impl Scan {
    /// The occurrences of a pattern's last part in some files, on all cores.
    pub fn of(index: &Index, pattern: &Pattern, files: &[FileId]) -> Scan {
        let search = pattern.search(index, files);
        let mut scan = Scan::of_items(index, pattern, &search.found, |file| pattern.items(index, file));
        scan.skipped.extend(search.unreadable.iter().filter_map(|&file| index.skipped(file, &[])));
        scan
    }

    pub fn of_items<'i>(
        index: &'i Index,
        pattern: &Pattern,
        files: &[FileId],
        items: impl Fn(FileId) -> Vec<ItemRef<'i>> + Sync,
    ) -> Scan {
        let scan_file = |&file: &FileId| {
            let ids: Vec<_> = items(file).iter().map(|item| item.id).collect();
            let (mut scan, mut problems) = (Scan::default(), Vec::new());
            with_resolver(index, file, |resolver| {
                let Ok(part) = resolver.index.read(file) else { return };
                problems.extend(ids.iter().filter_map(|&id| scan.add_item(resolver, pattern, part.item(id))));
            });
            scan.skipped.extend(index.skipped(file, &problems).filter(|_| !scan.occurrences.is_empty()));
            scan
        };
        progress::plan(files.len());
        let scans: Vec<Scan> =
            files.par_iter().with_max_len(1).map(|file| progress::step(|| scan_file(file))).collect();
        Scan::default().with(scans)
    }

    /// All that several scans found, each occurrence once and in the order of the files.
    pub fn with(mut self, others: impl IntoIterator<Item = Scan>) -> Scan {
        for other in others {
            self.occurrences.extend(other.occurrences);
            self.inheritances.extend(other.inheritances);
            self.generators.extend(other.generators);
            self.skipped.extend(other.skipped);
        }
        let key = |found: &Occurrence| {
            let declared = matches!(found.meaning, Meaning::Declares { .. }).then(|| found.symbols()[0].id);
            (found.file, found.span.start, declared)
        };
        self.occurrences.sort_by_key(key);
        self.occurrences.dedup_by_key(|found| key(found));
        self.skipped.sort();
        self.skipped.dedup_by(|one, other| one.path == other.path);
        self
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Named> {
        self.occurrences.iter().flat_map(Occurrence::symbols)
    }

    fn add_item<'a>(&mut self, resolver: &Resolver<'a>, pattern: &Pattern, item: ItemRef<'a>) -> Option<Problem> {
        let found = resolver.occurrences(item);
        let is_macro = matches!(item.get().kind, ItemKind::Macro { .. });
        for &entity in &found.declared {
            let (decl, is_wanted) = (entity.decl(), pattern.matches_word(&entity.decl().name));
            if is_wanted {
                self.add_declared(resolver, entity);
                self.generators
                    .extend((is_macro && decl.local && decl.kind != Kind::Parameter).then_some(item.get().name));
            }
            let bases = match decl.kind {
                Kind::Function if is_wanted => resolver.overridden(entity).methods,
                _ if !decl.bases.is_empty() => resolver.direct_bases(entity),
                _ => Vec::new(),
            };
            let inheritance = |base| Inheritance { heir: Named::of(resolver, entity), base: Named::of(resolver, base) };
            self.inheritances.extend(bases.into_iter().map(inheritance));
        }
        for &used in found.uses.iter().filter(|used| pattern.matches_word(&used.name.word)) {
            let answer = resolver.answer(used);
            let targets = answer.targets().iter().filter(|target| target.file() != resolver.index.standard_library());
            // A name that a macro pastes together is written nowhere, so its uses are the way to it.
            targets.clone().filter(|target| target.is_generated()).for_each(|&made| self.add_declared(resolver, made));
            let is_undeclared = used.name.base == Base::Plain && targets.clone().all(|target| target.is_generated());
            self.generators.extend((is_macro && is_undeclared).then_some(item.get().name));
            let meaning = match answer {
                Answer::One(_) | Answer::Candidates(_) => {
                    Meaning::Refers(targets.map(|&target| Named::of(resolver, target)).collect())
                }
                _ => Meaning::Unresolved { doubt: doubt(resolver.index, used, answer), spelled: spelled(used) },
            };
            let within = resolver
                .declaration_around(item, &found.declared, used.at)
                .map(|holder| resolver.symbol(holder).name.into());
            let (word, span) = (used.name.word, span_at(item, used.at, &used.name.word));
            self.occurrences.push(Occurrence { file: item.part.file, span, word, meaning, within });
        }
        found.problem
    }

    fn add_declared<'a>(&mut self, resolver: &Resolver<'a>, entity: Entity<'a>) {
        let (symbol, word) = (Named::of(resolver, entity), entity.decl().name);
        self.occurrences.push(Occurrence {
            file: entity.file(),
            span: span_at(entity.unit.item, entity.offset(), &word),
            word,
            meaning: Meaning::Declares {
                symbol,
                is_definition: resolver.defines(entity),
                generated: entity.is_generated(),
            },
            within: None,
        });
    }
}

/// The name at an offset of the item's file, or the word that stands for it there.
fn span_at(item: ItemRef, at: u32, name: &str) -> Span {
    let rest = item.part.file_facts().text.bytes().get(at as usize..).unwrap_or_default();
    let length = match rest.strip_prefix(name.as_bytes()) {
        Some(after) if after.first().is_none_or(|&next| !is_word_byte(next)) => name.len(),
        _ if matches!(rest, [b'@' | b'%', b'"', ..]) => rest[2..].iter().take_while(|&&byte| byte != b'"').count() + 3,
        _ => rest.iter().take_while(|&&byte| is_word_byte(byte)).count().max(1),
    };
    Span::new(at, at + length as u32)
}

fn doubt(index: &Index, used: Use, answer: Answer) -> Doubt {
    match (answer, used.name.base) {
        (Answer::Outside, _) => Doubt::Nothing,
        (Answer::Unknown, Base::Dot(_) | Base::Arrow(_) | Base::Initialiser) => Doubt::Member,
        (Answer::Unknown, _) => Doubt::Anything,
        _ if used.name.wants == Wants::Tag && index.is_header(used.unit.file()) => Doubt::Tag,
        // A macro's body is looked up where the macro is used.
        _ if used.unit.is_macro() => Doubt::Anything,
        (_, Base::Plain | Base::Global) => Doubt::Global,
        _ => Doubt::Nothing,
    }
}

/// A use with the qualifiers that are written before it.
fn spelled(used: Use) -> String {
    let parts = std::iter::successors(Some(used.name), |name| match name.base {
        Base::Qualified(outer) => used.unit.syntax.name(outer),
        _ => None,
    });
    parts.fold(String::new(), |inner, name| join(&name.word, &inner))
}
