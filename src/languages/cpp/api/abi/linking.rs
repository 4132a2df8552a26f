//! Says whether a program still finds a function or variable in the library, and can use it.

use super::Verdict;
use crate::languages::cpp::api::surface::{Declared, OVERLOADING, Surface, Type};
use crate::languages::cpp::resolve::{Layout, Meaning};
use crate::languages::cpp::syntax::Traits;
use crate::model::{Kind, Reason, Sides};

pub fn judge<'s>(old: &Declared, surfaces: &'s Sides<Surface>) -> Option<Verdict<'s>> {
    let before = old.binary.as_ref().filter(|_| links(old, &surfaces.old))?;
    let namesakes = surfaces.new.named(old.scope, old.word).iter();
    let namesakes: Vec<&Declared> = namesakes
        .filter(|new| new.only.is_none() && new.kind.family() == old.kind.family())
        .collect();
    let Some(&new) = namesakes
        .iter()
        .find(|new| before.is_extern_c || has_same_mangling(old, new))
    else {
        let (new, words) = match namesakes[..] {
            [] => (None, "the library no longer has it"),
            [only] => (Some(only), "has another linker name"),
            _ => (None, "no overload has its linker name"),
        };
        return Some(Verdict {
            new,
            reasons: vec![Reason::new(words)],
        });
    };
    let after = new.binary.as_ref()?;
    let differs = |(old, new): (&Layout, &Layout)| {
        // A class that changed has an entry of its own.
        let is_class = old.scalar.is_none() && new.scalar.is_none() && !old.fields.is_empty();
        (old.size, old.scalar) != (new.size, new.scalar) && !is_class
    };
    let findings = [
        (
            !links(new, &surfaces.new),
            "now in the header, so the library need not have it",
        ),
        (
            before.is_extern_c != after.is_extern_c,
            "has another linkage",
        ),
        (
            !before.is_extern_c && before.inline_namespaces != after.inline_namespaces,
            "is in another inline namespace",
        ),
        (
            before.is_exported && !after.is_exported,
            "no longer exported",
        ),
        (
            before.calling_convention != after.calling_convention,
            "has another calling convention",
        ),
        (
            old.is(Traits::STATIC) != new.is(Traits::STATIC),
            "is static on one side only",
        ),
        (
            before.parameters.len() != after.parameters.len()
                || before.parameters.iter().zip(&after.parameters).any(differs),
            "takes its arguments in another way",
        ),
        // Nobody reads the result of a function that had none.
        (
            before.layout.size > 0 && differs((&before.layout, &after.layout)),
            "its value has another size or kind",
        ),
    ];
    let reasons = findings.into_iter().filter(|&(holds, _)| holds);
    Some(Verdict {
        new: Some(new),
        reasons: reasons.map(|(_, words)| Reason::new(words)).collect(),
    })
}

/// True if a program looks for it in the library.
fn links(declared: &Declared, surface: &Surface) -> bool {
    let is_in_header = declared.is(Traits::INLINE
        | Traits::CONSTEXPR
        | Traits::DEFAULTED
        | Traits::DELETED
        | Traits::PURE)
        || (declared.is(Traits::STATIC) && declared.in_namespace)
        || (declared.is(Traits::DEFINITION)
            && (declared.kind.is_function() || declared.in_namespace));
    let is_symbol = declared.kind.is_function() || declared.kind == Kind::Variable;
    let binary = declared.binary.as_ref();
    is_symbol
        && !is_in_header
        && binary.is_some_and(|own| !own.is_in_template && !surface.defined.contains(&own.id))
}

fn has_same_mangling(old: &Declared, new: &Declared) -> bool {
    let mut parameters = old.parameters().iter().zip(new.parameters());
    old.traits & OVERLOADING == new.traits & OVERLOADING
        && old.template.is_some() == new.template.is_some()
        && old.parameters().len() == new.parameters().len()
        && parameters.all(|(old, new)| is_same_type(&old.ty, &new.ty))
}

fn is_same_type(old: &Type, new: &Type) -> bool {
    let as_built = |meaning: &Meaning| meaning.mutable().replaced(&built_in);
    match (&old.meant, &new.meant) {
        (Some(old), Some(new)) => as_built(old) == as_built(new),
        _ => old.written == new.written,
    }
}

/// What the standard names of the widest numbers stand for.
fn built_in(meaning: &Meaning) -> Option<Meaning> {
    let Meaning::Named(name, _) = meaning else {
        return None;
    };
    match name.as_str() {
        "size_t" | "uint64_t" | "uintptr_t" => Some(Meaning::Builtin("unsigned long".into())),
        "ssize_t" | "int64_t" | "intptr_t" | "ptrdiff_t" | "off_t" | "time_t" => {
            Some(Meaning::Builtin("long".into()))
        }
        _ => None,
    }
}
