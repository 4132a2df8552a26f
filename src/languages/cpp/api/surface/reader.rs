//! Asks the resolver about each declaration of one header.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::head::Head;
use super::marks::Marks;
use super::{BaseClass, CONSTRUCTOR, DESTRUCTOR, Declared, Parameter, Scope, Type};
use crate::languages::cpp::api::headers::{Header, is_whole};
use crate::languages::cpp::known::is_private_by_convention;
use crate::languages::cpp::names::{is_operator, join, outwards};
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::resolve::{Entity, Parent, Resolver, Unit, with_resolver};
use crate::languages::cpp::syntax::{
    Access, Base, Decl, ItemKind, TermId, Traits, USING_NAMESPACE,
};
use crate::languages::public_api::{ApiOptions, is_matched};
use crate::model::{ApiVersion, Interned, Kind, Token, on_one_line};

/// The keywords that matter to users, and that a macro often stands for.
const SPECIFIERS: [(&str, Traits); 5] = [
    ("constexpr", Traits::CONSTEXPR),
    ("explicit", Traits::EXPLICIT),
    ("final", Traits::FINAL),
    ("override", Traits::OVERRIDE),
    ("virtual", Traits::VIRTUAL),
];

struct Reader<'r, 'a> {
    resolver: &'r Resolver<'a>,
    header: Header,
    options: &'r ApiOptions,
    /// By the address of a class's declaration.
    insides: FxHashMap<*const Decl, Inside>,
    marks: Marks<'a>,
}

/// What holds for all that a namespace or class declares.
#[derive(Clone, Copy, Default)]
struct Inside {
    scope: Scope,
    is_exposed: bool,
    is_namespace: bool,
}

pub fn read(
    program: &CppProgram,
    header: Header,
    options: &ApiOptions,
    words: Option<&FxHashSet<Interned>>,
) -> Vec<Declared> {
    with_resolver(program, header.file, |resolver| {
        let program = resolver.program;
        let Some(part) = program.files.read(header.file) else {
            return Vec::new();
        };
        let is_wanted = |item: &ItemRef| {
            let names = item
                .part
                .facts
                .skeleton
                .names_in(item.id..item.id + 1)
                .iter()
                .map(|&(name, _)| name);
            let is_named = words.is_none_or(|words| {
                names
                    .chain([item.get().name])
                    .any(|name| words.contains(&name))
            });
            match item.get().kind {
                ItemKind::Record | ItemKind::Enum => true,
                // In `int CALLBACK(name)(int);` the expansion says what is declared.
                ItemKind::Declaration
                    if program
                        .macros
                        .effect(*item)
                        .is_some_and(|effect| effect.declares) =>
                {
                    false
                }
                ItemKind::Declaration | ItemKind::Enumerator => is_named,
                ItemKind::Macro { guard } => is_named && !guard && outlives_header(program, *item),
                _ => false,
            }
        };
        let mut reader = Reader {
            resolver,
            header,
            options,
            insides: FxHashMap::default(),
            marks: Marks::new(program),
        };
        let items = part
            .items()
            .flat_map(|item| std::iter::once(item).chain(program.macros.generated(item)))
            .filter(is_wanted);
        let entities = items
            .flat_map(|item| Unit::outline(item).entities())
            .filter(|&entity| is_interface(entity));
        entities
            .filter_map(|entity| reader.declared(entity))
            .collect()
    })
}

/// False if the header undefines the macro, or a table that it then includes does.
fn outlives_header(program: &CppProgram, item: ItemRef) -> bool {
    let (file, this) = (item.part.file, item.get());
    let later = program
        .includes
        .of(file)
        .filter(|(include, _)| include.at > this.span.start);
    let tables = later
        .flat_map(|(_, targets)| targets)
        .filter(|&&table| !is_whole(program, table));
    let mut items = tables
        .filter_map(|&table| program.files.read(table))
        .flat_map(|table| table.items());
    program
        .macros
        .in_force(this.name, file, Some(u32::MAX), &[file])
        .iter()
        .any(|kept| kept.id == item.id)
        && !items.any(|other| other.get().kind == ItemKind::Undef && other.get().name == this.name)
}

/// False for what only repeats, defines or grants access to something that is declared elsewhere.
fn is_interface(entity: Entity) -> bool {
    let decl = entity.decl();
    let is_named =
        !decl.name.is_empty() && decl.name != USING_NAMESPACE && !decl.is(Traits::UNNAMED);
    let repeats = (decl.qualifier.is_some() && !decl.is(Traits::HOLDS_ITEMS))
        || (decl.kind.is_function()
            && decl.template_parameters.as_ref().is_some_and(Vec::is_empty))
        || (decl.kind.is_function() && decl.specialises.is_some());
    let only_befriends =
        decl.is(Traits::FRIEND) && !decl.is(Traits::DEFINITION) && !is_operator(&decl.name);
    is_named && !decl.local && !repeats && !only_befriends && !decl.is(Traits::MACRO_HEADED)
}

impl<'a> Reader<'_, 'a> {
    fn declared(&mut self, entity: Entity<'a>) -> Option<Declared> {
        let (resolver, decl, unit) = (self.resolver, entity.decl(), entity.unit);
        let (around, head) = (self.around(entity)?, Head::of(entity));
        let qualifier = decl
            .ty
            .and_then(|ty| unit.syntax.name(ty))
            .and_then(|name| match name.base {
                Base::Qualified(outer) => unit.syntax.name(outer),
                _ => None,
            });
        let inherits_constructors = decl.is(Traits::USING)
            && !around.is_namespace
            && qualifier.is_some_and(|base| base.word == decl.name);
        let kind = if inherits_constructors {
            Kind::Constructor
        } else {
            resolver.kind(entity)
        };
        let name = match resolver.holder(unit.item).filter(|_| inherits_constructors) {
            Some(class) => join(resolver.symbol(class).name, &class.decl().name),
            None if kind == Kind::Macro => decl.name.to_string(),
            None => resolver.symbol(entity).name.to_owned(),
        };
        let written = unit
            .item
            .part
            .file_facts()
            .skeleton
            .item(unit.item.written_id());
        let generator = entity.is_generated().then_some(written.name);
        let marks = self.marks.of(entity, &head);
        let meant: Vec<Interned> = marks
            .iter()
            .flat_map(|mark| self.marks.meaning(mark, entity))
            .collect();
        let says = |word: &str| meant.iter().any(|meant| meant == word);
        let has_body = |class: &Entity| {
            class.id == entity.id
                || (class.decl().is(Traits::TYPEDEF) && class.decl().name == decl.name)
        };
        let class = Entity::holding(unit.item).filter(has_body);
        let is_hidden = |name: &str| is_matched(&self.options.private_names, name);
        Some(Declared {
            is_exposed: around.is_exposed
                && !is_hidden(&name)
                && !generator.is_some_and(|generator| is_hidden(&generator))
                && !self.is_for_private_type(entity),
            name,
            scope: around.scope,
            word: match kind {
                Kind::Constructor => CONSTRUCTOR.into(),
                Kind::Destructor => DESTRUCTOR.into(),
                _ => decl.name,
            },
            kind,
            traits: SPECIFIERS
                .iter()
                .filter(|(word, _)| says(word))
                .fold(decl.traits, |all, &(_, more)| all | more),
            is_noexcept: says("noexcept") || (kind.is_function() && head.is_noexcept()),
            access: self.access(entity),
            in_namespace: around.is_namespace,
            is_qualified: decl.qualifier.is_some(),
            file: entity.file(),
            version: ApiVersion {
                site: entity.site(),
                signature: head.signature(),
            },
            generator,
            deprecation: self.marks.deprecation(entity, &marks),
            ty: if kind.is_tag() || matches!(kind, Kind::Constructor | Kind::Destructor) {
                Type::default()
            } else {
                self.ty(entity, &head, &head.ty())
            },
            width: head.width().map(|tokens| head.normalised(tokens)),
            value: (!kind.is_function() && !head.value.is_empty()).then(|| hash(&head.value)),
            parameters: decl
                .parameters
                .as_ref()
                .map(|_| self.parameters(&head, entity.parameters())),
            template: decl
                .template_parameters
                .as_ref()
                .map(|_| self.parameters(&head, entity.template_parameters())),
            specialises: decl
                .specialises
                .as_ref()
                .map(|_| head.normalised(&head.arguments())),
            bases: self.bases(entity, &head),
            body: class.map(|class| self.inside(class).scope),
            targets: self.targets(entity),
        })
    }

    fn ty(&self, entity: Entity<'a>, head: &Head, tokens: &[Token]) -> Type {
        let meant = entity.decl().ty.and_then(|term| match entity.decl().kind {
            Kind::Parameter => self.resolver.parameter_spelling(entity.unit, term),
            _ => self.resolver.spelling(entity.unit, term),
        });
        // The resolver does not know `volatile`.
        let is_exact = tokens.iter().all(|token| token.text != b"volatile");
        Type {
            written: head.normalised(tokens),
            meant: meant.filter(|_| is_exact).as_deref().map(Interned::from),
        }
    }

    fn parameters(
        &self,
        head: &Head,
        parameters: impl Iterator<Item = Entity<'a>>,
    ) -> Vec<Parameter> {
        let parameter = |entity: Entity<'a>| {
            let extent = entity.decl().extent;
            let tokens: Vec<Token> = head
                .within(extent.own)
                .filter(|token| !extent.value.contains(token.at))
                .collect();
            let default = || head.normalised(&head.within(extent.value).collect::<Vec<_>>());
            Parameter {
                shown: Interned::new(&on_one_line(&tokens)),
                ty: self.ty(entity, head, &tokens),
                default: entity.decl().value.map(|_| default()),
                is_pack: entity.decl().is(Traits::PACK),
            }
        };
        parameters.map(parameter).collect()
    }

    fn bases(&mut self, class: Entity<'a>, head: &Head) -> Vec<BaseClass> {
        if class.decl().bases.is_empty() {
            return Vec::new();
        }
        let resolver = self.resolver;
        let base = |(&term, (access, tokens)): (&TermId, (Access, Vec<Token>))| BaseClass {
            shown: Interned::new(&on_one_line(&tokens)),
            ty: Type {
                written: head.normalised(&tokens),
                meant: resolver
                    .spelling(class.unit, term)
                    .as_deref()
                    .map(Interned::from),
            },
            access,
            is_private_type: resolver
                .classes_meant(class.unit, term)
                .first()
                .is_some_and(|&base| {
                    self.is_private_namespace(
                        &resolver.program.scopes.placement(base.unit.item).namespace,
                    )
                }),
            scopes: resolver
                .classes_meant(class.unit, term)
                .into_iter()
                .map(|base| self.inside(base).scope)
                .collect(),
        };
        class
            .decl()
            .bases
            .iter()
            .zip(head.bases())
            .map(base)
            .collect()
    }

    fn targets(&mut self, entity: Entity<'a>) -> Vec<Scope> {
        let (resolver, decl) = (self.resolver, entity.decl());
        if decl.is(Traits::USING) {
            let brought = resolver.brought_by(entity).into_iter();
            return brought
                .filter_map(|other| Some(self.around(other)?.scope))
                .unique()
                .collect();
        }
        let target = decl.ty.filter(|_| decl.kind == Kind::Alias);
        let classes = target
            .map(|target| resolver.classes_meant(entity.unit, target))
            .unwrap_or_default();
        classes
            .into_iter()
            .map(|class| self.inside(class).scope)
            .collect()
    }

    /// `None` if it belongs to nothing in the snapshot.
    fn around(&mut self, entity: Entity<'a>) -> Option<Inside> {
        if entity.decl().kind == Kind::Macro {
            return Some(Inside {
                scope: Scope::default(),
                is_exposed: self.header.is_public,
                is_namespace: true,
            });
        }
        match self.resolver.parent(entity) {
            Parent::Namespace(scope) => {
                let befriender = self
                    .resolver
                    .holder(entity.unit.item)
                    .filter(|_| entity.decl().is(Traits::FRIEND));
                let is_exposed = self.header.is_public
                    && !self
                        .resolver
                        .program
                        .scopes
                        .placement(entity.unit.item)
                        .anonymous
                    && !self.is_private_namespace(&scope)
                    && befriender.is_none_or(|class| self.inside(class).is_exposed);
                Some(Inside {
                    scope,
                    is_exposed,
                    is_namespace: true,
                })
            }
            Parent::Type(class) => Some(self.inside(class)),
            Parent::Block(_) | Parent::Foreign => None,
        }
    }

    fn inside(&mut self, class: Entity<'a>) -> Inside {
        let decl = class.decl();
        if let Some(&known) = self.insides.get(&std::ptr::from_ref(decl)) {
            return known;
        }
        // Qualifiers can form a cycle.
        self.insides.insert(decl, Inside::default());
        let around = self.around(class).unwrap_or_default();
        let is_exposed = around.is_exposed
            && self.access(class) != Access::Private
            && !is_matched(
                &self.options.private_names,
                self.resolver.symbol(class).name,
            );
        let inside = if decl.is(Traits::UNNAMED) && !decl.is(Traits::TYPEDEF) {
            Inside {
                is_exposed,
                ..around
            }
        } else {
            let head = decl.specialises.as_ref().map(|_| Head::of(class));
            let arguments = head
                .map(|head| head.normalised(&head.arguments()))
                .unwrap_or_default();
            let scope = Interned::new(&(join(&around.scope, &decl.name) + &arguments));
            Inside {
                scope,
                is_exposed,
                is_namespace: false,
            }
        };
        self.insides.insert(decl, inside);
        inside
    }

    fn access(&self, entity: Entity<'a>) -> Access {
        let decl = entity.decl();
        match self.resolver.parent(entity) {
            _ if decl.kind == Kind::Macro => Access::Public,
            Parent::Type(class) if decl.qualifier.is_some() => {
                let declared = self.resolver.declared_in_class(class, decl.name).first();
                declared.map_or(Access::Public, |declared| declared.unit.item.get().access)
            }
            Parent::Type(_) => entity.unit.item.get().access,
            _ => Access::Public,
        }
    }

    fn is_private_namespace(&self, name: &str) -> bool {
        is_private_by_convention(name)
            || outwards(name).any(|outer| is_matched(&self.options.private_namespaces, outer))
    }

    /// True for a specialisation that users could name only through a private namespace.
    fn is_for_private_type(&self, entity: Entity<'a>) -> bool {
        let first = entity.decl().specialises.iter().flatten().next();
        let spelled = first
            .and_then(|&term| self.resolver.spelling(entity.unit, term))
            .unwrap_or_default();
        spelled
            .split(' ')
            .filter_map(|part| part.rsplit_once("::"))
            .any(|(outer, _)| self.is_private_namespace(outer))
    }
}

/// `= 1`, `{1}` and `(1)` are one value.
fn hash(value: &[Token]) -> u64 {
    let value = match value {
        [first, rest @ ..] if first.text == b"=" => rest,
        all => all,
    };
    let value = match value {
        [first, inner @ .., last]
            if matches!((first.text, last.text), (b"{", b"}") | (b"(", b")")) =>
        {
            inner
        }
        all => all,
    };
    FxBuildHasher.hash_one(value.iter().map(|token| token.text).collect::<Vec<_>>())
}
