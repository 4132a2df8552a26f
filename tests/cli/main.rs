//! Runs the real binary in throwaway repositories. One test binary, so that it links once.

mod account;
mod api;
mod bad_input;
mod cache;
mod calls;
mod cases;
mod check;
mod compile_commands;
mod diff;
mod docs;
mod formats;
mod hook_setups;
mod hooks;
mod large_shapes;
mod layers;
mod left_behind;
mod listing;
mod log;
mod long_functions;
mod long_work;
mod manual;
mod merges;
mod page;
mod properties;
mod python;
mod queries;
mod released;
mod repo;
mod repositories;
mod review;
mod revisions;
mod saved_files;
mod stories;
mod unreferenced;
mod xref;

#[test]
fn no_test_file_is_left_out() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_module =
            path.extension().is_some_and(|extension| extension == "rs") && name != "main";
        assert!(
            !is_module || include_str!("main.rs").contains(&format!("mod {name};")),
            "{name} is not run"
        );
    }
}
