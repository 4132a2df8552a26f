//! Visits the uses and declarations of some words.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::standing::Surroundings;
use crate::languages::cpp::names::{last_part, qualified_name};
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::resolve::{Entity, Mentions, Resolver, Unit, Use, with_resolver};
use crate::languages::cpp::syntax::ItemKind;
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Question, each_file};
use crate::model::{Depth, Explanation, FileId, Interned, Place, Site, Token, Words, is_word_byte};

/// What `judge` makes of each use of the words in a file.
pub fn uses<T>(
    program: &CppProgram,
    file: FileId,
    words: &[Interned],
    judge: impl for<'a> Fn(&Surroundings<'_, 'a>, Use<'a>) -> Option<T>,
) -> Vec<T> {
    let words = Words::new(words);
    let judged = with_resolver(program, file, |resolver| {
        let judge_all = |item, depth| {
            let surroundings = Surroundings::new(resolver);
            let uses = resolver
                .mentions(item, depth)
                .uses
                .into_iter()
                .filter(|used| words.has(used.name.word));
            uses.filter_map(|used| judge(&surroundings, used))
                .collect_vec()
        };
        // An abridged parse is enough to clear a function. What is said against one rests on all of
        // it.
        let suspect = items_with(resolver.program, file, &words)
            .filter(|&item| !judge_all(item, Depth::Words(&words)).is_empty());
        suspect
            .flat_map(|item| judge_all(item, Depth::Whole))
            .collect()
    });
    program.files.finish_with(file);
    judged
}

/// Finds the faults in what one item declares, uses and does.
pub type Test = for<'a> fn(&Surroundings<'_, 'a>, &Mentions<'a>) -> Vec<Fault>;

/// The faults that a test finds at the words of some questions.
pub fn faults(program: &dyn Program, questions: &[Question], test: Test) -> Vec<Fault> {
    let program: &CppProgram = program.downcast();
    each_file(questions, |file, words| {
        let words = Words::new(words);
        let faults = with_resolver(program, file, |resolver| {
            let items = items_with(resolver.program, file, &words);
            items
                .flat_map(|item| faults_in(resolver, item, &words, test))
                .collect()
        });
        program.files.finish_with(file);
        faults
    })
}

/// Each look is closer and costs more: the abridged item, the whole, and the whole with its macros
/// expanded.
fn faults_in<'a>(
    resolver: &Resolver<'a>,
    item: ItemRef<'a>,
    words: &Words,
    test: Test,
) -> Vec<Fault> {
    let look = |mut mentions: Mentions<'a>| {
        mentions.uses.retain(|used| words.has(used.name.word));
        let mut faults = test(&Surroundings::new(resolver), &mentions);
        faults.retain(|fault| words.has(fault.place.word().into()));
        faults
    };
    if look(resolver.mentions(item, Depth::Words(words))).is_empty() {
        return Vec::new();
    }
    let mut faults = look(resolver.mentions(item, Depth::Whole));
    let is_macro = |word: Interned| resolver.program.macros.is_defined(word, item.part.file);
    let has_macros = || {
        let tokens = item.part.facts.tokens(item.id);
        tokens
            .iter()
            .filter(|token| token.is_word())
            .map(Token::word)
            .unique()
            .any(is_macro)
    };
    if faults.is_empty() || item.get().kind != ItemKind::Declaration || !has_macros() {
        return faults;
    }

    // A fault stands if some expansion has it, and none that holds its place lacks it.
    let (mut confirmed, mut refuted) = (FxHashSet::default(), FxHashSet::default());
    for mentions in resolver.mentions_when_expanded(item) {
        let Some(part) = mentions.units.first().map(|unit| unit.item.part) else {
            continue;
        };
        let found: FxHashSet<Site> = look(mentions)
            .into_iter()
            .map(|fault| fault.place.site)
            .collect();
        let written: FxHashSet<Site> = part.written_sites().collect();
        let held = faults
            .iter()
            .map(|fault| &fault.place.site)
            .filter(|&site| written.contains(site));
        refuted.extend(held.filter(|&site| !found.contains(site)).cloned());
        confirmed.extend(found);
    }
    faults.retain(|Fault { place, .. }| {
        is_macro(place.word().into())
            || (confirmed.contains(&place.site) && !refuted.contains(&place.site))
    });
    faults
}

/// What `judge` makes of each declaration of the words in a file, outside function bodies.
pub fn declarations<T>(
    program: &CppProgram,
    file: FileId,
    words: &[Interned],
    judge: impl for<'a> Fn(&Resolver<'a>, Entity<'a>) -> Option<T>,
) -> Vec<T> {
    with_resolver(program, file, |resolver| {
        let Some(part) = resolver.program.files.read(file) else {
            return Vec::new();
        };
        let makers: FxHashSet<&str> = words
            .iter()
            .filter_map(|word| Some(word.split_once('(')?.0))
            .collect();
        let words = Words::new(words);
        let is_wanted = |name: Interned| {
            words.has(name) || (name.contains(':') && words.has(last_part(&name).into()))
        };
        let names = part
            .facts
            .skeleton
            .names
            .iter()
            .filter(|&&(name, _)| is_wanted(name) || makers.contains(name.as_str()));
        let written = names.map(|&(_, id)| id).dedup().map(|id| part.item(id));
        let generated = items_with(resolver.program, file, &words)
            .flat_map(|item| resolver.program.macros.generated(item));
        let entities = written
            .chain(generated)
            .flat_map(|item| Unit::outline(item).entities());
        entities
            .filter(|entity| {
                entity.decl().is_symbol() && !entity.decl().local && is_wanted(entity.decl().name)
            })
            .filter_map(|entity| judge(resolver, entity))
            .collect()
    })
}

fn items_with<'a>(
    program: &'a CppProgram,
    file: FileId,
    words: &Words,
) -> impl Iterator<Item = ItemRef<'a>> + use<'a> {
    let ids = (program as &dyn Program).items_with(file, words);
    ids.into_iter()
        .filter_map(move |id| program.files.item(file, id))
}

pub fn place_of_use(used: &Use) -> Place {
    let part = used.unit.item.part;
    Place::new(
        &part.file_facts().text,
        part.site(used.name.at),
        used.name.word.len(),
    )
}

/// The word that starts at an offset of a unit.
pub fn place_at(unit: Unit, at: u32) -> Place {
    let part = unit.item.part;
    let rest = &part.facts.text.bytes()[at as usize..];
    let length = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
    Place::new(&part.file_facts().text, part.site(at), length)
}

/// A fault that needs no more said about it than a message, whatever change brought it.
pub fn plain_fault(unit: Unit, place: Place, name: &str, message: String) -> Fault {
    let name = qualified_name(name);
    Fault {
        file: unit.file(),
        place,
        name: name.clone(),
        detail: 0,
        is_certain: true,
        explain: Box::new(move |_| Some(Explanation::new(&name, message.clone(), None::<String>))),
    }
}

pub fn place_of(entity: Entity) -> Place {
    let (part, decl) = (entity.unit.item.part, entity.decl());
    let length = if part.written_at(decl.at).is_some() {
        decl.name.len()
    } else {
        1
    };
    Place::new(&part.file_facts().text, entity.site(), length)
}

/// Something about some words in the old version of a file, worked out when it is first needed.
pub struct OldFile<T> {
    new: FileId,
    words: Vec<Interned>,
    look: fn(&CppProgram, FileId, &[Interned]) -> T,
    found: OnceLock<T>,
}

impl<T: Default> OldFile<T> {
    pub fn new(
        new: FileId,
        words: &[Interned],
        look: fn(&CppProgram, FileId, &[Interned]) -> T,
    ) -> Self {
        OldFile {
            new,
            words: words.to_vec(),
            look,
            found: OnceLock::new(),
        }
    }

    pub fn get(&self, change: &Change) -> &T {
        self.found
            .get_or_init(|| match change.old_version(self.new) {
                Some(old) => (self.look)(change.old.downcast(), old, &self.words),
                None => T::default(),
            })
    }
}
