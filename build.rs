//! Fingerprints the sources, so that a build never takes another build's cache entries for its own.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for root in ["src", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={root}");
        for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
            let entry = entry?;
            entry
                .file_type()
                .is_file()
                .then(|| std::fs::read(entry.path()))
                .transpose()?
                .hash(&mut hasher);
        }
    }
    println!(
        "cargo::rustc-env=SOURCE_FINGERPRINT={:016x}",
        hasher.finish()
    );
    Ok(())
}
