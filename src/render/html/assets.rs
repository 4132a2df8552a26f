//! The page's style sheet and script, each joined from several files.

use itertools::Itertools;

pub const STYLE: &str = concat!(
    include_str!("style/base.css"),
    include_str!("style/layout.css"),
    include_str!("style/list.css"),
    include_str!("style/overview.css"),
    include_str!("style/code.css"),
);

/// Each imports only from those before it.
const MODULES: [&str; 15] = [
    include_str!("script/dom.js"),
    include_str!("script/data.js"),
    include_str!("script/route.js"),
    include_str!("script/seen.js"),
    include_str!("script/labels.js"),
    include_str!("script/code.js"),
    include_str!("script/diff.js"),
    include_str!("script/rows.js"),
    include_str!("script/panel.js"),
    include_str!("script/filter.js"),
    include_str!("script/list.js"),
    include_str!("script/entry.js"),
    include_str!("script/overview.js"),
    include_str!("script/keys.js"),
    include_str!("script/main.js"),
];

/// All modules as one, which needs no imports. So each import must fit on a line, and no two
/// modules may declare the same name.
pub fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).join("\n")
}
