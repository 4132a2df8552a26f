//! What a compiler would object to, as far as names and their counts show it.

use rustc_hash::FxHashSet;

use super::Reach;
use super::types::{Truth, Ty};
use super::{Answer, Entity, Parent, Resolver, Use};
use crate::index::ItemRef;
use crate::lang::*;

/// A call, and what its callee takes.
pub struct Call {
    pub callee: String,
    pub given: usize,
    /// The fewest and the most arguments of each declaration in sight.
    pub arities: Vec<(usize, usize)>,
    /// Why the counts may be wrong.
    pub doubt: Option<&'static str>,
}

impl<'a> Resolver<'a> {
    /// True if a macro that is used earlier in the function, or one that this uses, declares the name. Those are not expanded.
    pub fn may_be_declared_by_macro(&self, Use { unit, name, .. }: Use<'a>) -> bool {
        let earlier =
            unit.syntax.names().map(|(_, other)| other).filter(|other| name.base == Base::Plain && other.at < name.at);
        let (mut pending, mut seen) = (earlier.map(|other| other.word).collect::<Vec<_>>(), FxHashSet::default());
        while let Some(word) = pending.pop() {
            let definitions =
                seen.insert(word).then(|| self.index.macros(word, unit.file(), None, self.visible(Reach::Strict)));
            for body in definitions.into_iter().flatten().map(ItemRef::outline) {
                if body.decls.iter().any(|decl| decl.local && decl.kind != Kind::Parameter && decl.name == name.word) {
                    return true;
                }
                pending.extend(body.names().map(|(_, inner)| inner.word));
            }
        }
        false
    }

    /// `None` unless the use calls a function, constructor or macro of the snapshot with a known number of arguments.
    pub fn call(&self, used: Use<'a>) -> Option<Call> {
        let (unit, name) = (used.unit, used.name);
        let (arguments, answer) = (self.arguments(unit, name)?, self.answer(used));
        let target = *answer.targets().first()?;
        let macros = self.macros(unit, name);
        let declarations: Vec<Entity> = match target.decl().kind {
            Kind::Macro => Vec::new(),
            Kind::Function => self
                .lookup(unit, used.term, &[])
                .hits()
                .iter()
                .chain(self.overloads(unit, used.term, &[]).hits())
                .map(|hit| hit.entity)
                .collect(),
            // One argument may be a copy.
            kind if kind.is_record() && arguments.len() != 1 => self.constructors(used)?,
            _ => return None,
        };
        let is_callable =
            |entity: &Entity<'a>| entity.decl().parameters.is_some() && self.kind(*entity) != Kind::Variable;
        if !declarations.iter().chain(&macros).all(is_callable) || !macros.is_empty() && arguments.len() <= 1 {
            return None;
        }
        let may_hold_commas = |&argument: &TermId| match unit.syntax.term(argument) {
            Term::Call { callee, .. } => unit.syntax.name(*callee),
            _ => unit.syntax.name(argument),
        };
        let is_list = |argument: &Name| {
            let definitions = self.macros(unit, argument);
            let is_unknown = definitions.is_empty()
                && is_macro_shaped(argument.word.as_bytes())
                && !is_standard_name(&argument.word)
                && self.declarer_count(argument.word) == 0
                && argument.base == Base::Plain;
            is_unknown || definitions.iter().any(|definition| has_outer_comma(*definition))
        };
        let written = unit
            .item
            .part
            .facts
            .statements(unit.item.get().span)
            .into_iter()
            .find(|statement| statement.last().is_some_and(|last| last.at >= name.at))
            .unwrap_or_default();
        let is_odd = |pair: &[Token]| {
            pair[0].at > name.at
                && (pair[0].is_word() && pair[1].is_word()
                    || pair[0].text.starts_with(b"__VA_")
                    || !macros.is_empty() && pair[0].text == b"<")
        };
        let doubt = (arguments.iter().filter_map(may_hold_commas).any(is_list) || written.windows(2).any(is_odd))
            .then_some("a macro among the arguments may stand for several");
        let callee = self.symbol(*declarations.first().unwrap_or(&target)).name.to_owned();
        Some(Call {
            callee,
            given: arguments.len(),
            arities: declarations.into_iter().chain(macros).map(|entity| self.arity_of(entity)).collect(),
            doubt,
        })
    }

    /// In C, `f()` says nothing about the parameters.
    fn arity_of(&self, entity: Entity<'a>) -> (usize, usize) {
        let part = entity.unit.item.part;
        let rest = || part.facts.tokens_in(Span::new(entity.decl().at, entity.unit.item.get().span.end));
        let is_unspecified = entity.decl().kind == Kind::Function
            && entity.parameters().count() == 0
            && self.index.is_c(part)
            && rest().get(2).is_some_and(|token| token.text == b")");
        if is_unspecified { (0, usize::MAX) } else { entity.arity() }
    }

    /// The constructors of the class that a use names, if it declares some and can have no others.
    fn constructors(&self, used: Use<'a>) -> Option<Vec<Entity<'a>>> {
        let Ty::Tag(class) = self.type_of(used.unit, used.term, &[]) else { return None };
        let [body] = self.bodies(class)[..] else { return None };
        let inherits = self.direct_bases(body.entity).len() < body.entity.decl().bases.len()
            && self.all_members(body.entity).any(|member| member.decl().is(Traits::USING))
            || self
                .direct_bases(body.entity)
                .iter()
                .any(|base| !self.declared_in_class(body.entity, base.decl().name).is_empty());
        let constructors = self.declared_in_class(body.entity, body.entity.decl().name);
        (!constructors.is_empty() && !inherits && !self.has_unknown_members(body.entity)).then(|| constructors.to_vec())
    }

    /// The one constructor that a use of a class calls, going by the number of arguments.
    pub fn constructor(&self, used: Use<'a>) -> Option<Entity<'a>> {
        let given = self
            .arguments(used.unit, used.name)
            .filter(|_| matches!(self.answer(used), Answer::One(class) if class.decl().kind.is_record()))?
            .len();
        let mut fitting = self
            .constructors(used)?
            .into_iter()
            .filter(|constructor| (constructor.arity().0..=constructor.arity().1).contains(&given));
        fitting.next().filter(|_| fitting.next().is_none())
    }

    /// Whether a definition outside its class matches nothing that the class declares.
    pub fn lacks_declaration(&self, definition: Entity<'a>) -> Truth {
        let decl = definition.decl();
        let parent = self.parent(definition);
        let (Parent::Type(class), Some(_)) = (parent, decl.qualifier) else { return Truth::No };
        // Templates are told apart by more than their parameters, and a conversion's name can be respelled.
        let is_plain = decl.template_parameters.as_ref().is_none_or(|parameters| !parameters.is_empty())
            && decl.specialises.is_none()
            && !decl.name.starts_with("operator ");
        let is_of_unknown_specialisation = class.template_parameters().count() > 0
            && !definition.unit.syntax.decls.iter().any(|decl| decl.kind == Kind::TemplateParameter);
        if is_of_unknown_specialisation
            || !definition.is_definition()
            || !class.is_definition()
            || !is_plain
            || decl.kind.is_tag()
            || definition.unit.syntax.problem.is_some()
        {
            return Truth::No;
        }
        let readings =
            || definition.unit.entities().filter(|other| other.decl().name == decl.name && !other.decl().local);
        let is_function = self.kind(definition).is_function();
        let matches = |member: &Entity<'a>| {
            !is_function
                || member.unit.syntax.problem.is_some()
                || readings().any(|reading| {
                    reading.decl().overload == member.decl().overload
                        || self.has_same_signature(reading, *member) != Truth::No
                })
        };
        let is_renamed_by_macro =
            !self.index.macros(decl.name, definition.file(), None, self.visible(super::Reach::Strict)).is_empty();
        match () {
            _ if self.siblings(definition, parent).iter().any(matches) || is_renamed_by_macro => Truth::No,
            _ if self.has_unknown_members(class) || !class.unit.item.part.facts.skeleton.problems.is_empty() => {
                Truth::Maybe
            }
            _ => Truth::Yes,
        }
    }

    /// Whether a C function is defined with another number of parameters than every prototype in sight has.
    pub fn contradicts_prototype(&self, definition: Entity<'a>) -> Truth {
        let (decl, file) = (definition.decl(), definition.file());
        let is_c = !self.index.is_header(file) && self.index.is_c(definition.unit.item.part);
        let is_macro = || !self.index.macros(decl.name, file, None, self.index.visible(file)).is_empty();
        if !is_c
            || decl.kind != Kind::Function
            || !definition.is_definition()
            || decl.is(Traits::OLD_STYLE)
            || is_macro()
        {
            return Truth::No;
        }
        let list = |function: Entity<'a>| {
            let (item, name) = (function.unit.item, function.decl().extent.name);
            let head = item.get().pieces(true).flat_map(move |span| item.part.facts.tokens_in(span));
            head.filter(move |token| token.at >= name.end).collect::<Vec<_>>()
        };
        let shape = |function: Entity<'a>| (function.parameters().count(), function.decl().is(Traits::VARIADIC));
        // `int f();` says nothing about the parameters.
        let is_prototype =
            |other: &Entity<'a>| !other.is_definition() && list(*other).get(1).is_some_and(|token| token.text != b")");
        let prototypes: Vec<_> =
            self.siblings(definition, self.parent(definition)).into_iter().filter(is_prototype).collect();
        let is_plain = |function: Entity<'a>| {
            let is_macro = |token: &Token| {
                token.text == b"#"
                    || token.is_word()
                        && (is_macro_shaped(token.text)
                            || !self.index.macros(token.word(), file, None, self.index.visible(file)).is_empty())
            };
            let is_unconditional =
                function.unit.item.part.file_facts().skeleton.branches_at(function.offset()).next().is_none();
            is_unconditional && function.unit.syntax.problem.is_none() && !list(function).iter().any(is_macro)
        };
        let is_certain = |&other: &Entity<'a>| {
            is_plain(other) && (other.file() == file || self.index.always_included(file).contains(&other.file()))
        };
        match () {
            _ if prototypes.is_empty() || prototypes.iter().any(|&other| shape(other) == shape(definition)) => {
                Truth::No
            }
            _ if is_plain(definition) && prototypes.iter().any(is_certain) => Truth::Yes,
            _ => Truth::Maybe,
        }
    }

    /// True if the linker lets another definition replace this one, or lets there be none.
    pub fn is_weak(&self, entity: Entity<'a>) -> bool {
        let item = entity.unit.item;
        let says_weak = |text: &[u8]| {
            text.to_ascii_lowercase()
                .split(|byte| !byte.is_ascii_alphabetic())
                .any(|part| part == b"weak" || part == b"selectany")
        };
        let head = item
            .get()
            .pieces(true)
            .flat_map(|span| item.part.facts.tokens_in(span))
            .filter(|token| token.at != entity.decl().at);
        let decorations = self.index.decorations(item).flat_map(|decoration| item.part.facts.tokens(decoration.id));
        let expansions = self
            .index
            .decorations(item)
            .filter_map(|decoration| self.index.expanded(decoration))
            .flat_map(|expanded| &expanded.decorations);
        head.chain(decorations).map(|token| token.text).chain(expansions.map(Vec::as_slice)).any(says_weak)
    }

    /// True for `struct tag *`, which is valid whether or not the tag is declared.
    pub fn only_points_to(&self, used: Use<'a>) -> bool {
        let syntax = used.unit.syntax;
        let is_it =
            |term: TermId| term == used.term || matches!(*syntax.term(term), Term::Const(inner) if inner == used.term);
        let is_alias = syntax.decls.iter().any(|decl| decl.kind == Kind::Alias && decl.ty.is_some_and(is_it));
        is_alias
            || used.unit.item.get().kind == ItemKind::Words
            || syntax
                .terms
                .iter()
                .any(|term| matches!(*term, Term::Pointer(inner) | Term::Reference { to: inner, .. } if is_it(inner)))
    }

    /// The qualified names of the classes and namespaces in which a use is looked up.
    pub fn scopes_searched(&self, used: Use<'a>) -> Vec<String> {
        let (unit, name) = (used.unit, used.name);
        let start = match name.base {
            Base::Global => Ty::Namespace(Interned::default()),
            Base::Qualified(scope) => self.type_of(unit, scope, &[]),
            _ => self.object(unit, name, &[]),
        };
        let mut scopes = Vec::new();
        let mut classes = match start.bare() {
            Ty::Tag(class) => self.bodies(class).iter().map(|body| body.entity).collect(),
            Ty::Namespace(namespace) => return vec![namespace.to_string()],
            _ => Vec::new(),
        };
        while let Some(class) = classes.pop().filter(|_| scopes.len() < 64) {
            scopes.push(self.symbol(class).name.to_owned());
            classes.extend(self.direct_bases(class));
        }
        if matches!(name.base, Base::Plain | Base::Initialiser) {
            let namespace = self.index.placement(unit.item).namespace;
            let innermost = scopes
                .first()
                .cloned()
                .into_iter()
                .chain([namespace.to_string()])
                .chain(self.nominated_anywhere())
                .collect::<Vec<_>>();
            scopes.extend(innermost.iter().flat_map(|scope| super::namespaces::outwards(scope)).map(str::to_owned));
        }
        scopes
    }
}

/// True if a macro's body may be several arguments, or none.
fn has_outer_comma(definition: Entity) -> bool {
    let body = definition.unit.item.part.facts.tokens_in(definition.decl().extent.value);
    let mut depth = 0;
    body.is_empty()
        || body.iter().any(|token| {
            depth += i32::from(matches!(token.text, b"(" | b"{")) - i32::from(matches!(token.text, b")" | b"}"));
            depth == 0 && (token.text == b"," || token.is_word() && is_macro_shaped(token.text))
        })
}
