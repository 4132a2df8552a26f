//! Finds what serves in the place of each old declaration, scope by scope, and what is new.

mod alone;
mod classes;
mod functions;
mod helpers;
mod overloads;
mod reasons;
mod rules;
mod types;

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::entry::entry;
use super::headers::Headers;
use super::surface::{CONSTRUCTOR, Declared, Scope, Special, Surface};
use crate::languages::cpp::syntax::Traits;
use crate::languages::public_api::Renames;
use crate::model::{ApiChange, Class, Interned, Kind, Reason, Side, Sides};
use helpers::Helpers;
use reasons::Reasons;
use rules::Pair;
use types::Types;

/// Aliases of private classes are followed inside at most so many classes.
const MOST_ALIASES: usize = 2;

/// A scope with fewer words is judged on one thread.
const LEAST_WORDS: usize = 32;

struct Judge<'s> {
    headers: &'s Headers<'s>,
    surfaces: &'s Sides<Surface>,
    /// For each side, the other side's name of a renamed symbol.
    renames: Sides<Renames<'s>>,
    types: Types<'s>,
    /// The old classes that users cannot name.
    hidden: FxHashSet<Scope>,
}

/// An old scope, and the new one that users reach by its name.
#[derive(Clone, Copy)]
struct ScopePair<'s> {
    scopes: Sides<Scope>,
    /// The types that open them. `None` for a namespace.
    owners: Option<Sides<&'s Declared>>,
    /// How many classes are around them. An alias in a class may lead back to that class.
    depth: usize,
}

pub fn entries(headers: &Headers, surfaces: &Sides<Surface>, renames: &Renames) -> Vec<ApiChange> {
    let backwards = renames
        .iter()
        .sorted()
        .map(|(&old, &new)| (new, old))
        .collect();
    let judge = Judge {
        headers,
        surfaces,
        renames: Sides::new(renames.clone(), backwards),
        types: Types::new(surfaces),
        hidden: surfaces
            .old
            .all()
            .filter(|class| !class.is_exposed)
            .filter_map(|class| class.body)
            .collect(),
    };
    let namespaces: Vec<Scope> = surfaces
        .old
        .namespaces
        .union(&surfaces.new.namespaces)
        .copied()
        .collect();
    let judged = |scope| {
        judge.scope(ScopePair {
            scopes: Sides::new(scope, scope),
            owners: None,
            depth: 0,
        })
    };
    let mut entries: Vec<ApiChange> = namespaces.into_par_iter().flat_map_iter(judged).collect();
    let helpers = Helpers::new(headers, &surfaces.old);
    for entry in &mut entries {
        helpers.excuse(entry);
    }
    // The branches of an `#if` often tell the same story.
    entries.sort_by_cached_key(|entry| {
        (
            entry.only.is_some(),
            entry.site().clone(),
            entry.name.clone(),
        )
    });
    let story = |entry: &ApiChange| {
        let is_overloadable = entry
            .kind
            .is_some_and(|kind| kind.is_function() || kind.is_record());
        let signatures = entry
            .signatures()
            .map(|text| text.filter(|_| is_overloadable).map(str::to_owned));
        (
            entry.name.clone(),
            entry.kind,
            entry.class,
            entry.reasons.clone(),
            signatures,
        )
    };
    entries.into_iter().unique_by(story).collect()
}

impl<'s> Judge<'s> {
    fn scope(&self, place: ScopePair<'s>) -> Vec<ApiChange> {
        let words = Side::BOTH
            .into_iter()
            .flat_map(|side| self.surfaces[side].members(place.scopes[side]));
        let words = words.map(|member| member.word).unique().collect_vec();
        let judged = words
            .into_par_iter()
            .with_min_len(LEAST_WORDS)
            .flat_map_iter(|word| {
                let mut entries = Vec::new();
                self.namesakes(place, word, &mut entries);
                entries
            });
        let mut entries: Vec<ApiChange> = judged.collect();
        entries.extend(self.lost_with_hidden_bases(place));
        entries.extend(self.lost_implicitly(place));
        entries
    }

    fn namesakes(&self, place: ScopePair<'s>, word: Interned, entries: &mut Vec<ApiChange>) {
        let Sides {
            old: olds,
            new: news,
        } = Sides::from_fn(|side| self.declared(place, side, word));
        let pair = |old, new| Pair {
            old,
            new,
            is_inherited: place.is_rebound(),
        };
        let mut open: Vec<&Declared> = olds
            .iter()
            .copied()
            .filter(|old| old.is_offered())
            .collect();
        entries.extend(open.iter().filter_map(|&old| self.now_gated(old, &news)));
        let taken = self.pair_same(place, &mut open, &news, entries);
        let mut free: Vec<&Declared> = news
            .iter()
            .copied()
            .filter(|&new| !taken.contains(&std::ptr::from_ref(new)))
            .collect();
        free.retain(|&new| {
            !olds.iter().any(|&old| {
                !old.is_forward()
                    && old.is_offered() == new.is_offered()
                    && self.is_same_symbol(pair(old, new))
            })
        });
        open.retain(|&old| {
            let Some((pair, found)) = self.stand_in(place, old, &news) else {
                return true;
            };
            free.retain(|&new| !std::ptr::eq(new, pair.new));
            self.report(place, pair, found, entries);
            false
        });
        open.retain(|&old| {
            let is_implicit = Special::of(old).is_some_and(|special| {
                special.is_implicit(word, &self.surfaces.new, place.scopes.new)
            });
            entries.extend(is_implicit.then(|| self.now_implicit(place, old)));
            !is_implicit
        });
        let candidates =
            open.iter()
                .copied()
                .cartesian_product(free.clone())
                .filter(|&(old, new)| {
                    may_replace(old, new)
                        && (!old.kind.is_function() || self.still_offers(pair(old, new)))
                });
        for (old, new) in candidates
            .sorted_by_cached_key(|&(old, new)| Reverse(likeness(old, new)))
            .collect_vec()
        {
            let position =
                |among: &[&Declared], one| among.iter().position(|&other| std::ptr::eq(other, one));
            if let (Some(one), Some(other)) = (position(&open, old), position(&free, new)) {
                let pair = pair(open.remove(one), free.remove(other));
                self.report(place, pair, self.reasons(pair), entries);
            }
        }
        entries.extend(
            open.into_iter()
                .filter_map(|old| self.removed(place, old, &news)),
        );
        entries.extend(
            free.into_iter()
                .filter_map(|new| self.added(place, new, Sides::new(&olds, &news))),
        );
    }

    /// Takes from `open` those that the new side still declares, and returns their new
    /// declarations.
    fn pair_same(
        &self,
        place: ScopePair<'s>,
        open: &mut Vec<&'s Declared>,
        news: &[&'s Declared],
        entries: &mut Vec<ApiChange>,
    ) -> FxHashSet<*const Declared> {
        let mut taken: FxHashSet<*const Declared> = FxHashSet::default();
        // Those that are untouched choose first, and then those of the usual build, so that one
        // platform's change is not laid on another's.
        open.sort_by_key(|old| old.only.is_some());
        for only_untouched in [true, false] {
            open.retain(|&old| {
                let same = news.iter().map(|&new| Pair {
                    old,
                    new,
                    is_inherited: place.is_rebound(),
                });
                let same = same.filter(|&pair| self.is_same_symbol(pair) && !pair.new.is_forward());
                let judged = same.map(|pair| (pair, self.reasons(pair)));
                let best = judged
                    .filter(|(_, found)| !only_untouched || found.0.is_empty())
                    .min_by_key(|(pair, found)| {
                        let is_elsewhere = pair.new.version.site.path != old.version.site.path;
                        (
                            is_elsewhere,
                            taken.contains(&std::ptr::from_ref(pair.new)),
                            found.breaks(),
                            found.0.len(),
                        )
                    });
                let Some((pair, found)) = best else {
                    return true;
                };
                let is_dropped_alternative =
                    !taken.insert(pair.new) && !only_untouched && self.still_offers(pair);
                if !is_dropped_alternative {
                    self.report(place, pair, found, entries);
                }
                false
            });
        }
        taken
    }

    /// Each platform's header may have its own definition of a class.
    fn declared(&self, place: ScopePair<'s>, side: Side, word: Interned) -> Vec<&'s Declared> {
        let owner = place
            .owners
            .map(|owners| owners[side])
            .filter(|owner| owner.body.is_some());
        let is_own = |member: &&Declared| {
            member.is_qualified || owner.is_none_or(|owner| owner.file == member.file)
        };
        self.surfaces[side]
            .named(place.scopes[side], word)
            .iter()
            .filter(is_own)
            .collect()
    }

    /// What users reach under a word besides `own`, which the scope declares itself.
    fn indirect(
        &self,
        place: ScopePair<'s>,
        side: Side,
        word: Interned,
        own: &[&'s Declared],
    ) -> Vec<&'s Declared> {
        let (surface, scope) = (&self.surfaces[side], place.scopes[side]);
        let usings = own.iter().filter(|declared| declared.is(Traits::USING));
        let mut found = usings
            .flat_map(|using| &using.targets)
            .flat_map(|&from| surface.named(from, word))
            .collect_vec();
        let inherits = (own.is_empty() && word != CONSTRUCTOR && word != "operator=")
            || own.iter().any(|declared| declared.is(Traits::USING));
        let ancestors = if inherits {
            surface.ancestors(scope)
        } else {
            Vec::new()
        };
        found.extend(
            ancestors
                .iter()
                .flat_map(|&base| surface.named(base, word))
                .filter(|found| found.kind != Kind::Destructor),
        );
        // An enumerator of an unscoped enum is also a member of what is around that.
        let outer = place
            .owners
            .map(|owners| owners[side])
            .filter(|owner| owner.is_enum() && !owner.is(Traits::SCOPED));
        let scopes = [scope]
            .into_iter()
            .chain(ancestors)
            .chain(outer.map(|owner| owner.scope));
        found.extend(scopes.flat_map(|scope| surface.enumerators(scope, word)));
        found.extend(
            outer
                .into_iter()
                .flat_map(|owner| surface.named(owner.scope, word)),
        );
        found
    }

    /// Something else that keeps the users of an old declaration working.
    fn stand_in(
        &self,
        place: ScopePair<'s>,
        old: &'s Declared,
        news: &[&'s Declared],
    ) -> Option<(Pair<'s>, Reasons)> {
        let own = news.iter().filter(|new| {
            new.specialises == old.specialises && (!new.is(Traits::USING) || new.targets.is_empty())
        });
        let own = own.map(|&new| Pair {
            old,
            new,
            is_inherited: place.is_rebound(),
        });
        let indirect = self
            .indirect(place, Side::New, old.word, news)
            .into_iter()
            .map(|new| Pair {
                old,
                new,
                is_inherited: true,
            });
        let judged = own.chain(indirect).map(|pair| (pair, self.reasons(pair)));
        let (pair, mut found) = judged
            .filter(|(_, found)| !found.breaks())
            .min_by_key(|(_, found)| found.0.len())?;
        if pair.new.scope != place.scopes.new {
            let words = if pair.new.in_namespace || old.kind == Kind::Enumerator {
                "now declared as"
            } else {
                "now inherited from"
            };
            found.0.retain(|_| !old.is(Traits::USING));
            found
                .0
                .insert(0, (Class::Compatible, Reason::about(words, pair.new.name)));
        }
        found.add_if_empty(Reason::new("served by another overload"));
        Some((pair, found))
    }

    fn report(
        &self,
        place: ScopePair<'s>,
        Pair { old, new, .. }: Pair<'s>,
        found: Reasons,
        entries: &mut Vec<ApiChange>,
    ) {
        entries.extend(found.entry(Sides::new(old, new)));
        if !new.is_usable() {
            return;
        }
        if let (None, Some(note)) = (&old.deprecation, &new.deprecation)
            && old.name == new.name
            && !old.is(Traits::USING)
        {
            let deprecated = entry(
                Class::Deprecated,
                vec![Reason::new("deprecated")],
                Sides::new(Some(old), Some(new)),
            );
            entries.push(ApiChange {
                note: Some(note.to_string()).filter(|note| !note.is_empty()),
                ..deprecated
            });
        }
        let scopes = [old, new].map(|owner| {
            owner.body.or(owner
                .targets
                .first()
                .copied()
                .filter(|_| !owner.is(Traits::USING)))
        });
        // The members of a public class are judged under its own name, and not under an alias's.
        let is_only_way = old.body.is_some()
            || (place.depth < MOST_ALIASES
                && scopes[0].is_some_and(|class| self.hidden.contains(&class)));
        if let ([Some(before), Some(after)], true) = (scopes, is_only_way) {
            entries.extend(self.scope(ScopePair {
                scopes: Sides::new(before, after),
                owners: Some(Sides::new(old, new)),
                depth: place.depth + 1,
            }));
        }
    }

    /// A member goes where its class goes.
    fn still_offers(&self, Pair { old, new, .. }: Pair) -> bool {
        !old.in_namespace || self.headers.still_offers(old.file, new.file)
    }

    /// An override need not say that it is one.
    fn is_still_virtual(&self, method: &Declared) -> bool {
        let surface = &self.surfaces.new;
        let bases = surface.ancestors(method.scope).into_iter();
        method.is_virtual()
            || method.is(Traits::FINAL)
            || bases
                .flat_map(|base| surface.named(base, method.word))
                .any(Declared::is_virtual)
    }
}

impl ScopePair<'_> {
    /// True if the new class's template parameters stand for other things than the old one's.
    fn is_rebound(self) -> bool {
        self.is_aliased()
            || self
                .owners
                .is_some_and(|owners| owners.old.specialises != owners.new.specialises)
    }

    fn is_aliased(self) -> bool {
        self.owners.is_some_and(|owners| owners.new.body.is_none())
    }
}

/// False if the new declaration is another thing altogether, and not the old one changed.
fn may_replace(old: &Declared, new: &Declared) -> bool {
    let subject = |declared: &Declared| {
        declared
            .specialises
            .map(|list| list.as_str().split([',', '>']).next())
    };
    let is_special =
        |declared| Special::of(declared).filter(|&special| special != Special::Default);
    subject(old) == subject(new)
        && is_special(old) == is_special(new)
        && !new.is(Traits::USING)
        && (new.is_usable() || !new.kind.is_function())
        && (!new.is_forward() || old.kind.is_tag())
}

/// In thousandths.
fn likeness(old: &Declared, new: &Declared) -> usize {
    let Sides { old, new } = Sides::new(old, new).map(|declared| {
        declared
            .version
            .signature
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .collect::<FxHashSet<_>>()
    });
    1000 * old.intersection(&new).count() / old.union(&new).count()
}
