//! Finds where Objective-C's declarations end. They are no symbols, but they use those of C and C++.

use std::ops::Range;

use super::run::Run;

/// The `{` of a method's body, if it is one, and the end. `None` unless such a declaration starts
/// the range.
pub fn declaration(run: &Run, range: Range<usize>) -> Option<(Option<usize>, usize)> {
    let mut i = range.start;
    while let Some(end) = run.attribute_end(i) {
        i = end;
    }
    let first = |marks: &[&[u8]]| {
        run.outermost(i..range.end)
            .find(|&j| marks.contains(&run.text(j)))
    };
    if is_method(run, i) {
        let stop = first(&[b"{", b";"])?;
        // A semicolon may stand between the head and the body.
        let body = (stop..stop + 2).find(|&j| run.text(j) == b"{");
        return Some((body, body.map_or(stop + 1, |body| run.skip(body))));
    }
    if run.text(i) != b"@" {
        return None;
    }
    let is_forward = matches!(run.text(i + 3), b";" | b",");
    let end = match run.text(i + 1) {
        b"interface" | b"protocol" if !is_forward => {
            let is_end = |&j: &usize| run.text(j) == b"@" && run.text(j + 1) == b"end";
            run.outermost(i..range.end).find(is_end).unwrap_or(i) + 2
        }
        b"implementation" => {
            let name_end = run.call_end(i + 2);
            let after = name_end + if run.text(name_end) == b":" { 2 } else { 0 };
            if run.text(after) == b"{" {
                run.skip(after)
            } else {
                after
            }
        }
        b"end" => i + 2,
        b"class"
        | b"protocol"
        | b"synthesize"
        | b"dynamic"
        | b"import"
        | b"compatibility_alias" => first(&[b";"])? + 1,
        _ => return None,
    };
    Some((None, end))
}

fn is_method(run: &Run, i: usize) -> bool {
    matches!(run.text(i), b"-" | b"+") && run.text(i + 1) == b"("
}
