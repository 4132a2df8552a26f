//! What must hold for every case's code, whatever the case is about.

use rayon::prelude::*;

use crate::cases;
use crate::repo::{Repo, list, sections};

fn for_each_case(test: impl Fn(&str, &str) + Sync) {
    cases::all().par_iter().for_each(|(name, case)| test(name, case));
}

#[test]
fn swapping_the_sides_swaps_added_and_removed() {
    for_each_case(|name, case| {
        let repo = Repo::with_change(case);
        let with = |word: &str, sides: [&str; 2]| -> Vec<String> {
            repo.changes(&["diff", sides[0], sides[1]])
                .iter()
                .filter_map(|line| line.strip_suffix(word))
                .map(str::to_owned)
                .collect()
        };
        assert_eq!(with("added", ["HEAD~", "HEAD"]), with("removed", ["HEAD", "HEAD~"]), "{name}");
    });
}

#[test]
fn white_space_and_comments_change_nothing() {
    for_each_case(|name, case| {
        let repo = Repo::with_change(case);
        for (path, text) in sections(case)
            .iter()
            .filter_map(|(section, text)| Some((section.strip_prefix("new/").or(section.strip_prefix("both/"))?, text)))
        {
            let comment = if path.ends_with(".ll") { " ; note" } else { " /* } */" };
            let respaced = |line: &str| {
                if line.ends_with(';') && !text.contains("R\"") {
                    format!("\t{line}{comment}\r\n\n")
                } else {
                    format!("{line}\n")
                }
            };
            repo.write(path, text.lines().map(respaced).collect::<String>());
        }
        assert_eq!(list(&repo.json(&["diff", "--external"]), "symbols"), &[] as &[serde_json::Value], "{name}");
        assert_eq!(repo.run(&["check", "HEAD"]).status, 0, "{name}");
    });
}

/// Cuts, doubles and swaps pieces of code, the same way on every run.
fn garbled(text: &str, seed: usize) -> Vec<u8> {
    let mut random = std::iter::successors(Some(seed as u64), |state| {
        Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407))
    })
    .skip(1)
    .map(|state| (state >> 33) as usize);
    let mut pieces: Vec<&[u8]> = text.as_bytes().split_inclusive(|byte| !byte.is_ascii_alphanumeric()).collect();
    for _ in 0..3.min(pieces.len() / 4) {
        let [action, one, other] = [3, pieces.len(), pieces.len()].map(|limit| random.next().unwrap() % limit);
        match action {
            0 => _ = pieces.remove(one),
            1 => pieces.insert(one, pieces[other]),
            _ => pieces.swap(one, other),
        }
    }
    pieces.concat()
}

#[test]
fn garbled_code_never_fails_a_command() {
    for_each_case(|name, case| {
        let repo = Repo::with_change(case);
        for (section, text) in
            sections(case).iter().filter(|(section, _)| section.starts_with("new/") || section.starts_with("both/"))
        {
            let path = section.split_once('/').unwrap().1;
            (0..8).for_each(|seed| repo.write(format!("copy{seed}/{path}"), garbled(text, seed)));
            repo.write(path, garbled(text, 8));
        }
        repo.git(&["add", "."]);
        for command in [&["index"][..], &["diff", "HEAD", "-p", "--all", "--locals"], &["check", "--fail-on", "never"]]
        {
            let ran = repo.run(command);
            assert_eq!(ran.status, 0, "{name} {command:?}: {}", ran.stderr);
        }
    });
}
