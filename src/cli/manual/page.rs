//! The manual page: one for all commands, as git sends only `git symdiff --help` to `man`.

use std::io;

use clap::{Arg, Command};
use clap_mangen::roff::{Roff, bold, roman};
use itertools::Itertools;

use crate::cli::examples;

const DESCRIPTION: &str = "Lists the definitions and references that a change adds, removes and moves, stops a commit \
    that breaks one, audits a release's API, and says where a name is defined and used. With no command, it runs diff. \
    Reports go to standard output, and progress and warnings to standard error.";

const EXIT_STATUSES: &[(&str, &str)] = &[
    ("0", "Done"),
    (
        "1",
        "check found an error, a query found nothing, or a gate (--exit-code, --fail-on) tripped",
    ),
    ("2", "The job could not be done. Standard error says why."),
];

const ENVIRONMENT: &[(&str, &str)] = &[
    (
        "SYMDIFF_CACHE_MIB",
        "The most that the cache may take, in mebibytes (2048)",
    ),
    (
        "SYMDIFF_CACHE_DIR",
        "The folder that holds the cache, instead of the git folder",
    ),
    (
        "GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE",
        "The repository, work tree and index, as for git",
    ),
    (
        "GIT_PAGER, PAGER",
        "The pager. GIT_PAGER comes first, then git's core.pager, then PAGER.",
    ),
    (
        "NO_COLOR",
        "Turns colour off, unless --color is given. It outranks git's color.symdiff and color.ui.",
    ),
    (
        "PRE_COMMIT_FROM_REF, PRE_COMMIT_TO_REF",
        "The range that check judges when the pre-commit framework runs it",
    ),
];

const FILES: &[(&str, &str)] = &[
    (
        ".symdiff.toml",
        "Optional settings, at the top of the repository: exclusions, file extensions, public headers and rule levels",
    ),
    (
        "$GIT_DIR/symdiff",
        "Holds the cache, unless SYMDIFF_CACHE_DIR is set",
    ),
    (
        "$GIT_DIR/hooks/pre-commit, pre-merge-commit, pre-push",
        "Written by hook install, here or where core.hooksPath says. An earlier hook is kept as NAME.before-symdiff, \
        and symdiff-run-earlier runs it under its own name. Where a hook manager owns the hooks, or a hook cannot be \
        kept working, hook install prints the lines to add and exits with status 2.",
    ),
];

pub fn roff(definition: Command) -> io::Result<Vec<u8>> {
    let mut root = definition.disable_help_subcommand(true).term_width(0);
    root.build();
    let mut text = Vec::new();
    let heading = clap_mangen::Man::new(root.clone())
        .title("GIT-SYMDIFF")
        .date("\"\"")
        .manual("Git Manual");
    heading.render_title(&mut text)?;
    heading.render_name_section(&mut text)?;

    let mut page = Roff::new();
    // Flags are to be copied and searched for, so no word is hyphenated or stretched.
    page.control("nh", [])
        .control("ad", ["l"])
        .control("SH", ["SYNOPSIS"]);
    usage(&mut page, &root);
    page.control("SH", ["DESCRIPTION"])
        .text([roman(DESCRIPTION)]);
    list_examples(&mut page, &[]);
    page.control("SH", ["OPTIONS"])
        .text([roman("Every command takes these, after its name.")]);
    let shared = root
        .get_arguments()
        .filter(|argument| is_shared(argument) && argument.get_id() != "help");
    for argument in shared {
        describe(&mut page, argument);
    }
    page.control("TP", [])
        .text([bold("-h")])
        .text([roman("Print the command's flags and examples")]);
    page.control("SH", ["COMMANDS"]);
    commands(&mut page, &root, &[]);
    for (title, rows) in [
        ("EXIT STATUS", EXIT_STATUSES),
        ("ENVIRONMENT", ENVIRONMENT),
        ("FILES", FILES),
    ] {
        page.control("SH", [title]);
        for &(term, meaning) in rows {
            page.control("TP", [])
                .text([bold(term)])
                .text([roman(meaning)]);
        }
    }
    page.control("SH", ["SEE ALSO"])
        .text([roman("git-diff(1), gitrevisions(7), githooks(5)")]);
    page.to_writer(&mut text)?;
    Ok(text)
}

fn commands(page: &mut Roff, outer: &Command, outer_path: &[&str]) {
    for command in outer
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
    {
        let path = [outer_path, &[command.get_name()]].concat();
        page.control("SS", [path.join(" ").as_str()]);
        usage(page, command);
        let about = command.get_long_about().or(command.get_about());
        page.control("PP", [])
            .text([roman(about.map(ToString::to_string).unwrap_or_default())]);
        let own = command
            .get_arguments()
            .filter(|argument| !is_shared(argument) && !argument.is_hide_set());
        for argument in own.sorted_by_key(|argument| !argument.is_positional()) {
            describe(page, argument);
        }
        list_examples(page, &path);
        commands(page, command, &path);
    }
}

fn is_shared(argument: &Arg) -> bool {
    argument.is_global_set() || argument.get_id() == "help"
}

fn usage(page: &mut Roff, command: &Command) {
    for form in command
        .clone()
        .render_usage()
        .to_string()
        .trim_start_matches("Usage:")
        .lines()
    {
        page.text([bold(form.trim())]).control("br", []);
    }
}

fn describe(page: &mut Roff, argument: &Arg) {
    let short = argument
        .get_short()
        .filter(|_| argument.get_long().is_some())
        .map(|short| format!("-{short}"));
    let aliases = argument
        .get_visible_aliases()
        .into_iter()
        .flatten()
        .map(|alias| format!("--{alias}"));
    page.control("TP", []).text([bold(
        short
            .into_iter()
            .chain([argument.to_string()])
            .chain(aliases)
            .join(", "),
    )]);

    let mut lines = Vec::from_iter(
        argument
            .get_long_help()
            .or(argument.get_help())
            .map(ToString::to_string),
    );
    let values = argument
        .get_possible_values()
        .into_iter()
        .filter(|value| !value.is_hide_set())
        .collect_vec();
    let defaults = argument
        .get_default_values()
        .iter()
        .map(|value| value.to_string_lossy())
        .join(",");
    if !values.is_empty() {
        lines.push(format!(
            "One of: {}",
            values.iter().map(|value| value.get_name()).join(", ")
        ));
    }
    lines.extend(
        values
            .iter()
            .filter_map(|value| Some(format!("{}: {}", value.get_name(), value.get_help()?))),
    );
    lines.extend(
        (argument.get_action().takes_values() && !defaults.is_empty())
            .then(|| format!("Default: {defaults}")),
    );
    for line in lines {
        page.text([roman(line)]).control("br", []);
    }
}

fn list_examples(page: &mut Roff, path: &[&str]) {
    page.control("PP", [])
        .text([roman("Examples:")])
        .control("RS", ["2"])
        .control("PD", ["0"]);
    for &(arguments, effect) in examples::of(path) {
        page.control("TP", [])
            .text([bold(format!("git symdiff {arguments}").trim_end())])
            .text([roman(effect)]);
    }
    page.control("PD", []).control("RE", []);
}
