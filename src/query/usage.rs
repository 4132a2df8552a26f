//! Counts what the files of a snapshot define, and all that they use or may use.

use std::hash::BuildHasher;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Scope;
use crate::languages::Codebase;
use crate::model::{
    Certainty, Declaration, Depth, Detail, FileId, Filter, Interned, ItemId, Kind, Occurrences,
    Skipped, Symbol, SymbolId, TokenKind,
};

/// A hash of a qualified name, with the file if it is local to one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Namesakes(u64);

impl Namesakes {
    fn of(symbol: &Symbol) -> Namesakes {
        // A source file's macro reaches into the headers that it includes.
        let file = (symbol.is_file_local && symbol.kind != Kind::Macro).then_some(symbol.file);
        Namesakes(FxBuildHasher.hash_one((&symbol.name, file)))
    }
}

/// Less than a `Symbol`, as a kernel has millions.
pub(super) struct Definition {
    pub id: SymbolId,
    namesakes: Namesakes,
    pub name: Interned,
    pub word: Interned,
    pub kind: Kind,
    pub file: FileId,
    /// Its line and column.
    pub position: (u32, u32),
    pub is_member: bool,
    /// It is a test or an entry point.
    pub is_entry: bool,
}

/// What some files define and use.
#[derive(Default)]
pub(super) struct Usage {
    defined: Vec<Definition>,
    /// Referred to, perhaps referred to, or in no need of a reference.
    in_use: FxHashSet<SymbolId>,
    /// Which overload or alternative a use means is less sure than its name, so it counts for all
    /// of them.
    names_in_use: FxHashSet<Namesakes>,
    pub public: FxHashSet<SymbolId>,
    pub placeholders: FxHashSet<SymbolId>,
    /// The classes that are arguments of templates outside the snapshot, which may call any public
    /// method.
    lent: FxHashSet<SymbolId>,
    /// The class of each public method.
    classes: FxHashMap<SymbolId, SymbolId>,
    /// The words that may mean any symbol of their name.
    unsure: FxHashSet<Interned>,
    declared_words: FxHashSet<Interned>,
    /// The macros in use. Where a build lacks one, its uses mean a function of that word.
    used_macros: FxHashSet<Interned>,
    /// The words of code, any of which a macro may paste to a prefix or a suffix.
    words: FxHashSet<Interned>,
    prefixes: FxHashSet<&'static str>,
    suffixes: FxHashSet<&'static str>,
    pub skipped: Vec<Skipped>,
}

impl Usage {
    pub fn of(
        codebase: &Codebase,
        file: FileId,
        scope: &Scope,
        is_public: bool,
        is_entry: &impl Fn(&Symbol) -> bool,
    ) -> Usage {
        let program = codebase.program(file);
        let (mut usage, mut problems, mut understood) =
            (Usage::default(), Vec::new(), FxHashSet::default());
        // A file that is no source file, such as a list for an X-macro, means something only where
        // it is included.
        let count = if codebase.is_source(file) {
            program.items(file).len()
        } else {
            0
        };
        for found in program.occurrences(
            file,
            &Filter::new(0..count as ItemId, Depth::Whole, Detail::Usage),
        ) {
            problems.extend(found.problem);
            for declaration in &found.declarations {
                let symbol = &declaration.symbol;
                if !symbol.is_generated {
                    understood.insert(symbol.at);
                }
                if symbol.is_local {
                    continue;
                }
                usage.add_declaration(declaration, is_public);
                let is_asked_for = scope.holds(symbol.file) && scope.allows(symbol.kind);
                if is_asked_for && symbol.is_definition && !declaration.exposure.needs_no_reference
                {
                    usage.defined.push(Definition {
                        id: symbol.id,
                        namesakes: Namesakes::of(symbol),
                        name: Interned::new(&symbol.name),
                        word: symbol.word,
                        kind: symbol.kind,
                        file: symbol.file,
                        position: codebase.position(symbol.file, symbol.at),
                        is_member: symbol.is_member,
                        is_entry: is_entry(symbol),
                    });
                }
            }
            let known = found
                .references
                .iter()
                .filter(|one| !one.is_absent && one.certainty != Certainty::Unknown);
            understood.extend(known.map(|reference| reference.at));
            usage.add_uses(found);
        }
        program.finish_with(file);

        for token in codebase.tokens(file) {
            if matches!(
                token.kind,
                TokenKind::Word | TokenKind::Keyword(_) | TokenKind::Number
            ) {
                let word = token.word();
                usage.words.insert(word);
                if !understood.contains(&token.at) {
                    usage.unsure.insert(word);
                }
            }
        }
        usage.skipped.extend(if codebase.is_source(file) {
            codebase.skipped(file, &problems)
        } else {
            codebase.unreadable(file)
        });
        usage
    }

    fn add_declaration(&mut self, declaration: &Declaration, is_public: bool) {
        let Declaration {
            symbol,
            exposure,
            bases,
            ..
        } = declaration;
        // A macro rewrites a declaration of its word, as `#define main app_main` does.
        if symbol.kind != Kind::Macro {
            self.declared_words.insert(symbol.word);
        }
        if exposure.needs_no_reference {
            self.in_use.insert(symbol.id);
            self.in_use.extend(bases.iter().map(|(base, _)| base.id));
            return;
        }
        if exposure.is_exported || (is_public && exposure.is_offered) {
            self.public.insert(symbol.id);
        }
        if exposure.holds_a_place {
            self.placeholders.insert(symbol.id);
        }
        self.classes
            .extend(exposure.class.map(|class| (symbol.id, class)));
    }

    /// A class is in use if a member is, and a function is not just because it calls itself.
    fn add_uses(&mut self, found: Occurrences) {
        let mut used = found.hidden.owners.iter().collect_vec();
        for reference in &found.references {
            let caller = found
                .holder(reference.at)
                .filter(|holder| holder.kind.is_function())
                .map(|caller| caller.id);
            used.extend(
                reference
                    .targets
                    .iter()
                    .filter(|target| !target.is_local && Some(target.id) != caller),
            );
        }
        for symbol in used {
            self.in_use.insert(symbol.id);
            self.names_in_use.insert(Namesakes::of(symbol));
            if symbol.kind == Kind::Macro {
                self.used_macros.insert(symbol.word);
            }
        }
        self.lent.extend(found.hidden.lent);
        self.unsure.extend(found.hidden.words);
        self.prefixes
            .extend(found.hidden.prefixes.iter().map(Interned::as_str));
        self.suffixes
            .extend(found.hidden.suffixes.iter().map(Interned::as_str));
    }

    pub fn merge(mut self, mut other: Usage) -> Usage {
        if self.words.len() < other.words.len() {
            std::mem::swap(&mut self, &mut other);
        }
        self.defined.extend(other.defined);
        self.in_use.extend(other.in_use);
        self.names_in_use.extend(other.names_in_use);
        self.public.extend(other.public);
        self.placeholders.extend(other.placeholders);
        self.lent.extend(other.lent);
        self.classes.extend(other.classes);
        self.unsure.extend(other.unsure);
        self.declared_words.extend(other.declared_words);
        self.used_macros.extend(other.used_macros);
        self.words.extend(other.words);
        self.prefixes.extend(other.prefixes);
        self.suffixes.extend(other.suffixes);
        self.skipped.extend(other.skipped);
        self
    }

    /// The first definition of each symbol that nothing may use, in the order of the files.
    pub fn take_unused(&mut self) -> Vec<Definition> {
        let mut unused = std::mem::take(&mut self.defined);
        unused.par_sort_unstable_by_key(|symbol| (symbol.id, symbol.file, symbol.position));
        unused.dedup_by_key(|symbol| symbol.id);
        let are_used: Vec<bool> = unused
            .par_iter()
            .map(|symbol| self.may_use(symbol))
            .collect();
        let mut are_used = are_used.into_iter();
        unused.retain(|_| are_used.next() == Some(false));
        unused.par_sort_unstable_by_key(|symbol| (symbol.file, symbol.position, symbol.name));
        unused
    }

    fn may_use(&self, symbol: &Definition) -> bool {
        self.in_use.contains(&symbol.id)
            || self.names_in_use.contains(&symbol.namesakes)
            || self
                .classes
                .get(&symbol.id)
                .is_some_and(|class| self.lent.contains(class))
            || self.unsure.contains(&symbol.word)
            || (symbol.kind == Kind::Macro && self.declared_words.contains(&symbol.word))
            || (symbol.kind.is_function() && self.used_macros.contains(&symbol.word))
            || self.may_paste(&symbol.word)
    }

    /// True if a name is a word of the code between a prefix and a suffix that macros paste, or
    /// with one of them.
    fn may_paste(&self, name: &str) -> bool {
        let cuts = || name.char_indices().map(|(at, _)| at).skip(1);
        let starts = cuts()
            .filter(|&at| self.prefixes.contains(&name[..at]))
            .chain([0]);
        let ends = cuts()
            .filter(|&at| self.suffixes.contains(&name[at..]))
            .chain([name.len()])
            .collect_vec();
        let mut middles = starts
            .cartesian_product(ends)
            .filter_map(|(start, end)| name.get(start..end));
        let is_word =
            |middle| Interned::existing(middle).is_some_and(|word| self.words.contains(&word));
        middles.any(|middle| middle != name && is_word(middle))
    }
}
