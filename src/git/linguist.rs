//! Finds the files that `.gitattributes` calls generated or vendored.

use std::collections::BTreeSet;
use std::path::Path;

use bstr::{BStr, BString, ByteSlice};
use gix::attrs::search::{MetadataCollection, Outcome};
use gix::attrs::{Search, StateRef};
use gix::glob::pattern::Case;

const ATTRIBUTES: [&str; 2] = ["linguist-generated", "linguist-vendored"];

/// Those of `paths` that have either attribute. `read` gives a file of their snapshot, and is asked
/// only for the `.gitattributes` above them.
pub fn generated_or_vendored(
    mut paths: Vec<&BStr>,
    read: impl Fn(&BStr) -> Option<Vec<u8>>,
) -> Vec<&BStr> {
    // Sorted, a folder comes before those in it, whose patterns must win.
    let folders: BTreeSet<&[u8]> = paths
        .iter()
        .flat_map(|&path| {
            path.find_iter("/")
                .map(|at| at + 1)
                .chain([0])
                .map(|end| &path.as_bytes()[..end])
        })
        .collect();
    let files = folders
        .into_iter()
        .map(|folder| BString::from([folder, b".gitattributes"].concat()));
    let files: Vec<_> = files
        .filter_map(|path| Some((read(path.as_bstr())?, path)))
        .collect();
    if !files.iter().any(|(text, _)| text.contains_str("linguist-")) {
        return Vec::new();
    }
    let (mut search, mut names, mut outcome) = (
        Search::default(),
        MetadataCollection::default(),
        Outcome::default(),
    );
    for (text, path) in files {
        let is_top = !path.contains(&b'/');
        // It fails only for a path that the system cannot spell, and then those files stay
        // unfolded.
        _ = search.add_patterns_buffer(
            &text,
            path.to_path_lossy().into_owned(),
            Some(Path::new("")),
            &mut names,
            is_top,
        );
    }
    outcome.initialize_with_selection(&names, ATTRIBUTES);
    paths.retain(|path| {
        outcome.reset();
        search.pattern_matching_relative_path(path, Case::Sensitive, Some(false), &mut outcome);
        outcome
            .iter_selected()
            .any(|found| match found.assignment.state {
                StateRef::Set => true,
                StateRef::Value(value) => value.as_bstr() != "false",
                StateRef::Unset | StateRef::Unspecified => false,
            })
    });
    paths
}
