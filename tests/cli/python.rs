//! The commands on Python. What names mean, and what is a break, is in `tests/cases/python`.

use insta::assert_snapshot;

use crate::repo::{Repo, list, text};

const SHOP: &str = r#"
== pyproject.toml
== src/shop/__init__.py
from .cart import Cart
== src/shop/cart.py
def _round(price):
    return round(price, 2)

def _unused():
    pass

class Cart:
    def __init__(self):
        self.prices = []

    def total(self, tax: int):
        """All that is in it."""
        result = 0
        for price in self.prices:
            result += price
        return _round(result)
== tests/test_cart.py
from shop import Cart as Basket

def test_total(other):
    assert Basket().total(0) == 0
    other.total()
"#;

fn edit(repo: &Repo, old: &str, new: &str) {
    let path = "src/shop/cart.py";
    let before = repo.read(path);
    assert!(before.contains(old));
    repo.write(path, before.replace(old, new));
}

#[test]
fn queries_take_dotted_names_and_follow_an_alias() {
    let repo = Repo::with(SHOP);
    let asked = [
        &["xref", "Cart.total"][..],
        &["xref", "shop.cart.Cart"],
        &["callers", "_round"],
        &["callers", "Cart.__init__"],
        &["unreferenced"],
    ];
    assert_snapshot!(asked.map(|query| repo.run(query).to_string()).join("\n"));
}

#[test]
fn a_listing_shows_a_statement_that_only_changed_its_block() {
    let repo = Repo::with(SHOP);
    edit(&repo, "        return _round", "            return _round");
    edit(&repo, "def _round", "import math\n\ndef _round");
    assert_snapshot!(repo.run(&["diff"]));
}

#[test]
fn only_a_new_way_to_call_has_an_impact_on_callers() {
    let is_flagged = |new: &str| {
        let repo = Repo::with(SHOP);
        edit(&repo, "tax: int", new);
        repo.run(&["diff"]).stdout.contains("! tests/test_cart.py")
    };
    assert!(is_flagged("tax: int, currency"));
    assert!(!is_flagged("tax: float"));
    assert!(!is_flagged("tax: int, currency=None"));
}

#[test]
fn an_edited_docstring_is_a_comment() {
    let repo = Repo::with(SHOP);
    edit(&repo, "All that is in it.", "The sum.");
    let report = repo.json(&["diff"]);
    assert!(list(&report, "symbols").is_empty());
    assert_eq!(
        text(&list(&report, "comments")[0], "name"),
        "shop.cart.Cart.total"
    );
}

#[test]
fn an_untracked_module_is_named_with_the_command_that_adds_it() {
    for (import, path) in [
        ("from .tax import rate", "src/shop/tax.py"),
        ("from . import tax", "src/shop/tax.py"),
        ("import tax", "src/tax.py"),
    ] {
        let repo = Repo::with(SHOP);
        edit(&repo, "def _round", &format!("{import}\ndef _round"));
        repo.git(&["add", "."]);
        repo.write(path, "rate = 1\n");
        let (status, report) = repo.json_in("", &["check"]);
        assert_eq!(status, 1, "{import}");
        let cure = text(&list(&report, "findings")[0], "cure");
        assert_eq!(cure, format!("'{path}' is untracked: git add :/{path}"));
    }
}

#[test]
fn an_audit_names_modules_and_shortest_names() {
    let repo = Repo::with(SHOP);
    edit(&repo, "tax: int", "rate: int");
    repo.commit_all("Rename a parameter");
    assert_snapshot!(repo.run(&["api", "HEAD~"]));
}

#[test]
fn classes_that_derive_from_each_other_are_audited() {
    let repo = Repo::with(
        "== pyproject.toml
== ring/__init__.py
== ring/a.py
from . import b
class A(b.B):
    def turn(self): ...
== ring/b.py
from . import a
class B(a.A): ...
",
    );
    repo.commit("== ring/a.py\nfrom . import b\nclass A(b.B): ...\n");
    let report = repo.run(&["api", "HEAD~"]).to_string();
    assert!(report.contains("ring.a.A.turn"), "{report}");
}

#[test]
fn log_follows_a_method() {
    let repo = Repo::with(SHOP);
    edit(&repo, "result = 0", "result = 0.0");
    repo.commit_all("Count in floats");
    edit(&repo, "    pass", "    return");
    repo.commit_all("Elsewhere");
    assert_eq!(list(&repo.json(&["log", "Cart.total"]), "commits").len(), 2);
}

#[test]
fn odd_files_are_read_or_named() {
    let repo = Repo::with(SHOP);
    repo.write(
        "latin.py",
        b"# coding: latin-1\ndef caf\xe9(): return 'd\xe9j\xe0'\r\ndef plain(): pass\r\n",
    );
    repo.write(
        "deep.py",
        format!("x = {}1{}\n", "[".repeat(50_000), "]".repeat(50_000)),
    );
    repo.write("long.py", format!("x = 1{}\n", " + 1".repeat(300_000)));
    repo.write("cut.py", "class A:\n    def f(self, (:\n  x = f'{\n@");
    repo.git(&["add", "."]);
    let report = repo.json(&["diff", "--staged"]);
    let names = list(&report, "symbols")
        .iter()
        .map(|symbol| text(symbol, "name"));
    assert!(names.collect::<Vec<_>>().contains(&"latin.plain"));
    let skipped = list(&report, "skipped")
        .iter()
        .map(|file| text(file, "path"));
    assert_eq!(
        skipped.collect::<Vec<_>>(),
        ["cut.py", "deep.py", "long.py"]
    );
}

#[test]
fn a_script_that_loses_its_first_line_is_not_read_as_c() {
    let repo = Repo::with("== run\n#!/usr/bin/env python3\ndef start(): ...\n");
    repo.write("run", "def start(): ...\n");
    let changes = repo.changes(&["diff"]);
    assert!(
        !changes.is_empty() && changes.iter().all(|change| change.ends_with("removed")),
        "{changes:?}"
    );
}

#[test]
fn a_folder_that_only_starts_like_the_package_is_not_audited() {
    let repo = Repo::with("== pyproject.toml\n== pkg/__init__.py\ndef run(): ...\n");
    repo.commit("== pkg_scripts/tool.py\ndef (\n");
    let ran = repo.run(&["api", "HEAD~", "--fail-on", "breaking"]);
    assert_eq!(ran.status, 0, "{ran}");
}

#[test]
fn a_summary_keeps_the_path_that_starts_like_the_module() {
    let (one, two) = (
        "    def one(self):\n        return 1\n",
        "    def two(self):\n        return 2\n",
    );
    let repo = Repo::with(&format!("== util.py\nclass A:\n{one}{two}"));
    repo.commit(&format!("== util.py\nclass A:\n{two}{one}"));
    let summary = repo.run(&["show", "--format", "markdown"]).stdout;
    assert!(summary.contains("within `util.py`"), "{summary}");
}
