//! How well an argument fits a parameter.

use super::Resolver;
use super::found::Hit;
use super::types::{Category, Instance, Truth, Ty};
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

/// The cost of a conversion: the lower the better, as C++ ranks them.
pub type Cost = u8;

const EXACT: Cost = 0;
const QUALIFIED: Cost = 1;
const PROMOTION: Cost = 10;
const CONVERSION: Cost = 20;
const TO_VOID_POINTER: Cost = 60;
const TO_BOOL: Cost = 61;
const USER_DEFINED: Cost = 100;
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

    const fn at_best(cost: Cost) -> Fit {
        Fit {
            best: cost,
            worst: IMPOSSIBLE,
        }
    }

    fn if_true(truth: Truth, cost: Cost) -> Fit {
        match truth {
            Truth::Yes => Fit::exactly(cost),
            Truth::Maybe => Fit::at_best(cost),
            Truth::No => Fit::NONE,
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
        let standard = self.standard_fit(parameter, argument);
        let needs_lvalue = parameter.is_lvalue() && !parameter.is_const();
        if needs_lvalue || is_open(parameter) || is_open(argument) {
            standard
        } else {
            standard.or(|| self.user_fit(parameter.bare(), argument))
        }
    }

    /// The fit without constructors and conversion functions.
    fn standard_fit(&self, parameter: Ty<'a>, argument: Ty<'a>) -> Fit {
        let value = self.value_fit(parameter.bare(), argument.bare());
        let is_known = !matches!(argument.bare(), Ty::Unknown | Ty::Outside(_));
        let binds_directly = value.best == EXACT || matches!(parameter.bare(), Ty::Tag(_));
        match parameter {
            Ty::Reference(..) if !is_known => value,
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

    fn user_fit(&self, parameter: Ty<'a>, argument: Ty<'a>) -> Fit {
        let by_constructor = match parameter {
            Ty::Tag(class) => self.constructs(class, argument),
            Ty::Outside(_) => Truth::Maybe,
            _ => Truth::No,
        };
        let is_standard = |class: &Instance| class.entity.is_builtin();
        let by_function = match argument.bare() {
            Ty::Tag(class)
                if is_standard(class)
                    && matches!(parameter, Ty::Tag(to) if !is_standard(to))
                    && class
                        .arguments
                        .iter()
                        .all(|held| !matches!(held, Ty::Tag(_))) =>
            {
                Truth::No
            }
            Ty::Tag(class) if self.has_conversion_function(class) => Truth::Maybe,
            Ty::Outside(_) => Truth::Maybe,
            _ => Truth::No,
        };
        Fit::if_true(by_constructor.max(by_function), USER_DEFINED)
    }

    fn constructs(&self, class: &Instance<'a>, argument: Ty<'a>) -> Truth {
        let bodies = self.bodies(class);
        let constructors = bodies.iter().flat_map(|body| {
            self.declared_in_class(body.entity, body.entity.decl().name)
                .iter()
                .map(|&entity| Hit {
                    entity,
                    env: body.env,
                })
        });
        let converting = constructors
            .filter(|hit| !hit.entity.decl().is(Traits::EXPLICIT) && hit.entity.arity().0 <= 1);
        let truths = converting.filter_map(|hit| {
            let (env, deduced) = self.deduce(hit, &[], &[argument]);
            let fit = self.standard_fit(
                self.declared_type(Hit {
                    entity: hit.entity.parameters().next()?,
                    env,
                }),
                argument,
            );
            let is_sure = fit.worst < IMPOSSIBLE && hit.entity.decl().template_parameters.is_none();
            Some(if fit.best == IMPOSSIBLE {
                Truth::No
            } else {
                deduced.min(if is_sure { Truth::Yes } else { Truth::Maybe })
            })
        });
        truths.max().unwrap_or(if bodies.is_empty() {
            Truth::Maybe
        } else {
            Truth::No
        })
    }

    pub(super) fn has_conversion_function(&self, class: &Instance<'a>) -> bool {
        self.budget.climb(class.entity, true, || {
            self.bodies(class).iter().any(|&body| {
                let item = body.entity.unit.item;
                let names = item
                    .part
                    .facts
                    .skeleton
                    .names_in(item.id + 1..item.get().end)
                    .iter()
                    .filter(|(name, _)| name.starts_with("operator "));
                let mut functions =
                    names.flat_map(|&(name, _)| self.declared_in_class(body.entity, name));
                let inherits_one = || {
                    self.bases_of(body).iter().any(
                        |base| matches!(base, Ty::Tag(base) if self.has_conversion_function(base)),
                    )
                };
                functions.any(|function| !function.decl().is(Traits::EXPLICIT)) || inherits_one()
            })
        })
    }
}
