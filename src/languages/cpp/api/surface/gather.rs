//! Reads the headers of both sides, and gathers what they declare.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Surface;
use super::pool::Pools;
use super::reader;
use crate::languages::cpp::api::headers::HeaderPair;
use crate::languages::cpp::preprocess::{CppProgram, is_for_other_system};
use crate::languages::public_api::ApiOptions;
use crate::model::{FileId, Interned, Side, Sides};
use crate::snapshot::Rounds;

/// About so much of the headers' text is read at a time.
const BATCH_BYTES: u32 = 2 << 20;

/// The parse of a header is kept to the end of its round, and takes many times the room of its text.
const ROUND_BYTES: usize = 24 << 20;

/// With `words`, only types and the declarations of those words are read.
pub fn read(
    programs: Sides<&CppProgram>,
    headers: &[HeaderPair],
    options: &ApiOptions,
    words: Option<&FxHashSet<Interned>>,
) -> Sides<Surface> {
    let mut rounds = Rounds::of_all([programs.old, programs.new], headers.len(), ROUND_BYTES);
    let (mut surfaces, pools) = (Sides::<Surface>::default(), Pools::default());
    let mut usually_included = Sides::<FxHashSet<FileId>>::default();
    for batch in batches(programs, headers) {
        let programs = Sides::from(rounds.all_current());
        // One thread reads both versions, as the second needs mostly the same parses.
        let read = |pair: &HeaderPair| {
            Sides::from_fn(|side| {
                pair[side]
                    .map(|header| reader::read(programs[side], header, options, words, &pools))
            })
        };
        let pairs: Vec<_> = batch.par_iter().with_max_len(1).map(read).collect();
        for mut pair in pairs {
            for side in Side::BOTH {
                let (Some(found), surface) = (pair[side].take(), &mut surfaces[side]) else {
                    continue;
                };
                usually_included[side].extend(found.usual_includes);
                surface.defined.extend(found.defined);
                surface.words_in_bodies.extend(found.words_in_bodies);
                for declared in found.declared {
                    surface.add(declared);
                }
            }
        }
    }
    for side in Side::BOTH {
        let files = headers.iter().filter_map(|pair| Some(pair[side]?.file));
        let unusual = unusual_files(programs[side], files, &usually_included[side]);
        for declared in surfaces[side].all_mut() {
            if unusual.contains(&declared.file) {
                let path = programs[side].path(declared.file);
                declared.only = Some(Interned::new(&format!("{path} is included")));
            }
        }
        surfaces[side].expose_what_is_reached();
    }
    surfaces
}

fn batches<'h>(programs: Sides<&CppProgram>, headers: &'h [HeaderPair]) -> Vec<&'h [HeaderPair]> {
    let mut bytes = 0;
    let ends_batch = |pair: &HeaderPair| {
        bytes += programs[pair.latest_side()]
            .files
            .length(pair.latest().file);
        let is_full = bytes >= BATCH_BYTES;
        if is_full {
            bytes = 0;
        }
        is_full
    };
    headers.split_inclusive(ends_batch).collect()
}

/// The headers of other systems, and those that only other builds than the usual one include.
fn unusual_files(
    program: &CppProgram,
    headers: impl Iterator<Item = FileId>,
    usually_included: &FxHashSet<FileId>,
) -> FxHashSet<FileId> {
    let mut unusual = FxHashSet::default();
    for header in headers {
        let included = program.includes.included(header);
        unusual.extend(included.filter(|file| !usually_included.contains(file)));
        unusual.extend(is_for_other_system(program.path(header)).then_some(header));
    }
    unusual
}
