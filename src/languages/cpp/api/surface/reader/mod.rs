//! Asks the resolver about each declaration of one header.

mod scopes;
mod types;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::binary;
use super::declared::{CONSTRUCTOR, DESTRUCTOR, Declared, Type};
use super::head::{Head, LexedItem};
use super::marks::Marks;
use super::pool::Pools;
use super::privacy::Privacy;
use super::selection::{self, is_interface};
use crate::languages::cpp::api::headers::Header;
use crate::languages::cpp::names::join;
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::{Entity, Meaning, Resolver, Value, with_resolver};
use crate::languages::cpp::syntax::{Base, Conditions, Decl, ItemKind, Traits};
use crate::languages::public_api::ApiOptions;
use crate::model::{ApiVersion, FileId, Interned, ItemId, Kind, Span, SymbolId, Token};
use scopes::{Inside, is_type_of_field};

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
    abi: bool,
    pools: &'r Pools,
    privacy: Privacy<'r>,
    conditions: Conditions<'a>,
    /// By the address of a class's declaration.
    insides: FxHashMap<*const Decl, Inside>,
    marks: Marks<'a>,
    latest_item: Option<LexedItem<'a>>,
    /// By the address of an enum's declaration.
    values: FxHashMap<*const Decl, FxHashMap<Interned, Value>>,
    /// For each macro use.
    usual_words: FxHashMap<ItemId, Option<FxHashSet<Interned>>>,
}

#[derive(Default)]
pub struct Found {
    pub declared: Vec<Declared>,
    pub usual_includes: Vec<FileId>,
    /// The functions that it defines.
    pub defined: Vec<SymbolId>,
    pub words_in_bodies: FxHashSet<Interned>,
}

pub fn read(
    program: &CppProgram,
    header: Header,
    options: &ApiOptions,
    words: Option<&FxHashSet<Interned>>,
    pools: &Pools,
) -> Found {
    with_resolver(program, header.file, |resolver| {
        let program = resolver.program;
        let Some(part) = program.files.read(header.file) else {
            return Found::default();
        };
        let mut reader = Reader {
            resolver,
            header,
            abi: options.abi,
            pools,
            privacy: Privacy::new(program, header.file, options),
            conditions: Conditions::new(&part.facts),
            insides: FxHashMap::default(),
            marks: Marks::new(program),
            latest_item: None,
            values: FxHashMap::default(),
            usual_words: FxHashMap::default(),
        };
        let entities = selection::entities(program, part, words);
        let offered = entities.iter().filter(|&&entity| is_interface(entity));
        let mut found = Found {
            declared: offered
                .filter_map(|&entity| reader.declared(entity))
                .collect(),
            usual_includes: resolver.usual_includes(header.file),
            ..Found::default()
        };
        let is_body = |entity: &Entity| {
            options.abi && entity.decl().kind.is_function() && entity.is_definition()
        };
        for function in entities.into_iter().filter(is_body) {
            found.defined.push(resolver.symbol(function).id);
            let tokens = function.value_tokens();
            found.words_in_bodies.extend(
                tokens
                    .iter()
                    .filter(|token| token.is_word())
                    .map(Token::word),
            );
        }
        found
    })
}

impl<'a> Reader<'_, 'a> {
    fn declared(&mut self, entity: Entity<'a>) -> Option<Declared> {
        let (resolver, decl, unit) = (self.resolver, entity.decl(), entity.unit);
        let (around, head) = (
            self.around(entity)?,
            Head::of(entity, &mut self.latest_item),
        );
        let (name, kind) = self.name_and_kind(entity, around);
        let written = unit
            .item
            .part
            .file_facts()
            .skeleton
            .item(unit.item.written_id());
        let generator = entity.is_generated().then_some(written.name);
        let marks = self.marks.of(entity, &head);
        let meant = self.marks.meanings(&marks, entity);
        let says = |word: &str| meant.iter().any(|meant| meant == word);
        let has_body = |class: &Entity| {
            let is_its_type = class.decl().is(Traits::TYPEDEF) || is_type_of_field(*class);
            class.id == entity.id || (is_its_type && class.decl().name == decl.name)
        };
        let class = Entity::holding(unit.item).filter(has_body);
        let has_private_name = self.privacy.hides(&name, kind)
            || generator
                .is_some_and(|generator| self.privacy.hides_made(generator, decl.name, kind));
        let is_nameable =
            around.is_nameable && !has_private_name && !self.is_for_private_type(entity);
        let parameters =
            (decl.parameters.as_ref()).map(|_| self.parameters(&head, entity.parameters()));
        let mut taken = parameters
            .iter()
            .flat_map(|all| all.iter())
            .flat_map(|own| &own.ty.meant);
        Some(Declared {
            takes_private_type: taken.any(|ty| {
                let class = ty.name().filter(|&class| !name.starts_with(&*class));
                class.is_some_and(|class| self.is_in_private_namespace(&class))
            }),
            is_exposed: is_nameable && self.header.is_public,
            is_internal: is_nameable && self.header.is_internal,
            has_private_name,
            only: self.only(entity),
            is_c: entity.is_c(),
            is_literal: head.value.iter().all(|token| !token.is_word()),
            binary: self
                .abi
                .then(|| binary::read(resolver, entity, &meant, around.binary).into()),
            name: Interned::new(&name),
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
            file: self.header.file,
            version: ApiVersion {
                site: entity.site(),
                signature: Interned::new(&head.signature()),
            },
            generator,
            deprecation: self
                .marks
                .deprecation(entity, &marks)
                .map(|note| Interned::new(&note)),
            ty: if kind.is_tag() || matches!(kind, Kind::Constructor | Kind::Destructor) {
                Type::default()
            } else {
                self.ty(entity, &head, &head.ty())
            },
            width: head.width().map(|tokens| head.normalised(tokens)),
            value: self.value(entity, kind),
            parameters,
            template: decl
                .template_parameters
                .as_ref()
                .map(|_| self.parameters(&head, entity.template_parameters())),
            specialises: decl
                .specialises
                .as_ref()
                .map(|_| head.normalised(&head.arguments())),
            bases: self.bases(entity, &head).into(),
            body: class.map(|class| self.inside(class).scope),
            targets: self.targets(entity).into(),
        })
    }

    /// `using Base::Base;` counts as a constructor of the class that it stands in.
    fn name_and_kind(&self, entity: Entity<'a>, around: Inside) -> (String, Kind) {
        let (resolver, decl, unit) = (self.resolver, entity.decl(), entity.unit);
        let qualifier = match decl
            .ty
            .and_then(|ty| unit.syntax.name(ty))
            .map(|name| name.base)
        {
            Some(Base::Qualified(outer)) => unit.syntax.name(outer),
            _ => None,
        };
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
        (name, kind)
    }

    fn value(&mut self, entity: Entity<'a>, kind: Kind) -> Option<Value> {
        let resolver = self.resolver;
        let enumeration = resolver
            .holder(entity.unit.item)
            .filter(|_| kind == Kind::Enumerator);
        let counted = enumeration.and_then(|enumeration| {
            let values = self.values.entry(enumeration.decl());
            let values = values.or_insert_with(|| resolver.enumerator_values(enumeration));
            values.get(&entity.decl().name).copied()
        });
        let is_usual = || resolver.is_usual(entity.unit.item);
        counted
            .filter(|_| is_usual())
            .or_else(|| resolver.constant(entity).filter(|_| !kind.is_function()))
    }

    /// What must hold for a build to have a declaration, unless the usual build has it.
    fn only(&mut self, entity: Entity<'a>) -> Option<Interned> {
        let (resolver, item) = (self.resolver, entity.unit.item);
        // A row of a table is under the conditions of its `#include`.
        let header = resolver.program.files.read(self.header.file)?;
        let (at, is_usual) = match item.part.host() {
            Some(include) => (include.at, resolver.is_usual_at(header, include.at)),
            None => (entity.offset(), resolver.is_usual(item)),
        };
        if !is_usual {
            let tests = self.conditions.tests(self.conditions.of(Span::new(at, at)));
            return Some(Interned::new(&tests.iter().join(" && ")));
        }
        let written = resolver
            .program
            .files
            .read(entity.file())?
            .item(item.written_id());
        let is_macro_use = matches!(written.get().kind, ItemKind::MacroUse { .. });
        if !entity.is_generated() || item.part.is_row() || !is_macro_use {
            return None;
        }
        let words = self
            .usual_words
            .entry(written.id)
            .or_insert_with(|| resolver.usual_words(written));
        let is_missing = words
            .as_ref()
            .is_some_and(|words| !words.contains(&entity.decl().name));
        is_missing.then(|| "another platform's macros are in force".into())
    }

    /// True for a specialisation that users could name only through a private namespace.
    fn is_for_private_type(&self, entity: Entity<'a>) -> bool {
        let first = entity.decl().specialises.iter().flatten().next();
        let meaning = first.and_then(|&term| self.resolver.meaning_of(entity.unit, term));
        let mut names = meaning
            .iter()
            .flat_map(Meaning::parts)
            .filter_map(Meaning::name);
        names.any(|name| self.is_in_private_namespace(&name))
    }

    fn is_in_private_namespace(&self, name: &str) -> bool {
        name.rsplit_once("::")
            .is_some_and(|(outer, _)| self.privacy.hides_namespace(outer))
    }
}
