//! What an audit finds.

use std::fmt;
use std::hash::Hash;

use super::file::{Site, Skipped};
use super::interned::Interned;
use super::kind::Kind;
use super::name::Name;
use super::sides::Sides;

pub struct Audit {
    /// By class, then header, then line.
    pub entries: Vec<ApiChange>,
    /// For each language that has any.
    pub public: Vec<PublicFiles>,
    /// Whether programs that were compiled against the old release break. `None` if nobody asked.
    pub breaks_binaries: Option<bool>,
    /// False if a public header could not be read at all, and so may hide a change.
    pub is_complete: bool,
    pub skipped: Vec<Skipped>,
}

/// The files of one language that were taken as public.
pub struct PublicFiles {
    /// On either side.
    pub count: usize,
    /// What one is called: "header".
    pub noun: &'static str,
    /// How they were picked, in words that follow "3 headers".
    pub basis: &'static str,
}

/// In the order of a report: what matters most comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Breaking,
    /// Users' source compiles, but their compiled programs break.
    Abi,
    Deprecated,
    Added,
    Compatible,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bump {
    Patch,
    Minor,
    Major,
}

pub struct ApiChange {
    /// A qualified name, or a header's path.
    pub name: Name,
    /// The name as users write it.
    pub spelled: String,
    /// `None` for a header.
    pub kind: Option<Kind>,
    pub class: Class,
    pub reasons: Vec<Reason>,
    pub versions: Sides<Option<ApiVersion>>,
    /// The public members that came or went with it.
    pub members: Vec<String>,
    /// Which builds it holds for, if not the usual one: "where defined(_WIN32)".
    pub only: Option<String>,
    /// What its deprecation says.
    pub note: Option<String>,
    /// The macro that makes it.
    pub generator: Option<String>,
    /// A break that the settings accept.
    pub accepted: bool,
    pub commit: Option<Origin>,
}

/// A declaration as one side has it.
#[derive(Clone)]
pub struct ApiVersion {
    pub site: Site,
    /// On one line, with its value if that is short. Empty for a header.
    pub signature: Interned,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Reason {
    pub words: &'static str,
    /// The source text or path that the words lead up to.
    pub subject: Option<String>,
    /// It holds only for those who include a C header in C++.
    pub is_cpp_only: bool,
}

/// The commit that made a change.
#[derive(Clone)]
pub struct Origin {
    pub id: String,
    pub subject: String,
}

impl Class {
    pub const ALL: [Class; 5] = [
        Class::Breaking,
        Class::Abi,
        Class::Deprecated,
        Class::Added,
        Class::Compatible,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Class::Breaking => "breaking",
            Class::Abi => "abi",
            Class::Deprecated => "deprecated",
            Class::Added => "added",
            Class::Compatible => "compatible",
        }
    }
}

impl Bump {
    pub fn word(self) -> &'static str {
        match self {
            Bump::Patch => "patch",
            Bump::Minor => "minor",
            Bump::Major => "major",
        }
    }
}

impl Audit {
    /// What semantic versioning asks for. An accepted break counts as a minor change.
    pub fn bump(&self) -> Bump {
        let asked = self.entries.iter().map(|entry| match entry.class {
            Class::Breaking if !entry.accepted => Bump::Major,
            Class::Breaking | Class::Deprecated | Class::Added => Bump::Minor,
            Class::Abi | Class::Compatible => Bump::Patch,
        });
        asked.max().unwrap_or(Bump::Patch)
    }

    /// True if a gate on this class trips.
    pub fn may_have(&self, class: Class) -> bool {
        !self.is_complete
            || self.of(class).any(|entry| !entry.accepted)
            || (class == Class::Abi && self.breaks_binaries == Some(true))
    }

    pub fn of(&self, class: Class) -> impl Iterator<Item = &ApiChange> {
        self.entries
            .iter()
            .filter(move |entry| entry.class == class)
    }
}

impl ApiChange {
    pub fn new(
        name: Name,
        kind: Option<Kind>,
        class: Class,
        versions: Sides<Option<ApiVersion>>,
    ) -> ApiChange {
        ApiChange {
            spelled: name.to_string(),
            name,
            kind,
            class,
            reasons: Vec::new(),
            versions,
            members: Vec::new(),
            only: None,
            note: None,
            generator: None,
            accepted: false,
            commit: None,
        }
    }

    /// Where it is, or else where it was.
    pub fn site(&self) -> &Site {
        &self.versions.latest().site
    }

    pub fn signatures(&self) -> Sides<Option<&str>> {
        self.versions.as_ref().map(|version| {
            Some(version.as_ref()?.signature.as_str()).filter(|text| !text.is_empty())
        })
    }

    pub fn kind_word(&self) -> &'static str {
        self.kind.map_or("header", Kind::word)
    }

    pub fn is_removal(&self) -> bool {
        self.reasons == [Reason::new("removed")]
    }

    /// True if its reason says no more than its class does.
    pub fn is_plain(&self) -> bool {
        self.reasons
            .iter()
            .all(|reason| reason.words == self.class.word())
    }
}

impl Reason {
    pub fn new(words: &'static str) -> Reason {
        Reason {
            words,
            subject: None,
            is_cpp_only: false,
        }
    }

    /// What follows it, if it does not hold for all users.
    pub fn limit(&self) -> &'static str {
        if self.is_cpp_only {
            " (only for C++ users)"
        } else {
            ""
        }
    }

    pub fn about(words: &'static str, subject: impl ToString) -> Reason {
        Reason {
            words,
            subject: Some(subject.to_string()),
            is_cpp_only: false,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.words)?;
        if let Some(subject) = &self.subject {
            write!(out, " {subject}")?;
        }
        out.write_str(self.limit())
    }
}
