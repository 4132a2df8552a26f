//! How well an argument fits a parameter.

use super::Resolver;
use super::types::{Category, Truth, Ty};
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

/// The cost of a conversion: the lower the better, as C++ ranks them.
pub type Cost = u8;

pub const EXACT: Cost = 0;
const QUALIFIED: Cost = 1;
const PROMOTION: Cost = 10;
const CONVERSION: Cost = 20;
const TO_VOID_POINTER: Cost = 60;
const TO_BOOL: Cost = 61;
pub const USER_DEFINED: Cost = 100;
pub const ELLIPSIS: Cost = 200;
pub const IMPOSSIBLE: Cost = Cost::MAX;

/// What a conversion may cost. The ends differ where a type is not known.
#[derive(Clone, Copy)]
pub struct Fit {
    pub best: Cost,
    pub worst: Cost,
}

impl Fit {
    const NONE: Fit = Fit::exactly(IMPOSSIBLE);

    pub const fn exactly(cost: Cost) -> Fit {
        Fit {
            best: cost,
            worst: cost,
        }
    }

    pub const fn at_best(cost: Cost) -> Fit {
        Fit {
            best: cost,
            worst: IMPOSSIBLE,
        }
    }

    pub fn if_true(truth: Truth, cost: Cost) -> Fit {
        match truth {
            Truth::Yes => Fit::exactly(cost),
            Truth::Maybe => Fit::at_best(cost),
            Truth::No => Fit::NONE,
        }
    }

    /// Whether the conversion exists.
    pub fn truth(self) -> Truth {
        match (self.best, self.worst) {
            (IMPOSSIBLE, _) => Truth::No,
            (_, IMPOSSIBLE) => Truth::Maybe,
            _ => Truth::Yes,
        }
    }

    fn or(self, other: impl FnOnce() -> Fit) -> Fit {
        if self.worst < IMPOSSIBLE {
            return self;
        }
        let other = other();
        Fit {
            best: self.best.min(other.best),
            worst: other.worst,
        }
    }

    fn plus(self, cost: Cost) -> Fit {
        Fit {
            best: self.best.saturating_add(cost),
            worst: self.worst.saturating_add(cost),
        }
    }
}

/// The arithmetic types, each after those that it absorbs.
const WIDTHS: [&str; 9] = [
    "int",
    "unsigned int",
    "long",
    "long long",
    "unsigned long",
    "unsigned long long",
    "float",
    "double",
    "long double",
];

/// The type of arithmetic on two promoted operands.
pub fn common<'a>(one: Ty<'a>, other: Ty<'a>) -> Ty<'a> {
    let width = |ty: Ty| {
        if let Ty::Builtin(name) = ty {
            WIDTHS.iter().position(|wide| name == *wide)
        } else {
            None
        }
    };
    width(one)
        .zip(width(other))
        .map_or(Ty::Unknown, |(one, other)| {
            Ty::builtin(WIDTHS[one.max(other)])
        })
}

impl<'a> Resolver<'a> {
    pub(super) fn promoted(&self, ty: Ty<'a>) -> Ty<'a> {
        match ty {
            Ty::Builtin(name) if WIDTHS.contains(&name.as_str()) || name.contains("128") => ty,
            Ty::Builtin(_) => Ty::builtin("int"),
            Ty::Tag(instance)
                if instance.entity.decl().kind == Kind::Enum
                    && !instance.entity.decl().is(Traits::SCOPED) =>
            {
                Ty::builtin("int")
            }
            _ => Ty::Unknown,
        }
    }

    pub(super) fn fit(&self, parameter: Ty<'a>, argument: Ty<'a>) -> Fit {
        let is_open = |ty: Ty| matches!(ty.bare(), Ty::Unknown | Ty::Parameter(_));
        if let Ty::Braces(entries) = argument {
            return self.list_fit(parameter, entries);
        }
        let standard = self.standard_fit(parameter, argument);
        let needs_lvalue = parameter.is_lvalue() && !parameter.is_const();
        if needs_lvalue || is_open(parameter) || is_open(argument) {
            standard
        } else {
            standard.or(|| self.user_fit(parameter.bare(), argument))
        }
    }

    /// The fit without constructors and conversion functions.
    pub(super) fn standard_fit(&self, parameter: Ty<'a>, argument: Ty<'a>) -> Fit {
        let value = self.value_fit(parameter.bare(), argument.bare());
        let is_known = !matches!(argument.bare(), Ty::Unknown | Ty::Outside(_));
        let binds_directly = value.best == EXACT || matches!(parameter.bare(), Ty::Tag(_));
        match parameter {
            Ty::Reference(..) if !is_known => value,
            // The cost of adding `const` is in `value` already.
            Ty::Reference(Ty::Array(_), _) if matches!(argument.unreferenced(), Ty::Array(_)) => {
                value
            }
            Ty::Reference(Ty::Array(_), _) => Fit::NONE,
            Ty::Reference(_, Category::Lvalue) if parameter.is_const() => {
                value.plus(if argument.is_lvalue() && argument.is_const() {
                    EXACT
                } else {
                    QUALIFIED
                })
            }
            Ty::Reference(_, Category::Lvalue)
                if !argument.is_lvalue() || argument.is_const() || !binds_directly =>
            {
                Fit::NONE
            }
            Ty::Reference(_, Category::Rvalue) if argument.is_lvalue() && binds_directly => {
                Fit::NONE
            }
            _ => value,
        }
    }

    fn value_fit(&self, parameter: Ty<'a>, argument: Ty<'a>) -> Fit {
        let exact = Fit::if_true(self.same(parameter, argument.decayed()), EXACT);
        exact.or(|| match (parameter, argument) {
            (Ty::Pointer(_), Ty::Null) => Fit::exactly(CONVERSION),
            (Ty::Pointer(_), Ty::Constant(_, spelling)) if spelling == "0" => {
                Fit::exactly(CONVERSION)
            }
            (Ty::Pointer(to), Ty::Pointer(from)) if to.is_const() || !from.is_const() => self
                .pointer_fit(to.bare(), from.bare())
                .plus(Cost::from(to.is_const() != from.is_const())),
            (Ty::Pointer(Ty::Function(_)), Ty::Function(_)) => Fit::at_best(EXACT),
            (Ty::Builtin(to), Ty::Pointer(_)) if to == "bool" => Fit::exactly(TO_BOOL),
            (Ty::Builtin(to), from) => match (self.promoted(from.decayed()), from.decayed()) {
                (Ty::Builtin(promoted), _)
                    if promoted == to || (promoted == "float" && to == "double") =>
                {
                    Fit::exactly(PROMOTION)
                }
                (Ty::Builtin(_), _) => Fit::exactly(CONVERSION),
                _ => Fit::NONE,
            },
            (Ty::Tag(_), Ty::Tag(_)) => self.pointer_fit(parameter, argument),
            _ => Fit::NONE,
        })
    }

    fn pointer_fit(&self, to: Ty<'a>, from: Ty<'a>) -> Fit {
        Fit::if_true(self.same(to, from), EXACT).or(|| match (to, from) {
            (Ty::Builtin(name), _) if name == "void" => Fit::exactly(TO_VOID_POINTER),
            // The standard library is described only in part, but it derives from nobody's classes.
            (Ty::Tag(base), Ty::Tag(derived))
                if derived.entity.is_builtin() && !base.entity.is_builtin() =>
            {
                Fit::NONE
            }
            (Ty::Tag(base), Ty::Tag(derived)) => match self.as_base(derived, base.entity) {
                Ok((found, distance)) => Fit::if_true(
                    self.same(to, Ty::Tag(found)),
                    CONVERSION + 2 * distance.min(16),
                ),
                Err(doubt) => Fit::if_true(doubt, CONVERSION),
            },
            (Ty::Outside(_), Ty::Tag(_)) => Fit::at_best(CONVERSION),
            _ => Fit::NONE,
        })
    }
}
