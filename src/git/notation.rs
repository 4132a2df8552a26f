//! Reads one revision argument as git does. gix is asked only for single objects, as it misreads
//! `HEAD~2^-`.

use anyhow::{Result, anyhow};
use gix::ObjectId;

use super::{Repository, damage, program, reftable};

/// An object that an argument names.
#[derive(Clone)]
pub struct Named {
    /// As the user would write it.
    pub name: String,
    pub(super) id: ObjectId,
    /// As after `^`: the old side of a comparison, or what a history leaves out.
    pub(super) is_excluded: bool,
}

pub(super) enum Meaning {
    /// In git's order: `A..B` is `^A B`, and `A^!` is `^A^1 ^A^2 A`.
    List(Vec<Named>),
    /// `A...B`.
    Symmetric([Named; 2]),
}

/// Which parents a suffix stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Suffix {
    /// `^@`
    OnlyParents,
    /// `^!`
    WithoutParents,
    /// `^-N`
    WithoutParent(usize),
}

impl Named {
    fn negated(self) -> Named {
        Named {
            is_excluded: !self.is_excluded,
            ..self
        }
    }
}

impl Repository {
    pub fn is_revision(&self, text: &str) -> bool {
        self.parse(text).is_ok()
    }

    /// What only looks like a range, as `:/wait...` does, is one name after all.
    pub(super) fn parse(&self, argument: &str) -> Result<Meaning> {
        if let Some(range) = self.as_range(argument)? {
            return Ok(range);
        }
        let positive = argument.strip_prefix('^').unwrap_or(argument);
        let list = match self.with_parents(positive)? {
            Some(list) => list,
            None => vec![
                self.look_up(positive)?
                    .ok_or_else(|| self.unknown(argument))?,
            ],
        };
        Ok(Meaning::List(if positive == argument {
            list
        } else {
            list.into_iter().map(Named::negated).collect()
        }))
    }

    fn as_range(&self, argument: &str) -> Result<Option<Meaning>> {
        // `..` alone is the folder above.
        let Some((left, rest)) = argument.split_once("..").filter(|_| argument != "..") else {
            return Ok(None);
        };
        let right = rest.strip_prefix('.').unwrap_or(rest);
        let end = |name: &str| self.look_up(if name.is_empty() { "HEAD" } else { name });
        let (Some(left), Some(right)) = (end(left)?, end(right)?) else {
            return Ok(None);
        };
        Ok(Some(if rest.starts_with('.') {
            Meaning::Symmetric([left, right])
        } else {
            Meaning::List(vec![left.negated(), right])
        }))
    }

    fn with_parents(&self, argument: &str) -> Result<Option<Vec<Named>>> {
        let Some((name, suffix)) = split_suffix(argument) else {
            return Ok(None);
        };
        let Some(commit) = self.look_up(name)? else {
            return Ok(None);
        };
        let ids = self.commit_at(self.commit_id(commit.id, name)?)?.parent_ids;
        let mut parents = ids.into_iter().zip(1..).map(|(id, nth)| Named {
            name: format!("{name}^{nth}"),
            id,
            is_excluded: false,
        });
        Ok(match suffix {
            Suffix::OnlyParents => Some(parents.collect()),
            Suffix::WithoutParents => Some(parents.map(Named::negated).chain([commit]).collect()),
            Suffix::WithoutParent(nth) => parents
                .nth(nth - 1)
                .map(|parent| vec![parent.negated(), commit]),
        })
    }

    /// `None` unless it is the name of one object.
    fn look_up(&self, name: &str) -> Result<Option<Named>> {
        if !is_one_name(name) {
            return Ok(None);
        }
        let id = if reftable::is_used(&self.repo) {
            program::rev_parse(name)?
        } else {
            match self.repo.rev_parse(name).map(gix::revision::Spec::detach) {
                Ok(gix::revision::plumbing::Spec::Include(id)) => Some(id),
                Err(error) if error.is_corrupted() => {
                    return Err(damage::corrupt(
                        format_args!("what '{name}' leads to"),
                        error.probable_cause(),
                    ));
                }
                // gix knows fewer dates than git, and no upstream that is a local branch.
                _ if name.contains("@{") => program::rev_parse(name)?,
                _ => None,
            }
        };
        Ok(id.map(|id| Named {
            name: name.to_owned(),
            id,
            is_excluded: false,
        }))
    }

    pub(super) fn single(&self, revision: &str) -> Result<ObjectId> {
        if let Meaning::List(list) = self.parse(revision)?
            && let [
                Named {
                    id,
                    is_excluded: false,
                    ..
                },
            ] = list[..]
        {
            return Ok(id);
        }
        Err(anyhow!(
            "'{revision}' is a range, but one revision is needed here"
        ))
    }
}

/// False if it has a range's notation, on some of which gix panics. What is in braces or after a
/// colon is free text.
fn is_one_name(name: &str) -> bool {
    let (mut notation, mut depth) = (String::new(), 0);
    for character in name.chars() {
        match character {
            ':' if depth == 0 => break,
            '}' if depth > 0 => depth -= 1,
            _ if depth == 0 => notation.push(character),
            _ => {}
        }
        depth += usize::from(character == '{');
    }
    !name.starts_with('^')
        && !["..", "^@", "^!", "^-"]
            .iter()
            .any(|mark| notation.contains(mark))
}

fn split_suffix(argument: &str) -> Option<(&str, Suffix)> {
    let (name, suffix) = argument.rsplit_once('^')?;
    let suffix = match suffix {
        "@" => Suffix::OnlyParents,
        "!" => Suffix::WithoutParents,
        "-" => Suffix::WithoutParent(1),
        _ => Suffix::WithoutParent(
            suffix
                .strip_prefix('-')?
                .parse()
                .ok()
                .filter(|&nth| nth > 0)?,
        ),
    };
    Some((name, suffix))
}
