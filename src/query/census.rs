//! Counts what the files of a snapshot define, and all that they use or may use.

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scope;
use super::implicit::{holds_a_place, needs_no_reference, owners};
use super::scan::Named;
use crate::api::is_private_by_convention;
use crate::index::{FileId, ItemRef, Skipped};
use crate::lang::{Access, Decl, Facts, Interned, ItemKind, Kind, Token, TokenKind, Traits, is_standard_name};
use crate::resolve::{Answer, Entity, Resolver, SymbolId, Use, with_resolver};

/// A qualified name, with the file if it is local to one.
#[derive(PartialEq, Eq, Hash)]
struct Namesakes(Interned, Option<Interned>);

impl Namesakes {
    fn of(name: &str, kind: Kind, is_file_local: bool, path: &str) -> Namesakes {
        // A source file's macro reaches into the headers that it includes.
        Namesakes(name.into(), (is_file_local && kind != Kind::Macro).then(|| path.into()))
    }
}

/// What some files define and use.
#[derive(Default)]
pub(super) struct Census {
    pub defined: Vec<Named>,
    /// Referred to, perhaps referred to, or in no need of a reference.
    in_use: FxHashSet<SymbolId>,
    /// Which overload or alternative a use means is less sure than its name, so it counts for all of them.
    names_in_use: FxHashSet<Namesakes>,
    pub public: FxHashSet<SymbolId>,
    pub placeholders: FxHashSet<SymbolId>,
    /// The classes that are arguments of templates outside the snapshot, which may call any public method.
    lent: FxHashSet<SymbolId>,
    /// The class of each public method.
    classes: FxHashMap<SymbolId, SymbolId>,
    /// The words that may mean any symbol of their name.
    unsure: FxHashSet<Interned>,
    /// The words of code, any of which a macro may paste to a prefix or a suffix.
    words: FxHashSet<Interned>,
    prefixes: FxHashSet<Interned>,
    suffixes: FxHashSet<Interned>,
    pub skipped: Vec<Skipped>,
}

impl Census {
    pub fn of(scope: &Scope, file: FileId, is_public_header: bool) -> Census {
        let (index, mut census) = (scope.index, Census::default());
        let (mut problems, mut understood) = (Vec::new(), FxHashSet::default());
        with_resolver(index, file, |resolver| {
            let Ok(part) = resolver.index.read(file) else { return };
            // A file that is no source file, such as a list for an X-macro, means something only where it is included.
            for item in part.items().filter(|_| index.is_source(file)) {
                let found = resolver.occurrences(item);
                problems.extend(found.problem);
                understood.extend(
                    found.declared.iter().filter(|entity| !entity.is_generated()).map(|entity| entity.offset()),
                );
                for &entity in found.declared.iter().filter(|entity| !entity.decl().local) {
                    census.add_declared(scope, resolver, entity, is_public_header);
                }
                if matches!(item.get().kind, ItemKind::Macro { .. }) {
                    // Its body is looked up where it is used, so its words stay unsure.
                    census.add_pastes(item);
                    continue;
                }
                for &used in &found.uses {
                    let answer = resolver.answer(used);
                    understood.extend((!matches!(answer, Answer::Absent | Answer::Unknown)).then_some(used.at));
                    let caller = resolver
                        .declaration_around(item, &found.declared, used.at)
                        .filter(|holder| holder.decl().kind == Kind::Function);
                    let caller = caller.map(|caller| resolver.symbol(caller).id);
                    let targets = answer.targets().iter().filter(|target| !target.decl().local);
                    targets.for_each(|&target| census.add_target(resolver, target, caller));
                    if answer.targets().is_empty() {
                        census.add_lent(resolver, used, &found.uses);
                    }
                }
            }
            census.add_words(&part.facts, &understood);
        });
        census
            .skipped
            .extend(index.skipped(file, &problems).filter(|_| index.is_source(file) || index.read(file).is_err()));
        census
    }

    fn add_declared<'a>(&mut self, scope: &Scope, resolver: &Resolver<'a>, entity: Entity<'a>, is_public_header: bool) {
        let symbol = resolver.symbol(entity);
        if needs_no_reference(resolver, entity) {
            self.in_use.insert(symbol.id);
            self.in_use.extend(resolver.overridden(entity).methods.iter().map(|&base| resolver.symbol(base).id));
            return;
        }
        let placement = resolver.index.placement(entity.unit.item);
        let is_hidden = placement.anonymous
            || is_private_by_convention(&placement.namespace)
            || owners(resolver, entity).any(|owner| owner.unit.item.get().access == Access::Private);
        let is_exported = symbol.kind == Kind::Function
            && !symbol.is_file_local
            && !resolver.index.is_header(entity.file())
            && (placement.extern_c || entity.decl().is(Traits::EXTERN_C));
        let is_forward = symbol.kind.is_tag() && !entity.is_definition();
        self.public.extend((is_public_header && !is_hidden && !is_forward || is_exported).then_some(symbol.id));
        if symbol.kind == Kind::Method
            && entity.decl().qualifier.is_none()
            && entity.unit.item.get().access == Access::Public
        {
            self.classes.extend(owners(resolver, entity).nth(1).map(|class| (symbol.id, resolver.symbol(class).id)));
        }
        self.placeholders.extend(holds_a_place(resolver, entity).then_some(symbol.id));
        if resolver.defines(entity) && scope.holds(entity.file()) && scope.allows(symbol.kind) {
            self.defined.push(Named::of(resolver, entity));
        }
    }

    /// A class is in use if a member is, and a function is not just because it calls itself.
    fn add_target<'a>(&mut self, resolver: &Resolver<'a>, target: Entity<'a>, caller: Option<SymbolId>) {
        for owner in owners(resolver, target) {
            let symbol = resolver.symbol(owner);
            if Some(symbol.id) != caller {
                self.in_use.insert(symbol.id);
                let path = resolver.index.path(owner.file()).to_str_lossy();
                self.names_in_use.insert(Namesakes::of(symbol.name, symbol.kind, symbol.is_file_local, &path));
            }
        }
    }

    /// What the standard library calls is known, so its templates are no reason to doubt.
    fn add_lent<'a>(&mut self, resolver: &Resolver<'a>, template: Use<'a>, uses: &[Use<'a>]) {
        let arguments = template.name.template_arguments.iter().flatten();
        for &argument in arguments.filter(|_| !is_standard_name(&template.name.word)) {
            let is_argument =
                |used: &&Use| used.term == argument && std::ptr::eq(used.unit.syntax, template.unit.syntax);
            let Some(answer) = uses.iter().find(is_argument).map(|&used| resolver.answer(used)) else { continue };
            self.lent.extend(answer.targets().iter().map(|&class| resolver.symbol(class).id));
        }
    }

    fn add_words(&mut self, facts: &Facts, understood: &FxHashSet<u32>) {
        let tokens = facts.tokens_in(facts.text.whole());
        for token in tokens
            .iter()
            .filter(|token| matches!(token.kind, TokenKind::Word | TokenKind::Keyword(_) | TokenKind::Number))
        {
            let word = token.word();
            self.words.insert(word);
            self.unsure.extend((!understood.contains(&token.at)).then_some(word));
        }
    }

    fn add_pastes(&mut self, definition: ItemRef) {
        let is_fixed = |token: &&Token| {
            let is_parameter = |decl: &Decl| decl.local && decl.name.as_bytes() == token.text;
            token.is_word() && !definition.outline().decls.iter().any(is_parameter)
        };
        for window in definition.part.facts.tokens(definition.id).windows(3).filter(|window| window[1].text == b"##") {
            self.prefixes.extend(window.first().filter(is_fixed).map(Token::word));
            self.suffixes.extend(window.last().filter(is_fixed).map(Token::word));
        }
    }

    pub fn merge(mut self, mut other: Census) -> Census {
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
        self.words.extend(other.words);
        self.prefixes.extend(other.prefixes);
        self.suffixes.extend(other.suffixes);
        self.skipped.extend(other.skipped);
        self
    }

    pub fn may_use(&self, symbol: &Named) -> bool {
        let namesakes = Namesakes::of(&symbol.name, symbol.kind, symbol.is_file_local, &symbol.site.path);
        self.in_use.contains(&symbol.id)
            || self.names_in_use.contains(&namesakes)
            || self.classes.get(&symbol.id).is_some_and(|class| self.lent.contains(class))
            || self.unsure.contains(&symbol.word)
            || self.may_paste(&symbol.word)
    }

    /// True if a name is a word of the code between a prefix and a suffix that macros paste, or with one of them.
    fn may_paste(&self, name: &str) -> bool {
        let is_in =
            |set: &FxHashSet<Interned>, piece: &str| Interned::existing(piece).is_some_and(|word| set.contains(&word));
        let cuts = || name.char_indices().map(|(at, _)| at).skip(1);
        let starts = cuts().filter(|&at| is_in(&self.prefixes, &name[..at])).chain([0]);
        let ends = cuts().filter(|&at| is_in(&self.suffixes, &name[at..])).chain([name.len()]).collect_vec();
        let mut middles = starts.cartesian_product(ends).filter_map(|(start, end)| name.get(start..end));
        middles.any(|middle| middle != name && is_in(&self.words, middle))
    }
}
