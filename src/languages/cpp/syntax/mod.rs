//! Turns one text into `Facts`. Nothing here looks at another file, and only this folder knows
//! tree-sitter.
//!
//! `lexer` and `split` make the skeleton. To parse an item, `tidy` rewrites its tokens into text
//! that the grammar takes, `tree` parses that, `lower` turns the tree into an `item_tree`, and
//! `loose` reads whatever was left out.

mod abridge;
mod blocks;
mod clauses;
mod com;
mod conditionals;
mod conditions;
mod declarators;
mod directives;
mod evaluation;
mod expander;
mod facts;
mod grammar;
mod head;
pub mod integers;
mod item_tree;
mod keywords;
mod lexer;
mod loose;
mod lower;
mod macros;
mod objective_c;
mod parse;
mod predicates;
mod run;
mod shape;
mod skeleton;
mod source;
mod split;
mod standard;
mod tables;
mod tidy;
mod tree;
mod unparsed;
mod variables;

pub use clauses::Clause;
pub use conditions::{Condition, Conditions};
pub use declarators::Declarators;
pub use evaluation::{Build, evaluate, evaluate_text, is_documentation, is_seen};
pub use expander::{Bodies, Expansion, Refusal, expand};
pub use facts::{Facts, Fingerprint, ParseStore};
pub use item_tree::{
    Action, ActionKind, Base, Decl, DeclId, Handling, NameUse, Scope, ScopeId, ScopeKind, Syntax,
    Term, TermId, Traits, Wants,
};
pub use keywords::{Dialect, is_macro_shaped};
pub use macros::{Macro, is_offsetof};
pub use parse::Tier;
pub use skeleton::{Access, Context, Include, ItemKind, Skeleton, SkeletonItem, USING_NAMESPACE};
pub use standard::{is_standard_header, is_standard_name};
pub use variables::{Variable, likely_variables};
