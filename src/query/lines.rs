//! `defs` and `refs`: the lines that match a name.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Scope;
use super::miss::Miss;
use super::pattern::Pattern;
use super::scan::{Located, Meaning, Occurrence, Scan};
use crate::languages::Codebase;
use crate::model::{FileId, Skipped, Span, SymbolId, Text, Token, TokenKind, is_word_byte};
use crate::snapshot::Search;

pub struct Listing {
    pub files: Vec<File>,
    /// How many uses of the word are left out because it is not known what they mean.
    pub unsure: usize,
    pub miss: Option<Miss>,
    pub skipped: Vec<Skipped>,
}

pub struct File {
    pub path: String,
    pub lines: Vec<MatchedLine>,
}

pub struct MatchedLine {
    pub number: u32,
    pub text: Vec<u8>,
    /// Byte ranges of the text, from left to right.
    pub matches: Vec<(Range<usize>, MatchRole)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchRole {
    Definition,
    Declaration,
    Reference,
    /// A word of code that was not resolved.
    Code,
    /// A word in a comment, a string, an `#include` or an `#if 0` branch.
    Text,
}

#[derive(Clone, Copy)]
pub struct Options {
    /// Words that are not code match too.
    pub text: bool,
    pub only_definitions: bool,
}

type Matches = BTreeMap<FileId, Vec<(Span, MatchRole)>>;

pub fn defs(scope: &Scope, pattern: &Pattern, options: Options) -> Listing {
    let codebase = scope.codebase;
    let is_wanted =
        |symbol: &Located| scope.allows(symbol.kind) && pattern.matches_name(&symbol.name);
    let definitions = |scan: &Scan| -> FxHashSet<(FileId, SymbolId)> {
        let in_scope = scan
            .occurrences
            .iter()
            .filter(|found| scope.holds(found.file));
        in_scope
            .filter_map(|found| {
                Some((
                    found.file,
                    found.defined().filter(|symbol| is_wanted(symbol))?.id,
                ))
            })
            .collect()
    };
    let scan_files = |files: &[FileId]| {
        Scan::of_items(codebase, pattern, files, |file| {
            pattern.items(codebase, file)
        })
    };

    // Resolving a file reads all that it includes, so those that only use the word wait until they
    // are needed.
    let search = pattern.search(codebase, &scope.files);
    let (declaring, using): (Vec<FileId>, Vec<FileId>) =
        search.found.par_iter().partition(|&&file| {
            pattern.items(codebase, file).iter().any(|&item| {
                codebase
                    .program(file)
                    .may_declare(file, item, &|word| pattern.matches_word(word))
            })
        });
    let mut scan = scan_files(&declaring).with_generated(scope, pattern);
    let defined = definitions(&scan);
    let is_needed =
        |file: &FileId| defined.is_empty() || defined.iter().any(|(defining, _)| defining == file);
    scan = scan.with([scan_files(
        &using.into_iter().filter(is_needed).collect_vec(),
    )]);

    let defined = definitions(&scan);
    let is_listed = |found: &&Occurrence| {
        found
            .symbols()
            .iter()
            .any(|symbol| defined.contains(&(found.file, symbol.id)))
            && (!options.only_definitions || found.defined().is_some())
    };
    let mut matches = by_file(scan.occurrences.iter().filter(is_listed));
    if options.text {
        let files = matches.keys().copied().collect_vec();
        add_words(&mut matches, codebase, pattern, &files, |role| {
            role == MatchRole::Text
        });
    }
    listing(scope, pattern, matches, scan, &search)
}

pub fn refs(scope: &Scope, pattern: &Pattern, options: Options) -> Listing {
    let codebase = scope.codebase;
    let search = pattern.search(codebase, &scope.files);
    let must_resolve = pattern.is_qualified() || !scope.kinds.is_empty();
    let files = if must_resolve {
        search.found.as_slice()
    } else {
        &[]
    };
    let scan = Scan::of_items(codebase, pattern, files, |file| {
        pattern.items(codebase, file)
    });

    let is_wanted =
        |symbol: &&Located| scope.allows(symbol.kind) && pattern.matches_name(&symbol.name);
    let is_listed = |found: &&Occurrence| match &found.meaning {
        Meaning::Unresolved { written, .. } => {
            scope.kinds.is_empty() && pattern.matches_name(written)
        }
        Meaning::Declares(symbol) if symbol.is_generated && !scope.holds(found.file) => false,
        _ => found.symbols().iter().any(|symbol| is_wanted(&symbol)),
    };
    let wanted = scan
        .symbols()
        .filter(is_wanted)
        .filter(|symbol| !symbol.is_local)
        .unique_by(|symbol| symbol.id)
        .collect_vec();
    let is_unsure = |found: &&Occurrence| {
        !is_listed(found) && wanted.iter().any(|symbol| found.may_mean(codebase, symbol))
    };
    let unsure = scan.occurrences.iter().filter(is_unsure).count();
    let mut matches = by_file(scan.occurrences.iter().filter(is_listed));
    add_words(&mut matches, codebase, pattern, &search.found, |role| {
        if role == MatchRole::Text {
            options.text
        } else {
            !must_resolve
        }
    });
    Listing {
        unsure,
        ..listing(scope, pattern, matches, scan, &search)
    }
}

fn by_file<'s>(occurrences: impl Iterator<Item = &'s Occurrence>) -> Matches {
    let mut matches = Matches::new();
    for found in occurrences {
        let role = match &found.meaning {
            Meaning::Declares(symbol) if symbol.is_definition => MatchRole::Definition,
            Meaning::Declares(_) => MatchRole::Declaration,
            _ => MatchRole::Reference,
        };
        matches
            .entry(found.file)
            .or_default()
            .push((found.span, role));
    }
    matches
}

fn add_words(
    matches: &mut Matches,
    codebase: &Codebase,
    pattern: &Pattern,
    files: &[FileId],
    is_wanted: impl Fn(MatchRole) -> bool + Sync,
) {
    let words_of = |&file: &FileId| {
        let mut words = words(codebase, file, codebase.text(file).ok()?, pattern);
        words.retain(|&(_, role)| is_wanted(role));
        (!words.is_empty()).then_some((file, words))
    };
    for (file, words) in files.par_iter().filter_map(words_of).collect::<Vec<_>>() {
        matches.entry(file).or_default().extend(words);
    }
}

/// Each place where the pattern's last part stands, and whether that is code. It needs only the
/// lexer.
fn words(
    codebase: &Codebase,
    file: FileId,
    source: &Text,
    pattern: &Pattern,
) -> Vec<(Span, MatchRole)> {
    let (text, tokens) = (source.bytes(), codebase.tokens(file));
    let include_lines: FxHashSet<u32> = codebase
        .program(file)
        .imports(file)
        .iter()
        .filter(|_| {
            codebase
                .file_type(file)
                .is_none_or(|own| own.imported_paths.is_some())
        })
        .map(|include| source.line_at(include.at))
        .collect();
    // A token's text may be a canonical one, so its end is taken from the source.
    let is_in_word = |token: &Token, at: u32| {
        let is_joined = |&byte: &u8| is_word_byte(byte) || byte == b'$';
        let is_canonical = !text[token.at as usize..].starts_with(token.text);
        matches!(token.kind, TokenKind::Word | TokenKind::Keyword(_))
            && if is_canonical {
                text[token.at as usize..at as usize].iter().all(is_joined)
            } else {
                at < token.end()
            }
    };
    let role = |span: Span| {
        let first = span.start
            + source
                .slice(span)
                .iter()
                .position(|&byte| is_word_byte(byte))
                .unwrap_or(0) as u32;
        let token = tokens[..tokens.partition_point(|token| token.at <= first)].last();
        let is_whole = [span.start.wrapping_sub(1), span.end]
            .iter()
            .all(|&at| text.get(at as usize).is_none_or(u8::is_ascii));
        let is_code = token.is_some_and(|token| is_in_word(token, first))
            && is_whole
            && !include_lines.contains(&source.line_at(first));
        if is_code {
            MatchRole::Code
        } else {
            MatchRole::Text
        }
    };
    pattern.spans(text).map(|span| (span, role(span))).collect()
}

fn listing(
    scope: &Scope,
    pattern: &Pattern,
    matches: Matches,
    scan: Scan,
    search: &Search,
) -> Listing {
    let files: Vec<File> = matches
        .into_iter()
        .filter_map(|(file, spans)| lines_of(scope.codebase, file, spans))
        .collect();
    let miss = files
        .is_empty()
        .then(|| Miss::of(scope, pattern, &scan, &search.found));
    let mut skipped = scan.skipped;
    skipped.extend(
        search
            .unreadable
            .iter()
            .filter_map(|&file| scope.codebase.unreadable(file)),
    );
    skipped.sort();
    Listing {
        files,
        unsure: 0,
        miss,
        skipped,
    }
}

fn lines_of(codebase: &Codebase, file: FileId, mut spans: Vec<(Span, MatchRole)>) -> Option<File> {
    let text = codebase.text(file).ok()?;
    spans.sort_by_key(|&(span, role)| (span.start, role));
    spans.dedup_by_key(|(span, _)| span.start);
    let by_line =
        spans.chunk_by(|one, next| text.line_at(one.0.start) == text.line_at(next.0.start));
    let lines = by_line.map(|spans| {
        let number = text.line_at(spans[0].0.start);
        let line = text.line(number);
        let columns = |&(span, role): &(Span, MatchRole)| {
            let start = text.position(span.start).1 as usize - 1;
            (start..line.len().min(start + span.range().len()), role)
        };
        MatchedLine {
            number,
            text: line.to_vec(),
            matches: spans.iter().map(columns).collect(),
        }
    });
    Some(File {
        path: codebase.path(file).to_string(),
        lines: lines.collect(),
    })
}
