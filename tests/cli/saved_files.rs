//! Files as people save them.

use crate::repo::Repo;

const CLEAN: &str = "#define TWICE(x) \\\n    ((x) * 2)\n// naïve\nint größe(int n)\n{\n    return TWICE(n);\n}\n";

#[test]
fn another_way_of_saving_a_file_is_no_change() {
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin1_comment = [b"/* \xe9 */".as_slice(), CLEAN.as_bytes()].concat();
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("int ", "int\u{a0}"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("int g", "\x0cint \\\ng"),
        CLEAN.trim_end().to_owned(),
    ];
    let repo = Repo::with(&format!("== A.CPP\n{CLEAN}"));
    assert_eq!(repo.changes(&["show"]), ["TWICE added", "größe added"]);
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1_comment]) {
        repo.write("A.CPP", &bytes);
        assert!(
            repo.run(&[]).stdout.starts_with("No symbol changed: only white space"),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_latin1_letter_in_a_string_is_a_change() {
    let repo = Repo::new();
    repo.write("a.c", b"char *name = \"\xe9\";\n");
    repo.commit_all("one");
    repo.write("a.c", b"char *name = \"\xe8\";\n");
    assert_eq!(repo.changes(&["diff"]), ["name body"]);
}
