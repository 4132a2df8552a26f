//! What all JSON documents share: the version, the skipped files and the escapes.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Skipped;

const VERSION: u32 = 1;

#[derive(Serialize, JsonSchema)]
pub struct Document<'r, T> {
    #[schemars(extend("const" = VERSION))]
    version: u32,
    #[serde(flatten)]
    report: T,
    skipped: &'r [Skipped],
}

pub(super) fn document(report: impl Serialize, skipped: &[Skipped]) -> String {
    pretty(&Document {
        version: VERSION,
        report,
        skipped,
    })
}

pub(super) fn pretty(value: &impl Serialize) -> String {
    escape_unsafe(serde_json::to_string_pretty(value).expect("reports have only string keys"))
        + "\n"
}

/// JSON allows raw characters that a terminal would act on. They occur only inside strings.
pub(super) fn escape_unsafe(text: String) -> String {
    let needs_escape =
        |character: char| character >= '\x7f' && super::terminal::is_unsafe(character);
    if text.is_ascii() && !text.contains('\x7f') {
        return text;
    }
    text.chars()
        .map(|character| {
            if needs_escape(character) {
                format!("\\u{:04x}", u32::from(character))
            } else {
                character.to_string()
            }
        })
        .collect()
}

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}
