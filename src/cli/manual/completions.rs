//! The completion scripts. For `git symdiff`, zsh and fish find that of `git-symdiff` by
//! themselves.

use bstr::ByteSlice;
use clap::Command;
use clap_complete::{Shell, generate};

const NAME: &str = env!("CARGO_PKG_NAME");

pub fn script(shell: Shell, definition: &Command) -> Vec<u8> {
    // With the default command's revisions among the arguments, zsh would look for a command only
    // after them.
    let flags = definition
        .get_arguments()
        .filter(|argument| !argument.is_positional());
    let mut command = Command::new(NAME)
        .version(env!("CARGO_PKG_VERSION"))
        .args(flags)
        .subcommands(definition.get_subcommands());
    let mut generated = |name: &str| {
        let mut script = Vec::new();
        generate(shell, &mut command, name, &mut script);
        script
    };
    match shell {
        // The generated function works only under a name with no hyphen, so one of ours calls it.
        Shell::Bash => [
            &generated("git_symdiff_flags")[..],
            include_bytes!("git-symdiff.bash"),
        ]
        .concat(),
        Shell::Zsh => generated(NAME)
            // With two colons, no flag is completed after a revision.
            .replace("\n'*::", "\n'*:")
            // Without -A, a command's first flag is taken for the default command's.
            .replacen("_arguments \"", "_arguments -A '-*' \"", 1),
        _ => generated(NAME),
    }
}
