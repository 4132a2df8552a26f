//! The members that a class has without declaring them.

use crate::languages::cpp::api::surface::{CONSTRUCTOR, Declared, Scope, Surface};
use crate::languages::cpp::names::parts;
use crate::languages::cpp::syntax::Traits;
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
        let takes_own_class =
            |ty: Interned| ty.trim_start_matches("const ").split(' ').next() == Some(class);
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
