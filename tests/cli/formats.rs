//! Markdown, the CI formats and the schemas, each read back by someone else's parser.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;
use serde_sarif::sarif::Sarif;

use crate::repo::{Repo, list, text};
use crate::review::CHANGE;

const HOSTILE: &str =
    "</script> ``` | @name #12 ::error ##[error] [x](y) {0} %0A \x1b[31m \u{202e}";
const HOSTILE_PATH: &str = "::error `@name` #12 <b>|,%[x](y)\n::warning \x1b\u{202e}.c";

/// A change that leaves a reference behind, on a hostile line of a file with a hostile name.
fn hostile() -> Repo {
    let repo = Repo::new();
    repo.write(
        HOSTILE_PATH,
        format!("#include \"a.h\"\nint f(void) {{ return /* é */ gone(\"{HOSTILE}\"); }}\n"),
    );
    repo.commit("== a.h\nint gone(const char *);\nint kept(const char *a = \"\");\n");
    repo.write(format!("{HOSTILE_PATH}c"), "\0");
    repo.commit(&format!(
        "== a.h\nint kept(const char *a = \"{HOSTILE}\");\n"
    ));
    repo
}

fn many_findings() -> Repo {
    let calls = "  gone();\n".repeat(60);
    Repo::with_change(&format!(
        "== old/a.h\nvoid gone(void);\n== new/a.h\nvoid other(int, int);\n== both/a.c\n#include \"a.h\"\nvoid f(void) {{\n{calls}}}\n"
    ))
}

fn report(repo: &Repo, command: &str, format: &str, flags: &[&str]) -> String {
    let ran = repo.run(&[&[command, "HEAD^", "HEAD", "--format", format], flags].concat());
    assert!(ran.status < 2, "{ran}");
    ran.stdout
}

fn events(markdown: &str) -> Parser<'_> {
    let extensions = Options::ENABLE_GFM
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH;
    Parser::new_ext(markdown, extensions)
}

#[test]
fn no_format_lets_a_control_character_through() {
    let repo = hostile();
    let all = ["text", "json", "markdown", "html"];
    let checks = ["text", "json", "markdown", "sarif", "github", "gitlab"];
    for (command, formats) in [("review", &all[..]), ("diff", &all), ("check", &checks)] {
        for format in formats {
            let report = report(&repo, command, format, &[]);
            assert!(
                report.contains("gone") && !report.contains(['\x1b', '\u{202e}', '\0']),
                "{command} {format}: {report}"
            );
        }
    }
}

#[test]
fn hostile_text_is_only_ever_code_in_markdown() {
    let repo = hostile();
    for command in ["review", "diff", "check"] {
        let markdown = report(
            &repo,
            command,
            "markdown",
            &["--link-base", "https://example.invalid/blob/c/"],
        );
        let (mut code, mut links, mut is_in_block) = (String::new(), 0, false);
        for event in events(&markdown) {
            match event {
                Event::Code(text) => code += &text,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language)))
                    if &*language == "diff" =>
                {
                    is_in_block = true
                }
                Event::End(TagEnd::CodeBlock) => is_in_block = false,
                Event::Text(text) if is_in_block => code += &text,
                Event::Text(text) => {
                    assert!(!text.contains(['@', '#', '`']), "{text} in {markdown}")
                }
                Event::Html(tag) => {
                    assert!(
                        tag.starts_with("<details><summary>") || tag.trim() == "</details>",
                        "{tag}"
                    )
                }
                Event::InlineHtml(_) | Event::Start(Tag::Table(_) | Tag::CodeBlock(_)) => {
                    panic!("{markdown}")
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    let path = dest_url
                        .strip_prefix("https://example.invalid/blob/c/")
                        .unwrap()
                        .rsplit_once("#L")
                        .unwrap()
                        .0;
                    assert!(!path.contains(['#', ' ', '<', '(']), "{path}");
                    links += 1;
                }
                _ => {}
            }
        }
        assert!(
            links > 0
                && code.contains("</script> ``` | @name #12")
                && code.contains("`@name` #12 <b>|"),
            "{markdown}"
        );
    }
}

#[test]
fn the_size_cap_drops_the_least_important_and_says_what() {
    let repo = many_findings();
    let whole = report(&repo, "review", "markdown", &["--max-size", "0"]);
    assert!(
        whole.contains("other") && !whole.contains("Left out"),
        "{whole}"
    );
    for size in [2000, 3333, whole.len() - 1] {
        let cut = report(
            &repo,
            "review",
            "markdown",
            &["--max-size", &size.to_string()],
        );
        assert!(
            cut.len() <= size && cut.contains("a.c:3") && cut.ends_with("Changed files (1).\n"),
            "{cut}"
        );
        assert_eq!(
            cut.matches("<details>").count(),
            cut.matches("</details>").count()
        );
    }
}

#[test]
fn bad_markdown_flags_say_what_to_give() {
    for flag in [
        "--max-size=10",
        "--link-base=javascript:x",
        "--old-link-base=https://a/b)c",
    ] {
        let ran = Repo::folder().run(&["review", flag]);
        assert!(ran.status == 2 && ran.stderr.contains("give a"), "{ran}");
    }
}

#[test]
fn a_page_has_no_element_of_the_source() {
    let page = report(&hostile(), "review", "html", &[]);
    assert_eq!(
        (
            page.matches("</script>").count(),
            page.matches("<b>").count()
        ),
        (2, 0)
    );
}

#[test]
fn sarif_reads_back() {
    let log: Sarif = serde_json::from_str(&report(&hostile(), "check", "sarif", &[])).unwrap();
    let run = &log.runs[0];
    let result = &run.results.as_ref().unwrap()[0];
    assert_eq!(
        run.tool.driver.rules.as_ref().unwrap()[result.rule_index.unwrap() as usize].id,
        "dangling-reference"
    );
    let location = result.locations.as_ref().unwrap()[0]
        .physical_location
        .as_ref()
        .unwrap();
    let uri = location
        .artifact_location
        .as_ref()
        .unwrap()
        .uri
        .as_ref()
        .unwrap();
    assert_eq!(
        percent_encoding::percent_decode_str(uri).collect::<Vec<_>>(),
        HOSTILE_PATH.as_bytes()
    );
    let region = location.region.as_ref().unwrap();
    assert_eq!(
        [region.start_line, region.start_column, region.end_column],
        [2, 30, 34].map(Some)
    );
    assert_eq!(
        run.invocations.as_ref().unwrap()[0]
            .tool_execution_notifications
            .as_ref()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn fingerprints_differ_between_twins_and_survive_shifted_lines() {
    let repo = many_findings();
    let prints = || {
        let read = |format| {
            serde_json::from_str::<Value>(&repo.run(&["check", "HEAD^", "--format", format]).stdout)
                .unwrap()
        };
        let (issues, log) = (read("gitlab"), read("sarif"));
        let prints: Vec<_> = issues
            .as_array()
            .unwrap()
            .iter()
            .map(|issue| text(issue, "fingerprint").to_owned())
            .collect();
        assert_eq!(
            list(&log["runs"][0], "results")[0]["partialFingerprints"]["symdiffFinding/v1"],
            prints[0]
        );
        (
            prints,
            issues[0]["location"]["lines"]["begin"].as_u64().unwrap(),
        )
    };
    let (before, line) = prints();
    assert_eq!(
        before
            .iter()
            .collect::<std::collections::HashSet<_>>()
            .len(),
        60
    );
    repo.write(
        "a.c",
        format!("\n\n{}", repo.read("a.c").replace("  gone", "\tgone")),
    );
    assert_eq!(prints(), (before, line + 2));
}

#[test]
fn annotations_escape_their_properties() {
    let report = report(&hostile(), "check", "github", &[]);
    let file = "%3A%3Aerror `@name` #12 <b>|%2C%25[x](y)%0A%3A%3Awarning <U+001B><U+202E>.c";
    assert!(report.starts_with(&format!(
        "::error file={file},line=2,col=30,endColumn=34,title=dangling-reference::"
    )));
    assert_eq!(
        report.lines().filter(|line| line.starts_with("::")).count(),
        2,
        "{report}"
    );
}

#[test]
fn findings_past_the_limit_on_annotations_go_to_the_log() {
    let report = report(&many_findings(), "check", "github", &[]);
    let count = |start| {
        report
            .lines()
            .filter(|line| line.starts_with(start))
            .count()
    };
    assert_eq!((count("::error"), count("error: a.c:")), (10, 51));
    assert!(report.contains("::51 more errors"), "{report}");
}

pub fn validate(documents: &[Value], schema: &Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", schema.clone()).unwrap();
    let compiled = compiler.compile("urn:schema", &mut schemas).unwrap();
    for document in documents {
        schemas
            .validate(document, compiled)
            .map_err(|error| format!("{error:#}"))?;
    }
    Ok(())
}

#[test]
fn the_schemas_are_current_and_real_output_fits_them() {
    let repo = Repo::with_change(&format!("{CHANGE}== new/unread.c\n\0"));
    let runs = [
        "diff HEAD^",
        "show --external",
        "check HEAD^",
        "api HEAD^ --commits",
        "review HEAD^",
        "defs dial",
        "refs dial",
    ];
    for run in runs.into_iter().chain([
        "xref put",
        "callers dial",
        "review --tests HEAD^",
        "unreferenced",
        "log dial",
        "index",
    ]) {
        let arguments: Vec<&str> = run.split(' ').collect();
        let name = arguments[0].replace("show", "diff").replace("refs", "defs");
        let stored = std::fs::read_to_string(format!(
            "{}/schemas/{name}.json",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        assert!(
            repo.run(&["schema", arguments[0]]).stdout == stored,
            "run: git symdiff schema {name} > schemas/{name}.json"
        );

        let schema = serde_json::from_str(&stored).unwrap();
        let documents = if name == "index" {
            repo.rows()
        } else {
            vec![repo.json(&arguments)]
        };
        assert_eq!(validate(&documents, &schema), Ok(()), "{run}");
        let mut spoiled = documents[0].clone();
        spoiled[if name == "index" { "line" } else { "version" }] = "2".into();
        assert!(validate(&[spoiled], &schema).is_err(), "{run}");
    }
}

#[test]
fn sarif_puts_a_result_on_the_edit_that_breaks_untouched_lines() {
    let repo = Repo::with(
        "== a.h\nint kept(void);\nint take(int a);\nint gone(void);\nint last(void);\n\
         == a.c\n#include \"a.h\"\nint one(void) { return take(1); }\nint two(void) { return take(2); }\n\
         int three(void) { return gone(); }\n",
    );
    repo.commit(
        "== a.h\n\nint kept(void);\nint take(int a, int b);\nint gone(void);\nint last(void);\n",
    );
    let in_header = |old: &str| {
        let ran = repo.run(&["check", old, "HEAD", "--format", "sarif"]);
        let log: Value = serde_json::from_str(&ran.stdout).unwrap();
        let mut found = Vec::new();
        for result in list(&log["runs"][0], "results") {
            assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
            let place = &result["locations"][0]["physicalLocation"];
            if place["artifactLocation"]["uri"] == "a.h" {
                let message = text(&result["message"], "text");
                found.push(format!("{} {message}", place["region"]["startLine"]));
            }
        }
        found
    };
    let changed = in_header("HEAD^");
    assert!(
        changed.len() == 1
            && changed[0].starts_with("3 a.c:2: ")
            && changed[0].ends_with("1 more place"),
        "{changed:?}"
    );
    repo.commit("== a.h\nint kept(void);\nint take(int a, int b);\nint last(void);\n");
    let removed = in_header("HEAD^");
    assert!(
        removed.len() == 1 && removed[0].starts_with("3 a.c:4: "),
        "{removed:?}"
    );
}
