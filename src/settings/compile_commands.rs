//! Reads the include folders and the definitions of a `compile_commands.json`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::BString;
use itertools::Itertools;
use serde::Deserialize;

use crate::model::{Flags, decode};

const FOLDER_OPTIONS: [&str; 4] = ["-I", "-iquote", "-isystem", "/I"];
const DEFINITION_OPTIONS: [&str; 2] = ["-D", "/D"];

#[derive(Deserialize)]
struct Command {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    command: Option<String>,
}

/// `top` is the folder that holds the source. Paths outside it are of no use.
pub fn read(path: &Path, top: &Path) -> Result<Flags> {
    let failed = || {
        format!(
            "cannot use {}; try the compile_commands.json of a build",
            path.display()
        )
    };
    let bytes = std::fs::read(path).with_context(failed)?;
    let commands: Vec<Command> = serde_json::from_slice(&decode(&bytes)).with_context(failed)?;
    let top = top.canonicalize().with_context(failed)?;
    let mut flags = Flags::default();
    for Command {
        directory,
        file,
        arguments,
        command,
    } in commands
    {
        let arguments = command
            .and_then(|line| shlex::split(&line))
            .filter(|_| arguments.is_empty())
            .unwrap_or(arguments);
        let directory = path.with_file_name("").join(directory);
        let inside = |written: &Path| {
            let real = directory.join(written).canonicalize().ok()?;
            Some(BString::from(
                real.strip_prefix(&top)
                    .ok()?
                    .iter()
                    .map(|part| part.to_string_lossy())
                    .join("/"),
            ))
        };
        let folders = values(&arguments, &FOLDER_OPTIONS)
            .filter_map(|folder| inside(Path::new(folder)))
            .collect_vec();
        flags.folders.extend(folders.iter().cloned());
        flags
            .folders_of
            .extend(inside(&file).map(|file| (file, folders)));
        // A path such as `/Docs/a.c` is no definition.
        for definition in values(&arguments, &DEFINITION_OPTIONS)
            .filter(|definition| !definition.split('=').take(1).any(|name| name.contains('/')))
        {
            let (name, body) = definition.split_once('=').unwrap_or((definition, "1"));
            flags.definitions.push((name.to_owned(), body.to_owned()));
        }
    }
    flags.folders = flags.folders.into_iter().unique().collect();
    flags.definitions = flags.definitions.into_iter().unique().collect();
    Ok(flags)
}

/// What follows one of the options, in its own argument or in the next.
fn values<'a>(arguments: &'a [String], options: &[&str]) -> impl Iterator<Item = &'a str> {
    arguments
        .iter()
        .enumerate()
        .skip(1)
        .filter_map(move |(nth, argument)| {
            let value = options
                .iter()
                .find_map(|option| argument.strip_prefix(option))?;
            if value.is_empty() {
                arguments.get(nth + 1).map(String::as_str)
            } else {
                Some(value)
            }
        })
}
