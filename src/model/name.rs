//! A qualified name, which knows its parts. Only a language takes text apart to make one.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use smallvec::SmallVec;

/// It reads, compares and hashes as its whole text.
#[derive(Clone)]
pub struct Name(Arc<Parts>);

struct Parts {
    text: Box<str>,
    separator: &'static str,
    /// Where each part but the last ends.
    ends: SmallVec<[u32; 4]>,
    form: Form,
}

/// What the last part of a name is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Word,
    /// As `operator+`, which is used without being spelled out.
    Operator,
    /// A macro use that stands for a name, as `TEST(Suite, Case)` does.
    MadeByMacro,
}

impl Name {
    pub fn new(parts: &[&str], separator: &'static str, form: Form) -> Name {
        let (mut ends, mut start) = (SmallVec::new(), 0);
        for part in &parts[..parts.len().saturating_sub(1)] {
            ends.push((start + part.len()) as u32);
            start += part.len() + separator.len();
        }
        Name(Arc::new(Parts {
            text: parts.join(separator).into(),
            separator,
            ends,
            form,
        }))
    }

    /// A name of one part.
    pub fn plain(word: &str) -> Name {
        Name::new(&[word], "", Form::Word)
    }

    /// Another name of the same language and form.
    pub fn with_parts(&self, parts: &[&str]) -> Name {
        Name::new(parts, self.0.separator, self.0.form)
    }

    pub fn form(&self) -> Form {
        self.0.form
    }

    /// The qualified names of all that is around it, outermost first.
    pub fn owners(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.0.ends.iter().map(|&end| &self[..end as usize])
    }

    /// All but the last part. Empty for a global name.
    pub fn owner(&self) -> &str {
        self.owners().next_back().unwrap_or_default()
    }

    /// The name itself, and then what is left without each further part at its start.
    pub fn tails(&self) -> impl DoubleEndedIterator<Item = &str> {
        let starts = self
            .owners()
            .map(|owner| owner.len() + self.0.separator.len());
        [0].into_iter().chain(starts).map(|start| &self[start..])
    }

    /// The last part.
    pub fn word(&self) -> &str {
        self.tails().next_back().unwrap_or_default()
    }

    pub fn parts(&self) -> Vec<&str> {
        let owners = self.tails().zip(self.owners());
        let outer = owners.map(|(tail, owner)| &owner[self.len() - tail.len()..]);
        outer.chain([self.word()]).collect()
    }

    /// The first part with the separator after it. Empty for a global name.
    pub fn prefix(&self) -> &str {
        &self[..self
            .tails()
            .nth(1)
            .map_or(0, |tail| self.len() - tail.len())]
    }

    /// As short as it can be said after `other`: its last part, if they have one owner.
    pub fn beside(&self, other: &Name) -> &str {
        if self.owner() == other.owner() {
            self.word()
        } else {
            self
        }
    }

    /// For a name that a macro makes of several arguments: all before the last one, and the last
    /// one.
    pub fn split_last_argument(&self) -> Option<(&str, &str)> {
        let (rest, last) = self
            .rsplit_once(", ")
            .filter(|_| self.form() == Form::MadeByMacro)?;
        Some((rest, last.trim_end_matches(')')))
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        **self == **other
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> std::cmp::Ordering {
        self.0.text.cmp(&other.0.text)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.text.hash(hasher);
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(self)
    }
}
