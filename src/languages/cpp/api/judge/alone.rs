//! What it means that only one side has a declaration.

use super::rules::Pair;
use super::special::Special;
use super::{Judge, ScopePair, entry};
use crate::languages::cpp::api::surface::{CONSTRUCTOR, Declared};
use crate::languages::cpp::names::{is_operator, join, qualified_name};
use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{ApiChange, Class, Interned, Kind, Reason, Side, Sides};

impl<'s> Judge<'s> {
    pub(super) fn removed(
        &self,
        place: ScopePair<'s>,
        old: &'s Declared,
        news: &[&Declared],
    ) -> Option<ApiChange> {
        let may_be_inherited = || {
            place.owners.is_some_and(|Sides { new: class, .. }| {
                class.bases.iter().any(|base| base.scopes.is_empty())
            }) && news.is_empty()
                && self.indirect(place, Side::Old, old.word, &[]).is_empty()
        };
        let (class, reason) = match self.renames.old.get(old.name.as_str()) {
            _ if old.is(Traits::USING | Traits::OVERRIDE)
                && old.kind != Kind::Constructor
                && may_be_inherited() =>
            {
                (Class::Compatible, Reason::new("now inherited"))
            }
            _ if is_operator(&old.word)
                && old
                    .parameters()
                    .iter()
                    .any(|own| self.types.is_now_outside(own.ty)) =>
            {
                (
                    Class::Compatible,
                    Reason::new("left to the type that its operand now stands for"),
                )
            }
            _ if old.specialises.is_some() => {
                (Class::Breaking, Reason::new("specialisation removed"))
            }
            _ if old.kind.is_function() && news.iter().any(|new| new.is_usable()) => (
                Class::Breaking,
                Reason::new(if self.is_c(old) {
                    "this form removed"
                } else {
                    "overload removed"
                }),
            ),
            Some(name) => (Class::Breaking, Reason::about("renamed to", name)),
            None => (Class::Breaking, Reason::new("removed")),
        };
        Some(ApiChange {
            members: self.surfaces.old.size_of(old),
            ..entry(class, vec![reason], Sides::only(Side::Old, old))
        })
    }

    pub(super) fn added(
        &self,
        place: ScopePair<'s>,
        new: &'s Declared,
        olds: &[&'s Declared],
    ) -> Option<ApiChange> {
        let inherited = self
            .indirect(place, Side::Old, new.word, &[])
            .into_iter()
            .find(|&old| {
                old.is_usable()
                    && self.is_same_symbol(Pair {
                        old,
                        new,
                        is_inherited: true,
                    })
            });
        let special = Special::of(new)
            .filter(|special| special.is_implicit(new.word, &self.surfaces.old, place.scopes.old));
        let (class, reason) = match self.renames.new.get(new.name.as_str()) {
            // What the target of an alias gains is listed under its own name.
            _ if !new.is_exposed || new.is_forward() || place.is_aliased() => return None,
            _ if new.is(Traits::PURE)
                && new.kind != Kind::Destructor
                && inherited.is_none_or(|old| !old.is(Traits::PURE)) =>
            {
                (Class::Breaking, Reason::new("new pure virtual"))
            }
            _ if special.is_some() && !new.is_usable() && self.may_have_copied(place) => (
                Class::Breaking,
                Reason::new("was implicit, and is now deleted or private"),
            ),
            _ if !new.is_usable() => return None,
            _ if special.is_some() => (
                Class::Compatible,
                Reason::new("was implicit, and is now written out"),
            ),
            _ if inherited.is_some() && new.kind == Kind::Enumerator => return None,
            _ if inherited.is_some() => (
                Class::Compatible,
                Reason::new("was inherited, and is now declared here"),
            ),
            _ if new.specialises.is_some() => (Class::Added, Reason::new("new specialisation")),
            _ if new.kind.is_function() && olds.iter().any(|old| old.is_offered()) => {
                (Class::Added, Reason::new("new overload"))
            }
            Some(name) => (Class::Added, Reason::about("renamed from", name)),
            None => (Class::Added, Reason::new("added")),
        };
        Some(ApiChange {
            members: self.surfaces.new.size_of(new),
            ..entry(class, vec![reason], Sides::only(Side::New, new))
        })
    }

    pub(super) fn now_implicit(&self, place: ScopePair<'s>, old: &'s Declared) -> ApiChange {
        let surface = &self.surfaces.new;
        let stays_virtual = || {
            let ancestors = surface.ancestors(place.scopes.new).into_iter();
            place.owners.is_some_and(|Sides { new: class, .. }| {
                class.is(Traits::FINAL) || class.bases.iter().any(|base| base.scopes.is_empty())
            }) || ancestors
                .flat_map(|base| surface.named(base, old.word))
                .any(Declared::is_virtual)
        };
        let (class, words) = if old.is(Traits::VIRTUAL) && !stays_virtual() {
            (Class::Breaking, "no longer virtual")
        } else {
            (Class::Compatible, "now implicit")
        };
        entry(class, vec![Reason::new(words)], Sides::only(Side::Old, old))
    }

    /// A class's first constructor takes the implicit one away.
    pub(super) fn lost_default_constructor(
        &self,
        place: ScopePair<'s>,
        word: Interned,
        news: &[&'s Declared],
    ) -> Option<ApiChange> {
        let needs_arguments = |new: &&Declared| {
            !new.is(Traits::USING)
                && new
                    .parameters()
                    .iter()
                    .any(|own| own.default.is_none() && !own.is_pack)
        };
        let is_lost = word == CONSTRUCTOR
            && self.surfaces.old.named(place.scopes.old, word).is_empty()
            && !news.is_empty()
            && news.iter().all(needs_arguments);
        let reason = Reason::new("no longer has an implicit default constructor");
        place
            .owners
            .filter(|_| is_lost)
            .map(|owners| entry(Class::Breaking, vec![reason], owners.map(Some)))
    }

    /// False if a base already kept the old class from being copied.
    fn may_have_copied(&self, place: ScopePair<'s>) -> bool {
        let surface = &self.surfaces.old;
        let bases = surface.ancestors(place.scopes.old).into_iter();
        let mut constructors = bases.flat_map(|base| surface.named(base, CONSTRUCTOR.into()));
        !constructors
            .any(|member| Special::of(member) == Some(Special::Copy) && !member.is_usable())
    }

    /// A base in a private namespace has no entries of its own, but users reach its members through
    /// this class.
    pub(super) fn lost_with_hidden_bases(&self, place: ScopePair<'s>) -> Vec<ApiChange> {
        let is_known = |class: &Declared| class.bases.iter().all(|base| !base.scopes.is_empty());
        let Some(Sides { old: class, .. }) = place.owners.filter(|owners| is_known(owners.new))
        else {
            return Vec::new();
        };
        let hidden = class
            .bases
            .iter()
            .filter(|base| base.is_private_type && base.access == Access::Public);
        let members = hidden
            .flat_map(|base| base.scopes.first())
            .flat_map(|&base| self.surfaces.old.members(base));
        let is_lost = |member: &&Declared| {
            member.access == Access::Public
                && member.is_usable()
                && Special::of(member).is_none()
                && member.kind != Kind::Constructor
                && Side::BOTH
                    .into_iter()
                    .all(|side| self.declared(place, side, member.word).is_empty())
                && self.indirect(place, Side::New, member.word, &[]).is_empty()
        };
        let lost = |member: &Declared| ApiChange {
            name: qualified_name(&join(&class.name, &member.word)),
            ..entry(
                Class::Breaking,
                vec![Reason::new("no longer inherited")],
                Sides::only(Side::Old, member),
            )
        };
        members.filter(is_lost).map(lost).collect()
    }
}
