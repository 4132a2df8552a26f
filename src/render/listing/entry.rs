//! One entry of a listing.

use itertools::Itertools;

use super::{Detail, INDENT, Listing, lead, tally};
use crate::model::{ChangeKind, Sides, SymbolChange};
use crate::render::signatures::around_difference;
use crate::render::terminal::{BOLD, DIM, GREEN, Line, MAGENTA, PLAIN, RED, position};
use crate::render::{count, patch, telling};
use crate::review::outline::{Entry, Part, Theme};
use crate::review::stories::{Heading, Story};

/// So many of the symbols under one theme, or of the members of a class, are named.
const NAMED: usize = 12;

impl<'c> Listing<'_, 'c> {
    pub(super) fn entry(&mut self, entry: &Entry<'c>) {
        if let Some(theme) = self.teller().theme(entry) {
            return self.series(entry, theme);
        }
        for (nth, part) in entry.parts.iter().enumerate() {
            if nth == 0 {
                self.story(part);
            } else {
                self.peer(part);
            }
        }
    }

    /// Stories that have one theme, with examples of it.
    fn series(&mut self, entry: &Entry<'c>, theme: String) {
        let subjects = entry.subjects();
        let sites = subjects.iter().filter_map(|symbol| symbol.site());
        let place = match sites.clone().map(|site| &site.path).unique().count() {
            1 => sites.map(position).next().unwrap_or_default(),
            files => count(files, "file"),
        };
        self.terminal
            .spread(lead(entry.heading).add(theme, BOLD), Line::of(place, DIM));
        let members = subjects
            .iter()
            .map(|symbol| self.teller().member(entry, symbol))
            .unique();
        let members = members.map(|member| Line::of(member, PLAIN)).collect_vec();
        let is_series = matches!(entry.theme, Theme::Series(..));
        self.indented_list(members, if is_series { usize::MAX } else { NAMED });
        let examples = entry
            .parts
            .iter()
            .flat_map(|part| part.code.shown.iter().copied());
        let path = subjects[0].site().map_or("", |site| &site.path);
        for example in examples {
            self.edits(&[example], path, false);
        }
        self.has_folded |= !is_series;
    }

    fn indented_list(&mut self, mut names: Vec<Line>, limit: usize) {
        self.fold(&mut names, limit);
        self.terminal.wrapped(Line::default().pad_to(INDENT), names);
    }

    fn story(&mut self, part: &Part<'c>) {
        let (story, symbol) = (&part.story, part.story.symbol);
        self.title(story);
        self.heads(part);
        if story.holds_members() && story.heading == Heading::Added {
            let words = story
                .folded
                .iter()
                .sorted_by_key(|member| member.site())
                .map(|member| member.name.word());
            self.indented_list(
                words.unique().map(|word| Line::of(word, PLAIN)).collect(),
                NAMED,
            );
        }
        if !symbol.details.peers.is_empty() {
            let note = if symbol.details.edits.is_empty() {
                "no statement differs"
            } else {
                "these lines differ:"
            };
            self.terminal
                .line(Line::default().pad_to(INDENT).add(note, DIM));
        }
        self.code(part);
        self.uses(story);
        let references = story
            .folded
            .iter()
            .copied()
            .chain([symbol])
            .flat_map(|symbol| &symbol.references);
        let limit = if story.heading <= Heading::Changed {
            3
        } else {
            2
        };
        self.reference_rows(references.collect(), limit);
    }

    /// What else became of a function that gave or took statements.
    fn peer(&mut self, part: &Part<'c>) {
        let story = &part.story;
        let name = self.teller().name(&story.symbol.name);
        let (verb, what) = match story.heading {
            Heading::Edited if part.code.shown.is_empty() && part.code.left_out == 0 => return,
            Heading::Edited => ("in ", ":"),
            Heading::Added => ("", " is new"),
            _ => ("", " is removed"),
        };
        let title = Line::default()
            .pad_to(INDENT)
            .add(verb, DIM)
            .add(name, MAGENTA)
            .add(what, DIM);
        let place = story.symbol.site().map(position).unwrap_or_default();
        self.terminal.spread(title, Line::of(place, DIM));
        self.code(part);
    }

    pub(super) fn title(&mut self, story: &Story) {
        let symbol = story.symbol;
        let Some(main) = symbol.main_site() else {
            return;
        };
        let mut title = lead(story.heading)
            .add(symbol.kind.map_or("", |kind| kind.word()), DIM)
            .plain(" ")
            .join(name(symbol, self.left_out));
        if let Some(peers) = self.teller().peers(story) {
            title = title.plain(" ").plain(peers);
        }
        for remark in telling::remarks(story) {
            title = title.plain(", ").plain(remark);
        }
        let lines = telling::line_counts(story);
        if lines.old + lines.new > 0 {
            let is_news = symbol.has(ChangeKind::Body) && story.heading != Heading::Edited;
            title = title
                .plain(if is_news { ", edited" } else { " " })
                .join(tally(lines.new, lines.old, 0))
                .add(
                    if lines.old + lines.new == 1 {
                        " line"
                    } else {
                        " lines"
                    },
                    DIM,
                );
        }
        let place = patch::place(main);
        self.terminal.spread(title, Line::of(place, DIM));
    }

    /// The old and the new signature or value, or the signature of what is new.
    fn heads(&mut self, part: &Part) {
        let room = self.terminal.width.saturating_sub(INDENT).max(40);
        if let Some(head) = telling::head(part) {
            self.terminal.line(
                Line::default()
                    .pad_to(INDENT)
                    .plain(telling::cut(&head, 2 * room)),
            );
        }
        for texts in [part.story.signatures(), part.story.values()]
            .into_iter()
            .flatten()
        {
            let room = if self.options.detail == Detail::All {
                usize::MAX
            } else {
                room
            };
            let Sides { old, new } = around_difference(&texts, room);
            let styles = Sides::new([PLAIN, RED.bold()], [PLAIN, GREEN.bold()]);
            let lines = patch::marked(Sides::new(&old, &new), styles, false);
            for (sign, line) in ["", "→"].into_iter().zip(lines.into_iter().flatten()) {
                let lead = Line::default()
                    .pad_to(INDENT - 2)
                    .plain(sign)
                    .pad_to(INDENT);
                self.terminal.line(lead.join(line));
            }
        }
    }

    /// What became of the uses that a story's symbol had.
    pub(super) fn uses(&mut self, story: &Story) {
        let updated = &story.symbol.updated;
        let is_told_anyway = self.options.every_impact && updated.is_empty();
        let traced = story
            .impact(self.impacts)
            .filter(|traced| is_told_anyway || traced.needs_telling());
        if let Some(traced) = &traced {
            self.impact(traced);
        } else if !updated.is_empty() {
            let files = updated.iter().map(|site| &site.path).unique().count();
            let told = format!(
                "{} updated in {}",
                count(updated.len(), "reference"),
                count(files, "file")
            );
            self.terminal
                .line(Line::default().pad_to(INDENT).plain(told));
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
