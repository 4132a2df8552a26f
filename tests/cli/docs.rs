//! The README shows what the product prints.

use crate::repo::{BINARY, Repo};

#[test]
fn the_example_in_the_readme_is_real() {
    let readme = include_str!("../../README.md");
    let arguments = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let output = Repo::folder()
        .command(BINARY)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let listing = String::from_utf8(output.stdout).unwrap();
    assert!(listing.contains("renamed") && readme.contains(&listing), "{listing}");
}
