//! One entry of a listing.

use itertools::Itertools;

use super::{Detail, INDENT, Listing, lead, tally};
use crate::model::{ChangeKind, Side, Sides, SiteChange, SitePair, SymbolChange};
use crate::render::count;
use crate::render::patch::{self, around_difference};
use crate::render::terminal::{BOLD, DIM, GREEN, Line, PLAIN, RED, journey, position};
use crate::review::stories::{Heading, Story};

/// The most changed lines of one symbol that a listing shows unasked.
const SMALL_EDIT: usize = 5;

impl<'c> Listing<'_, 'c> {
    /// Stories whose names differ only in a macro's last argument, as one entry.
    pub(super) fn series(&mut self, stories: &[&Story<'c>]) {
        let (first, parts) = (
            stories[0],
            stories
                .iter()
                .filter_map(|story| story.symbol.name.split_last_argument()),
        );
        let Some((shared, _)) = parts.clone().next().filter(|_| stories.len() > 1) else {
            return self.story(first);
        };
        let title = lead(first.heading)
            .add(count(stories.len(), "function"), DIM)
            .plain(" ")
            .add(format!("{}, …)", self.short(shared)), BOLD);
        self.terminal.spread(
            title,
            Line::of(first.symbol.site().map(position).unwrap_or_default(), DIM),
        );
        self.terminal.wrapped(
            Line::default().pad_to(INDENT),
            parts.map(|(_, last)| Line::of(last, PLAIN)),
        );
    }

    fn story(&mut self, story: &Story<'c>) {
        let symbol = story.symbol;
        let Some(main) = symbol.main_site() else {
            return;
        };
        let remarks = self.remarks(story);
        let title = lead(story.heading)
            .add(symbol.kind.map_or("", |kind| kind.word()), DIM)
            .plain(" ")
            .join(name(symbol, self.left_out))
            .join(remarks);
        let place = match &main.versions {
            Sides {
                old: Some(old),
                new: Some(new),
            } if main.change == Some(SiteChange::Moved) => journey(&old.site, &new.site),
            _ => position(&main.latest().site),
        };
        self.terminal.spread(title, Line::of(place, DIM));

        if self.options.patches {
            self.patches(story);
        } else {
            self.heads(story, main);
            self.small_edit(story, main);
        }
        let is_told_anyway = self.options.every_impact && symbol.updated.is_empty();
        let traced = story.impact(self.impacts).filter(|traced| {
            is_told_anyway || traced.gap.is_some() || traced.left_alone().next().is_some()
        });
        if let Some(traced) = &traced {
            self.impact(traced);
        } else if !symbol.updated.is_empty() {
            let files = symbol
                .updated
                .iter()
                .map(|site| &site.path)
                .unique()
                .count();
            self.terminal
                .line(Line::default().pad_to(INDENT).plain(format!(
                    "{} updated in {}",
                    count(symbol.updated.len(), "reference"),
                    count(files, "file")
                )));
        }
        let references = std::iter::once(symbol)
            .chain(story.folded.iter().copied())
            .flat_map(|symbol| &symbol.references);
        self.reference_rows(
            references.collect(),
            if matches!(story.heading, Heading::Removed | Heading::Changed) {
                3
            } else {
                2
            },
        );
        if self.options.patches {
            self.terminal.gap();
        }
    }

    /// An edit of a few lines is quicker read than described.
    fn small_edit(&mut self, story: &Story<'c>, main: &'c SitePair) {
        let is_edit = story.heading == Heading::Edited
            && main.versions.iter().all(Option::is_some)
            && values(main).is_none();
        let lines = if is_edit && self.room_for_edits > 0 {
            patch::changed_lines(main)
        } else {
            Default::default()
        };
        let count = lines.old.len() + lines.new.len();
        if (1..=SMALL_EDIT.min(self.room_for_edits)).contains(&count) {
            self.room_for_edits -= count;
            patch::print_with(self.terminal, main, 0);
            for (side, change) in [
                (Side::Old, SiteChange::Removed),
                (Side::New, SiteChange::Added),
            ] {
                let path = main.versions[side]
                    .as_ref()
                    .map_or("", |version| &version.site.path);
                self.shown
                    .extend(lines[side].iter().map(|&line| (path, line, change)));
            }
        }
    }

    /// What the heading leaves unsaid.
    fn remarks(&self, story: &Story) -> Line {
        let symbol = story.symbol;
        let mut remarks: Vec<String> = Vec::new();
        if !story.folded.is_empty() {
            remarks.push(if story.holds_members() {
                count(story.folded.len(), "member")
            } else {
                format!("and {} more", story.folded.len())
            });
        }
        remarks.extend(symbol.generated.then(|| "made by a macro".to_owned()));
        remarks.extend(
            (symbol.has(ChangeKind::Moved) && story.heading != Heading::Moved)
                .then(|| "moved".to_owned()),
        );
        let is_whole = matches!(story.heading, Heading::Added | Heading::Removed);
        let lone = symbol.changed_sites().filter(|pair| {
            !is_whole
                && (pair.versions.iter().any(Option::is_none) || story.heading == Heading::Declared)
        });
        remarks.extend(lone.map(site_remark).unique());
        let edited = symbol.changed_sites().filter(|pair| {
            symbol.has(ChangeKind::Body)
                && pair.versions.iter().all(Option::is_some)
                && !symbol.kind.is_some_and(|kind| kind.is_tag())
        });
        let (mut gone, mut came) = (0, 0);
        for counts in edited.map(patch::line_counts) {
            gone += counts.old;
            came += counts.new;
        }
        let line = remarks.into_iter().fold(Line::default(), |line, remark| {
            line.plain(", ").plain(remark)
        });
        let has_value = symbol
            .main_site()
            .is_some_and(|main| values(main).is_some());
        if gone + came == 0 || has_value {
            line
        } else {
            line.add(
                if story.heading == Heading::Edited {
                    " "
                } else {
                    ", edited"
                },
                PLAIN,
            )
            .join(tally(came, gone, 0))
            .add(" lines", DIM)
        }
    }

    /// The old and the new signature or value.
    fn heads(&mut self, story: &Story, main: &SitePair) {
        let texts = story
            .signatures()
            .or_else(|| values(main).filter(|_| !story.symbol.follows_rename));
        let room = self.terminal.width.saturating_sub(INDENT).max(40);
        if let Some(texts) = texts {
            let Sides { old, new } = around_difference(&texts, room);
            let lines = patch::marked(
                Sides::new(&old, &new),
                Sides::new([PLAIN, RED.bold()], [PLAIN, GREEN.bold()]),
                false,
            );
            for (sign, line) in ["", "→"].into_iter().zip(lines.into_iter().flatten()) {
                self.terminal.line(
                    Line::default()
                        .pad_to(INDENT - 2)
                        .plain(sign)
                        .pad_to(INDENT)
                        .join(if self.options.detail == Detail::All {
                            line
                        } else {
                            line.cut(0, room)
                        }),
                );
            }
        }
    }

    fn patches(&mut self, story: &Story) {
        for (nth, pair) in story
            .symbol
            .changed_sites()
            .sorted_by_key(|pair| !pair.is_definition)
            .chain(story.sites_outside())
            .enumerate()
        {
            if nth > 0 {
                self.terminal.line(Line::of(
                    format!("  {}", position(&pair.latest().site)),
                    DIM,
                ));
            }
            patch::print(self.terminal, pair);
        }
    }
}

/// The name, or the old and the new one without what they share.
fn name(symbol: &SymbolChange, without: &str) -> Line {
    let short = |name: &str| name.strip_prefix(without).unwrap_or(name).to_owned();
    let Some(old) = symbol
        .old_name
        .as_ref()
        .filter(|_| symbol.has(ChangeKind::Renamed))
    else {
        return Line::of(short(&symbol.name), BOLD);
    };
    let new = symbol.name.beside(old);
    Line::of(short(old), BOLD)
        .plain(" → ")
        .add(short(new), BOLD)
}

fn site_remark(pair: &SitePair) -> String {
    let what = if pair.is_definition {
        "definition"
    } else {
        "declaration"
    };
    match pair.change {
        Some(SiteChange::Added) => format!("{what} added"),
        Some(SiteChange::Removed) => format!("{what} removed"),
        Some(SiteChange::Moved) => format!("{what} moved"),
        _ => format!("{what} edited"),
    }
}

fn values(pair: &SitePair) -> Option<Sides<String>> {
    let values = Sides::new(
        pair.versions.old.as_ref()?.value.clone()?,
        pair.versions.new.as_ref()?.value.clone()?,
    );
    (values.old != values.new).then_some(values)
}
