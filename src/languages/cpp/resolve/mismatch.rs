//! Says when a value of one exact type certainly does not convert to another.

use super::Resolver;
use super::entity::Entity;
use super::types::{Category, Instance, Truth, Ty};
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

/// The standard classes that convert to no number and no pointer, unless by a cast.
const OPAQUE_CLASSES: [&str; 7] = [
    "basic_string",
    "basic_string_view",
    "vector",
    "unique_ptr",
    "shared_ptr",
    "optional",
    "map",
];

impl<'a> Resolver<'a> {
    /// C converts more: every scalar to every other, with a warning at most.
    pub fn cannot_convert(&self, from: Ty<'a>, to: Ty<'a>, is_c: bool) -> bool {
        if from.is_void() || to.is_void() {
            return !to.is_void();
        }
        if is_c {
            let is_struct = |ty: Ty| match ty.bare() {
                Ty::Tag(tag) => tag.entity.decl().kind == Kind::Struct && !tag.entity.is_builtin(),
                _ => false,
            };
            let is_scalar = |ty: Ty| matches!(ty.decayed(), Ty::Builtin(_) | Ty::Pointer(_));
            let differ = || self.same(from.bare(), to.bare()) == Truth::No;
            return (is_struct(from) && (is_scalar(to) || (is_struct(to) && differ())))
                || (is_scalar(from) && is_struct(to));
        }
        let needs_lvalue = matches!(to, Ty::Reference(_, Category::Lvalue))
            && !to.is_const()
            && !matches!(to.bare(), Ty::Pointer(_));
        if needs_lvalue
            && (from.is_const() || matches!(from, Ty::Constant(..)))
            && !self.may_convert_itself(from)
        {
            return true;
        }
        self.value_cannot_convert(from.bare(), to.bare(), true)
    }

    fn value_cannot_convert(&self, from: Ty<'a>, to: Ty<'a>, may_construct: bool) -> bool {
        if self.may_convert_itself(from) {
            return false;
        }
        match (from, to) {
            (_, Ty::Tag(class)) if !is_enum(class) => {
                self.is_unrelated(from, class)
                    && (!may_construct || self.cannot_construct(from, class))
            }
            (Ty::Tag(own), Ty::Tag(other)) => !self.is_same_tag(own.entity, other.entity),
            (Ty::Builtin(_) | Ty::Constant(..) | Ty::Pointer(_), Ty::Tag(_)) => true,
            (Ty::Tag(own), Ty::Builtin(_)) => !is_enum(own) || own.entity.decl().is(Traits::SCOPED),
            (Ty::Tag(own), Ty::Pointer(_)) => !is_enum(own),
            (Ty::Pointer(_), Ty::Builtin(name)) => name != "bool",
            (Ty::Builtin(_), Ty::Pointer(_)) => true,
            (Ty::Constant(_, spelling), Ty::Pointer(_)) => {
                spelling == "true" || spelling.starts_with(|first| matches!(first, '1'..='9'))
            }
            (Ty::Pointer(from), Ty::Pointer(to)) => self.pointee_cannot_convert(*from, *to),
            _ => false,
        }
    }

    fn pointee_cannot_convert(&self, from: Ty<'a>, to: Ty<'a>) -> bool {
        // Compilers still take a string literal for a `char*`. An array of arrays is `const` as a
        // whole.
        let is_text = matches!(from.bare(), Ty::Builtin(name) if name.contains("char"));
        if from.is_const() && !to.is_const() && !is_text && !matches!(from.bare(), Ty::Pointer(_)) {
            return true;
        }
        match (from.bare(), to.bare()) {
            (_, to) if to.is_void() => false,
            // Which of these a `size_t` or an `int64_t` is depends on the platform.
            (Ty::Builtin(from), Ty::Builtin(to)) => {
                from != to
                    && !from.contains("long")
                    && !to.contains("long")
                    && !from.contains('_')
                    && !to.contains('_')
            }
            (Ty::Tag(_), Ty::Tag(class)) => self.is_unrelated(from.bare(), class),
            (Ty::Tag(own), Ty::Builtin(_) | Ty::Pointer(_))
            | (Ty::Builtin(_) | Ty::Pointer(_), Ty::Tag(own)) => !own.entity.is_builtin(),
            (Ty::Builtin(_), Ty::Pointer(_)) | (Ty::Pointer(_), Ty::Builtin(_)) => true,
            _ => false,
        }
    }

    /// True if a type is neither the class nor derived from it.
    fn is_unrelated(&self, ty: Ty<'a>, class: &'a Instance<'a>) -> bool {
        match ty {
            Ty::Tag(own) => {
                let are_standard = own.entity.is_builtin() && class.entity.is_builtin();
                !are_standard
                    && !self.bodies(own).is_empty()
                    && matches!(self.as_base(own, class.entity), Err(Truth::No))
            }
            _ => matches!(ty, Ty::Builtin(_) | Ty::Constant(..) | Ty::Pointer(_)),
        }
    }

    fn cannot_construct(&self, from: Ty<'a>, class: &'a Instance<'a>) -> bool {
        let [body] = self.bodies(class)[..] else {
            return false;
        };
        let inherits = self
            .all_members(body.entity)
            .any(|member| member.decl().is(Traits::USING));
        if body.entity.is_builtin()
            || inherits
            || self.has_unknown_members(body.entity)
            || !body.env.is_empty()
        {
            return false;
        }
        let refuses = |constructor: &Entity<'a>| {
            let (least, most) = constructor.arity();
            let item = constructor.unit.item;
            let is_explicit = constructor.decl().is(Traits::EXPLICIT)
                && !item
                    .part
                    .facts
                    .tokens(item.id)
                    .array_windows()
                    .any(|[word, next]| word.text == b"explicit" && next.text == b"(");
            let first = || {
                constructor
                    .parameters()
                    .next()
                    .and_then(|first| self.exact_declared_type(first))
            };
            least > 1
                || most == 0
                || is_explicit
                || first().is_some_and(|to| self.value_cannot_convert(from, to.bare(), false))
        };
        self.declared_in_class(body.entity, body.entity.decl().name)
            .iter()
            .all(refuses)
    }

    /// True for a class that may have a conversion function.
    fn may_convert_itself(&self, ty: Ty<'a>) -> bool {
        let Ty::Tag(class) = ty.bare() else {
            return false;
        };
        if class.entity.is_builtin() {
            return !OPAQUE_CLASSES.contains(&class.entity.decl().name.as_str());
        }
        let is_open = |entity: Entity<'a>| {
            self.has_unknown_members(entity)
                || entity.decl().local
                || self.direct_bases(entity).len() < entity.decl().bases.len()
                || self
                    .direct_bases(entity)
                    .iter()
                    .any(|base| !base.decl().bases.is_empty())
        };
        let bodies = self.bodies(class);
        !is_enum(class)
            && (bodies.is_empty()
                || self.has_conversion_function(class)
                || bodies.iter().any(|body| is_open(body.entity)))
    }

    /// A type as people write it.
    pub fn spell_type(&self, ty: Ty<'a>) -> String {
        match ty {
            Ty::Builtin(name) | Ty::Constant(name, _) | Ty::Outside(name) => name.to_string(),
            Ty::Tag(class) => self.symbol(class.entity).name.to_owned(),
            Ty::Pointer(inner) | Ty::Array(inner) => format!("{}*", self.spell_type(*inner)),
            Ty::Const(inner @ Ty::Pointer(_)) => format!("{} const", self.spell_type(*inner)),
            Ty::Const(inner) => format!("const {}", self.spell_type(*inner)),
            Ty::Reference(inner, _) => self.spell_type(*inner),
            Ty::Null => "nullptr_t".to_owned(),
            _ => "?".to_owned(),
        }
    }
}

fn is_enum(class: &Instance) -> bool {
    class.entity.decl().kind == Kind::Enum
}
