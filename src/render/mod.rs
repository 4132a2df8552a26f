//! Turns reports into text. Only this stage escapes anything, and it decides nothing.

pub mod api;
pub mod findings;
pub mod json;
pub mod listing;
mod markdown;
mod patch;
pub mod queries;
pub mod rows;
mod stories;
mod terminal;

pub use terminal::Terminal;

/// "1 file", "2 files".
fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}
