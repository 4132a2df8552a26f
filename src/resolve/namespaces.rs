//! Lookup in namespaces.

use ustr::Ustr;

use super::lookup::{Found, Hit, Hits, Query};
use super::members::Bases;
use super::types::Ty;
use super::{Entity, Parent, Reach, Resolver, Unit};

use crate::lang::*;

/// `using namespace to;`, written in the namespace `within`.
#[derive(Clone, Copy)]
pub struct Directive<'a> {
    entity: Entity<'a>,
    within: Ustr,
    to: Ustr,
}

/// A namespace and those around it, innermost first.
pub(super) fn outwards(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |inner| {
        (!inner.is_empty()).then(|| inner.rsplit_once("::").map_or("", |(outer, _)| outer))
    })
}

fn encloses(outer: &str, inner: &str) -> bool {
    outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

impl<'a> Resolver<'a> {
    /// Everything of this name that is declared directly in a namespace.
    pub(super) fn declared_in(&self, namespace: Ustr, word: Ustr, reach: Reach) -> &'a [Entity<'a>] {
        self.in_namespace.get_or((namespace, word, reach), || {
            let (index, visible) = (self.index, self.visible(reach));
            let items =
                index.declarers(word, visible).into_iter().filter(|&item| index.placement(item).namespace == namespace);
            // Any one of a namespace's many definitions stands for it.
            let inner =
                index.namespace(namespace, word, visible, |file| (file == self.file, file != index.standard_library()));
            let is_declared_here = |entity: &Entity<'a>| {
                entity.decl().qualifier.is_none()
                    && (self.index.class_around(entity.unit.item).is_none() || self.has_escaped(*entity))
            };
            let entities = items.flat_map(|item| Entity::named(item, word)).filter(is_declared_here);
            self.keep(
                &inner.into_iter().flat_map(|item| Unit::outline(item).entities()).chain(entities).collect::<Vec<_>>(),
            )
        })
    }

    /// True for what stands in a class but belongs outside it: a friend, or a C tag or enumerator.
    fn has_escaped(&self, entity: Entity<'a>) -> bool {
        match self.parent(entity) {
            Parent::Namespace(_) => true,
            _ => entity.decl().kind == Kind::Enumerator && self.index.is_c(entity.unit.item.part),
        }
    }

    /// False if the declaration comes after the use, or is in a branch that excludes it.
    fn is_in_sight(&self, entity: Entity<'a>, query: Query<'a>) -> bool {
        let (part, kind) = (query.unit.item.part, entity.decl().kind);
        if query.unit.is_macro() || kind == Kind::Namespace {
            return true;
        }
        if entity.file() != part.file {
            return entity.file() != self.file || query.reach == Reach::Lenient;
        }
        let (declared, used) = (entity.offset(), part.file_offset(query.name.at));
        let is_early = declared <= used
            || entity.decl().is(Traits::HOISTED)
            || query.name.wants == Wants::Tag
            || query.reach == Reach::Lenient;
        is_early && !part.file_facts().skeleton.are_exclusive(declared, used)
    }

    fn hits_in(&self, namespace: Ustr, query: Query<'a>) -> impl Iterator<Item = Hit<'a>> {
        let declared = self.declared_in(namespace, query.name.word, query.reach).iter();
        declared.filter(move |&&entity| self.is_in_sight(entity, query)).map(|&entity| Hit { entity, env: &[] })
    }

    pub(super) fn qualified_by_namespace(&self, namespace: Ustr, query: Query<'a>) -> Found<'a> {
        let found = self.found(self.hits_in(namespace, query).collect(), query.name.wants).or(|| {
            let nominated = self.nominated(query, |within| within == namespace.as_str(), Vec::new());
            self.found(nominated.into_iter().flat_map(|(_, to)| self.hits_in(to, query)).collect(), query.name.wants)
        });
        found.or(|| if encloses("std", &namespace) { Found::Outside } else { Found::Absent })
    }

    /// Unqualified lookup from a namespace outwards. `in_blocks` are the targets of using-directives in the blocks on the way.
    pub(super) fn in_namespaces_from(&self, start: Ustr, in_blocks: &[Ty<'a>], query: Query<'a>) -> Found<'a> {
        let mut local = Vec::new();
        for target in in_blocks {
            match *target {
                Ty::Namespace(to) => local.push((start, to)),
                Ty::Tag(enumeration) => {
                    if let found @ Found::Hits(_) =
                        self.member(enumeration, query.name.word, query.name.wants, Bases::All)
                    {
                        return found;
                    }
                }
                _ => {}
            }
        }
        let nominated = self.nominated(query, |within| encloses(within, &start), local);
        outwards(&start).fold(Found::Absent, |outcome, level| {
            outcome.or(|| {
                // A directive makes names appear in the nearest namespace that encloses both its ends.
                let appears_here =
                    |(within, to): &&(Ustr, Ustr)| outwards(within).find(|outer| encloses(outer, to)) == Some(level);
                let namespaces =
                    std::iter::once(Ustr::from(level)).chain(nominated.iter().filter(appears_here).map(|&(_, to)| to));
                self.found(
                    namespaces.flat_map(|namespace| self.hits_in(namespace, query)).collect::<Hits>(),
                    query.name.wants,
                )
            })
        })
    }

    /// Adds to `nominated` the directives in sight that `applies` picks, and those that they lead to.
    fn nominated(
        &self,
        query: Query<'a>,
        applies: impl Fn(&str) -> bool,
        mut nominated: Vec<(Ustr, Ustr)>,
    ) -> Vec<(Ustr, Ustr)> {
        self.read_directives();
        let directives = self.directives.borrow();
        let in_sight = || directives.iter().flatten().filter(|directive| self.is_in_sight(directive.entity, query));
        nominated.extend(
            in_sight().filter(|directive| applies(&directive.within)).map(|directive| (directive.within, directive.to)),
        );
        let mut next = 0;
        while let Some(&(within, to)) = nominated.get(next) {
            let onward = directives.iter().flatten().filter(|directive| directive.within == to);
            for further in onward.filter(|directive| self.is_in_sight(directive.entity, query)) {
                if !nominated.contains(&(within, further.to)) {
                    nominated.push((within, further.to));
                }
            }
            next += 1;
        }
        nominated
    }

    /// The namespaces that any using-directive outside functions names.
    pub(super) fn nominated_anywhere(&self) -> Vec<String> {
        self.read_directives();
        self.directives.borrow().iter().flatten().map(|directive| directive.to.to_string()).collect()
    }

    /// Resolves the using-directives in order, each with the help of those before it.
    fn read_directives(&self) {
        if self.directives.borrow().is_some() {
            return;
        }
        self.directives.replace(Some(Vec::new()));
        let word = self.using_namespace;
        let mut items = self.index.declarers(word, self.visible(Reach::Strict));
        items.sort_by_key(|item| item.part.file == self.file);
        for entity in items.into_iter().flat_map(|item| Entity::named(item, word)) {
            if let Some(Ty::Namespace(to)) = entity.decl().ty.map(|target| self.type_of(entity.unit, target, &[])) {
                let within = self.index.placement(entity.unit.item).namespace;
                self.directives.borrow_mut().get_or_insert_default().push(Directive { entity, within, to });
            }
        }
    }

    /// The functions of this name in the namespaces of a call's arguments.
    pub(super) fn by_arguments(&self, word: Ustr, arguments: &[Ty<'a>]) -> Hits<'a> {
        let mut classes: Vec<Ty> = arguments
            .iter()
            .flat_map(|argument| argument.parts().take(16))
            .filter(|ty| matches!(ty, Ty::Tag(_)))
            .collect();
        let mut namespaces: Vec<Ustr> = Vec::new();
        let mut visited = 0;
        while let Some(class) = classes.pop().filter(|_| visited < 32) {
            let Ty::Tag(instance) = class else { continue };
            visited += 1;
            let namespace = self.index.placement(instance.entity.unit.item).namespace;
            if !namespaces.contains(&namespace) && instance.entity.file() != self.index.standard_library() {
                namespaces.push(namespace);
            }
            classes.extend(self.bodies(instance).iter().flat_map(|&body| self.bases_of(body)));
        }
        let declared = namespaces.into_iter().flat_map(|namespace| self.declared_in(namespace, word, Reach::Strict));
        declared.filter(|entity| entity.decl().kind == Kind::Function).map(|&entity| Hit { entity, env: &[] }).collect()
    }
}
