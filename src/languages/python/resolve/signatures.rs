//! The parameters that a call must fit.

use itertools::Itertools;

use super::meaning::{Ref, Target, Type};
use super::resolver::{Ancestor, Resolver};
use crate::languages::python::known::Decorator;
use crate::languages::python::syntax::*;
use crate::model::Interned;

pub struct Signature {
    /// The binding of the function, or of a class that has no constructor of its own.
    pub owner: Ref,
    /// Without the receiver.
    pub slots: Vec<Slot>,
    /// Why a call that does not fit may work all the same.
    pub doubt: Option<&'static str>,
}

/// A parameter, or a field of a dataclass.
#[derive(Clone, Copy)]
pub struct Slot {
    pub word: Interned,
    pub binding: Ref,
    pub kind: ParameterKind,
    pub is_required: bool,
}

impl Signature {
    pub fn positional(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.kind.takes_position())
    }

    pub fn keyword(&self, word: Interned) -> Option<&Slot> {
        let mut slots = self.slots.iter();
        slots.find(|slot| slot.word == word && slot.kind.takes_keyword())
    }

    pub fn has(&self, kind: ParameterKind) -> bool {
        self.slots.iter().any(|slot| slot.kind == kind)
    }

    /// The slots that some arguments certainly fill, each with its argument.
    pub(super) fn given(&self, arguments: &[Argument]) -> Vec<(Slot, ExprId)> {
        let plain = arguments
            .iter()
            .take_while(|one| one.passing == Passing::Position);
        let by_place = self.positional().zip(plain);
        let by_word = arguments.iter().filter_map(|one| match one.passing {
            Passing::Keyword(word) => Some((self.keyword(word)?, one)),
            _ => None,
        });
        by_place
            .chain(by_word)
            .map(|(slot, one)| (*slot, one.value))
            .collect()
    }
}

impl Resolver<'_> {
    /// The signatures of which a call must fit one. `None` if any is not known.
    pub fn signatures(&self, callee: &Type) -> Option<Vec<Signature>> {
        match callee {
            Type::Function(function, receiver) => {
                let all = [*function]
                    .into_iter()
                    .chain(self.implementation(*function));
                Some(
                    all.map(|one| self.signature(one, receiver.as_deref()))
                        .collect(),
                )
            }
            &Type::Class(class) => self.constructors(class),
            Type::None => Some(Vec::new()),
            _ => None,
        }
    }

    /// The function that runs in the place of an overload.
    fn implementation(&self, overload: Ref) -> Option<Ref> {
        let own = self.binding(overload.with(self.function(overload).binding));
        let last = *self.facts(overload).named(own.scope, own.word).last()?;
        self.function_of(overload.with(last))
            .filter(|_| self.is_decorated(overload, Decorator::Overload))
    }

    /// As a call on an object of its class sees it, if it is a method.
    pub fn bound_signature(&self, function: Ref) -> Signature {
        let class = self.function(function).class;
        let receiver = class.map(|class| Type::instance(function.with(class)));
        self.signature(function, receiver.as_ref())
    }

    pub fn signature(&self, function: Ref, receiver: Option<&Type>) -> Signature {
        let found = self.function(function);
        let slot = |parameter: &Parameter| {
            let binding = function.with(parameter.binding);
            let is_named = parameter.kind.takes_position() || parameter.kind.takes_keyword();
            Slot {
                word: self.binding(binding).word,
                binding,
                kind: parameter.kind,
                is_required: is_named && self.binding(binding).value.is_empty(),
            }
        };
        let mut slots = found.parameters.iter().map(slot).collect_vec();
        let names_receiver = slots
            .first()
            .is_some_and(|first| first.word == "self" || first.word == "cls");
        let is_bound = match (receiver, self.receiver(function)) {
            (Some(Type::Instance(..)), Some(Type::Instance(..))) => true,
            (Some(_), Some(_)) => self.is_class_method(function),
            _ => false,
        };
        if is_bound
            && slots
                .first()
                .is_some_and(|first| first.kind.takes_position())
        {
            slots.remove(0);
        }
        let ancestry = receiver
            .and_then(Type::class)
            .map(|class| self.ancestry(class));
        let is_home =
            |one: &&Ancestor| Some(**one) == found.class.map(|id| Ancestor::Own(function.with(id)));
        let mut nearer = ancestry
            .iter()
            .flat_map(|all| all.iter())
            .take_while(|one| !is_home(one));
        let doubt = if self.is_decorated(function, Decorator::Unknown) {
            Some("it has a decorator that is not known")
        } else if nearer.any(Ancestor::is_unknown) {
            Some("a base that is not known may override it")
        } else if is_bound
            && !names_receiver
            && receiver
                .and_then(Type::class)
                .is_some_and(|class| self.class_doubt(class).is_some())
        {
            Some("its class may only describe an interface, whose methods take no self")
        } else if !self.sources.is_understood(function.file) {
            Some("its module was only partly understood")
        } else {
            None
        };
        Signature {
            owner: function.with(found.binding),
            slots,
            doubt,
        }
    }

    pub fn constructors(&self, class: Ref) -> Option<Vec<Signature>> {
        let mut signatures = vec![self.generated(class, Vec::new())];
        for &ancestor in self.ancestry(class).iter() {
            let Ancestor::Own(own) = ancestor else {
                return None;
            };
            if self.defines(own, "__init__") || self.defines(own, "__new__") {
                signatures = self.written_constructors(class, own)?;
                break;
            } else if let Some(slots) = self.fields(own) {
                signatures = vec![self.generated(own, slots)];
                break;
            }
        }
        let has_new = self
            .own_ancestors(class)
            .into_iter()
            .any(|own| self.defines(own, "__new__"));
        let class_doubt = self.class_doubt(class).filter(|_| {
            self.own_ancestors(class)
                .iter()
                .any(|&own| self.may_be_rebuilt(own))
        });
        for signature in &mut signatures {
            let is_initialiser = self.binding(signature.owner).word != "__new__";
            let other_object = (has_new && is_initialiser).then_some("its class has __new__");
            signature.doubt = signature.doubt.or(class_doubt).or(other_object);
        }
        Some(signatures)
    }

    /// True if a metaclass or a decorator gets hold of the class.
    fn may_be_rebuilt(&self, class: Ref) -> bool {
        let found = self.class(class);
        found.metaclass.is_some()
            || !found.decorators.is_empty()
            || !self.sources.is_understood(class.file)
    }

    fn written_constructors(&self, class: Ref, home: Ref) -> Option<Vec<Signature>> {
        let (facts, scope) = (self.facts(home), self.class(home).scope);
        let initialisers = facts.named(scope, "__init__".into());
        let bindings = if initialisers.is_empty() {
            facts.named(scope, "__new__".into())
        } else {
            initialisers
        };
        let signature = |&id: &BindingId| {
            let mut signature = self.signature(
                self.function_of(home.with(id))?,
                Some(&Type::instance(class)),
            );
            if initialisers.is_empty() && signature.positional().next().is_some() {
                signature.slots.remove(0);
            }
            Some(signature)
        };
        bindings.iter().map(signature).collect()
    }

    fn generated(&self, class: Ref, slots: Vec<Slot>) -> Signature {
        Signature {
            owner: class.with(self.class(class).binding),
            slots,
            doubt: None,
        }
    }

    /// The `@dataclass` of a class.
    fn dataclass(&self, class: Ref) -> Option<ExprId> {
        let written = &self.class(class).decorators;
        let effects = self.decorators(class, written);
        Some(
            written[effects
                .iter()
                .position(|&one| one == Decorator::Dataclass)?],
        )
    }

    /// The parameters of the constructor that a dataclass or a named tuple is given.
    pub fn fields(&self, class: Ref) -> Option<Vec<Slot>> {
        if self.names_base(class, "typing.NamedTuple") {
            return Some(
                self.own_fields(class, false)
                    .into_iter()
                    .filter_map(|(_, slot)| slot)
                    .collect(),
            );
        }
        if self.facts(class).flag(self.dataclass(class)?, "init") == Some(false) {
            return None;
        }
        let mut fields: Vec<(Interned, Option<Slot>)> = Vec::new();
        for own in self.own_ancestors(class).into_iter().rev() {
            let Some(decorator) = self.dataclass(own) else {
                continue;
            };
            for field in self.own_fields(
                own,
                self.facts(own).flag(decorator, "kw_only") == Some(true),
            ) {
                match fields.iter_mut().find(|(word, _)| *word == field.0) {
                    Some(inherited) => *inherited = field,
                    None => fields.push(field),
                }
            }
        }
        Some(fields.into_iter().filter_map(|(_, slot)| slot).collect())
    }

    /// A field with `init=False` has no slot.
    fn own_fields(&self, class: Ref, mut is_keyword_only: bool) -> Vec<(Interned, Option<Slot>)> {
        let facts = self.facts(class);
        let mut fields = Vec::new();
        for &id in facts.scopes[self.class(class).scope]
            .names
            .values()
            .flatten()
            .sorted()
        {
            let binding = &facts.bindings[id];
            let Some(annotation) = binding
                .annotation
                .filter(|_| binding.route == BindingRoute::Direct)
            else {
                continue;
            };
            match facts.last_word(annotation).as_deref() {
                Some("ClassVar") => continue,
                Some("KW_ONLY") => {
                    is_keyword_only = true;
                    continue;
                }
                _ => {}
            }
            let options = match binding.source {
                Source::Assigned(value) => Some(value)
                    .filter(|&value| facts.last_word(value).is_some_and(|word| word == "field")),
                _ => None,
            };
            let flag = |word| facts.flag(options?, word);
            let has_default = match options {
                Some(call) => facts
                    .keyword(call, "default")
                    .or(facts.keyword(call, "default_factory"))
                    .is_some(),
                // A default may also be an attribute of a base.
                None => {
                    binding.source != Source::Annotated
                        || self.has_inherited_value(class, binding.word)
                }
            };
            let slot = Slot {
                word: binding.word,
                binding: class.with(id),
                kind: if flag("kw_only").unwrap_or(is_keyword_only) {
                    ParameterKind::KeywordOnly
                } else {
                    ParameterKind::Ordinary
                },
                is_required: !has_default,
            };
            fields.push((
                binding.word,
                Some(slot).filter(|_| flag("init") != Some(false)),
            ));
        }
        fields
    }

    fn has_inherited_value(&self, class: Ref, word: Interned) -> bool {
        let inherited = self.member_bindings(class, 1, word).into_iter();
        inherited
            .map(|one| self.binding(one))
            .any(|one| one.route == BindingRoute::Direct && one.source != Source::Annotated)
    }

    /// The parameters that the keyword of an argument may name.
    pub fn keyword_targets(&self, call: Ref, word: Interned) -> Vec<Target> {
        let Expr::Call(callee, _) = *self.expression(call) else {
            return Vec::new();
        };
        let callees = self.value(call.with(callee));
        let signatures = callees
            .iter()
            .filter_map(|callee| self.signatures(callee))
            .flatten();
        let slots = signatures.filter_map(|signature| signature.keyword(word).copied());
        slots
            .map(|slot| Target::Binding(slot.binding))
            .unique()
            .collect()
    }

    /// What is wrong with the arguments of a call, in words that follow the callee's name.
    pub fn misfit(&self, signature: &Signature, call: Ref) -> Option<String> {
        let arguments = self.facts(call).arguments(call.id);
        let count = |passing| {
            arguments
                .iter()
                .filter(|one| one.passing == passing)
                .count()
        };
        let (plain, most) = (count(Passing::Position), signature.positional().count());
        if plain > most && !signature.has(ParameterKind::Positions) {
            let noun = if most == 1 { "argument" } else { "arguments" };
            return Some(format!(
                "takes at most {most} positional {noun}, and is given {plain}"
            ));
        }
        let is_given = |slot: &Slot| {
            signature
                .positional()
                .take(plain)
                .any(|one| one.word == slot.word)
        };
        for argument in arguments {
            let Passing::Keyword(word) = argument.passing else {
                continue;
            };
            match signature.keyword(word) {
                Some(slot) if is_given(slot) => return Some(format!("is given '{word}' twice")),
                None if signature.has(ParameterKind::Keywords) => {}
                None if signature.positional().any(|slot| slot.word == word) => {
                    return Some(format!("takes '{word}' only by position"));
                }
                None => return Some(format!("has no parameter '{word}'")),
                Some(_) => {}
            }
        }
        let may_be_given = |slot: &Slot| {
            let by_word = count(Passing::Keywords) + count(Passing::Keyword(slot.word)) > 0;
            is_given(slot)
                || (slot.kind.takes_keyword() && by_word)
                || (slot.kind.takes_position() && count(Passing::Positions) > 0)
        };
        let lacking = signature
            .slots
            .iter()
            .filter(|slot| slot.is_required && !may_be_given(slot));
        let lacking = lacking.map(|slot| format!("'{}'", slot.word)).join(", ");
        (!lacking.is_empty()).then(|| format!("is not given {lacking}"))
    }
}
