//! Where a use is looked up.

use crate::languages::cpp::resolve::{Resolver, Ty, Use, namespaces_around};
use crate::languages::cpp::syntax::Base;
use crate::model::Interned;

/// The qualified names of the classes and namespaces in which a use is looked up.
pub fn scopes_searched<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> Vec<String> {
    let (unit, name) = (used.unit, used.name);
    let start = match name.base {
        Base::Global => Ty::Namespace(Interned::default()),
        Base::Qualified(scope) => resolver.type_of(unit, scope, &[]),
        _ => resolver.object(unit, name, &[]),
    };
    let mut scopes = Vec::new();
    let mut classes = match start.bare() {
        Ty::Tag(class) => resolver
            .bodies(class)
            .iter()
            .map(|body| body.entity)
            .collect(),
        Ty::Namespace(namespace) => return vec![namespace.to_string()],
        _ => Vec::new(),
    };
    while let Some(class) = classes.pop().filter(|_| scopes.len() < 64) {
        scopes.push(resolver.symbol(class).name.to_owned());
        classes.extend(resolver.direct_bases(class));
    }
    if matches!(name.base, Base::Plain | Base::Initialiser) {
        let namespace = resolver.program.scopes.placement(unit.item).namespace;
        let innermost = scopes
            .first()
            .cloned()
            .into_iter()
            .chain([namespace.to_string()])
            .chain(resolver.nominated_anywhere())
            .collect::<Vec<_>>();
        scopes.extend(
            innermost
                .iter()
                .flat_map(|scope| namespaces_around(scope))
                .map(str::to_owned),
        );
    }
    scopes
}
