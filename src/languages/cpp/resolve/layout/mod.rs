//! Lays out types as the usual build does: by the System V and Itanium C++ ABIs for x86-64.

mod attributes;
mod shape;

pub use shape::{Field, Layout};

use rustc_hash::FxHashMap;

use super::Resolver;
use super::entity::{Entity, Unit};
use super::found::Hit;
use super::types::{Env, Instance, Ty};
use super::values::Value;
use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::syntax::{ItemKind, Term, TermId, Traits};
use crate::model::{Interned, Kind, Token};
use attributes::{Suffix, packing_at};
use shape::{Builder, Scalar};

/// Types that hold each other deeper than this are taken to hold themselves.
const MOST_NESTING: usize = 24;

/// So many fields are laid out for one answer, as each may hold a whole class.
const MOST_STEPS: usize = 50_000;

struct Walk<'w, 'a> {
    resolver: &'w Resolver<'a>,
    depth: usize,
    steps: usize,
}

impl<'a> Resolver<'a> {
    /// That of a class or enum, or of the type of any other declaration. For a function, its result.
    pub fn layout(&self, entity: Entity<'a>) -> Layout {
        let mut walk = Walk {
            resolver: self,
            depth: 0,
            steps: 0,
        };
        let hit = Hit { entity, env: &[] };
        match entity.decl().ty.map(|ty| entity.unit.syntax.term(ty)) {
            _ if entity.decl().kind.is_tag() => walk.class(hit),
            Some(Term::Array(_) | Term::Function { .. })
                if entity.decl().kind == Kind::Parameter =>
            {
                Layout::pointer()
            }
            _ => walk.declared(hit),
        }
    }
}

impl<'a> Walk<'_, 'a> {
    fn nested(&mut self, name: Interned, work: impl FnOnce(&mut Self) -> Layout) -> Layout {
        self.steps += 1;
        if self.depth >= MOST_NESTING || self.steps >= MOST_STEPS {
            return Layout::of_unknown(name, 0);
        }
        self.depth += 1;
        let layout = work(self);
        self.depth -= 1;
        layout
    }

    /// The type of a field, variable or alias, with the bounds that follow its name.
    fn declared(&mut self, Hit { entity, env }: Hit<'a>) -> Layout {
        let (unit, decl) = (entity.unit, entity.decl());
        let Some(mut ty) = decl.ty else {
            return Layout::default();
        };
        let suffix = Suffix::of(entity);
        let (mut bounds, mut count) = (suffix.bounds.iter(), Ok::<u64, u64>(1));
        while let Term::Array(element) = *unit.syntax.term(ty) {
            let bound = bounds
                .next()
                .map_or(Ok(0), |tokens| self.number(unit, tokens));
            count = count.and_then(|count| Ok(count.saturating_mul(bound?)));
            ty = element;
        }
        let element = self.nested(decl.name, |walk| walk.term(unit, ty, env));
        let mut layout = match count {
            Ok(_) if Some(ty) == decl.ty => element,
            Ok(count) => Layout {
                size: element.size.saturating_mul(count),
                scalar: None,
                fields: Vec::new(),
                ..element
            },
            Err(hash) => Layout::of_unknown(decl.name, hash ^ element.size),
        };
        layout.align = layout.align.max(self.alignment(unit, &suffix));
        layout
    }

    /// A hash if it is not known.
    fn number(&self, unit: Unit<'a>, tokens: &[Token<'a>]) -> Result<u64, u64> {
        match self
            .resolver
            .value_of_tokens(unit, tokens, &FxHashMap::default())
        {
            _ if tokens.is_empty() => Ok(0),
            Value::Number(number) => Ok(number.unsigned_abs()),
            Value::Other(hash) => Err(hash),
        }
    }

    fn alignment(&self, unit: Unit<'a>, suffix: &Suffix<'a>) -> u64 {
        let asked = suffix
            .alignment
            .as_ref()
            .map(|tokens| self.number(unit, tokens).unwrap_or(16));
        asked.unwrap_or(1).min(1 << 20)
    }

    fn term(&mut self, unit: Unit<'a>, term: TermId, env: Env<'a>) -> Layout {
        let resolver = self.resolver;
        let name = match *unit.syntax.term(term) {
            Term::Const(inner) => return self.term(unit, inner, env),
            Term::Pointer(_) | Term::Reference { .. } => return Layout::pointer(),
            Term::Declared(id) if unit.syntax.decl(id).is(Traits::HOLDS_ITEMS) => {
                return self.class(Hit {
                    entity: unit.entity(id),
                    env,
                });
            }
            Term::Name(ref name) => name,
            _ => {
                return self.ty(
                    resolver.type_of(unit, term, env),
                    Interned::new("a computed type"),
                );
            }
        };
        let hits = resolver.usual(resolver.lookup(unit, term, env).hits(), |hit| hit.entity);
        let own = self
            .in_usual_files(hits)
            .filter(|hit| !hit.entity.is_builtin());
        match own {
            // Only its own declaration has the bounds of an array.
            Some(alias)
                if alias.entity.decl().kind == Kind::Alias && name.template_arguments.is_none() =>
            {
                self.declared(alias)
            }
            Some(class)
                if class.entity.decl().is(Traits::HOLDS_ITEMS)
                    && class.entity.decl().template_parameters.is_none() =>
            {
                self.class(class)
            }
            Some(_) => self.ty(resolver.type_of(unit, term, env), name.word),
            None => Layout::of_known(&name.word)
                .unwrap_or_else(|| self.ty(resolver.type_of(unit, term, env), name.word)),
        }
    }

    /// The likeliest of a name's declarations.
    fn in_usual_files(&self, hits: impl IntoIterator<Item = Hit<'a>>) -> Option<Hit<'a>> {
        let usual = self.resolver.usual_files();
        let hits = hits
            .into_iter()
            .filter(|hit| hit.entity.is_builtin() || usual.contains(&hit.entity.file()));
        hits.min_by_key(|hit| !self.resolver.is_usual(hit.entity.unit.item))
    }

    /// `name` is how it is written.
    fn ty(&mut self, ty: Ty<'a>, name: Interned) -> Layout {
        let known =
            |word: Interned| Layout::of_known(&word).unwrap_or_else(|| Layout::of_unknown(word, 0));
        match ty {
            Ty::Const(inner) => self.ty(*inner, name),
            Ty::Builtin(word) if word == "void" => Layout::default(),
            Ty::Builtin(word) | Ty::Outside(word) => known(word),
            Ty::Pointer(_) | Ty::Reference(..) | Ty::Null => Layout::pointer(),
            Ty::Tag(instance) if instance.entity.is_builtin() => self.standard(instance),
            Ty::Tag(instance) => match self.in_usual_files(self.resolver.bodies(instance)) {
                Some(body) => self.nested(name, |walk| walk.class(body)),
                None => known(instance.entity.decl().name),
            },
            _ => Layout::of_unknown(name, 0),
        }
    }

    fn standard(&mut self, class: &Instance<'a>) -> Layout {
        let word = class.entity.decl().name;
        if let Some(layout) = Layout::of_known(&word) {
            return layout;
        }
        let mut whole = Builder::default();
        for &argument in class.arguments {
            let layout = match argument {
                Ty::Value(number) => Layout::block(number.unsigned_abs(), 1),
                _ => self.nested(word, |walk| walk.ty(argument, word)),
            };
            whole.add(None, layout, None);
        }
        match word.as_str() {
            "pair" | "tuple" | "atomic" => {}
            "optional" => whole.add(None, Layout::block(1, 1), None),
            _ => return Layout::of_unknown(word, whole.finish().size),
        }
        whole.finish()
    }

    fn class(&mut self, class @ Hit { entity, env }: Hit<'a>) -> Layout {
        let (resolver, unit, decl) = (self.resolver, entity.unit, entity.decl());
        let suffix = Suffix::of(entity);
        if decl.kind == Kind::Enum {
            let words = suffix.underlying.iter().map(|token| token.word().as_str());
            let underlying = words
                .filter(|word| !matches!(*word, "std" | "::"))
                .collect::<Vec<_>>()
                .join(" ");
            let through_alias = || {
                let at = suffix.underlying.last()?.at;
                let (term, _) = unit.syntax.names().find(|(_, name)| name.at == at)?;
                let layout = self.nested(decl.name, |walk| walk.term(unit, term, env));
                layout.scalar.is_some().then_some(layout)
            };
            return Layout::of_known(&underlying)
                .or_else(through_alias)
                .unwrap_or(Layout::scalar(4, Scalar::Integer));
        }
        let Some(items) = resolver.usual_items(unit.item) else {
            return Layout::of_unknown(decl.name, 0);
        };
        let mut builder = Builder::default();
        builder.is_union = decl.kind == Kind::Union;
        builder.packing = if suffix.is_packed {
            Some(1)
        } else {
            packing_at(unit.item)
        };
        builder.layout.align = self.alignment(unit, &suffix);

        let members = || {
            items
                .iter()
                .flat_map(|&item| Unit::outline(item).entities())
                .filter(|member| !member.decl().local)
        };
        let bases = resolver
            .bases_of(class)
            .iter()
            .zip(&decl.bases)
            .map(|(&base, &term)| {
                let name = unit.syntax.name(term).map_or(decl.name, |name| name.word);
                (name, self.nested(name, |walk| walk.ty(base, name)))
            });
        let mut bases: Vec<_> = bases.filter(|(_, base)| !base.is_empty()).collect();
        // The first base with virtual functions comes first, and lends its table.
        bases.sort_by_key(|(_, base)| base.virtuals.is_empty());
        if let Some((_, base)) = bases.first() {
            builder.layout.virtuals = base.virtuals.clone();
            builder.layout.outside_overrides = base.outside_overrides.clone();
        }
        let has_table = !builder.layout.virtuals.is_empty()
            || bases.iter().any(|(_, base)| base.unknown.is_some());
        self.add_virtuals(&mut builder.layout, members());
        if !has_table && !builder.layout.virtuals.is_empty() {
            builder.add(None, Layout::pointer(), None);
        }
        for (name, base) in bases {
            builder.add(Some(name), base, None);
        }
        builder.layout.is_passed_by_address |= !builder.layout.virtuals.is_empty()
            || members().any(|member| self.copies_by_hand(member, entity));
        for &item in &items {
            self.add_fields(&mut builder, item, env);
        }
        builder.finish()
    }

    fn add_fields(&mut self, builder: &mut Builder, item: ItemRef<'a>, env: Env<'a>) {
        if let ItemKind::MacroUse { .. } = item.get().kind {
            // What is left of a macro that the snapshot lacks may be fields. Most are not, so it
            // takes no room, but it is named.
            builder.layout.unknown.get_or_insert(item.get().name);
        }
        for entity in Unit::outline(item)
            .entities()
            .filter(|member| !member.decl().local)
        {
            let (decl, hit) = (entity.decl(), Hit { entity, env });
            if decl.kind == Kind::Field && !decl.is(Traits::STATIC) {
                let width = Suffix::of(entity)
                    .width
                    .map(|tokens| self.number(entity.unit, &tokens).unwrap_or(1));
                let layout = self.declared(hit);
                builder.add(Some(decl.name), layout, width);
            } else if decl.kind.is_record() && decl.is(Traits::UNNAMED) && decl.name.is_empty() {
                let layout = self.nested(decl.name, |walk| walk.class(hit));
                builder.add(None, layout, None);
            }
        }
    }

    /// An override keeps the place of what it overrides.
    fn add_virtuals(&self, layout: &mut Layout, members: impl Iterator<Item = Entity<'a>>) {
        let inherited = layout.virtuals.len();
        for method in members.filter(|member| member.decl().kind == Kind::Function) {
            let decl = method.decl();
            let word = if decl.name.starts_with('~') {
                Interned::new("~")
            } else {
                decl.name
            };
            let slot = (word, method.parameters().count());
            if layout.virtuals[..inherited].contains(&slot) {
                continue;
            }
            if decl.is(Traits::OVERRIDE | Traits::FINAL) {
                layout.outside_overrides.push(slot);
            } else if decl.is(Traits::VIRTUAL) {
                layout.virtuals.push(slot);
            }
        }
    }

    /// True for a destructor, or a constructor that copies or moves, with a body of its own.
    fn copies_by_hand(&self, member: Entity<'a>, class: Entity<'a>) -> bool {
        let (decl, name) = (member.decl(), class.decl().name);
        let takes_own = |parameter: Entity| {
            let (syntax, ty) = (parameter.unit.syntax, parameter.decl().ty);
            ty.is_some_and(|ty| {
                matches!(syntax.term(ty), Term::Reference { .. })
                    && syntax
                        .name(syntax.core_of(ty))
                        .is_some_and(|core| core.word == name)
            })
        };
        let copies = decl.name == name
            && member.parameters().count() == 1
            && member.parameters().all(takes_own);
        decl.kind == Kind::Function
            && !decl.is(Traits::DEFAULTED | Traits::DELETED)
            && (decl.name.starts_with('~') || copies)
    }
}
