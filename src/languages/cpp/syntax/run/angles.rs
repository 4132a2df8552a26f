//! Tells the angle brackets of template arguments from comparisons.

use std::ops::Range;

use super::Run;

/// How far to look for the `>` of a `<`. Without a bound, `a < b < c ...` would take quadratic
/// time.
const ANGLE_REACH: usize = 2000;

impl Run<'_> {
    /// As `outermost`, and without template arguments.
    pub fn outermost_with_angles(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), move |&i| {
            Some(self.skip_with_angles(i, range.end))
        })
        .take_while(move |&i| i < range.end)
    }

    /// Splits at commas outside brackets and template arguments. An empty range has no parts.
    pub fn split_at_commas(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut i) = (Vec::new(), range.start, range.start);
        while i < range.end {
            if self.text(i) == b"," {
                parts.push(start..i);
                start = i + 1;
            }
            i = self.skip_with_angles(i, range.end);
        }
        parts.extend((!range.is_empty()).then_some(start..range.end));
        parts
    }

    /// As `skip`, and over template arguments too.
    pub fn skip_with_angles(&self, i: usize, limit: usize) -> usize {
        let angles = (self.text(i) == b"<" && self.may_take_angles(i.wrapping_sub(1)))
            .then(|| self.angle_end(i, limit));
        angles.flatten().unwrap_or_else(|| self.skip(i))
    }

    pub fn may_take_angles(&self, i: usize) -> bool {
        self.is_word(i)
            || self.text(i) == b"template"
            || self.text(i).ends_with(b"_cast")
            || self.ends_operator_name(i)
            || (self.text(i) == b")" && self.is_long_macro(self.partner(i).wrapping_sub(1)))
    }

    /// The most `<` that may open template arguments and are open at once. The grammar tries each
    /// in both meanings.
    pub fn angle_depth(&self) -> usize {
        let (mut depth, mut deepest, mut outside) = (0, 0, Vec::new());
        for i in 0..self.len() {
            let least = outside.last().copied().unwrap_or(0);
            match self.text(i) {
                b"(" | b"[" | b"{" => outside.push(depth),
                b")" | b"]" | b"}" => depth = outside.pop().unwrap_or(0),
                b";" => depth = least,
                b"<" if self.may_take_angles(i.wrapping_sub(1)) => depth += 1,
                b">" if depth > least => depth -= 1,
                _ => {}
            }
            deepest = deepest.max(depth);
        }
        deepest
    }

    /// The token after the `>` that closes this `<`, if there is one.
    pub fn angle_end(&self, open: usize, limit: usize) -> Option<usize> {
        // If they do not balance, some inner `<` was a comparison.
        self.shallowest_angle(open, limit).map(|(_, end)| end)
    }

    /// As `angle_end`, where it is likelier that this `<` is the comparison.
    pub fn balanced_angle_end(&self, open: usize, limit: usize) -> Option<usize> {
        self.shallowest_angle(open, limit)
            .filter(|&(left_open, _)| left_open == 0)
            .map(|(_, end)| end)
    }

    /// The first `>` that leaves the fewest open: how many, and the token after it.
    fn shallowest_angle(&self, open: usize, limit: usize) -> Option<(usize, usize)> {
        let (mut depth, mut shallowest) = (1, None);
        for i in self.outermost(open + 1..limit).take(ANGLE_REACH) {
            match self.text(i) {
                b"<" if self.may_take_angles(i - 1) => depth += 1,
                b">" if depth == 1 => return Some((0, i + 1)),
                b">" => {
                    depth -= 1;
                    shallowest = shallowest
                        .filter(|&(least, _)| least <= depth)
                        .or(Some((depth, i + 1)));
                }
                b";" | b")" | b"]" | b"}" => break,
                b"{" if self.find(self.inside(i), ";").is_some() => break,
                _ => {}
            }
        }
        shallowest
    }
}
