//! Turns the resolver's answers into the owned `Occurrences` that all views read.

mod description;
mod usage;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file_types;
use super::names::qualified_name;
use super::preprocess::{CppProgram, ItemRef};
use super::resolve::{Answer, Entity, Key, Mentions, Parent, Resolver, Unit, Use, with_resolver};
use super::syntax::{Base, Decl, ItemKind, Wants};
use crate::model::{
    Certainty, CouldBe, Declaration, Depth, Description, Detail, Exposure, FileId, Filter,
    HiddenUses, Kind, Name, Occurrences, Reference, ReferenceRole, Route, Symbol,
};
use description::{ItemTokens, describe};

pub fn find(program: &CppProgram, file: FileId, filter: &Filter) -> Vec<Occurrences> {
    with_resolver(program, file, |resolver| {
        let Some(part) = resolver.program.files.read(file) else {
            return Vec::new();
        };
        let mut collector = Collector {
            resolver,
            filter,
            symbols: FxHashMap::default(),
        };
        filter
            .items
            .iter()
            .map(|&(id, depth)| collector.item(part.item(id), depth))
            .collect()
    })
}

struct Collector<'c, 'a> {
    resolver: &'c Resolver<'a>,
    filter: &'c Filter<'c>,
    /// Each symbol is made once for each declaration that shows it.
    symbols: FxHashMap<(Key, *const Decl), Arc<Symbol>>,
}

impl<'a> Collector<'_, 'a> {
    fn item(&mut self, item: ItemRef<'a>, depth: Depth) -> Occurrences {
        let (resolver, detail) = (self.resolver, self.filter.detail);
        let Mentions {
            declared,
            mut uses,
            units,
            problem,
        } = resolver.mentions(item, depth);
        let generator =
            matches!(item.get().kind, ItemKind::Macro { .. }).then_some(item.get().name);
        let mut found = Occurrences {
            item: item.id,
            problem,
            generator,
            ..Occurrences::default()
        };

        let mut tokens = FxHashMap::default();
        for entity in declared {
            let decl = entity.decl();
            let is_heir = detail == Detail::Relatives && !decl.bases.is_empty();
            if !is_heir && !self.filter.wants_declaration(decl.name, decl.local) {
                continue;
            }
            let mut declaration = self.declaration(entity);
            if detail == Detail::Description && decl.kind != Kind::Namespace {
                let tokens = tokens
                    .entry(std::ptr::from_ref(entity.unit.syntax))
                    .or_insert_with(|| ItemTokens::of(resolver.program, entity.unit));
                declaration.description = Some(Box::new(if decl.local {
                    Description::of_local(&declaration.symbol)
                } else {
                    describe(resolver, entity, item, tokens)
                }));
            }
            found.declarations.push(declaration);
        }

        if detail == Detail::Usage && generator.is_some() {
            // A macro's body is looked up where the macro is used.
            return Occurrences {
                hidden: usage::pastes(item),
                ..found
            };
        }
        if detail == Detail::Description && self.filter.with_references {
            let decorations = resolver.program.macros.decorations(item);
            uses.splice(
                ..0,
                decorations.flat_map(|decoration| resolver.mentions(decoration, Depth::Whole).uses),
            );
        }
        for &used in uses
            .iter()
            .filter(|used| self.filter.wants_reference(used.name.word))
        {
            let answer = resolver.answer(used);
            if detail == Detail::Usage {
                self.add_hidden_uses(used, answer, &uses, &mut found.hidden);
            }
            if self.filter.with_locals || answer.targets().iter().all(|target| !target.decl().local)
            {
                found.references.push(self.reference(used, answer));
            }
        }
        if self.filter.with_unnamed {
            for unit in units {
                self.add_unnamed_calls(unit, &mut found.references);
            }
            found.references.sort_by_key(|reference| reference.at);
        }
        if !found.references.is_empty() && found.holder(0).is_none() {
            found.container = resolver.holder(item).map(|class| self.symbol(class));
        }
        found
    }

    fn declaration(&mut self, entity: Entity<'a>) -> Declaration {
        let (resolver, decl, detail) = (self.resolver, entity.decl(), self.filter.detail);
        let exposure = if detail == Detail::Exposure || (detail == Detail::Usage && !decl.local) {
            usage::exposure(resolver, entity)
        } else {
            Exposure::default()
        };
        let wants_overridden = exposure.needs_no_reference
            || (detail == Detail::Relatives && (self.filter.word)(decl.name));
        let bases = if decl.kind == Kind::Function && wants_overridden {
            resolver.overridden(entity).methods
        } else if detail == Detail::Relatives && !decl.bases.is_empty() {
            resolver.direct_bases(entity)
        } else {
            Vec::new()
        };
        Declaration {
            symbol: self.symbol(entity),
            own: decl.extent.own,
            is_qualified: decl.qualifier.is_some(),
            bases: bases
                .into_iter()
                .map(|base| (self.symbol(base), base.site()))
                .collect(),
            description: None,
            exposure,
        }
    }

    fn reference(&mut self, used: Use<'a>, answer: Answer<'a>) -> Reference {
        let (targets, detail) = (answer.targets(), self.filter.detail);
        let skeleton = &used.unit.item.part.file_facts().skeleton;
        let role = self.resolver.role(used, targets.first().copied());
        let may_be_stored = detail == Detail::Relatives && role == ReferenceRole::Address;
        let store = may_be_stored.then(|| self.resolver.stored_in(used));
        Reference {
            role,
            is_unnamed: false,
            stored_in: store.flatten().map(|store| self.symbol(store)),
            word: used.name.word,
            at: used.at,
            targets: targets.iter().map(|&target| self.symbol(target)).collect(),
            certainty: answer.certainty(),
            is_absent: matches!(answer, Answer::Absent),
            could_be: could_be(self.resolver.program, used, answer),
            route: match used.name.base {
                Base::Plain => Route::Alone,
                Base::Dot(_) | Base::Arrow(_) => Route::Object,
                Base::Global | Base::Qualified(_) | Base::Initialiser => Route::Qualifier,
            },
            written: (detail == Detail::Relatives && targets.is_empty()).then(|| as_written(used)),
            is_namespace: used.name.word == "std"
                || targets
                    .iter()
                    .any(|target| target.decl().kind == Kind::Namespace),
            conditions: if detail == Detail::Description {
                skeleton.branches_at(used.at).count()
            } else {
                0
            },
        }
    }

    fn add_unnamed_calls(&mut self, unit: Unit<'a>, references: &mut Vec<Reference>) {
        let mut seen = FxHashSet::default();
        let filter = self.filter;
        for call in self
            .resolver
            .unnamed_calls(unit, &|word| filter.wants_reference(word))
        {
            let (word, key) = (call.functions[0].decl().name, call.functions[0].key());
            if seen.insert((call.at, key)) {
                references.push(Reference {
                    word,
                    at: call.at,
                    targets: call.functions.iter().map(|&one| self.symbol(one)).collect(),
                    certainty: if call.is_sure {
                        Certainty::Resolved
                    } else {
                        Certainty::Candidates
                    },
                    role: ReferenceRole::Call,
                    is_unnamed: true,
                    ..Reference::default()
                });
            }
        }
    }

    fn add_hidden_uses(
        &mut self,
        used: Use<'a>,
        answer: Answer<'a>,
        uses: &[Use<'a>],
        hidden: &mut HiddenUses,
    ) {
        let resolver = self.resolver;
        if answer.targets().is_empty() {
            hidden.lent.extend(usage::lent_to(resolver, used, uses));
        }
        for &target in answer
            .targets()
            .iter()
            .filter(|target| !target.decl().local)
        {
            hidden.owners.extend(
                usage::owners(resolver, target)
                    .skip(1)
                    .map(|class| self.symbol(class)),
            );
        }
    }

    fn symbol(&mut self, entity: Entity<'a>) -> Arc<Symbol> {
        let (resolver, decl) = (self.resolver, entity.decl());
        let make = || {
            let identity = resolver.symbol(entity);
            Arc::new(Symbol {
                id: identity.id,
                name: qualified_name(identity.name),
                word: decl.name,
                kind: identity.kind,
                language: file_types::LANGUAGE,
                file: entity.file(),
                at: entity.offset(),
                is_definition: resolver.defines(entity),
                is_generated: entity.is_generated(),
                is_local: decl.local,
                is_member: !matches!(identity.kind, Kind::Macro | Kind::Enumerator)
                    && matches!(resolver.parent(entity), Parent::Type(_) | Parent::Foreign),
                is_file_local: identity.is_file_local,
                is_builtin: entity.is_builtin(),
            })
        };
        self.symbols
            .entry((entity.key(), decl))
            .or_insert_with(make)
            .clone()
    }
}

fn could_be(program: &CppProgram, used: Use, answer: Answer) -> CouldBe {
    match (answer, used.name.base) {
        (Answer::One(_) | Answer::Candidates(_) | Answer::Outside, _) => CouldBe::Nothing,
        (Answer::Unknown, Base::Dot(_) | Base::Arrow(_) | Base::Initialiser) => CouldBe::Member,
        (Answer::Unknown, _) => CouldBe::Anything,
        _ if used.name.wants == Wants::Tag && program.is_header(used.unit.file()) => CouldBe::Tag,
        // A macro's body is looked up where the macro is used.
        _ if used.unit.is_macro() => CouldBe::Anything,
        (_, Base::Plain | Base::Global) => CouldBe::Global,
        _ => CouldBe::Nothing,
    }
}

fn as_written(used: Use) -> Name {
    qualified_name(&used.unit.syntax.with_qualifiers(used.name))
}
