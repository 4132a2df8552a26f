//! The questions about types that compilers answer themselves, such as `__is_base_of`.
//! `standard.hpp` builds the standard traits on them.

use super::Resolver;
use super::entity::Entity;
use super::found::Hit;
use super::types::{Instance, Truth, Ty};
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

/// The standard classes that are as trivial as their arguments.
const TRANSPARENT_CLASSES: [&str; 3] = ["pair", "array", "optional"];
/// Those that own what they hold.
const OWNING_CLASSES: [&str; 10] = [
    "basic_string",
    "vector",
    "deque",
    "list",
    "map",
    "set",
    "unordered_map",
    "unique_ptr",
    "shared_ptr",
    "function",
];

pub(super) fn is_type_trait(word: &str) -> bool {
    word.starts_with("__is_")
}

impl<'a> Resolver<'a> {
    /// `None` if the answer is not known.
    pub(super) fn type_trait(&self, name: &str, types: &[Ty<'a>]) -> Option<bool> {
        let truth = match (name.strip_prefix("__is_")?, types) {
            ("same", &[one, other]) => self.same(one, other),
            _ if !types.iter().all(|ty| ty.is_known()) => Truth::Maybe,
            ("base_of", &[base, derived]) => self.is_base_of(base, derived),
            ("convertible", &[from, to]) => self.fit(to, from).truth(),
            // An explicit conversion may do where no implicit one does.
            ("constructible", &[to, from]) => self.fit(to, from).truth().max(Truth::Maybe),
            ("trivially_copyable", &[ty]) => self.is_trivial(ty),
            ("copy_constructible", &[ty]) if tag_kind(ty) == Some(Kind::Union) => {
                self.is_trivial(ty)
            }
            ("copy_constructible", &[ty]) => self.is_trivial(ty).max(Truth::Maybe),
            (category, &[ty]) => Truth::from(is_in_category(ty, category)?),
            _ => Truth::Maybe,
        };
        (truth != Truth::Maybe).then_some(truth == Truth::Yes)
    }

    fn is_base_of(&self, base: Ty<'a>, derived: Ty<'a>) -> Truth {
        let (Some(class), Some(heir)) = (unqualified_tag(base), unqualified_tag(derived)) else {
            return Truth::No;
        };
        match self.as_base(heir, class.entity) {
            Ok((found, _)) => self.same(Ty::Tag(class), Ty::Tag(found)),
            Err(doubt) => doubt,
        }
    }

    /// Whether copying, moving and destroying an object take no code.
    fn is_trivial(&self, ty: Ty<'a>) -> Truth {
        let class = match ty {
            Ty::Const(inner) | Ty::Array(inner) => return self.is_trivial(*inner),
            Ty::Tag(class) if class.entity.decl().kind != Kind::Enum => class,
            _ => {
                return if ty.is_known() {
                    Truth::Yes
                } else {
                    Truth::Maybe
                };
            }
        };
        let name = class.entity.decl().name.as_str();
        self.budget
            .bounded(Truth::Maybe, || match self.bodies(class)[..] {
                _ if class.entity.is_builtin() && TRANSPARENT_CLASSES.contains(&name) => {
                    Truth::all(class.arguments.iter().map(|&held| self.is_trivial(held)))
                }
                _ if class.entity.is_builtin() && OWNING_CLASSES.contains(&name) => Truth::No,
                [body] if !body.entity.is_builtin() && !self.has_unknown_members(body.entity) => {
                    let members = self
                        .all_members(body.entity)
                        .map(|entity| self.keeps_trivial(Hit { entity, ..body }, class));
                    Truth::all(
                        members.chain(
                            self.bases_of(body)
                                .iter()
                                .map(|&base| self.is_trivial(base)),
                        ),
                    )
                }
                _ => Truth::Maybe,
            })
    }

    fn keeps_trivial(&self, member: Hit<'a>, class: &Instance<'a>) -> Truth {
        let decl = member.entity.decl();
        let takes_own_class = |first: Entity<'a>| {
            let ty = self
                .declared_type(Hit {
                    entity: first,
                    ..member
                })
                .bare();
            matches!(ty, Ty::Tag(taken) if taken.entity.decl().name == class.entity.decl().name)
        };
        let copies = || {
            decl.template_parameters.is_none()
                && member.entity.arity().0 == 1
                && member.entity.parameters().take(1).any(takes_own_class)
        };
        match decl.kind {
            Kind::Field => self.is_trivial(self.declared_type(member)),
            Kind::Function if decl.is(Traits::VIRTUAL) => Truth::No,
            Kind::Function if !decl.is(Traits::DEFAULTED) => {
                if decl.name.starts_with('~') || (decl.name == class.entity.decl().name && copies())
                {
                    Truth::No
                } else if decl.name == "operator=" && copies() {
                    Truth::Maybe
                } else {
                    Truth::Yes
                }
            }
            _ => Truth::Yes,
        }
    }
}

fn unqualified<'a>(ty: Ty<'a>) -> Ty<'a> {
    if let Ty::Const(inner) = ty {
        *inner
    } else {
        ty
    }
}

fn unqualified_tag<'a>(ty: Ty<'a>) -> Option<&'a Instance<'a>> {
    if let Ty::Tag(instance) = unqualified(ty) {
        Some(instance)
    } else {
        None
    }
}

fn tag_kind(ty: Ty) -> Option<Kind> {
    Some(unqualified_tag(ty)?.entity.decl().kind)
}

fn is_in_category(ty: Ty, category: &str) -> Option<bool> {
    let builtin = match unqualified(ty) {
        Ty::Builtin(name) if name != "void" => Some(name),
        _ => None,
    };
    let is_floating = builtin.is_some_and(|name| name == "float" || name.ends_with("double"));
    let is_unsigned = builtin.is_some_and(|name| name == "bool" || name.starts_with("unsigned"));
    Some(match category {
        "class" => matches!(tag_kind(ty), Some(Kind::Class | Kind::Struct)),
        "union" => tag_kind(ty) == Some(Kind::Union),
        "enum" => tag_kind(ty) == Some(Kind::Enum),
        "pointer" => matches!(unqualified(ty), Ty::Pointer(_)),
        "array" => matches!(ty, Ty::Array(_)),
        "reference" => matches!(ty, Ty::Reference(..)),
        "lvalue_reference" => ty.is_lvalue(),
        "const" => matches!(ty, Ty::Const(_)),
        "arithmetic" => builtin.is_some(),
        "floating_point" => is_floating,
        "integral" => builtin.is_some() && !is_floating,
        "unsigned" => is_unsigned,
        "signed" => builtin.is_some() && !is_unsigned,
        _ => return None,
    })
}
