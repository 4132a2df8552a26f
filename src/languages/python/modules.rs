//! Which file a module is, and what a file is called when it is imported. It reads only paths.

use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use dashmap::DashMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::known::KNOWN;
use super::standard;
use crate::model::{FileId, Interned};
use crate::snapshot::Snapshot;
use crate::snapshot::conventions::is_outside_library;

const EXTENSIONS: [&str; 3] = [".py", ".pyi", ".pyw"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Module {
    /// Its path with no extension. That of a package is its folder.
    pub stem: Interned,
    /// `None` for a namespace package, which is only a folder.
    pub file: Option<FileId>,
}

pub struct Modules {
    snapshot: Arc<Snapshot>,
    /// By the importer's folder and the word.
    imported: DashMap<(Interned, Interned), Option<Module>, FxBuildHasher>,
    top_packages: OnceLock<FxHashMap<Interned, Vec<Module>>>,
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// The folder and the last part of a path.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A folder, and then those above it up to the top, which is empty.
fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |&inner| {
        (!inner.is_empty()).then(|| split(inner).0)
    })
}

impl Module {
    pub fn word(self) -> &'static str {
        split(self.stem.as_str()).1
    }
}

impl Modules {
    pub fn new(snapshot: Arc<Snapshot>) -> Modules {
        Modules {
            snapshot,
            imported: DashMap::default(),
            top_packages: OnceLock::new(),
        }
    }

    pub fn of_file(&self, file: FileId) -> Module {
        let path = self.snapshot.path(file).to_str_lossy();
        let stem = EXTENSIONS
            .iter()
            .find_map(|ending| path.strip_suffix(ending));
        let stem = stem.unwrap_or(&path);
        Module {
            stem: Interned::new(stem.strip_suffix("/__init__").unwrap_or(stem)),
            file: Some(file),
        }
    }

    /// A package comes before a module of the same name, and source before a stub.
    pub fn at(&self, stem: &str) -> Option<Module> {
        let file = |ending: &&str| {
            let find = |path: String| self.snapshot.find(&path);
            find(format!("{stem}/__init__{ending}")).or_else(|| find(format!("{stem}{ending}")))
        };
        let file = EXTENSIONS.iter().find_map(file);
        (file.is_some() || self.holds_python(stem)).then(|| Module {
            stem: Interned::new(stem),
            file,
        })
    }

    fn holds_python(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let mut paths = self
            .snapshot
            .under(prefix.as_bytes())
            .map(|file| self.snapshot.path(file));
        paths.any(|path| EXTENSIONS.iter().any(|ending| path.ends_with_str(ending)))
    }

    pub fn is_package(&self, folder: &str) -> bool {
        let has = |name| self.snapshot.find(&join(folder, name)).is_some();
        !folder.is_empty() && (has("__init__.py") || has("__init__.pyi"))
    }

    /// True for the top of a project that others can install.
    pub fn is_packaged(&self, folder: &str) -> bool {
        let mut names = KNOWN.packaging_files.iter();
        names.any(|name| self.snapshot.find(&join(folder, name)).is_some())
    }

    pub fn submodule(&self, package: Module, word: &str) -> Option<Module> {
        self.at(&join(&package.stem, word))
    }

    /// What so many leading dots mean in a file. With none, it is the file's own module.
    pub fn relative(&self, file: FileId, dots: usize) -> Option<Module> {
        let Some(steps) = dots.checked_sub(1) else {
            return Some(self.of_file(file));
        };
        let path = self.snapshot.path(file).to_str_lossy();
        let folder = upwards(split(&path).0).nth(steps)?;
        // A module of the folder's name may stand beside it.
        let is_own = |module: &Module| module.file.is_none() || self.is_package(folder);
        self.at(folder).filter(is_own).or(Some(Module {
            stem: Interned::new(folder),
            file: None,
        }))
    }

    /// The folder that a module's name starts from.
    pub fn root(&self, module: Module) -> &'static str {
        let folders = || upwards(split(module.stem.as_str()).0);
        let is_set = |folder: &&str| self.set_roots().any(|root| root == *folder);
        let is_for_source = |folder: &&str| {
            let (project, name) = split(folder);
            KNOWN.source_folders.iter().any(|known| known == name)
                && (project.is_empty() || self.is_packaged(project))
                && !self.is_package(folder)
        };
        let packages = upwards(module.stem.as_str()).filter(|folder| self.is_package(folder));
        let above_packages = packages.last().map(|top| split(top).0);
        let is_project = |folder: &&str| self.is_packaged(folder) && !self.is_package(folder);
        folders()
            .find(is_set)
            .or_else(|| {
                folders()
                    .find(|folder| is_for_source(folder) || is_project(folder))
                    .filter(is_for_source)
            })
            .or(above_packages)
            .or_else(|| folders().find(is_project))
            .unwrap_or_default()
    }

    /// The parts of the name under which a module is imported.
    pub fn name(&self, module: Module) -> Vec<&'static str> {
        let below = &module.stem.as_str()[self.root(module).len()..];
        below.trim_start_matches('/').split('/').collect()
    }

    fn set_roots(&self) -> impl Iterator<Item = &str> {
        let roots = self.snapshot.store.flags.import_roots.iter();
        roots.map(
            |root| match root.trim_start_matches("./").trim_matches('/') {
                "." => "",
                folder => folder,
            },
        )
    }

    /// What `import word` means in a file. `None` if that is outside the snapshot.
    pub fn absolute(&self, file: FileId, word: Interned) -> Option<Module> {
        let path = self.snapshot.path(file).to_str_lossy();
        let folder = Interned::new(split(&path).0);
        let known = self.imported.get(&(folder, word)).map(|known| *known);
        let found = known.unwrap_or_else(|| {
            let found = self.search(&folder, word);
            self.imported.insert((folder, word), found);
            found
        });
        // `import json` in a script called `json.py` does not mean to import itself.
        let is_itself =
            |module: &Module| module.file == Some(file) && !self.is_package(&module.stem);
        found.filter(|module| !is_itself(module))
    }

    fn search(&self, folder: &str, word: Interned) -> Option<Module> {
        let within = |root: &str| self.at(&join(root, &word));
        let is_whole = |module: &Module| module.file.is_some();
        if let Some(set) = self.set_roots().find_map(within) {
            return Some(set);
        }
        if standard::module(&word).is_some() {
            return None;
        }
        // Python looks beside a script, and tools add the folders above it and their `src`.
        let mut near = Vec::new();
        for root in upwards(folder).filter(|root| !self.is_package(root)) {
            near.extend(within(root));
            let sources = KNOWN.source_folders.iter().map(|name| join(root, name));
            let sources = sources.filter(|folder| !self.is_package(folder));
            near.extend(sources.filter_map(|folder| within(&folder)));
        }
        let elsewhere = || {
            self.top_packages()
                .get(&word)?
                .iter()
                .exactly_one()
                .ok()
                .copied()
        };
        let nearest = near.iter().copied().find(is_whole);
        nearest.or_else(elsewhere).or(near.first().copied())
    }

    /// The packages of the snapshot's projects, which may be installed side by side.
    fn top_packages(&self) -> &FxHashMap<Interned, Vec<Module>> {
        self.top_packages.get_or_init(|| {
            let is_candidate = |&file: &FileId| {
                let path = self.snapshot.path(file);
                path.ends_with(b"/__init__.py") && !is_outside_library(path)
            };
            let packages = self
                .snapshot
                .ids()
                .filter(is_candidate)
                .map(|file| self.of_file(file));
            let mut by_word: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for package in packages.filter(|&package| self.name(package).len() == 1) {
                by_word
                    .entry(package.word().into())
                    .or_default()
                    .push(package);
            }
            by_word
        })
    }
}
