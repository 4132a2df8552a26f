//! Collects the reasons why a pair of declarations breaks users, or differs without doing so.

use crate::model::{Class, Reason};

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
