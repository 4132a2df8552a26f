//! Lays out sections of Markdown, and leaves out the last items until they fit.

use itertools::Itertools;

pub struct Section {
    /// Our own words, never the source's: it may stand in raw HTML.
    pub title: &'static str,
    pub is_folded: bool,
    pub items: Vec<String>,
}

/// The sections come most important first, and so do their items.
pub fn fit(head: &str, sections: &[Section], most_bytes: usize) -> String {
    let total = sections.iter().map(|section| section.items.len()).sum();
    let whole = lay_out(head, sections, total);
    if whole.len() <= most_bytes {
        return whole;
    }
    // `fits` only ever moves to a count that was tried, so the cap holds though the note's length
    // varies.
    let (mut fits, mut too_many) = (0, total);
    while fits + 1 < too_many {
        let middle = fits.midpoint(too_many);
        if lay_out(head, sections, middle).len() <= most_bytes {
            fits = middle
        } else {
            too_many = middle
        }
    }
    lay_out(head, sections, fits)
}

fn lay_out(head: &str, sections: &[Section], mut room: usize) -> String {
    let (mut blocks, mut dropped) = (vec![head.to_owned()], Vec::new());
    for Section {
        title,
        is_folded,
        items,
    } in sections
    {
        let (kept, rest) = items.split_at(room.min(items.len()));
        room -= kept.len();
        dropped.extend((!rest.is_empty()).then(|| format!("{title} ({})", rest.len())));
        let number = if rest.is_empty() {
            kept.len().to_string()
        } else {
            format!("{} of {}", kept.len(), items.len())
        };
        let list = kept.join("\n");
        if kept.is_empty() {
            continue;
        }
        blocks.push(if *is_folded {
            format!("<details><summary>{title} ({number})</summary>\n\n{list}\n\n</details>")
        } else {
            format!("### {title} ({number})\n\n{list}")
        });
    }
    if !dropped.is_empty() {
        blocks.push(format!(
            "**Left out to fit** `--max-size`: {}.",
            dropped.iter().join("; ")
        ));
    }
    blocks.join("\n\n") + "\n"
}
