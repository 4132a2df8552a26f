//! The arguments that shape Markdown.

use anyhow::Result;
use clap::Args;

use crate::model::Sides;
use crate::render::summary;

/// Below this, not even the headline and the note on what was left out are sure to fit.
const LEAST_SIZE: usize = 2000;

#[derive(Args)]
pub struct Markdown {
    /// For Markdown: link to lines as URL/PATH#L12, where URL shows the new side
    #[arg(long, value_name = "URL", value_parser = link_base)]
    link_base: Option<String>,
    /// The same for lines of the old side, such as those of a removed symbol
    #[arg(long, value_name = "URL", value_parser = link_base)]
    old_link_base: Option<String>,
    /// For Markdown: leave out the least important until it fits so many bytes; 0 for no cap
    #[arg(long, value_name = "BYTES", default_value = "65536", value_parser = max_size)]
    max_size: usize,
}

impl Markdown {
    pub fn options(&self) -> summary::Options {
        summary::Options {
            link_bases: Sides::new(self.old_link_base.clone(), self.link_base.clone()),
            most_bytes: self.max_size,
        }
    }
}

fn link_base(url: &str) -> Result<String, &'static str> {
    let is_plain = url
        .chars()
        .all(|character| character.is_ascii_graphic() && !"()<>\\\"`#?".contains(character));
    if is_plain && (url.starts_with("https://") || url.starts_with("http://")) {
        Ok(url.trim_end_matches('/').to_owned())
    } else {
        Err(
            "give a percent-encoded URL with no ? or #, such as https://HOST/OWNER/REPOSITORY/blob/COMMIT",
        )
    }
}

fn max_size(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(0) => Ok(usize::MAX),
        Ok(bytes) if bytes >= LEAST_SIZE => Ok(bytes),
        _ => Err(format!(
            "give a number of bytes from {LEAST_SIZE} up, or 0 for no cap"
        )),
    }
}
