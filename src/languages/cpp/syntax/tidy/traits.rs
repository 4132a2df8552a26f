//! Reads what a declaration's keywords say, before they are hidden from the grammar.

use std::ops::Range;

use crate::languages::cpp::syntax::head::Head;
use crate::languages::cpp::syntax::item_tree::Traits;
use crate::languages::cpp::syntax::run::Run;
use crate::model::Keyword;

pub fn of(run: &Run, head: &Head, tokens: Range<usize>) -> Traits {
    let after_parameters = head.parameters.map_or(head.end, |open| run.skip(open));
    let qualifiers_end = run
        .find(after_parameters..head.end, "->")
        .unwrap_or(head.end);
    let start = head
        .templates
        .last()
        .and_then(|&open| run.angle_end(open, head.end))
        .unwrap_or(tokens.start);
    let mut traits = Traits::empty();
    for i in run.outermost(start..head.end) {
        let qualifies = (after_parameters..qualifiers_end).contains(&i);
        traits |= match (run.keyword(i), run.text(i)) {
            (Some(Keyword::Specifier), b"static") => Traits::STATIC,
            (Some(Keyword::Specifier), b"extern") if run.text(i + 1) == b"\"C\"" => {
                Traits::EXTERN | Traits::EXTERN_C
            }
            (Some(Keyword::Specifier), b"extern") => Traits::EXTERN,
            (
                Some(Keyword::Specifier),
                b"inline" | b"__inline" | b"__inline__" | b"__forceinline",
            ) => Traits::INLINE,
            (Some(Keyword::Specifier), b"constexpr" | b"consteval") => Traits::CONSTEXPR,
            (Some(Keyword::Specifier), b"virtual") if head.tag.is_none() => Traits::VIRTUAL,
            (Some(Keyword::Specifier), b"explicit") => Traits::EXPLICIT,
            (Some(Keyword::Specifier), b"friend") => Traits::FRIEND,
            (Some(Keyword::Specifier), b"mutable") => Traits::MUTABLE,
            (_, b"const") if qualifies => Traits::CONST,
            (_, b"volatile") if qualifies => Traits::VOLATILE,
            (_, b"&") if qualifies => Traits::LVALUE,
            (_, b"&&") if qualifies && !head.constrained => Traits::RVALUE,
            (_, b"override") if i >= after_parameters => Traits::OVERRIDE,
            (_, b"final") if i >= after_parameters || head.tag.is_some() => Traits::FINAL,
            _ => Traits::empty(),
        };
    }
    if head.parameters.is_some() && run.text(head.end) == b"=" {
        traits |= match run.text(head.end + 1) {
            b"default" => Traits::DEFAULTED,
            b"delete" => Traits::DELETED,
            _ => Traits::PURE | Traits::VIRTUAL,
        };
    }
    let in_templates = |is_it: &dyn Fn(usize) -> bool| {
        head.templates
            .first()
            .is_some_and(|&open| (open..start).any(is_it))
    };
    if head.constrained || in_templates(&|i| run.is_macro_shaped(i) && run.text(i + 1) == b"(") {
        traits |= Traits::CONSTRAINED | Traits::HIDES_CONSTRAINT;
    }
    let is_unnamed_default = |i: usize| run.text(i) == b"=" && !run.is_word(i - 1);
    if in_templates(&|i| is_unnamed_default(i) || run.text(i).starts_with(b"enable_if")) {
        traits |= Traits::CONSTRAINED;
    }
    traits
}
