//! Collects the reasons why a pair of declarations breaks users, or differs without doing so.

use crate::languages::cpp::api::entry::entry;
use crate::languages::cpp::api::surface::Declared;
use crate::model::{ApiChange, Class, Reason, Sides};

#[derive(Default)]
pub struct Reasons(pub Vec<(Class, Reason)>);

impl Reasons {
    pub fn of(class: Class, reason: Reason) -> Reasons {
        Reasons(vec![(class, reason)])
    }

    pub fn breaks(&self) -> bool {
        self.0.iter().any(|(class, _)| *class == Class::Breaking)
    }

    pub fn add(&mut self, breaks: bool, reason: Reason) {
        self.0.push((
            if breaks {
                Class::Breaking
            } else {
                Class::Compatible
            },
            reason,
        ));
    }

    /// For a C header: it breaks those who include it in C++, and nobody else.
    pub fn breaking_in_cpp(&mut self, is_c: bool, reason: Reason) {
        self.add(
            true,
            Reason {
                is_cpp_only: is_c,
                ..reason
            },
        );
    }

    /// With the reasons of the worst class. `None` if there is none.
    pub fn entry(self, sides: Sides<&Declared>) -> Option<ApiChange> {
        let class = self.0.iter().map(|&(class, _)| class).min()?;
        let reasons = self.0.into_iter().filter(|(own, _)| *own == class);
        Some(entry(
            class,
            reasons.map(|(_, reason)| reason).collect(),
            sides.map(Some),
        ))
    }

    pub fn add_if_empty(&mut self, reason: Reason) {
        if self.0.is_empty() {
            self.add(false, reason);
        }
    }

    pub fn breaking_if(&mut self, holds: bool, words: &'static str) {
        self.0
            .extend(holds.then(|| (Class::Breaking, Reason::new(words))));
    }

    pub fn compatible_if(&mut self, holds: bool, words: &'static str) {
        self.0
            .extend(holds.then(|| (Class::Compatible, Reason::new(words))));
    }
}
