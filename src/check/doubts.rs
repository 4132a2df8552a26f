//! Reasons why a name that seems to be missing may be there after all.

use bstr::ByteSlice;
use itertools::Itertools;

use super::change::Change;
use super::scan;
use crate::index::{FileId, Holders, Index, Words};
use crate::lang::qualified::last_part;
use crate::lang::{ItemKind, Token, is_standard_header, is_standard_name};
use crate::resolve::{Resolver, Use};

/// Something that the change brings into a file, and that cannot be looked into.
pub struct Addition {
    file: FileId,
    source: Source,
    description: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    StandardHeader,
    OtherHeader,
    Code,
}

impl Change<'_> {
    fn additions(&self) -> &[Addition] {
        let in_order = || self.touched().sorted_unstable();
        self.additions.get_or_init(|| in_order().flat_map(|(file, old)| self.additions_to(file, old)).collect())
    }

    fn additions_to(&self, file: FileId, old: Option<FileId>) -> Vec<Addition> {
        let path = self.new.path(file);
        let addition = |source, what: String| Addition { file, source, description: format!("{path} {what}") };
        if !self.new.read(file).is_ok_and(|part| part.facts.skeleton.problems.is_empty()) {
            return vec![addition(Source::Code, "could not be read in full".to_owned())];
        }
        let was_included =
            |name: &str| old.is_some_and(|old| self.old.includes(old).any(|(include, _)| include.path == name));
        let outside =
            self.new.includes(file).filter(|(include, targets)| targets.is_empty() && !was_included(&include.path));
        let headers = outside.map(|(include, _)| {
            let source = if is_standard_header(&include.path) { Source::StandardHeader } else { Source::OtherHeader };
            addition(source, format!("now includes {}, which is outside the snapshot", include.path))
        });
        let before = old.map(|old| opaque_macro_uses(self.old, old)).unwrap_or_default();
        let macro_use = opaque_macro_uses(self.new, file).into_iter().find(|macro_use| !before.contains(macro_use));
        let code =
            macro_use.map(|(name, _)| addition(Source::Code, format!("now uses {name}, which cannot be expanded")));
        headers.chain(code).collect()
    }

    /// Why something out of sight may now supply a name outside classes: to one file, or to the linker.
    /// What `is_renamed` was not given up for the standard library's.
    pub fn other_supplier(&self, word: &str, user: Option<FileId>, is_renamed: bool) -> Option<String> {
        if is_standard_name(word) {
            return Some("the standard library has that name too".to_owned());
        }
        let may_supply = |addition: &&Addition| match user {
            None => addition.source == Source::Code,
            Some(_) if is_renamed && addition.source == Source::StandardHeader => false,
            Some(user) => self.new.visible(user).binary_search(&addition.file).is_ok(),
        };
        let added = self.additions().iter().find(may_supply);
        added.map(|addition| addition.description.clone()).or_else(|| self.build_file_naming(word))
    }

    /// True if a file declares the name so that others can link to it.
    pub fn is_still_declared(&self, holders: &Holders, name: &str) -> bool {
        let declares = |&file: &FileId| {
            let found = scan::declarations(self.new, file, &[last_part(name)], |resolver, entity| {
                (resolver.symbol(entity).name == name && !resolver.symbol(entity).is_file_local).then_some(())
            });
            !found.is_empty()
        };
        let known = self.still_declared.entry(name.to_owned()).or_default().clone();
        *known.get_or_init(|| holders.of(last_part(name)).iter().any(declares))
    }

    /// True if some definition's name is made by a macro out of the word, as in `DEFINE(int, word)(int x) { }`.
    pub fn is_in_made_name(&self, holders: &Holders, word: &str) -> bool {
        let parts = holders.of(word).iter().filter_map(|&file| self.new.read(file).ok());
        parts.flat_map(|part| &part.facts.skeleton.names).any(|(name, _)| is_made_with(name, word))
    }

    /// A changed file that is neither source nor prose and newly holds the word: a build script, a template or assembly.
    pub fn build_file_naming(&self, word: &str) -> Option<String> {
        let is_prose = |path: &[u8]| {
            [".md", ".rst", ".adoc", ".html", "ChangeLog", "NEWS", "README"]
                .iter()
                .any(|ending| path.ends_with_str(ending))
                || path.ends_with(b".txt") && !path.ends_with(b"CMakeLists.txt")
        };
        let holds = |index: &Index, file: FileId| index.with_text(file, |text| text.contains_str(word)) == Some(true);
        let is_new_there = |file: FileId| {
            holds(self.new, file) && !self.old.find(self.new.path(file)).is_some_and(|old| holds(self.old, old))
        };
        let file = self
            .comparison
            .other_new_files
            .iter()
            .copied()
            .find(|&file| !is_prose(self.new.path(file)) && is_new_there(file))?;
        Some(format!("{} now names it, so the build may supply it", self.new.path(file)))
    }
}

/// True for an old file of another project: by its folder's name, or by a licence above it that the change deletes.
pub fn is_bundled(change: &Change, path: &[u8]) -> bool {
    let is_for_copies = |folder: &[u8]| {
        matches!(
            folder.to_ascii_lowercase().replace(b"-", b"_").as_slice(),
            b"third_party" | b"thirdparty" | b"3rdparty" | b"vendor" | b"deps" | b"external" | b"extern"
        )
    };
    let is_its_licence = |&gone: &FileId| {
        change.old.path(gone).rsplit_once_str("/").is_some_and(|(folder, name)| {
            let name = name.to_ascii_uppercase();
            ["LICENSE", "LICENCE", "COPYING"].iter().any(|word| name.starts_with_str(word))
                && path.strip_prefix(folder).is_some_and(|rest| rest.starts_with(b"/"))
        })
    };
    path.split_str("/").any(is_for_copies) || change.comparison.other_deleted_files.iter().any(is_its_licence)
}

/// True if the word is an argument in a name such as `DEFINE(int, word)`.
pub fn is_made_with(name: &str, word: &str) -> bool {
    let is_test = last_part(name).starts_with("TEST");
    !is_test
        && name
            .split_once('(')
            .is_some_and(|(_, arguments)| Words::new([word]).offsets(arguments.as_bytes()).next().is_some())
}

/// The name and text of each macro use that stands for declarations that cannot be known.
fn opaque_macro_uses(index: &Index, file: FileId) -> Vec<(String, Vec<u8>)> {
    let items = index.read(file).into_iter().flat_map(|part| part.items());
    let is_computed_include =
        |text: &[u8]| text.strip_prefix(b"#").is_some_and(|rest| rest.trim_start().starts_with(b"include"));
    let opaque = items.filter(|&item| match item.get().kind {
        ItemKind::MacroUse { .. } => {
            index.effect(item).is_some_and(|effect| !effect.is_known) && !index.decorates_next(item)
        }
        kind => kind == ItemKind::Condition && is_computed_include(item.part.facts.text.slice(item.get().span)),
    });
    let name = |name: &str| if name.is_empty() { "a computed #include".to_owned() } else { name.to_owned() };
    opaque
        .map(|item| {
            (
                name(&item.get().name),
                item.part.facts.tokens(item.id).iter().flat_map(|token| token.text).copied().collect(),
            )
        })
        .collect()
}

/// How far a use can be trusted to be compiled as it is written.
pub enum Standing {
    Code,
    Doubtful(&'static str),
    /// A macro pastes, quotes or drops it.
    NotCode,
}

pub fn standing<'a>(resolver: &Resolver<'a>, used: &Use<'a>) -> Standing {
    let (item, index) = (used.unit.item, resolver.index);
    let is_test_name = used.unit.entities().any(|entity| {
        entity.decl().is(crate::lang::Traits::MACRO_HEADED)
            && entity.decl().extent.name.contains(used.name.at)
            && entity.decl().at != used.name.at
    });
    match item.get().kind {
        ItemKind::Undef => Standing::NotCode,
        _ if is_test_name || is_discarded(index, used) => Standing::NotCode,
        _ if used.name.wants == crate::lang::Wants::Macro => Standing::Doubtful("an undefined macro is allowed here"),
        ItemKind::Macro { .. } => Standing::Doubtful("it is in a macro, which may never be used"),
        ItemKind::MacroUse { .. }
            if item.get().name != used.name.word && index.effect(item).is_some_and(|effect| !effect.is_known) =>
        {
            Standing::Doubtful("it is an argument of a macro that cannot be expanded")
        }
        _ if used.unit.syntax.problem.is_some() || !item.part.facts.skeleton.problems.is_empty() => {
            Standing::Doubtful("the code around it was only partly understood")
        }
        _ if resolver.may_be_declared_by_macro(*used) => {
            Standing::Doubtful("a macro before it declares a local of this name")
        }
        _ => Standing::Code,
    }
}

/// True if the use is in an argument of a macro whose every definition leaves that argument out of the code.
fn is_discarded(index: &Index, used: &Use) -> bool {
    let item = used.unit.item;
    let tokens = item.part.facts.tokens(item.id);
    let mut calls: Vec<(Option<Token>, usize)> = Vec::new();
    for (nth, token) in tokens.iter().enumerate().take_while(|(_, token)| token.at < used.name.at) {
        match token.text {
            b"(" => calls.push((tokens[..nth].last().copied().filter(Token::is_word), 0)),
            b")" => _ = calls.pop(),
            b"," => calls.last_mut().into_iter().for_each(|(_, argument)| *argument += 1),
            _ => {}
        }
    }
    calls.into_iter().filter_map(|(callee, argument)| Some((callee?, argument))).any(|(callee, argument)| {
        let definitions = index.macros(callee.word(), item.part.file, Some(used.at), index.visible(item.part.file));
        let discards = |definition: crate::lang::Macro| {
            let Some(count) = definition.parameters.as_ref().map(Vec::len) else { return false };
            let parameter = if definition.variadic { argument.min(count - 1) } else { argument };
            (0..definition.body.len()).all(|nth| {
                definition.parameter(definition.body[nth].text) != Some(parameter) || definition.is_fragment(nth)
            })
        };
        !definitions.is_empty()
            && definitions.iter().all(|item| item.part.facts.macro_at(item.id).is_some_and(discards))
    })
}
