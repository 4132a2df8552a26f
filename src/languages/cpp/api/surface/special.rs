//! The members that a class has without declaring them.

use super::Surface;
use super::declared::{CONSTRUCTOR, Declared, Scope};
use crate::languages::cpp::names::parts;
use crate::languages::cpp::resolve::Meaning;
use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{Interned, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    Default,
    Copy,
    Move,
    Destructor,
}

impl Special {
    pub fn of(member: &Declared) -> Option<Special> {
        let is_constructor = member.kind == Kind::Constructor;
        let class = *parts(&member.name).iter().nth_back(1)?;
        let takes_own_class = |ty: Interned| {
            // `Node *` and `Node::Kind` are other types.
            let after_arguments = ty.rsplit('>').next().unwrap_or_default();
            ty.trim_start_matches("const ").split(' ').next() == Some(class)
                && !after_arguments.contains(['*', ':'])
        };
        match member.parameters() {
            _ if member.kind == Kind::Destructor => Some(Special::Destructor),
            _ if member.template.is_some() || member.is(Traits::USING) => None,
            [] if is_constructor => Some(Special::Default),
            [one]
                if (is_constructor || member.word == "operator=")
                    && takes_own_class(one.ty.written) =>
            {
                Some(if one.ty.written.ends_with("&&") {
                    Special::Move
                } else {
                    Special::Copy
                })
            }
            _ => None,
        }
    }

    /// True if a class that does not declare this member has it, or something that serves as well.
    pub fn is_implicit(self, word: Interned, surface: &Surface, class: Scope) -> bool {
        let members = || {
            [CONSTRUCTOR, "operator="]
                .into_iter()
                .flat_map(|word| surface.named(class, word.into()))
        };
        let declares = |special| members().any(|member| Special::of(member) == Some(special));
        let own = |special| {
            surface
                .named(class, word)
                .iter()
                .find(|member| Special::of(member) == Some(special))
        };
        match self {
            _ if own(self).is_some() => false,
            Special::Destructor => true,
            Special::Default => surface
                .named(class, word)
                .iter()
                .all(|member| member.is(Traits::USING)),
            Special::Copy => !declares(Special::Move),
            Special::Move => {
                own(Special::Copy).map_or(!declares(Special::Move), Declared::is_usable)
            }
        }
    }
}

/// The standard classes that cannot be copied.
const UNCOPYABLE: [&str; 6] = [
    "unique_ptr",
    "mutex",
    "atomic",
    "thread",
    "condition_variable",
    "promise",
];

impl Surface {
    /// False if the class, a base or a field keeps it from being copied.
    pub fn is_copyable(&self, class: Scope) -> bool {
        self.copies_by(CONSTRUCTOR.into(), class)
    }

    /// As `is_copyable`, by the constructor or by `operator=`.
    pub fn copies_by(&self, word: Interned, class: Scope) -> bool {
        let (mut pending, mut seen) = (vec![class], vec![class]);
        while let Some(scope) = pending.pop() {
            let own = self
                .named(scope, word)
                .iter()
                .find(|member| Special::of(member) == Some(Special::Copy));
            match own {
                Some(own) if !own.is_usable() => return false,
                Some(own) if !own.is(Traits::DEFAULTED) => continue,
                None if !Special::Copy.is_implicit(word, self, scope) => {
                    return false;
                }
                _ if UNCOPYABLE.contains(&scope.as_str()) => return false,
                _ => {}
            }
            let fields = self
                .members(scope)
                .filter(|member| member.kind == Kind::Field);
            let types: Vec<_> = fields
                .filter_map(|field| field.ty.meant.as_deref())
                .collect();
            let is_fixed = |ty: &&Meaning| matches!(ty, Meaning::Const(_) | Meaning::Reference(_));
            if word != CONSTRUCTOR && types.iter().any(is_fixed) {
                return false;
            }
            let held = types.iter().filter_map(|ty| match ty.mutable() {
                Meaning::Named(name, _) => Some(*name),
                _ => None,
            });
            for part in held.chain(self.direct_bases(scope).iter().copied()) {
                if !seen.contains(&part) {
                    seen.push(part);
                    pending.push(part);
                }
            }
        }
        true
    }

    /// True if users can give its fields their values in braces.
    pub fn is_aggregate(&self, class: Scope) -> bool {
        self.members(class).all(|member| match member.kind {
            Kind::Constructor => false,
            Kind::Field => member.access == Access::Public,
            _ => !member.is_virtual(),
        })
    }
}
