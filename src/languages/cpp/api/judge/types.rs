//! Whether an old type and a new one are the same, or one can stand for the other.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::languages::cpp::api::surface::{CONSTRUCTOR, Declared, Surface, Type};
use crate::languages::cpp::known::is_private_by_convention;
use crate::languages::cpp::names::{last_part, outwards};
use crate::languages::cpp::resolve::{Meaning, Placeholder};
use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{Interned, Kind, Sides};

pub struct Types<'s> {
    /// What each old class that is now an alias stands for.
    aliased: FxHashMap<&'s str, &'s Meaning>,
    /// The same, by the last part of each name, as types are mostly written.
    aliased_words: FxHashMap<&'s str, &'s str>,
    computed_aliases: Sides<FxHashSet<&'s str>>,
    new: &'s Surface,
}

/// How a new type serves code that was written for the old one, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Same,
    Serves,
    /// C converts a `void *` to any pointer, and C++ does not.
    ServesC,
    Differs,
}

impl<'s> Types<'s> {
    pub fn new(surfaces: &'s Sides<Surface>) -> Types<'s> {
        let target = |class: &'s Declared| {
            let namesakes = surfaces.new.named(class.scope, class.word);
            let alias = namesakes
                .iter()
                .find(|new| new.kind == Kind::Alias && new.body.is_none())?;
            Some((class.name.as_str(), alias.ty.meant.as_deref()?))
        };
        let classes = surfaces.old.all().filter(|class| class.body.is_some());
        let aliased: FxHashMap<&str, &Meaning> = classes.filter_map(target).collect();
        let words = aliased.iter().sorted_by_key(|&(&old, _)| old);
        let words =
            words.filter_map(|(old, new)| Some((last_part(old), last_part(new.name()?.as_str()))));
        Types {
            aliased_words: words.collect(),
            aliased,
            computed_aliases: surfaces.as_ref().map(computed_aliases),
            new: &surfaces.new,
        }
    }

    /// An alias whose target changed is reported once, not wherever it is written.
    pub fn same(&self, old: &Type, new: &Type) -> bool {
        let is_respelled = || {
            let parts = old.written.split(' ');
            parts
                .map(|part| self.aliased_words.get(part).copied().unwrap_or(part))
                .eq(new.written.split(' '))
        };
        old.written == new.written
            || self
                .meanings(old, new)
                .map_or_else(is_respelled, |(old, new)| old == new)
    }

    /// True if an old type is built on a class that is now an alias of one outside the snapshot.
    pub fn is_now_outside(&self, old: &Type) -> bool {
        let class = old.meant.as_deref().and_then(Meaning::name);
        let target = class.and_then(|class| self.aliased.get(&*class));
        target.is_some_and(|target| {
            target
                .name()
                .is_none_or(|name| self.new.members(name).next().is_none())
        })
    }

    /// True if the arguments of a specialisation name an old class that is now an alias.
    pub fn names_aliased(&self, arguments: &str) -> bool {
        let mut words = arguments.split([' ', '<', '>']);
        words.any(|word| self.aliased_words.contains_key(word))
    }

    /// As `same`, but for what is copied, and so may gain or lose `const`.
    pub fn same_value(&self, old: &Type, new: &Type) -> bool {
        self.same(old, new)
            || self
                .meanings(old, new)
                .is_some_and(|(old, new)| old.mutable() == new.mutable())
            || (is_plain(old)
                && old.written.trim_start_matches("const ")
                    == new.written.trim_start_matches("const "))
    }

    /// `is_inherited` if the new one was reached through a base or an alias, whose template
    /// arguments fill it in.
    pub fn parameter(&self, old: &Type, new: &Type, is_inherited: bool) -> Fit {
        if self.same_value(old, new) || (is_inherited && is_open(new)) {
            return Fit::Same;
        }
        // A class template may compute the new type, and likely gives the old one.
        let is_computed = new.meant.is_none() && old.meant.is_some() && is_open(old);
        let are_computed = is_picked_by_class(old, &self.computed_aliases.old)
            && is_picked_by_class(new, &self.computed_aliases.new);
        if is_unnameable(old)
            || is_computed
            || are_computed
            || differs_by_class_parameters(old, new)
        {
            return Fit::Serves;
        }
        self.meanings(old, new).map_or(Fit::Differs, |(old, new)| {
            self.argument(old.mutable(), new.mutable())
        })
    }

    /// How a parameter takes all the arguments that another took.
    pub fn argument(&self, old: &Meaning, new: &Meaning) -> Fit {
        let is_any = |core: &Meaning| matches!(core, Meaning::Parameter(own) if !own.of_class);
        let is_written_to = matches!(old, Meaning::Reference(to) if !to.is_const());
        let serves = match (old, new) {
            (Meaning::Reference(from), _) if from.mutable() == new => {
                new.name().is_none_or(|class| self.new.is_copyable(class))
            }
            (Meaning::RvalueReference(from), _) if **from == *new.value() => true,
            (_, Meaning::RvalueReference(to)) if is_any(to) => true,
            (_, Meaning::Reference(to)) if is_any(to) && is_written_to => true,
            _ => {
                old.value() == new.value()
                    || self.converts(old, new)
                    || self.constructs(old.value(), new.value())
                    || is_instance(old, new)
                    || (is_instance(old.value(), new.value()) && !is_written_to)
            }
        };
        fit(serves, old, new)
    }

    pub fn result(&self, old: &Type, new: &Type, is_inherited: bool) -> Fit {
        // What `auto` stands for is not known without the body.
        let is_auto = |ty: &Type| ty.written.split(' ').contains(&"auto");
        if self.same_value(old, new)
            || is_auto(old)
            || is_auto(new)
            || (is_inherited && is_open(new))
        {
            return Fit::Same;
        }
        // In a template, two expressions that cannot be worked out may well give one type.
        let is_computed = |ty: &Type| {
            ty.meant.is_none() && (ty.written.contains('$') || ty.written.contains("decltype"))
        };
        if old.written == "void"
            || is_computed(old)
            || is_computed(new)
            || is_unnameable(old)
            || differs_by_class_parameters(old, new)
        {
            return Fit::Serves;
        }
        self.meanings(old, new).map_or(Fit::Differs, |(old, new)| {
            // A function that returned `void *` can be assigned to any pointer in C.
            let takes_anything = matches!(old.mutable(), Meaning::Pointer(to) if to.is_void());
            let serves = is_same_class(&old, &new)
                || old.value() == new.value()
                || (self.converts(&new, &old) && !takes_anything);
            fit(serves, &new, &old)
        })
    }

    /// True if a value converts by itself: a pointer or reference gains `const`, or becomes one to a
    /// base or to `void`, or a number becomes another type of number.
    fn converts(&self, from: &Meaning, to: &Meaning) -> bool {
        let (from, to, may_be_void) = match (from.mutable(), to.mutable()) {
            (Meaning::Pointer(from), Meaning::Pointer(to)) => {
                (from, to, !matches!(**from, Meaning::Function(..)))
            }
            (Meaning::Reference(from), Meaning::Reference(to)) => (from, to, false),
            _ => return is_number(from) && is_number(to),
        };
        let is_base = || {
            from.name()
                .zip(to.name())
                .is_some_and(|(from, to)| self.new.ancestors(from).contains(&to))
        };
        (to.is_const() || !from.is_const())
            && (from.mutable() == to.mutable() || (may_be_void && to.is_void()) || is_base())
    }

    /// True if a class is made from a value without being asked to.
    fn constructs(&self, from: &Meaning, class: &Meaning) -> bool {
        let Meaning::Named(name, arguments) = class else {
            return false;
        };
        let takes_it = |constructor: &Declared| {
            let first = constructor
                .parameters()
                .first()
                .and_then(|first| first.ty.meant.as_deref());
            constructor.access == Access::Public
                && !constructor.is(Traits::EXPLICIT | Traits::DELETED)
                && constructor.arity().contains(&1)
                && first.is_some_and(|ty| ty.value() == from)
        };
        let is_text = matches!(from, Meaning::Pointer(to) if *to.mutable() == Meaning::Builtin("char".into()));
        match name.as_str() {
            "optional" => arguments.first() == Some(from),
            "string" => is_text,
            "string_view" => is_text || from.name().is_some_and(|from| from == "string"),
            _ => self
                .new
                .named(*name, CONSTRUCTOR.into())
                .iter()
                .any(takes_it),
        }
    }

    /// What both types mean in the new snapshot, which may keep a class beside its alias, under an `#if`.
    fn meanings(&self, old: &Type, new: &Type) -> Option<(Meaning, Meaning)> {
        let meaning = |ty: &Type| Some(ty.meant.as_deref()?.replaced(&|part| self.now(part)));
        meaning(old).zip(meaning(new))
    }

    /// What an old class stands for, if it or a class around it is now an alias.
    fn now(&self, old: &Meaning) -> Option<Meaning> {
        let Meaning::Named(name, arguments) = old else {
            return None;
        };
        let (outer, &target) =
            outwards(name).find_map(|outer| Some((outer, self.aliased.get(outer)?)))?;
        if outer == name.as_str() && arguments.is_empty() {
            return Some(target.clone());
        }
        let name = Interned::new(&[target.name()?.as_str(), &name[outer.len()..]].concat());
        Some(Meaning::Named(name, arguments.clone()))
    }
}

/// Users come by a value of a private type only through the library, which has kept up with it.
pub fn is_unnameable(ty: &Type) -> bool {
    let parts = ty.written.split(' ').tuple_windows();
    parts
        .into_iter()
        .any(|(scope, next)| next == "::" && is_private_by_convention(scope))
}

/// As `is_unnameable`, but through aliases too.
pub fn has_private_part(ty: &Type) -> bool {
    let parts = ty.meant.iter().flat_map(|meant| meant.parts());
    let mut scopes = parts.filter_map(|part| part.name()?.as_str().rsplit_once("::"));
    is_unnameable(ty) || scopes.any(|(scope, _)| is_private_by_convention(scope))
}

/// What users put for a class's template parameter is not known, and is likely what the other side has
/// in its place.
pub fn differs_by_class_parameters(old: &Type, new: &Type) -> bool {
    fn is_parameter(ty: &Meaning) -> bool {
        match ty {
            Meaning::Parameter(own) => own.of_class,
            Meaning::Member(of, ..) => is_parameter(of),
            _ => false,
        }
    }
    fn agree((old, new): (&Meaning, &Meaning)) -> bool {
        old == new
            || is_parameter(old) != is_parameter(new)
            || (old.has_form_of(new) && old.operands().zip(new.operands()).all(agree))
    }
    let old = old.meant.as_deref();
    old.is_some_and(is_parameter) || old.zip(new.meant.as_deref()).is_some_and(agree)
}

/// True if two types differ only where a class gained or lost template parameters, for which it has an
/// entry of its own.
fn is_same_class(old: &Meaning, new: &Meaning) -> bool {
    let is_alike = is_shortened(old, new) || is_shortened(new, old) || old.has_form_of(new);
    let mut operands = old.operands().zip(new.operands());
    is_alike && operands.all(|(old, new)| is_same_class(old, new))
}

/// True if it is written with a template parameter of its own function.
pub fn is_deduced(ty: &Type) -> bool {
    ty.written.contains("$t")
}

fn fit(serves: bool, from: &Meaning, to: &Meaning) -> Fit {
    match (from.mutable(), to.mutable()) {
        _ if serves => Fit::Serves,
        (Meaning::Pointer(from), Meaning::Pointer(to))
            if from.is_void() && (to.is_const() || !from.is_const()) =>
        {
            Fit::ServesC
        }
        _ => Fit::Differs,
    }
}

pub fn is_number(ty: &Meaning) -> bool {
    let is_standard = |name: &str| {
        name.strip_suffix("_t").is_some_and(|stem| {
            let stem = stem.trim_end_matches(|last: char| last.is_ascii_digit());
            matches!(
                stem.strip_prefix('u').unwrap_or(stem),
                "int"
                    | "int_least"
                    | "int_fast"
                    | "intptr"
                    | "intmax"
                    | "size"
                    | "ssize"
                    | "ptrdiff"
            )
        })
    };
    match ty.value() {
        Meaning::Builtin(name) => *name != "void",
        Meaning::Named(name, _) => is_standard(name),
        _ => false,
    }
}

pub fn is_const(ty: &Type) -> bool {
    ty.meant.as_deref().map_or_else(
        || is_plain(ty) && ty.written.starts_with("const "),
        Meaning::is_const,
    )
}

/// True if a type is what a pattern gives for some arguments of its function's template parameters.
fn is_instance(ty: &Meaning, pattern: &Meaning) -> bool {
    let mut arguments: FxHashMap<Placeholder, &Meaning> = FxHashMap::default();
    let mut pending = vec![(ty, pattern)];
    while let Some((ty, pattern)) = pending.pop() {
        match pattern {
            Meaning::Parameter(own) if !own.of_class => {
                if *arguments.entry(*own).or_insert(ty) != ty {
                    return false;
                }
            }
            _ if is_shortened(ty, pattern) || ty.has_form_of(pattern) => {
                pending.extend(ty.operands().zip(pattern.operands()));
            }
            _ => return false,
        }
    }
    true
}

/// True if two types name one template, and the first leaves out arguments, which then have defaults.
fn is_shortened(ty: &Meaning, whole: &Meaning) -> bool {
    match (ty, whole) {
        (Meaning::Named(one, given), Meaning::Named(other, all))
        | (Meaning::Member(_, one, given), Meaning::Member(_, other, all)) => {
            one == other && given.len() < all.len()
        }
        _ => false,
    }
}

/// For a type whose meaning is not known: it is written as no pointer, reference or array.
fn is_plain(ty: &Type) -> bool {
    !ty.written.contains(['*', '&', '['])
}

fn is_open(ty: &Type) -> bool {
    let is_of_class = |part: &Meaning| matches!(part, Meaning::Parameter(own) if own.of_class);
    ty.meant
        .as_deref()
        .is_none_or(|meant| meant.parts().any(is_of_class))
}

/// The aliases in class templates that are made by another template, and whose meaning is not known.
fn computed_aliases(surface: &Surface) -> FxHashSet<&str> {
    let templates = surface.all().filter(|class| class.template.is_some());
    let members = templates
        .filter_map(|class| class.body)
        .flat_map(|body| surface.members(body));
    members
        .filter(|one| one.kind == Kind::Alias && one.ty.meant.is_none())
        .filter(|alias| alias.ty.written.contains('<'))
        .map(|alias| alias.name.as_str())
        .collect()
}

/// True if the arguments of a class template decide what it is.
fn is_picked_by_class(ty: &Type, computed_aliases: &FxHashSet<&str>) -> bool {
    let name = ty.meant.as_deref().and_then(Meaning::name);
    (is_open(ty) && is_worked_out(ty)) || name.is_some_and(|name| computed_aliases.contains(&*name))
}

/// True if a template picks it, as `conditional_t` does.
fn is_worked_out(ty: &Type) -> bool {
    let is_picked = |part: &Meaning| match part {
        Meaning::Named(name, _) => name.ends_with("_t") && part.operands().next().is_some(),
        other => matches!(other, Meaning::Member(..)),
    };
    let meant = ty.meant.as_deref();
    meant.is_none_or(|meant| meant.parts().any(is_picked))
}
