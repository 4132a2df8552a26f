//! What a comparison needs to know of C++ before anything is parsed.

pub mod affected;
pub mod conditions;
pub mod focus;
mod function_pairs;
pub mod items;
