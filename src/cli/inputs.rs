//! The arguments that say what to read, and the reading of it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use bstr::{BStr, BString, ByteSlice};
use clap::Args;

use super::output;
use super::session::Session;
use crate::git::{self, FileList, Merge, Pathspecs, Repository, Revision, Selection, Tip};
use crate::languages::Codebase;
use crate::loader::Loader;
use crate::model::Sides;
use crate::settings::{self, Settings};

/// Two sides, named as `git diff` names them.
#[derive(Args)]
pub struct Revisions {
    /// As for git diff: none, REV, A B, A..B, A...B, A^- and so on
    #[arg(value_name = "REVISION")]
    pub revisions: Vec<OsString>,
    /// Compare the index with HEAD, or with REVISION
    #[arg(long, visible_alias = "cached", conflicts_with = "no_index")]
    pub staged: bool,
    /// Start from the merge base of the first REVISION and the second, or HEAD
    #[arg(long, conflicts_with = "no_index")]
    pub merge_base: bool,
    /// Merge two commits in memory, and take the result as the new side and the first as the old
    #[arg(long, conflicts_with_all = ["no_index", "staged", "merge_base", "onto"])]
    pub merge: bool,
    /// Apply a commit or a range to TARGET in memory, as cherry-pick would, and take the result
    #[arg(long, value_name = "TARGET", conflicts_with_all = ["no_index", "staged", "merge_base"])]
    pub onto: Option<String>,
    /// Compare two files or folders, which need not be in a repository
    #[arg(long)]
    pub no_index: bool,
    #[command(flatten)]
    pub paths: Paths,
}

#[derive(Args)]
pub struct Paths {
    /// Report only on these paths
    #[arg(last = true, value_name = "PATHSPEC")]
    pub pathspecs: Vec<OsString>,
}

/// One snapshot.
#[derive(Args)]
pub struct SnapshotArguments {
    /// Read this revision instead of the work tree
    #[arg(long, value_name = "REV")]
    pub rev: Option<String>,
    /// Read untracked files too, unless git ignores them
    #[arg(long, conflicts_with = "rev")]
    pub untracked: bool,
    #[command(flatten)]
    pub paths: Paths,
}

/// What a command works on.
pub struct Inputs<const N: usize> {
    pub repository: Option<Repository>,
    /// Never dropped: the process is about to end, and freeing all facts one by one takes time.
    pub codebases: [&'static Codebase; N],
    pub loader: Arc<Loader>,
    pub selection: Selection,
    pub origin: Origin,
}

/// What the newest side was made from, besides the side before it.
#[derive(Default)]
pub enum Origin {
    #[default]
    Plain,
    /// It was merged in memory.
    Merge(Box<Merge>),
    /// It holds a merge commit with these other parents.
    Parents(Vec<Tip>),
}

fn bytes(arguments: &[OsString]) -> Vec<BString> {
    arguments
        .iter()
        .map(|argument| argument.as_encoded_bytes().into())
        .collect()
}

impl Paths {
    /// Divides a command's arguments into revisions and pathspecs. As in git, those need no `--`
    /// where it is clear.
    pub fn split(
        &self,
        repository: &Repository,
        arguments: &[OsString],
    ) -> Result<(Vec<String>, Vec<OsString>)> {
        let is_revision = |argument: &OsString| repository.is_revision(&argument.to_string_lossy());
        let is_path = |argument: &OsString| {
            repository.looks_like_pathspec(argument) && !is_revision(argument)
        };
        let first_path = if self.pathspecs.is_empty() {
            arguments.iter().position(is_path)
        } else {
            None
        };
        let (revisions, paths) = arguments.split_at(first_path.unwrap_or(arguments.len()));
        if let Some(late) = paths
            .iter()
            .find(|path| !repository.looks_like_pathspec(path) && is_revision(path))
        {
            bail!(
                "the revision '{}' follows a path; give revisions first, and paths after --",
                late.display()
            );
        }
        let revisions = revisions
            .iter()
            .map(|revision| revision.to_string_lossy().into_owned())
            .collect();
        Ok((revisions, [paths, &self.pathspecs].concat()))
    }
}

impl Revisions {
    pub fn open(&self, session: &Session) -> Result<Inputs<2>> {
        if self.no_index {
            return self.open_folders(session);
        }
        let repository = Repository::discover()?;
        let (revisions, pathspecs) = self.read(&repository)?;
        let (sides, origin) = match self.merged(&repository, &revisions)? {
            Some(merge) => (
                [merge.ours.tree, merge.result],
                Origin::Merge(Box::new(merge)),
            ),
            None => {
                let parents = match &repository.ends(&revisions)?[..] {
                    [old, new] => repository.merged_between(old, new),
                    _ => None,
                };
                (
                    repository.sides(&revisions, self.staged)?,
                    parents.map_or(Origin::Plain, Origin::Parents),
                )
            }
        };
        Ok(Inputs {
            origin,
            ..Inputs::open(session, repository, sides, &pathspecs)?
        })
    }

    /// If the arguments are all paths, puts them where they would be after a `--`.
    pub fn take_bare_paths(&mut self) -> Result<()> {
        if self.no_index || self.revisions.is_empty() {
            return Ok(());
        }
        let (revisions, pathspecs) = self
            .paths
            .split(&Repository::discover()?, &self.revisions)?;
        if revisions.is_empty() {
            (self.revisions, self.paths.pathspecs) = (Vec::new(), pathspecs);
        }
        Ok(())
    }

    fn merged(&self, repository: &Repository, revisions: &[String]) -> Result<Option<Merge>> {
        Ok(Some(match (&self.onto, revisions) {
            (Some(target), [picked]) => repository.pick(target, picked)?,
            (Some(_), _) => {
                bail!("--onto takes one commit or range, as in --onto v2.0 main~3..main")
            }
            (None, _) if !self.merge => return Ok(None),
            (None, [theirs]) => repository.merge("HEAD", theirs)?,
            (None, [ours, theirs]) => repository.merge(ours, theirs)?,
            (None, _) => bail!(
                "--merge takes two commits, as in --merge main topic, or one to merge into HEAD"
            ),
        }))
    }

    /// The revisions to compare, and the pathspecs.
    pub fn read(&self, repository: &Repository) -> Result<(Vec<String>, Vec<OsString>)> {
        let (mut revisions, pathspecs) = self.paths.split(repository, &self.revisions)?;
        if let Some([old, new]) = repository.pushed(&revisions)? {
            if old == new {
                let why =
                    "no commit is new to this repository's references, so nothing is compared";
                output::to_stderr(|terminal| terminal.warning(why));
            }
            revisions = vec![old, new];
        } else if self.merge_base {
            revisions = repository.with_merge_base(&revisions)?;
        }
        Ok((revisions, pathspecs))
    }

    fn open_folders(&self, session: &Session) -> Result<Inputs<2>> {
        // git takes the two paths on either side of `--`.
        let arguments = [self.revisions.as_slice(), &self.paths.pathspecs].concat();
        let [old, new, pathspecs @ ..] = arguments.as_slice() else {
            bail!("--no-index takes two files or folders: --no-index OLD NEW")
        };
        session.open_cache(None)?;
        let settings = read_settings(Path::new(new))?.unwrap_or_default();
        let lists = git::read_folders(Path::new(old), Path::new(new), &|path| {
            settings.is_source(path)
        })?;
        Inputs::new(
            session,
            None,
            Some(Path::new(new)),
            lists,
            settings,
            Pathspecs::from_top(&bytes(pathspecs))?,
        )
    }
}

impl SnapshotArguments {
    pub fn open(&self, session: &Session) -> Result<Inputs<1>> {
        let repository = Repository::discover()?;
        let side = match &self.rev {
            Some(revision) => repository.side(revision)?,
            None if self.untracked => Revision::WorkTreeWithUntracked,
            None => Revision::WorkTree,
        };
        Inputs::open(session, repository, [side], &self.paths.pathspecs)
    }

    /// For a query that found nothing: says so if there are source files that it did not read.
    pub fn mention_untracked(&self, inputs: &mut Inputs<1>) {
        let Some(repository) = inputs
            .repository
            .as_ref()
            .filter(|_| self.rev.is_none() && !self.untracked)
        else {
            return;
        };
        let is_wanted = |path: &BString| {
            inputs.loader.settings.is_source(path.as_bstr())
                && inputs.selection.contains(path.as_bstr())
        };
        if let Some(path) = repository
            .untracked_paths()
            .unwrap_or_default()
            .into_iter()
            .filter(is_wanted)
            .min()
        {
            let hint =
                format!("untracked files such as {path} were not read; --untracked reads them");
            output::to_stderr(|terminal| terminal.warning(&hint));
        }
    }
}

impl<const N: usize> Inputs<N> {
    /// The settings are the work tree's; but when the index is judged, or there is no such file,
    /// the newest side's.
    pub fn open(
        session: &Session,
        repository: Repository,
        sides: [Revision; N],
        pathspecs: &[OsString],
    ) -> Result<Inputs<N>> {
        session.open_cache(Some(&repository))?;
        let on_disk = repository
            .work_tree()
            .filter(|_| sides[N - 1] != Revision::Index)
            .map(read_settings)
            .transpose()?
            .flatten();
        let default = Settings::default();
        let is_source = |path: &BStr| on_disk.as_ref().unwrap_or(&default).is_source(path);
        let lists: Vec<FileList> = sides
            .iter()
            .map(|&side| repository.list_files(side, &is_source))
            .collect::<Result<_>>()?;
        let newest = &lists[N - 1];
        let settings = match (
            on_disk,
            newest.find(settings::FILE_NAME.as_bytes().as_bstr()),
        ) {
            (Some(settings), _) => settings,
            (None, Some(nth)) => {
                match newest.read(&newest.entries[nth]) {
                    Ok(bytes) => Settings::parse(&bytes)?,
                    Err(why) if newest.entries[nth].is_fixed() => {
                        bail!("cannot read {}: {why}", settings::FILE_NAME)
                    }
                    // A link here must not block every commit.
                    Err(why) => {
                        output::to_stderr(|terminal| {
                            terminal.warning(&format!("{} is not used: {why}", settings::FILE_NAME))
                        });
                        default
                    }
                }
            }
            (None, None) => default,
        };
        let included = repository.pathspecs(&bytes(pathspecs))?;
        let (mut lists, top) = (
            lists.into_iter(),
            repository.work_tree().map(Path::to_owned),
        );
        Inputs::new(
            session,
            Some(repository),
            top.as_deref(),
            std::array::from_fn(|_| lists.next().expect("one for each side")),
            settings,
            included,
        )
    }

    fn new(
        session: &Session,
        repository: Option<Repository>,
        top: Option<&Path>,
        lists: [FileList; N],
        settings: Settings,
        included: Pathspecs,
    ) -> Result<Inputs<N>> {
        let excluded = settings.excluded()?;
        let loader = session.loader(settings, top)?;
        let codebases = lists.map(|list| &*Box::leak(Box::new(loader.open(list))));
        Ok(Inputs {
            repository,
            codebases,
            loader,
            selection: Selection { included, excluded },
            origin: Origin::Plain,
        })
    }
}

impl Inputs<2> {
    pub fn sides(&self) -> Sides<&'static Codebase> {
        self.codebases.into()
    }
}

fn read_settings(folder: &Path) -> Result<Option<Settings>> {
    let path = folder.join(settings::FILE_NAME);
    let bytes = path
        .is_file()
        .then(|| std::fs::read(&path))
        .transpose()
        .with_context(|| format!("cannot read {}", path.display()))?;
    bytes.map(|bytes| Settings::parse(&bytes)).transpose()
}
