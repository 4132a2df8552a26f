//! What a NAME matches: words in a text, and the names of symbols.

use std::sync::LazyLock;

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::{Regex, RegexBuilder};

use crate::languages::{self, Codebase, Language, Notation};
use crate::model::{FileId, Interned, ItemId, Name, Span, Words, is_word_byte};
use crate::snapshot::Search;

#[derive(Clone, Copy, Default)]
pub struct Spelling {
    pub ignore_case: bool,
    pub regex: bool,
}

pub struct Pattern {
    /// As it was typed.
    pub text: String,
    /// The last part, unless it stands for several spellings.
    plain: Option<String>,
    /// Matches in every word that the last part stands for, if it stands for several.
    sieve: Option<Regex>,
    finder: Finder,
    word: Word,
    /// Matches the end of a qualified name. `None` if NAME has one part.
    qualified: Option<Regex>,
}

/// Matches the whole of a name's last part.
enum Word {
    Like(Regex),
    OneOf(Box<Words>),
}

enum Finder {
    /// Matches the words themselves.
    Exact(Regex),
    /// A user's regex could run across words, so each word is tried alone in the texts that pass
    /// this.
    EachWord(Option<Regex>),
}

impl Pattern {
    pub fn new(name: &str, spelling: Spelling) -> Result<Pattern> {
        if spelling.regex && !name.is_empty() {
            return Pattern::of_regex(name, spelling);
        }
        let parts = split(name.trim().trim_start_matches("::"));
        if parts.iter().any(|part| part.is_empty()) {
            bail!("'{name}' is not a name; try one such as open, File::open or 'File::*'");
        }
        Pattern::of_parts(name, &parts, name.starts_with("::"), spelling)
    }

    /// Matches the last part of a symbol's name, and no more.
    pub fn of_word(word: &str) -> Result<Pattern> {
        Pattern::of_parts(word, &[word], false, Spelling::default())
    }

    /// Matches one qualified name.
    pub fn of_name(name: &Name) -> Result<Pattern> {
        Pattern::of_parts(name, &name.parts(), true, Spelling::default())
    }

    /// As `of_word`, for thousands of words at once.
    pub(super) fn of_words(words: Words) -> Pattern {
        Pattern {
            text: String::new(),
            plain: None,
            sieve: None,
            finder: Finder::EachWord(None),
            word: Word::OneOf(Box::new(words)),
            qualified: None,
        }
    }

    fn of_parts(
        name: &str,
        parts: &[&str],
        is_rooted: bool,
        spelling: Spelling,
    ) -> Result<Pattern> {
        let compile = |source: String| compile(&source, name, spelling);
        let last = parts.last().copied().unwrap_or_default();
        let in_name = |part: &&str| {
            let respelled = notations().find_map(|notation| (notation.respell)(part));
            format!(
                r#"{}{}"?"#,
                sigil(),
                translate(respelled.as_deref().unwrap_or(part), "[^:]")
            )
        };
        let separator = separator();
        let start = if is_rooted {
            "^".to_owned()
        } else {
            format!("(?:^|{separator})")
        };
        let edges = [r"(?-u:\b{start-half})", r"(?-u:\b{end-half})"];
        let end =
            if last.ends_with(|end: char| end.is_ascii_punctuation() && !"_*?\"".contains(end)) {
                ""
            } else {
                edges[1]
            };
        let is_plain = !spelling.ignore_case && !has_wildcards(last);
        Ok(Pattern {
            text: name.to_owned(),
            plain: is_plain.then(|| last.to_owned()),
            sieve: longest_fixed_run(last)
                .filter(|_| !is_plain)
                .map(|run| compile(format!("(?-u){run}")))
                .transpose()?,
            finder: Finder::Exact(compile(format!(
                "{}{}{end}",
                edges[0],
                translate(last, r"\w")
            ))?),
            word: Word::Like(compile(format!("^{}$", in_name(&last)))?),
            qualified: (is_rooted || parts.len() > 1)
                .then(|| {
                    compile(format!(
                        "{start}{}$",
                        parts.iter().map(in_name).join(&separator)
                    ))
                })
                .transpose()?,
        })
    }

    fn of_regex(source: &str, spelling: Spelling) -> Result<Pattern> {
        let compile = |regex: &str| compile(regex, source, spelling);
        compile(source)?;
        let last = match source.rsplit_once("::") {
            None => source,
            Some((_, last)) if !source.contains('|') && compile(last).is_ok() => last,
            Some(_) => ".+",
        };
        let is_anchored = last.contains(['^', '$']) || last.contains(r"\A") || last.contains(r"\z");
        Ok(Pattern {
            text: source.to_owned(),
            plain: None,
            sieve: None,
            finder: Finder::EachWord((!is_anchored).then(|| compile(last)).transpose()?),
            word: Word::Like(compile(&format!("^{}(?:{last})$", sigil()))?),
            qualified: source
                .contains("::")
                .then(|| compile(&format!("(?:^|::){}(?:{source})$", sigil())))
                .transpose()?,
        })
    }

    pub(super) fn is_qualified(&self) -> bool {
        self.qualified.is_some()
    }

    /// The last part, if it has only one spelling.
    pub fn plain(&self) -> Option<&str> {
        self.plain.as_deref()
    }

    pub(super) fn matches_word(&self, word: &str) -> bool {
        match &self.word {
            Word::Like(regex) => regex.is_match(word.as_bytes()),
            Word::OneOf(words) => Interned::existing(word).is_some_and(|word| words.has(word)),
        }
    }

    pub(super) fn matches_name(&self, name: &Name) -> bool {
        match &self.qualified {
            Some(qualified) => qualified.is_match(name.as_bytes()),
            None => self.matches_word(name.word()),
        }
    }

    /// True if the last part stands in one of these files, comments and strings included.
    pub(super) fn is_written_in(&self, codebase: &Codebase, files: &[FileId]) -> bool {
        let holds = |text: &[u8]| self.spans(text).next().is_some();
        files
            .iter()
            .any(|&file| codebase.with_text(file, holds) == Some(true))
    }

    /// Where the last part stands in a text as a whole word, comments and strings included.
    pub(super) fn spans<'t>(&'t self, text: &'t [u8]) -> Box<dyn Iterator<Item = Span> + 't> {
        static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").expect("a valid regex"));
        let span = |found: regex::bytes::Match| Span::new(found.start() as u32, found.end() as u32);
        match &self.finder {
            Finder::Exact(finder) => {
                let found = finder.find_iter(text).map(span);
                Box::new(found.filter(|&span| !span.is_empty() && !is_part_of_operator(text, span)))
            }
            Finder::EachWord(Some(sieve)) if !sieve.is_match(text) => Box::new(std::iter::empty()),
            Finder::EachWord(_) => Box::new(
                WORD.find_iter(text)
                    .filter(|word| self.matches_word(&word.as_bytes().to_str_lossy()))
                    .map(span),
            ),
        }
    }

    /// Those of `files` that may hold the last part.
    pub(super) fn search(&self, codebase: &Codebase, files: &[FileId]) -> Search {
        if let Word::OneOf(words) = &self.word {
            return codebase.search(words, files).any();
        }
        let holds_it = |text: &[u8]| self.spans(text).next().is_some();
        match (self.plain(), &self.sieve) {
            (Some(word), _) => codebase.search(&Words::new([word]), files).any(),
            (None, Some(part)) => codebase.search_by(&codebase.sieve(part, files), holds_it),
            (None, None) => codebase.search_by(files, holds_it),
        }
    }

    /// The items of a file that may hold the last part.
    pub(super) fn items(&self, codebase: &Codebase, file: FileId) -> Vec<ItemId> {
        if let Word::OneOf(words) = &self.word {
            return codebase.program(file).items_with(file, words);
        }
        let Ok(text) = codebase.text(file) else {
            return Vec::new();
        };
        let words = match self.plain() {
            Some(word) => Words::new([word]),
            None => Words::new(
                self.spans(text.bytes())
                    .filter_map(|span| text.slice(span).to_str().ok()),
            ),
        };
        codebase.program(file).items_with(file, &words)
    }
}

/// NAME may be written as any language writes it.
fn notations() -> impl Iterator<Item = &'static Notation> {
    languages::ALL.into_iter().map(Language::notation)
}

fn split(name: &str) -> Vec<&str> {
    notations()
        .map(|notation| (notation.split)(name))
        .max_by_key(Vec::len)
        .unwrap_or_default()
}

/// A regex for what stands between the parts of a name.
fn separator() -> String {
    let each = notations().map(|notation| regex::escape(notation.separator));
    format!("(?:{})", each.unique().join("|"))
}

fn sigil() -> String {
    format!(
        "(?:{})",
        notations()
            .map(|notation| notation.sigil)
            .chain([""])
            .join("|")
    )
}

fn compile(regex: &str, name: &str, spelling: Spelling) -> Result<Regex> {
    RegexBuilder::new(regex)
        .case_insensitive(spelling.ignore_case)
        .build()
        .map_err(|error| {
            let message = error.to_string();
            let cause = message
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ")
                .trim_end_matches('.');
            let advice = if spelling.regex {
                "without --regex, only * and ? are special"
            } else {
                "try a shorter one"
            };
            anyhow!("bad pattern '{name}': {cause}; {advice}")
        })
}

fn has_wildcards(part: &str) -> bool {
    part.contains(['*', '?']) && !notations().any(|notation| notation.literal_words.contains(&part))
}

/// The most letters that stand together between wildcards, if the part is an ordinary word.
fn longest_fixed_run(part: &str) -> Option<&str> {
    let is_ordinary = part
        .bytes()
        .all(|byte| is_word_byte(byte) || b"*?".contains(&byte))
        && notations().all(|notation| (notation.loose_start)(part).is_none());
    // The index of words has no numbers.
    let runs = part
        .split(['*', '?'])
        .map(|run| run.trim_start_matches(|first: char| first.is_ascii_digit()));
    runs.max_by_key(|run| run.len())
        .filter(|run| is_ordinary && !run.is_empty())
}

/// One part of a name as a regex, in which a wildcard stands for characters of the class `any`.
fn translate(part: &str, any: &str) -> String {
    let is_wild = has_wildcards(part);
    let loose_start = notations().find_map(|notation| (notation.loose_start)(part));
    let (mut regex, rest) = loose_start.unwrap_or((String::new(), part));
    for character in rest.chars() {
        match character {
            '*' if is_wild => regex += &format!("{any}*"),
            '?' if is_wild => regex += any,
            ' ' => regex += r"\s*",
            _ => regex += &regex::escape(character.encode_utf8(&mut [0; 4])),
        }
    }
    regex
}

/// True for the `operator=` in `operator==`.
fn is_part_of_operator(text: &[u8], span: Span) -> bool {
    let is_symbol = |at: u32| {
        text.get(at as usize)
            .is_some_and(|byte| b"=+-<>&|*".contains(byte))
    };
    is_symbol(span.end - 1) && is_symbol(span.end)
}
