//! `diff` and `show`.
