//! A file's bytes, and positions in them.

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A range of bytes in one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Span {
        Span {
            start,
            end: end.max(start),
        }
    }

    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    /// `spans` are sorted, and do not overlap.
    pub fn any_contains(spans: &[Span], offset: u32) -> bool {
        spans
            .get(spans.partition_point(|span| span.end <= offset))
            .is_some_and(|span| span.contains(offset))
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Text {
    bytes: LazyLock<Vec<u8>, Box<dyn FnOnce() -> Vec<u8> + Send>>,
    line_starts: OnceLock<Vec<u32>>,
    shared_lines: Mutex<FxHashMap<u32, Arc<[u8]>>>,
}

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. A lone carriage return ends a
/// line, as it does for compilers. Other bytes stay as they are.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut decoded: Cow<[u8]> = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => bytes[mark..].into(),
        Some((encoding, _)) => encoding
            .decode_with_bom_removal(bytes)
            .0
            .into_owned()
            .into_bytes()
            .into(),
        None => bytes.into(),
    };
    let lone: Vec<usize> = memchr::memchr_iter(b'\r', &decoded)
        .filter(|&at| decoded.get(at + 1) != Some(&b'\n'))
        .collect();
    for at in lone {
        decoded.to_mut()[at] = b'\n';
    }
    decoded
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Text {
        Text::on_demand(|| bytes)
    }

    pub fn on_demand(read: impl FnOnce() -> Vec<u8> + Send + 'static) -> Text {
        Text {
            bytes: LazyLock::new(Box::new(read)),
            line_starts: OnceLock::new(),
            shared_lines: Mutex::default(),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn slice(&self, span: Span) -> &[u8] {
        &self.bytes[span.range()]
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.bytes.len() as u32)
    }

    /// The line and byte column of an offset, both from 1.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, offset - starts[line - 1] + 1)
    }

    pub fn line_at(&self, offset: u32) -> u32 {
        self.position(offset).0
    }

    /// The lines that hold any of a span.
    pub fn lines_of(&self, span: Span) -> std::ops::RangeInclusive<u32> {
        self.line_at(span.start)..=self.line_at(span.end.saturating_sub(1).max(span.start))
    }

    /// A line without its ending; empty if there is no such line.
    pub fn line(&self, number: u32) -> &[u8] {
        let start = |line: usize| {
            self.line_starts()
                .get(line)
                .map_or(self.bytes.len(), |&start| start as usize)
        };
        let line = self
            .bytes
            .get(start((number as usize).wrapping_sub(1))..start(number as usize))
            .unwrap_or_default();
        line.strip_suffix(b"\r\n")
            .or(line.strip_suffix(b"\n"))
            .unwrap_or(line)
    }

    /// A line as a patch shows it. Of a very long one, that is only the start.
    pub fn shown_line(&self, number: u32) -> String {
        const MOST_BYTES: usize = 4096;
        let line = self.line(number);
        let start = String::from_utf8_lossy(&line[..line.len().min(MOST_BYTES)]);
        start.into_owned() + if line.len() > MOST_BYTES { "…" } else { "" }
    }

    /// A copy of a line. A long one is copied once, as thousands of names may stand in it.
    pub fn shared_line(&self, number: u32) -> Arc<[u8]> {
        const SHORT: usize = 200;
        let line = self.line(number);
        match (line.len() > SHORT).then(|| self.shared_lines.lock()) {
            Some(Ok(mut shared)) => shared.entry(number).or_insert_with(|| line.into()).clone(),
            _ => line.into(),
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', &self.bytes).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }
}
