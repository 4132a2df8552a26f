//! Finds the declarations that a name may refer to.

use super::Resolver;
use super::entity::{Entity, Unit};
use super::found::{Found, Hit, Hits, Query};
use super::members::Bases;
use super::sight::Reach;
use super::types::{Env, Instance, Ty};
use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::syntax::{
    Base, Decl, ItemKind, NameUse, Scope, ScopeId, ScopeKind, TermId, Traits, Wants,
    is_standard_name,
};
use crate::model::{Interned, Kind};

impl<'a> Resolver<'a> {
    pub fn lookup(&self, unit: Unit<'a>, term: TermId, env: Env<'a>) -> Found<'a> {
        let Some(name) = unit.syntax.name(term) else {
            return Found::Unknown;
        };
        let look = || {
            self.budget.bounded(Found::Unknown, || {
                let strictly = self.look(
                    Query {
                        unit,
                        name,
                        reach: Reach::Strict,
                    },
                    env,
                );
                let may_look_further =
                    matches!(name.base, Base::Plain | Base::Global | Base::Qualified(_))
                        && matches!(strictly, Found::Absent);
                if may_look_further && !is_standard_name(&name.word) && !self.is_macro(unit, name) {
                    self.look(
                        Query {
                            unit,
                            name,
                            reach: Reach::Lenient,
                        },
                        env,
                    )
                } else {
                    strictly
                }
            })
        };
        self.remembered_lookup(unit, term, env, look)
    }

    fn look(&self, query: Query<'a>, env: Env<'a>) -> Found<'a> {
        let Query { unit, name, .. } = query;
        match name.base {
            _ if name.wants == Wants::Macro => Found::Absent,
            Base::Plain => match self.class_of_offset(unit, name) {
                Some(class) => {
                    self.member_of(self.type_of(unit, class, env), name.word, Wants::Anything)
                }
                None => self.unqualified(query, env),
            },
            Base::Global => self.qualified_by_namespace(Interned::default(), query),
            Base::Qualified(scope) => match self.type_of(unit, scope, env).bare() {
                Ty::Namespace(namespace) => self.qualified_by_namespace(namespace, query),
                other => self.member_of(other, name.word, name.wants),
            },
            Base::Dot(_) | Base::Arrow(_) => {
                self.member_of(self.object(unit, name, env), name.word, name.wants)
            }
            Base::Initialiser => self
                .member_of(self.object(unit, name, env), name.word, name.wants)
                .or(|| {
                    self.unqualified(
                        Query {
                            reach: Reach::Strict,
                            ..query
                        },
                        env,
                    )
                }),
        }
    }

    /// The object whose member a name is, written or implied.
    pub fn object(&self, unit: Unit<'a>, name: &NameUse, env: Env<'a>) -> Ty<'a> {
        match name.base {
            Base::Dot(object) => self.type_of(unit, object, env),
            Base::Arrow(pointer) => self.pointee(self.type_of(unit, pointer, env)),
            _ => self.this(unit, name.scope, env),
        }
    }

    /// The class of the method around a scope.
    pub(super) fn this(&self, unit: Unit<'a>, scope: ScopeId, env: Env<'a>) -> Ty<'a> {
        let mut is_const = false;
        let class = unit
            .syntax
            .scopes_from(scope)
            .find_map(|(_, scope)| match scope.kind {
                ScopeKind::Function(function) => {
                    is_const = unit.syntax.decl(function).is(Traits::CONST);
                    None
                }
                ScopeKind::Members(class) => Some(self.own_type(unit.entity(class), env)),
                ScopeKind::Qualified(qualifier) => {
                    Some(match self.type_of(unit, qualifier, env).bare() {
                        Ty::Tag(instance) => self
                            .own_body(instance)
                            .map_or(Ty::Unknown, |body| self.own_type(body.entity, body.env)),
                        other => other,
                    })
                }
                _ => None,
            });
        let class = class
            .or_else(|| {
                self.holder(unit.item)
                    .map(|holder| self.own_type(holder, env))
            })
            .unwrap_or(Ty::Unknown);
        self.arena.lvalue(if is_const {
            self.arena.constant(class)
        } else {
            class
        })
    }

    /// Looks outwards: through blocks, then classes, then namespaces.
    fn unqualified(&self, query: Query<'a>, mut env: Env<'a>) -> Found<'a> {
        let (mut unit, mut scope) = (query.unit, query.name.scope);
        let (mut outcome, mut nominated) = (Found::Absent, Vec::new());
        // Classes cannot nest this deeply unless their qualifiers form a cycle.
        for _ in 0..256 {
            let mut qualifier = None;
            for (_, level) in unit.syntax.scopes_from(scope) {
                outcome = outcome.or(|| match level.kind {
                    ScopeKind::Members(class) => self.in_own_class(unit.entity(class), query, env),
                    ScopeKind::Qualified(term) => {
                        qualifier = Some(self.type_of(unit, term, env).bare()).filter(|_| {
                            unit.syntax.name(term).is_none_or(|name| {
                                name.at < query.name.at || unit.item.id != query.unit.item.id
                            })
                        });
                        Found::Absent
                    }
                    _ if level.decls.is_empty() => Found::Absent,
                    _ => self.in_block(unit, level, query, env, &mut nominated),
                });
                if let Found::Hits(_) = outcome {
                    return outcome;
                }
            }
            if let found @ Found::Hits(_) = self.in_made_head(unit.item, query, env) {
                return found;
            }
            let class = match qualifier {
                Some(Ty::Namespace(namespace)) => {
                    return outcome.or(|| self.in_namespaces_from(namespace, &nominated, query));
                }
                Some(Ty::Tag(instance)) => self.own_body(instance).map(|body| Hit {
                    env: self.arena.extended(env, body.env),
                    ..body
                }),
                Some(_) => {
                    outcome = outcome.or(|| Found::Outside);
                    None
                }
                None => None,
            };
            match class.or_else(|| self.holder(unit.item).map(|entity| Hit { entity, env })) {
                Some(class) => {
                    (unit, scope, env) = (class.entity.unit, class.entity.decl().inner, class.env)
                }
                None => {
                    return outcome.or(|| {
                        self.in_namespaces_from(
                            self.program.scopes.placement(unit.item).namespace,
                            &nominated,
                            query,
                        )
                    });
                }
            }
        }
        Found::Unknown
    }

    fn in_own_class(&self, class: Entity<'a>, query: Query<'a>, env: Env<'a>) -> Found<'a> {
        let Query { unit, name, .. } = query;
        let found = self.member(
            &Instance::from_inside(class, env),
            name.word,
            name.wants,
            Bases::Independent,
        );
        // In `auto size() -> size`, the method is not declared yet.
        let is_later_method = |hit: &Hit| {
            hit.entity.decl().kind == Kind::Function
                && std::ptr::eq(hit.entity.unit.item.part, unit.item.part)
                && hit.entity.unit.item.id >= unit.item.id
        };
        let is_in_signature = || {
            name.call.is_none()
                && unit.item.get().kind == ItemKind::Declaration
                && !unit
                    .syntax
                    .decls
                    .iter()
                    .any(|decl| decl.extent.value.contains(name.at))
        };
        if !found.hits().is_empty() && found.hits().iter().all(is_later_method) && is_in_signature()
        {
            Found::Absent
        } else {
            found
        }
    }

    /// Among the template parameters that a macro gives the class of an item.
    fn in_made_head(&self, item: ItemRef<'a>, query: Query<'a>, env: Env<'a>) -> Found<'a> {
        let parameters = self
            .made_head(item)
            .into_iter()
            .flat_map(Entity::template_parameters);
        let named = parameters.filter(|parameter| parameter.decl().name == query.name.word);
        self.found(
            named.map(|entity| Hit { entity, env }).collect(),
            query.name.wants,
        )
    }

    fn in_block(
        &self,
        unit: Unit<'a>,
        block: &'a Scope,
        query: Query<'a>,
        env: Env<'a>,
        nominated: &mut Vec<Ty<'a>>,
    ) -> Found<'a> {
        let name = query.name;
        let is_own_unit = std::ptr::eq(unit.syntax, query.unit.syntax);
        let in_sight = |word: Interned| {
            let is_declared =
                move |decl: &Decl| !is_own_unit || decl.at < name.at || decl.is(Traits::HOISTED);
            let entities = unit
                .syntax
                .declared(block, word)
                .map(move |id| unit.entity(id));
            entities.filter(move |entity| {
                entity.decl().local
                    && !entity.decl().is(Traits::UNNAMED)
                    && is_declared(entity.decl())
            })
        };
        let mut hits: Hits = in_sight(name.word)
            .map(|entity| Hit { entity, env })
            .collect();
        nominated.extend(
            in_sight(self.directives.word)
                .filter_map(|entity| entity.decl().ty)
                .map(|target| self.type_of(unit, target, env)),
        );
        if hits.len() > 1 {
            hits.retain(|hit| {
                !unit
                    .item
                    .part
                    .facts
                    .skeleton
                    .are_exclusive(hit.entity.decl().at, name.at)
            });
        }
        self.found(hits, name.wants)
    }

    /// Follows using-declarations, and keeps what the grammar allows at the use.
    pub(super) fn found(&self, hits: Hits<'a>, wants: Wants) -> Found<'a> {
        if hits.is_empty() {
            return Found::Absent;
        }
        let (mut kept, mut otherwise) = (Hits::new(), Found::Absent);
        for hit in hits {
            match hit
                .entity
                .decl()
                .ty
                .filter(|_| hit.entity.decl().is(Traits::USING))
            {
                Some(target) => match self.lookup(hit.entity.unit, target, hit.env) {
                    Found::Hits(brought) => kept.extend_from_slice(brought),
                    Found::Unknown => otherwise = Found::Unknown,
                    _ => otherwise = Found::Outside,
                },
                None => kept.push(hit),
            }
        }
        kept.retain(|hit| {
            let kind = hit.entity.decl().kind;
            match wants {
                Wants::Tag => kind.is_tag(),
                Wants::Scope => {
                    kind.is_type()
                        || matches!(kind, Kind::Namespace | Kind::TemplateParameter)
                        || hit.entity.unit.is_macro()
                }
                Wants::Label => kind == Kind::Label,
                // In C, a tag is never found without its keyword.
                _ => {
                    kind != Kind::Label
                        && !(kind.is_tag()
                            && !self.program.is_header(self.file)
                            && self.program.files.is_c(self.file))
                }
            }
        });
        // Any other name hides a tag, and the snapshot's own names hide the built-in ones.

        let is_alternative = |one: &Hit| {
            kept.iter().any(|other| {
                one.entity.file() == other.entity.file()
                    && one
                        .entity
                        .unit
                        .item
                        .part
                        .file_facts()
                        .skeleton
                        .are_exclusive(one.entity.offset(), other.entity.offset())
            })
        };
        let tags_stay = kept.len() > 1
            && kept
                .iter()
                .filter(|hit| hit.entity.decl().kind == Kind::Alias)
                .any(is_alternative)
            && !kept[0].entity.is_c();
        drop_unless_all(&mut kept, |hit| {
            hit.entity.is_builtin() && hit.entity.decl().kind != Kind::Namespace
        });
        drop_unless_all(&mut kept, |hit| {
            hit.entity.decl().kind.is_tag() && !tags_stay
        });
        if kept.is_empty() {
            otherwise
        } else {
            Found::Hits(self.arena.keep(&kept))
        }
    }
}

fn drop_unless_all(hits: &mut Hits, is_hidden: impl Fn(&Hit) -> bool) {
    if !hits.iter().all(&is_hidden) {
        hits.retain(|hit| !is_hidden(hit));
    }
}
