//! The rules for C and C++, one in each file.
//!
//! They share `visit`, which finds the uses and declarations of some words; `standing`, which says
//! how far a use can be trusted; and `suppliers`, which says what else may supply a missing name.

mod broken_override;
mod call_mismatch;
mod calls;
mod dangling_include;
mod dangling_reference;
mod duplicate_definition;
mod linkage;
mod missing_definition;
mod signature_mismatch;
mod standing;
mod suppliers;
mod visit;

use crate::languages::rules::{Rule, newly_unreferenced};

pub const ALL: [Rule; 8] = [
    dangling_reference::RULE,
    call_mismatch::RULE,
    missing_definition::RULE,
    signature_mismatch::RULE,
    broken_override::RULE,
    duplicate_definition::RULE,
    dangling_include::RULE,
    newly_unreferenced::RULE,
];
