//! Works out which namespace each item is in, through macros that open or name one.

use super::Scopes;
use crate::languages::cpp::names::join;
use crate::languages::cpp::preprocess::part::{
    Host, ItemRef, Part, Placement, has_braces, is_unclosed,
};
use crate::languages::cpp::syntax::ItemKind;
use crate::model::{Interned, ItemId};

/// A brace that a macro has opened: the written container that it is in, and the placement inside it.
type OpenBrace = (Option<ItemId>, Placement);

fn innermost(open: &[OpenBrace], parent: Option<ItemId>) -> Option<Placement> {
    let brace = open.iter().rfind(|(container, _)| *container == parent);
    brace.map(|&(_, placement)| placement)
}

impl Scopes {
    pub fn placement(&self, item: ItemRef) -> Placement {
        item.part
            .placements
            .get_or_init(|| self.place_all(item.part))[item.id as usize]
    }

    /// Where the items inside a container are.
    pub fn placement_inside(&self, item: ItemRef) -> Placement {
        self.enter(item, self.placement(item))
    }

    fn place_all(&self, part: &Part) -> Vec<Placement> {
        if let Some(host) = part.host().filter(|host| host.parent.is_some()) {
            return self.place_from(part, self.placement_at(host).unwrap_or_default());
        }
        let written = part
            .origin
            .as_ref()
            .and_then(|origin| Some(self.files.part(part.file)?.item(origin.item)));
        self.place_from(
            part,
            written.map(|item| self.placement(item)).unwrap_or_default(),
        )
    }

    /// That of the next item, as a macro may have opened a namespace since the container began.
    fn placement_at(&self, host: Host) -> Option<Placement> {
        let container = self.files.part(host.file)?.item(host.parent?);
        let mut inside = (container.id + 1..container.get().end).map(|id| container.part.item(id));
        let next =
            inside.find(|item| item.get().parent == host.parent && item.get().span.start > host.at);
        Some(next.map_or_else(
            || self.placement_inside(container),
            |next| self.placement(next),
        ))
    }

    fn place_from(&self, part: &Part, top: Placement) -> Vec<Placement> {
        let mut placements: Vec<Placement> = Vec::new();
        let mut open: Vec<OpenBrace> = Vec::new();
        let mut inside = vec![top; part.facts.skeleton.items.len()];
        for item in part.items() {
            let parent = item.get().parent;
            let outer = parent.map_or(top, |parent| inside[parent as usize]);
            let here = innermost(&open, parent).unwrap_or(outer);
            placements.push(here);
            match item.get().kind {
                kind if kind.is_container() => inside[item.id as usize] = self.enter(item, here),
                ItemKind::Close => _ = open.pop_if(|(container, _)| *container == parent),
                ItemKind::MacroUse { .. }
                    if parent.is_none_or(|parent| !part.item(parent).get().kind.is_type()) =>
                {
                    self.follow_braces(item, outer, &mut open)
                }
                _ => {}
            }
        }
        placements
    }

    /// Applies the braces that a macro use leaves open or closes. `outer` is the placement that
    /// its written container gives.
    fn follow_braces(&self, item: ItemRef, outer: Placement, open: &mut Vec<OpenBrace>) {
        let parent = item.get().parent;
        let parts = if self
            .macros
            .effect(item)
            .is_some_and(|effect| effect.has_braces)
        {
            self.macros.parts(item)
        } else {
            &[]
        };
        let Some(expansion) = parts.iter().find(|part| has_braces(part)) else {
            return;
        };
        let mut placement = innermost(open, parent).unwrap_or(outer);
        for generated in expansion.items() {
            if generated.get().kind == ItemKind::Close {
                open.pop_if(|(container, _)| *container == parent);
                placement = innermost(open, parent).unwrap_or(outer);
            } else if is_unclosed(generated) {
                placement = self.enter(generated, placement);
                // `namespace a::b {` is two items, and one brace.
                if generated.get().body.is_some_and(|body| {
                    generated.part.facts.text.bytes()[body.start as usize - 1] == b'{'
                }) {
                    open.push((parent, placement));
                }
            }
        }
    }

    fn enter(&self, item: ItemRef, outer: Placement) -> Placement {
        match item.get().kind {
            ItemKind::Namespace { inline: false } if item.get().name.is_empty() => Placement {
                anonymous: true,
                ..outer
            },
            ItemKind::Namespace { inline: false } => Placement {
                namespace: Interned::new(&join(
                    &outer.namespace,
                    &self.macros.namespace_name(item),
                )),
                ..outer
            },
            ItemKind::Namespace { inline: true } => Placement {
                inlines: Interned::new(&join(&outer.inlines, &self.macros.namespace_name(item))),
                ..outer
            },
            ItemKind::Block { extern_c } => Placement { extern_c, ..outer },
            _ => outer,
        }
    }
}
