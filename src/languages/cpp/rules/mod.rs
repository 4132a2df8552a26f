//! The rules for C and C++, one in each file.
//!
//! They share `visit`, which finds the uses and declarations of some words; `standing`, which says
//! how far a use can be trusted; and `suppliers`, which says what else may supply a missing name.

mod abstract_class;
mod broken_override;
mod broken_syntax;
mod call_mismatch;
mod calls;
mod context;
mod dangling_include;
mod dangling_reference;
mod disagreement;
mod duplicate_definition;
mod inaccessible_member;
mod linkage;
mod missing_definition;
mod missing_include;
mod outside;
mod redeclaration;
mod screening;
mod signature_mismatch;
mod standing;
mod suppliers;
mod type_mismatch;
mod undeclared_name;
mod unknown_calls;
mod viability;
mod visit;

use crate::languages::rules::{Rule, newly_unreferenced};

pub use screening::screen;

pub const ALL: [Rule; 15] = [
    dangling_reference::RULE,
    call_mismatch::RULE,
    missing_definition::RULE,
    signature_mismatch::RULE,
    broken_override::RULE,
    duplicate_definition::RULE,
    dangling_include::RULE,
    broken_syntax::RULE,
    missing_include::RULE,
    undeclared_name::RULE,
    redeclaration::RULE,
    type_mismatch::RULE,
    inaccessible_member::RULE,
    abstract_class::RULE,
    newly_unreferenced::RULE,
];
