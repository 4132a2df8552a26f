//! Tidies declarations.

use std::ops::Range;

use super::{Declared, Draft, Place, Reading, traits};
use crate::languages::cpp::syntax::head::Head;
use crate::languages::cpp::syntax::item_tree::Traits;
use crate::languages::cpp::syntax::shape::{self, Declaration, Shape, Style};
use crate::model::Interned;

impl Draft<'_, '_> {
    /// Tidies the contents of a namespace, or of the class of this name.
    pub fn declarations(&mut self, range: Range<usize>, class: Option<Interned>) {
        let mut i = range.start;
        while i < range.end {
            let (shape, end) = shape::read(self.run, i..range.end, class);
            match shape {
                Shape::Declaration(declaration) => self.declaration(
                    &declaration,
                    i..end,
                    if class.is_some() {
                        Place::Class
                    } else {
                        Place::Namespace
                    },
                ),
                Shape::Keyworded { head, keyword } => self.keyworded(&head, keyword, i..end),
                Shape::Label(_) => {
                    self.hide(i..end);
                    self.mark(i..end, Reading::MacroOnly);
                }
                _ => self.hide(i..end),
            }
            i = end;
        }
    }

    pub fn enumerator(&mut self) {
        let end = self.run.len();
        let equals = self.run.find(0..end, "=").unwrap_or(end);
        self.open(0, "enum{");
        self.close(end, "};");
        self.hide(1..equals);
        self.expression(equals..end);
    }

    pub(super) fn keyworded(&mut self, head: &Head, keyword: usize, tokens: Range<usize>) {
        let run = self.run;
        self.head(head);
        self.declared.push(Declared {
            tokens: tokens.clone(),
            head_end: tokens.end,
            traits: Traits::empty(),
        });
        match (
            run.find(keyword..tokens.end, "="),
            shape::aliased(run, keyword..tokens.end),
        ) {
            (Some(equals), Some(target)) => {
                self.hide(keyword + 2..equals);
                self.head(&target);
                if let Some(tag) = target.tag {
                    self.tag(
                        tag.keyword,
                        tag.name.map(|name| run.name(name.last)),
                        tag.body,
                        target.end,
                    );
                }
            }
            (Some(equals), None) => self.expression(equals..tokens.end),
            // `using Base::Base...;` and `using a::b, a::c;`
            (None, _) => {
                for i in run.outermost(tokens.clone()) {
                    match run.text(i) {
                        b"..." => self.hide(i..i + 1),
                        b"," if run
                            .split_at_commas(tokens.clone())
                            .iter()
                            .any(|part| part.end == i) =>
                        {
                            self.show(i, "; using")
                        }
                        _ => {}
                    }
                }
            }
        }
        self.end_with_semicolon(tokens);
    }

    pub(super) fn declaration(
        &mut self,
        declaration: &Declaration,
        tokens: Range<usize>,
        place: Place,
    ) {
        let (run, head) = (self.run, &declaration.head);
        let mut traits = traits::of(run, head, tokens.clone());
        self.head(head);
        let has_body = head.parameters.is_some()
            && declaration.body.is_some()
            && !matches!(run.text(head.end), b"=" | b",");
        if let Some(name) = head.name.filter(|name| run.text(name.last) == b"~") {
            self.name_as_one(name.last..name.last + 2, run.name(name.last));
            self.mark(name.last..name.last + 2, Reading::Never);
        }
        if let Some(name) = head.name.filter(|name| run.is_made_by_macro(*name)) {
            self.name_as_one(name.last..name.end, run.declared_name(name));
            self.mark(name.last + 1..name.end, Reading::MacroOnly);
        }
        // Or the grammar would take the type of `size_type (max)()` for the name.
        if let (Some(open), Some(name)) = (head.group, head.name)
            && run.inside(open) == (name.start..name.end)
            && head.parameters.is_some()
            && place != Place::Block
        {
            self.hide(open..open + 1);
            self.hide(name.end..name.end + 1);
        }
        // Or the grammar might read `int (*p)[2];` as an expression.
        let may_be_expression = place == Place::Block
            || (head.group.is_some() && head.has_type && head.templates.is_empty());
        if may_be_expression
            && run.find(tokens.start..head.end, "typedef").is_none()
            && head.declares_something()
        {
            self.open(tokens.start, "static");
        }
        let has_initialisers = has_body && matches!(run.text(head.end), b":" | b"try");
        if !head.has_type && !has_initialisers {
            self.open(head.name.map_or(tokens.start, |name| name.start), "int");
        }
        // Or the grammar might read a constructor as a call.
        if let Some(open) = head
            .parameters
            .filter(|&open| has_initialisers && run.is_word(open + 1))
        {
            self.open(open + 1, "register");
        }
        if let Some(tag) = head.tag {
            self.tag(
                tag.keyword,
                tag.name.map(|name| run.name(name.last)),
                tag.body,
                head.end,
            );
        }
        match (declaration.style, head.parameters) {
            (Style::MacroHeaded, Some(open)) => {
                traits |= Traits::MACRO_HEADED;
                self.hide(run.inside(open));
                self.mark(run.inside(open), Reading::MacroOnly);
            }
            (Style::KAndR, Some(open)) => {
                traits |= Traits::OLD_STYLE | Traits::VARIADIC;
                self.hide(run.inside(open));
                self.mark(run.inside(open), Reading::Never);
                self.close(head.end, "{");
                self.close(tokens.end, "}");
                self.statements(head.end..tokens.end);
            }
            (_, Some(open)) => {
                traits |= self.parameters_or_arguments(open, has_body || !head.has_type, place)
            }
            (_, None) => {}
        }
        self.declared.push(Declared {
            tokens: tokens.clone(),
            head_end: head.end,
            traits,
        });
        match declaration.body.filter(|_| has_body) {
            Some(_) if declaration.style == Style::KAndR => {}
            Some(body) => {
                self.expression(head.end..body);
                self.statements(body..tokens.end);
            }
            None => self.after_head(declaration, tokens, traits, place),
        }
    }

    /// Initialisers, bit-field widths and further declarators.
    fn after_head(
        &mut self,
        declaration: &Declaration,
        tokens: Range<usize>,
        traits: Traits,
        place: Place,
    ) {
        let (run, start) = (self.run, declaration.head.end);
        if run.text(start) == b"="
            && matches!(run.text(start + 1), b"default" | b"delete")
            && declaration.head.parameters.is_some()
        {
            self.replace(start + 1..run.call_end(start + 1), "0");
        }
        // The value is in an included file.
        if run.text(start) == b"=" && run.text(start + 1) == b";" && self.has_include {
            self.open(start + 1, "0");
        }
        let mut from = start;
        let further = shape::further_declarators(run, declaration, tokens.end);
        for head in std::iter::once(&declaration.head).chain(&further) {
            if run.text(head.end) == b":" && place == Place::Class {
                self.show(head.end, if head.name.is_some() { "=" } else { "x =" });
            }
        }
        for head in &further {
            self.head(head);
            if let Some(open) = head.parameters {
                self.expression(from..open - 1);
                let own = (traits - Traits::MAYBE_VARIABLE)
                    | self.parameters_or_arguments(open, false, place);
                let declared = Declared {
                    tokens: open - 1..head.end,
                    head_end: head.end,
                    traits: own,
                };
                self.declared.extend((own != traits).then_some(declared));
                from = run.skip(open);
            }
        }
        self.expression(from..tokens.end);
        self.end_with_semicolon(tokens);
    }

    pub(super) fn end_with_semicolon(&mut self, tokens: Range<usize>) {
        if self.run.before(tokens.end) != b";" {
            self.close(tokens.end, ";");
        }
    }

    pub(super) fn head(&mut self, head: &Head) {
        let run = self.run;
        for extra in &head.extras {
            self.hide(extra.clone());
            if matches!(run.text(extra.start), b"override" | b"final") {
                self.mark(extra.clone(), Reading::Never);
            }
        }
        for &open in &head.templates {
            self.template_parameters(open);
        }
        for &open in &head.sizes {
            self.expression(run.inside(open));
        }
        let body = head.tag.and_then(|tag| tag.body).unwrap_or(head.end);
        self.spelled_type(head.start..body);
        for i in run.outermost_with_angles(head.start..body) {
            match run.text(i) {
                b"noexcept" => self.hide(i..i + 1),
                // A handle of C++/CLI.
                b"^" if !self.is_hidden(i) => self.show(i, "*"),
                _ => {}
            }
        }
        let suffix = head
            .group
            .map(|open| run.skip(open))
            .filter(|&after| run.text(after) == b"(" && Some(after) != head.parameters);
        if let Some(suffix) = suffix {
            self.parameters(suffix);
        }
        // The grammar takes qualifiers after the parameters of a method, but not of a type.
        let is_typedef = || run.find(head.start..head.end, "typedef").is_some();
        if let Some(open) = suffix.or(head.parameters.filter(|_| is_typedef())) {
            let qualifiers = run
                .outermost(run.skip(open)..head.end)
                .take_while(|&i| run.text(i) != b"->");
            for i in qualifiers.filter(|&i| matches!(run.text(i), b"const" | b"&" | b"&&")) {
                self.hide(i..i + 1);
            }
        }
    }

    fn tag(
        &mut self,
        keyword: usize,
        name: Option<Interned>,
        body: Option<usize>,
        head_end: usize,
    ) {
        let run = self.run;
        let is_enum = run.text(keyword) == b"enum";
        if run.is_word(keyword) {
            self.replace(keyword..run.call_end(keyword), "struct");
        }
        if let Some(colon) = run.find(keyword..body.unwrap_or(head_end), ":") {
            let bases = colon + 1..body.unwrap_or(head_end);
            let listed = run.split_at_commas(bases.clone());
            if is_enum {
                self.hide(colon..bases.end);
            }
            for base in listed.into_iter().filter(|_| !is_enum) {
                let is_specifier = |&i: &usize| {
                    matches!(
                        run.text(i),
                        b"public" | b"protected" | b"private" | b"virtual"
                    )
                };
                let start = base.start + base.clone().take_while(is_specifier).count();
                let name = self.without_trailing_macros(start..base.end);
                // The grammar takes only names here.
                let is_made =
                    |i: usize| run.text(i) == b"(" && run.is_word(i - 1) && !self.is_hidden(i);
                if run.outermost_with_angles(name.clone()).any(is_made) {
                    self.replace(name, "x");
                }
            }
        }
        // Another branch of an `#if` opens the same body, and is the one that it belongs to.
        if body.is_some_and(|body| run.partner(body) == run.len()) {
            self.close(run.len(), "};");
        }
        match body {
            Some(body) if is_enum => {
                for entry in run.split_at_commas(run.inside(body)) {
                    let equals = run.find(entry.clone(), "=").unwrap_or(entry.end);
                    self.hide(entry.start + 1..equals);
                    self.expression(equals..entry.end);
                }
            }
            Some(body) => self.declarations(run.inside(body), Some(name.unwrap_or_default())),
            None => {}
        }
    }
}
