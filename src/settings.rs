//! `.symdiff.toml`.

pub mod api;
pub mod rules;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use bstr::{BStr, BString, ByteSlice};
use serde::Deserialize;

use crate::git::Pathspecs;
use crate::lang::{Language, Limits, fragments};

pub const FILE_NAME: &str = ".symdiff.toml";

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// Pathspecs of files whose symbols are never reported on. They are still read where others include them.
    exclude: Vec<String>,
    pub rules: rules::Levels,
    extensions: BTreeMap<String, Extension>,
    /// In bytes.
    pub max_file_size: u32,
    max_nesting: Nesting,
    max_declaration_tokens: usize,
    max_macro_tokens: usize,
    pub api: api::Api,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Extension {
    C,
    #[serde(rename = "c++")]
    Cpp,
    Header,
    #[serde(rename = "llvm-ir")]
    Ir,
    Ignore,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "usize")]
struct Nesting(usize);

impl TryFrom<usize> for Nesting {
    type Error = String;

    fn try_from(levels: usize) -> Result<Nesting, String> {
        let most = Limits::MOST_NESTING;
        let is_allowed = (1..=most).contains(&levels);
        is_allowed.then_some(Nesting(levels)).ok_or(format!("max-nesting must be from 1 to {most}"))
    }
}

impl Default for Settings {
    fn default() -> Settings {
        let limits = Limits::default();
        Settings {
            exclude: Vec::new(),
            rules: BTreeMap::new(),
            extensions: BTreeMap::new(),
            max_file_size: 64 << 20,
            max_nesting: Nesting(limits.nesting),
            max_declaration_tokens: limits.declaration_tokens,
            max_macro_tokens: limits.macro_tokens,
            api: Default::default(),
        }
    }
}

impl Settings {
    pub fn parse(bytes: &[u8]) -> Result<Settings> {
        let bytes = crate::lang::decode(bytes);
        toml::from_slice(&bytes).map_err(|error| {
            let line = error.span().map_or(1, |span| bytes[..span.start].find_iter("\n").count() + 1);
            anyhow!("{FILE_NAME}:{line}: {}", error.message())
        })
    }

    pub fn limits(&self) -> Limits {
        Limits {
            nesting: self.max_nesting.0,
            declaration_tokens: self.max_declaration_tokens,
            macro_tokens: self.max_macro_tokens,
        }
    }

    /// The headers that `[api]` calls public, if it names any.
    pub fn public_headers(&self) -> Result<Option<Pathspecs>> {
        pathspecs(&self.api.headers, "api.headers")
    }

    pub fn excluded(&self) -> Result<Option<Pathspecs>> {
        pathspecs(&self.exclude, "exclude")
    }

    /// `None` if the path is not that of a source file.
    pub fn language(&self, path: &BStr) -> Option<Language> {
        let extension = extension(path)?;
        match self.chosen(extension) {
            Some(Extension::C) => Some(Language::C),
            Some(Extension::Cpp) => Some(Language::Cpp),
            Some(Extension::Header) => Some(Language::Header),
            Some(Extension::Ir) => Some(Language::Ir),
            Some(Extension::Ignore) => None,
            None => Language::of_extension(extension),
        }
    }

    /// True if other languages use the path's extension too, and the settings do not say what it means here.
    pub fn is_fragment(&self, path: &BStr) -> bool {
        extension(path).is_some_and(|extension| fragments::is_fragment(extension) && self.chosen(extension).is_none())
    }

    fn chosen(&self, extension: &[u8]) -> Option<Extension> {
        let chosen = self.extensions.iter().find(|(name, _)| name.trim_start_matches('.').as_bytes() == extension);
        chosen.map(|(_, &chosen)| chosen)
    }
}

fn extension(path: &BStr) -> Option<&[u8]> {
    Some(&path.as_bytes()[path.rfind_byte(b'.')? + 1..])
}

fn pathspecs(patterns: &[String], key: &str) -> Result<Option<Pathspecs>> {
    let patterns: Vec<BString> = patterns.iter().map(|pattern| pattern.as_str().into()).collect();
    (!patterns.is_empty())
        .then(|| Pathspecs::from_top(&patterns))
        .transpose()
        .with_context(|| format!("{FILE_NAME}: {key}"))
}
