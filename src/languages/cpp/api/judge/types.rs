//! Whether an old type and a new one are the same, or one can stand for the other.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::languages::cpp::api::surface::{CONSTRUCTOR, Declared, Surface, Type};
use crate::languages::cpp::names::{last_part, outwards};
use crate::languages::cpp::resolve::spelling::{CLASS_PARAMETER, OWN_PARAMETER};
use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{Kind, Sides};

pub struct Types<'s> {
    /// What each old class that is now an alias stands for.
    aliased: FxHashMap<&'s str, &'s str>,
    /// The same, by the last part of each name, as types are mostly written.
    aliased_words: FxHashMap<&'s str, &'s str>,
    new: &'s Surface,
}

/// How a new type serves code that was written for the old one, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Same,
    Serves,
    Differs,
}

impl<'s> Types<'s> {
    pub fn new(surfaces: &'s Sides<Surface>) -> Types<'s> {
        let classes = surfaces
            .old
            .namespaces
            .iter()
            .flat_map(|&scope| surfaces.old.members(scope));
        let nested = |class: &'s Declared| {
            class
                .body
                .into_iter()
                .flat_map(|body| surfaces.old.members(body))
        };
        let classes = classes
            .flat_map(|class| nested(class).chain([class]))
            .filter(|class| class.body.is_some());
        let target = |class: &'s Declared| {
            let alias = surfaces
                .new
                .named(class.scope, class.word)
                .iter()
                .find(|new| new.kind == Kind::Alias)?;
            let target = alias.ty.meant?.as_str();
            let target = if class.template.is_some() {
                target.split(" <").next()?
            } else {
                target
            };
            Some((class.name.as_str(), target))
        };
        let aliased: FxHashMap<&str, &str> = classes.filter_map(target).collect();
        let aliased_words = aliased
            .iter()
            .sorted()
            .map(|(old, new)| (last_part(old), last_part(new)))
            .collect();
        Types {
            aliased,
            aliased_words,
            new: &surfaces.new,
        }
    }

    /// An alias whose target changed is reported once, not wherever it is written.
    pub fn same(&self, old: Type, new: Type) -> bool {
        let is_respelled = || {
            old.written
                .split(' ')
                .map(|part| self.aliased_words.get(part).copied().unwrap_or(part))
                .eq(new.written.split(' '))
        };
        old.written == new.written
            || self
                .meanings(old, new)
                .map_or_else(is_respelled, |(old, new)| old == new)
    }

    /// True if an old type is built on a class that is now an alias of one outside the snapshot.
    pub fn is_now_outside(&self, old: Type) -> bool {
        let target = old
            .meant
            .and_then(|meant| self.aliased.get(meant.split(' ').next()?));
        target.is_some_and(|target| {
            self.new
                .members(target.split(' ').next().unwrap_or(target).into())
                .next()
                .is_none()
        })
    }

    /// As `same`, but for what is copied, and so may gain or lose `const`.
    pub fn same_value(&self, old: Type, new: Type) -> bool {
        self.same(old, new)
            || self
                .meanings(old, new)
                .is_some_and(|(old, new)| mutable(&old) == mutable(new))
            || (is_plain(old)
                && old.written.trim_start_matches("const ")
                    == new.written.trim_start_matches("const "))
    }

    /// `is_inherited` if the new one was reached through a base or an alias, whose template
    /// arguments fill it in.
    pub fn parameter(&self, old: Type, new: Type, is_inherited: bool) -> Fit {
        if self.same_value(old, new) || (is_inherited && is_open(new)) {
            return Fit::Same;
        }
        let Some((old, new)) = self.meanings(old, new) else {
            return Fit::Differs;
        };
        let (old, new) = (mutable(&old), mutable(new));
        let is_any = |core: &str| core.starts_with(OWN_PARAMETER) && !core.contains(' ');
        let is_written_to = old.ends_with(" &") && !old.ends_with(" const &");
        let serves = value(old) == value(new)
            || old.strip_suffix(" &&") == Some(value(new))
            || self.converts(old, new)
            || self.constructs(value(old), value(new))
            || is_instance(old, new)
            || (is_instance(value(old), value(new)) && !is_written_to)
            || new.strip_suffix(" &&").is_some_and(is_any)
            || (new.strip_suffix(" &").is_some_and(is_any) && is_written_to);
        if serves { Fit::Serves } else { Fit::Differs }
    }

    pub fn result(&self, old: Type, new: Type, is_inherited: bool) -> Fit {
        // What `auto` stands for is not known without the body.
        let is_deduced = |ty: Type| ty.written.split(' ').contains(&"auto");
        if self.same_value(old, new)
            || is_deduced(old)
            || is_deduced(new)
            || (is_inherited && is_open(new))
        {
            return Fit::Same;
        }
        // In a template, two expressions that cannot be worked out may well give one type.
        let is_computed = |ty: Type| {
            ty.meant.is_none() && (ty.written.contains('$') || ty.written.contains("decltype"))
        };
        let serves =
            |(old, new): (String, &str)| value(&old) == value(new) || self.converts(new, &old);
        let serves = old.written == "void"
            || is_computed(old)
            || is_computed(new)
            || self.meanings(old, new).is_some_and(serves);
        if serves { Fit::Serves } else { Fit::Differs }
    }

    /// True if a pointer or reference only gains `const`, or becomes one to a base.
    fn converts(&self, from: &str, to: &str) -> bool {
        let mut cores = [" *", " &"]
            .into_iter()
            .filter_map(|layer| from.strip_suffix(layer).zip(to.strip_suffix(layer)));
        cores.any(|(from, to)| {
            let is_base = || {
                self.new
                    .ancestors(mutable(from).into())
                    .iter()
                    .any(|base| base == mutable(to))
            };
            (from == mutable(from) || to != mutable(to))
                && (mutable(from) == mutable(to) || is_base())
        })
    }

    /// True if a class is made from a value without being asked to.
    fn constructs(&self, from: &str, class: &str) -> bool {
        let takes_it = |constructor: &Declared| {
            let Some((first, rest)) = constructor.parameters().split_first() else {
                return false;
            };
            constructor.access == Access::Public
                && !constructor.is(Traits::EXPLICIT | Traits::DELETED)
                && first.ty.meant.is_some_and(|ty| value(&ty) == from)
                && rest.iter().all(|parameter| parameter.default.is_some())
        };
        class
            .strip_prefix("optional < ")
            .and_then(|rest| rest.strip_suffix(" >"))
            == Some(from)
            || self
                .new
                .named(class.into(), CONSTRUCTOR.into())
                .iter()
                .any(takes_it)
    }

    fn meanings(&self, old: Type, new: Type) -> Option<(String, &'static str)> {
        let (old, new) = (old.meant?, new.meant?);
        Some((
            old.split(' ').map(|part| self.now(part)).join(" "),
            new.as_str(),
        ))
    }

    /// What an old name stands for, if it or a class around it is now an alias.
    fn now(&self, name: &str) -> String {
        let followed = outwards(name)
            .find_map(|outer| Some([self.aliased.get(outer)?, &name[outer.len()..]].concat()));
        followed.unwrap_or_else(|| name.to_owned())
    }
}

pub fn is_const(ty: Type) -> bool {
    ty.meant.map_or_else(
        || is_plain(ty) && ty.written.starts_with("const "),
        |meant| meant.ends_with(" const"),
    )
}

/// True if a type is what a pattern gives for some arguments of its function's template parameters.
fn is_instance(ty: &str, pattern: &str) -> bool {
    let (mut parts, mut wanted) = (ty.split(' ').peekable(), pattern.split(' ').collect_vec());
    let mut arguments: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    wanted.reverse();
    while let Some(part) = wanted.pop() {
        if !part.starts_with(OWN_PARAMETER) {
            if parts.next() != Some(part) {
                return false;
            }
            continue;
        }
        // An argument runs up to what follows it in the pattern, outside its own brackets.
        let (mut argument, mut depth) = (Vec::new(), 0);
        while let Some(own) = parts.next_if(|own| {
            depth > 0 || (wanted.last() != Some(own) && !matches!(*own, "," | ">" | ")"))
        }) {
            depth += i32::from(matches!(own, "<" | "(")) - i32::from(matches!(own, ">" | ")"));
            argument.push(own);
        }
        if argument.is_empty()
            || *arguments.entry(part).or_insert_with(|| argument.clone()) != argument
        {
            return false;
        }
    }
    parts.next().is_none()
}

fn is_plain(ty: Type) -> bool {
    !ty.written.contains(['*', '&', '['])
}

fn is_open(ty: Type) -> bool {
    ty.meant.is_none_or(|meant| meant.contains(CLASS_PARAMETER))
}

fn mutable(ty: &str) -> &str {
    ty.trim_end_matches(" const")
}

/// `T`, for `T` and for `const T&`.
fn value(ty: &str) -> &str {
    mutable(ty.trim_end_matches(" const &"))
}
