//! Compares types, and matches them against patterns.

use super::Resolver;
use super::entity::{Entity, Key};
use super::types::{Instance, Truth, Ty, bound};

pub(super) type Bindings<'a> = Vec<(Key, Ty<'a>)>;

impl<'a> Resolver<'a> {
    pub fn same(&self, one: Ty<'a>, other: Ty<'a>) -> Truth {
        self.unify(one, other, &[], &mut Vec::new())
    }

    pub fn is_same_tag(&self, one: Entity<'a>, other: Entity<'a>) -> bool {
        one.key() == other.key()
            || (one.decl().name == other.decl().name
                && self.symbol(one).linkage == self.symbol(other).linkage)
    }

    /// Matches a type against a pattern, binding the pattern's `free` parameters.
    pub(super) fn unify(
        &self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        free: &[Key],
        bindings: &mut Bindings<'a>,
    ) -> Truth {
        self.budget
            .bounded(Truth::Maybe, || match (pattern, actual) {
                (Ty::Parameter(key), _) if free.contains(&key) => match bound(bindings, key) {
                    Some(Ty::Unknown) | None => {
                        bindings.push((key, actual));
                        Truth::Yes
                    }
                    Some(earlier) => self.same(earlier, actual),
                },
                (Ty::Parameter(one), Ty::Parameter(other)) if one == other => Truth::Yes,
                (Ty::Outside(one), Ty::Outside(other)) if one == other => Truth::Yes,
                (Ty::Const(_) | Ty::Reference(..), Ty::Outside(_)) => Truth::No,
                (Ty::Tag(tag), Ty::Outside(_)) | (Ty::Outside(_), Ty::Tag(tag))
                    if !tag.entity.is_builtin() =>
                {
                    Truth::No
                }
                (Ty::Unknown | Ty::Parameter(_) | Ty::Outside(_), _)
                | (_, Ty::Unknown | Ty::Parameter(_) | Ty::Outside(_)) => Truth::Maybe,
                (Ty::Value(one), Ty::Value(other)) => Truth::from(one == other),
                (Ty::Constant(..) | Ty::Value(_), _) | (_, Ty::Constant(..) | Ty::Value(_)) => {
                    Truth::Maybe
                }
                (Ty::Builtin(one), Ty::Builtin(other)) => Truth::from(one == other),
                (Ty::Null, Ty::Null) => Truth::Yes,
                (Ty::Pointer(one), Ty::Pointer(other))
                | (Ty::Array(one), Ty::Array(other))
                | (Ty::Const(one), Ty::Const(other))
                | (Ty::Function(one), Ty::Function(other)) => {
                    self.unify(*one, *other, free, bindings)
                }
                (Ty::Reference(one, a), Ty::Reference(other, b)) if a == b => {
                    self.unify(*one, *other, free, bindings)
                }
                (Ty::Pack(one), Ty::Pack(other)) => {
                    self.unify_lists(one, other, true, free, bindings)
                }
                (Ty::Tag(one), Ty::Tag(other)) if self.is_same_tag(one.entity, other.entity) => {
                    self.unify_arguments(one.arguments, other, free, bindings)
                }
                _ => Truth::No,
            })
    }

    pub(super) fn unify_arguments(
        &self,
        patterns: &[Ty<'a>],
        instance: &Instance<'a>,
        free: &[Key],
        bindings: &mut Bindings<'a>,
    ) -> Truth {
        // Other templates may have defaults that are not in sight.
        let counts = instance.entity.has_template_pack();
        self.unify_lists(patterns, instance.arguments, counts, free, bindings)
    }

    /// With `counts`, lists of different lengths do not match.
    fn unify_lists(
        &self,
        patterns: &[Ty<'a>],
        actual: &[Ty<'a>],
        counts: bool,
        free: &[Key],
        bindings: &mut Bindings<'a>,
    ) -> Truth {
        let mut truth = Truth::Yes;
        for nth in 0.. {
            truth = truth.min(match (patterns.get(nth), actual.get(nth)) {
                (Some(&Ty::Expansion(pattern)), _) => {
                    let unify =
                        |one, each: &mut Bindings<'a>| self.unify(*pattern, one, free, each);
                    return truth.min(self.unify_pack(
                        *pattern,
                        &actual[nth..],
                        free,
                        bindings,
                        unify,
                    ));
                }
                (_, Some(Ty::Expansion(_))) => return truth.min(Truth::Maybe),
                (Some(&pattern), Some(&one)) => self.unify(pattern, one, free, bindings),
                (None, None) => break,
                _ => return truth.min(Truth::from(!counts)),
            });
            if truth == Truth::No {
                break;
            }
        }
        truth
    }

    /// Matches each of some types against the pattern of a pack, and binds the pack to them all.
    pub(super) fn unify_pack(
        &self,
        pattern: Ty<'a>,
        actual: &[Ty<'a>],
        free: &[Key],
        bindings: &mut Bindings<'a>,
        unify: impl Fn(Ty<'a>, &mut Bindings<'a>) -> Truth,
    ) -> Truth {
        let is_free = |part| match part {
            Ty::Parameter(key) if free.contains(&key) => Some(key),
            _ => None,
        };
        let Some(pack) = pattern.parts().take(64).find_map(is_free) else {
            return match actual {
                [Ty::Expansion(one)] => self.same(pattern, **one),
                _ => Truth::Maybe,
            };
        };
        let (mut truth, mut elements) = (Truth::Yes, Vec::new());
        for &one in actual {
            let mut each = Vec::new();
            truth = truth.min(unify(
                if let Ty::Expansion(inner) = one {
                    *inner
                } else {
                    one
                },
                &mut each,
            ));
            let element = bound(&each, pack).unwrap_or(Ty::Unknown);
            elements.push(match one {
                Ty::Expansion(_) => Ty::Expansion(self.arena.boxed(element)),
                _ => element,
            });
        }
        truth.min(self.unify(Ty::Parameter(pack), self.pack(&elements), free, bindings))
    }
}
