//! Which names the settings and the conventions keep from users.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::languages::cpp::api::conventions::{is_private_word, is_projects_internal};
use crate::languages::cpp::known::is_private_by_convention;
use crate::languages::cpp::names::{last_part, outwards};
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::public_api::{ApiOptions, is_matched};
use crate::model::{FileId, Interned, Kind};

/// Answers for one header.
pub struct Privacy<'p> {
    program: &'p CppProgram,
    file: FileId,
    options: &'p ApiOptions,
    /// For each macro, the words that only private macros bring into its expansion.
    private_words: FxHashMap<Interned, FxHashSet<Interned>>,
}

impl<'p> Privacy<'p> {
    pub fn new(program: &'p CppProgram, file: FileId, options: &'p ApiOptions) -> Privacy<'p> {
        Privacy {
            program,
            file,
            options,
            private_words: FxHashMap::default(),
        }
    }

    pub fn hides_namespace(&self, name: &str) -> bool {
        let is_among = |patterns| outwards(name).any(|outer| is_matched(patterns, outer));
        is_among(&self.options.private_namespaces)
            || (is_private_by_convention(name) && !is_among(&self.options.public_names))
    }

    pub fn hides(&self, name: &str, kind: Kind) -> bool {
        let word = last_part(name);
        let looks_private =
            is_private_word(word, kind) || is_projects_internal(word, self.program.path(self.file));
        let is_unnamed = matches!(kind, Kind::Constructor | Kind::Destructor);
        is_matched(&self.options.private_names, name)
            || (!is_unnamed && looks_private && !is_matched(&self.options.public_names, name))
    }

    /// True for a declaration that a private macro makes, as `LOOP_PRIVATE_FIELDS` does, be it inside
    /// another macro.
    pub fn hides_made(&mut self, generator: Interned, word: Interned, kind: Kind) -> bool {
        if is_matched(&self.options.private_names, &generator) {
            return true;
        }
        if kind == Kind::Field && !self.private_words.contains_key(&generator) {
            self.private_words
                .insert(generator, self.words_of_private_macros(generator));
        }
        kind == Kind::Field && self.private_words[&generator].contains(&word)
    }

    fn words_of_private_macros(&self, generator: Interned) -> FxHashSet<Interned> {
        let visible = self.program.includes.visible(self.file);
        let (mut private, mut public) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = vec![(generator, false)];
        while let Some((name, is_inside_private)) = pending.pop() {
            let is_private = is_inside_private || self.hides(&name, Kind::Macro);
            let words = if is_private {
                &mut private
            } else {
                &mut public
            };
            for definition in self.program.macros.in_force(name, self.file, None, visible) {
                let tokens = definition.part.facts.tokens(definition.id);
                let own = tokens
                    .iter()
                    .filter(|token| token.is_word())
                    .map(|token| token.word());
                pending.extend(
                    own.filter(|&word| words.insert(word))
                        .map(|word| (word, is_private)),
                );
            }
        }
        &private - &public
    }
}
