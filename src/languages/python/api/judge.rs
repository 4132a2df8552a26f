//! Compares what two releases offer, name by name.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::library::{Library, Offers};
use super::parameters;
use crate::languages::public_api::Renames;
use crate::languages::python::describe::signature;
use crate::languages::python::flaws::abstract_methods;
use crate::languages::python::known::Decorator;
use crate::languages::python::modules::Module;
use crate::languages::python::resolve::{Ancestor, Ref, Signature, Type};
use crate::languages::python::symbols;
use crate::languages::python::syntax::{MODULE_SCOPE, Source};
use crate::model::{ApiChange, ApiVersion, Class, Interned, Kind, Name, Reason, Side, Sides};

struct Judge<'j> {
    libraries: Sides<&'j Library<'j>>,
    renames: &'j Renames<'j>,
    /// A definition may be offered under several names, and is told of once in each class of entry.
    told: FxHashSet<(Sides<Option<Ref>>, Option<Class>)>,
    entries: Vec<ApiChange>,
}

pub fn changes<'j>(libraries: Sides<&'j Library<'j>>, renames: &'j Renames<'j>) -> Vec<ApiChange> {
    let mut judge = Judge {
        libraries,
        renames,
        told: FxHashSet::default(),
        entries: Vec::new(),
    };
    let names = libraries
        .old
        .modules
        .keys()
        .chain(libraries.new.modules.keys())
        .unique();
    // The shortest way to a definition is the one that users write.
    for name in names.sorted_by_key(|name| name.owners().len()) {
        match libraries.map(|library| library.modules.get(name)) {
            Sides {
                old: Some((_, old)),
                new: Some((module, new)),
            } => judge.module(name, *module, Sides::new(old, new)),
            only => judge.lone_module(name, only.latest_side()),
        }
    }
    judge.entries
}

fn within(owner: &Name, word: &str) -> Name {
    symbols::dotted(&[owner.parts(), vec![word]].concat())
}

impl Judge<'_> {
    fn lone_module(&mut self, name: &Name, side: Side) {
        let library = self.libraries[side];
        let (module, offers) = &library.modules[name];
        let Some(file) = module.file else { return };
        let version = ApiVersion {
            site: library.resolver.sources.site(file, 0),
            signature: Interned::default(),
        };
        let (class, words) =
            Sides::new((Class::Breaking, "removed"), (Class::Added, "added"))[side];
        self.entries.push(ApiChange {
            reasons: vec![Reason::new(words)],
            members: offers.keys().map(|word| format!("{name}.{word}")).collect(),
            ..ApiChange::new(
                name.clone(),
                Some(Kind::Namespace),
                class,
                Sides::only(side, version),
            )
        });
    }

    fn module(&mut self, name: &Name, module: Module, offers: Sides<&Offers>) {
        for (&word, old) in offers.old {
            let path = within(name, &word);
            match offers.new.get(&word) {
                Some(new) => self.kept(&path, Sides::new(old, new)),
                None => self.no_longer_offered(&path, old, module, word),
            }
        }
        for (word, new) in offers
            .new
            .iter()
            .filter(|(word, _)| !offers.old.contains_key(word))
        {
            self.added(&within(name, word), new);
        }
    }

    fn no_longer_offered(&mut self, path: &Name, old: &[Ref], module: Module, word: Interned) {
        let library = self.libraries.new;
        let Some(facts) = module.file.map(|file| library.resolver.sources.facts(file)) else {
            return;
        };
        let is_served = !facts.named(MODULE_SCOPE, "__getattr__".into()).is_empty()
            && facts.strings.contains(&word);
        let new = library.bindings(module, word);
        let only_old = Sides::only(Side::Old, old);
        let is_gone = library.resolver.module_member(module, word).is_err();
        if is_gone && is_served {
            self.tell(
                path,
                only_old,
                Class::Deprecated,
                vec![Reason::new("left to the module's __getattr__")],
            );
        } else if is_gone {
            self.removed(path, old);
        } else if !facts.exports.allows(word) {
            self.tell(
                path,
                only_old,
                Class::Breaking,
                vec![Reason::new("no longer in __all__")],
            );
        } else if !new.is_empty() {
            // It has moved, and its old module imports it.
            self.kept(path, Sides::new(old, &new));
        }
    }

    fn removed(&mut self, path: &Name, old: &[Ref]) {
        let name = symbols::name(self.libraries.old.resolver.sources, old[0]);
        let offers = |library: &Library, module: &Name| {
            let offers = library.modules.get(module);
            offers.is_some_and(|(_, offers)| offers.contains_key(&Interned::new(path.word())))
        };
        let is_top_level = self.libraries.old.resolver.binding(old[0]).scope == MODULE_SCOPE;
        let mut homes = self
            .libraries
            .new
            .modules
            .keys()
            .filter(|module| is_top_level && offers(self.libraries.new, module));
        let still = homes.clone().find(|module| ***module == *name.owner());
        let moved = homes.find(|module| !offers(self.libraries.old, module));
        let reason = match (still, moved, self.renames.get(&*name)) {
            (Some(_), ..) => Reason::about("no longer exported here, but still", &name),
            (_, Some(module), _) => Reason::about("moved to", module),
            (_, _, Some(new)) => Reason::about("renamed to", new),
            _ => Reason::new("removed"),
        };
        self.tell(
            path,
            Sides::only(Side::Old, old),
            Class::Breaking,
            vec![reason],
        );
    }

    fn member_removed(&mut self, path: &Name, old: &[Ref], class: Ref) {
        let ancestry = self.libraries.new.resolver.ancestry(class);
        if !ancestry.iter().any(Ancestor::is_unknown) {
            return self.removed(path, old);
        }
        // It may have been an override, which is no reason to stop a release.
        let reason = Reason::new("removed, unless a base that is not known has it");
        self.tell(
            path,
            Sides::only(Side::Old, old),
            Class::Compatible,
            vec![reason],
        );
    }

    fn added(&mut self, path: &Name, new: &[Ref]) {
        self.tell(
            path,
            Sides::only(Side::New, new),
            Class::Added,
            vec![Reason::new("added")],
        );
    }

    /// Tells of a name that one side lacks, unless that was done under another of its names.
    fn tell(
        &mut self,
        path: &Name,
        bindings: Sides<Option<&[Ref]>>,
        class: Class,
        reasons: Vec<Reason>,
    ) {
        if !self
            .told
            .insert((bindings.map(|all| all?.last().copied()), Some(class)))
        {
            return;
        }
        let side = bindings.latest_side();
        let mut entry = self.entry(path, bindings, class, reasons);
        if let Some(Type::Class(class)) = self.libraries[side].definition(bindings.latest()) {
            let members = self.libraries[side].members(class, path).into_iter();
            let own = members.filter(|(_, bindings)| !self.is_inherited(side, class, bindings[0]));
            entry.members = own.map(|(word, _)| format!("{path}.{word}")).collect();
        }
        self.entries.push(entry);
    }

    fn entry(
        &self,
        path: &Name,
        bindings: Sides<Option<&[Ref]>>,
        class: Class,
        reasons: Vec<Reason>,
    ) -> ApiChange {
        let main = |side: Side| {
            let (all, resolver) = (bindings[side]?, &self.libraries[side].resolver);
            let is_setter = |one| resolver.binds_decorated(one, Decorator::Setter);
            all.iter()
                .copied()
                .rfind(|&one| resolver.binding(one).declares && !is_setter(one))
                .or(all.first().copied())
        };
        let mains = Sides::from_fn(main);
        let versions = Sides::from_fn(|side| {
            let (binding, resolver) = (mains[side]?, &self.libraries[side].resolver);
            Some(ApiVersion {
                site: resolver
                    .sources
                    .site(binding.file, resolver.binding(binding).at),
                signature: Interned::new(&signature(resolver, binding)),
            })
        });
        let kind = symbols::kind(
            &self.libraries[mains.latest_side()].resolver,
            *mains.latest(),
        );
        ApiChange {
            reasons,
            ..ApiChange::new(path.clone(), Some(kind), class, versions)
        }
    }

    /// For a name that both releases have.
    fn kept(&mut self, path: &Name, bindings: Sides<&[Ref]>) {
        if !self
            .told
            .insert((bindings.map(|all| all.last().copied()), None))
        {
            return;
        }
        let definitions = Sides::from_fn(|side| self.libraries[side].definition(bindings[side]));
        let mut changes = match (&definitions.old, &definitions.new) {
            (&Some(Type::Class(old)), &Some(Type::Class(new))) => {
                self.class(path, Sides::new(old, new))
            }
            (&Some(Type::Function(old, _)), &Some(Type::Function(new, _))) => {
                self.function(Sides::new(old, new))
            }
            _ => self
                .change_of_kind(bindings, definitions.as_ref().map(Option::as_ref))
                .into_iter()
                .collect(),
        };
        let notes = Sides::from_fn(|side| self.deprecation(side, bindings[side]));
        let note = notes.new.filter(|_| notes.old.is_none());
        changes.extend(note.map(|_| (Class::Deprecated, Reason::new("deprecated"))));
        self.tell_changes(path, bindings, changes, note);
    }

    fn tell_changes(
        &mut self,
        path: &Name,
        bindings: Sides<&[Ref]>,
        changes: Vec<(Class, Reason)>,
        note: Option<&str>,
    ) {
        let Some(worst) = changes.iter().map(|(class, _)| *class).min() else {
            return;
        };
        let reasons = changes
            .into_iter()
            .filter(|(class, _)| *class == worst)
            .map(|(_, reason)| reason);
        self.entries.push(ApiChange {
            note: note.filter(|note| !note.is_empty()).map(str::to_owned),
            ..self.entry(path, bindings.map(Some), worst, reasons.collect())
        });
    }

    fn deprecation<'b>(&self, side: Side, bindings: &[Ref]) -> Option<&'b str>
    where
        Self: 'b,
    {
        let resolver = &self.libraries[side].resolver;
        let of = |binding: Ref| match resolver.binding(binding).source {
            Source::Function(id) => resolver.function(binding.with(id)).deprecation.as_deref(),
            Source::Class(id) => resolver.class(binding.with(id)).deprecation.as_deref(),
            _ => None,
        };
        bindings.iter().find_map(|&binding| of(binding))
    }

    /// Data may be anything, so only a `def` or a `class` on the other side tells.
    fn change_of_kind(
        &self,
        bindings: Sides<&[Ref]>,
        definitions: Sides<Option<&Type>>,
    ) -> Option<(Class, Reason)> {
        let is_decorated = |side: Side, decorator| {
            let resolver = &self.libraries[side].resolver;
            bindings[side]
                .iter()
                .any(|&one| resolver.binds_decorated(one, decorator))
        };
        let is_property = Sides::from_fn(|side| is_decorated(side, Decorator::Property));
        let is_writable =
            Sides::from_fn(|side| !is_property[side] || is_decorated(side, Decorator::Setter));
        let words = match (definitions.old, definitions.new) {
            (Some(Type::Class(_)), Some(_)) => "is no class any more",
            (Some(Type::Function(..)), None) if is_property.new => "became a property",
            (None, Some(Type::Function(..))) if is_property.old => "became a method",
            (None, None) if is_property.old && is_writable.old && !is_writable.new => {
                "became read-only"
            }
            _ => return None,
        };
        Some((Class::Breaking, Reason::new(words)))
    }

    fn function(&self, functions: Sides<Ref>) -> Vec<(Class, Reason)> {
        let resolvers = self.libraries.map(|library| &library.resolver);
        let signatures = Sides::from_fn(|side| resolvers[side].bound_signature(functions[side]));
        let mut changes = parameters::changes(resolvers, signatures.as_ref());
        let is_async = Sides::from_fn(|side| resolvers[side].function(functions[side]).is_async);
        if is_async.old != is_async.new {
            let words = if is_async.new {
                "became async"
            } else {
                "is async no more"
            };
            changes.push((Class::Breaking, Reason::new(words)));
        }
        changes
    }

    /// Tells of its members, and returns what changed about the class itself.
    fn class(&mut self, path: &Name, classes: Sides<Ref>) -> Vec<(Class, Reason)> {
        self.constructor(path, classes);
        let members = Sides::from_fn(|side| self.libraries[side].members(classes[side], path));
        for word in members.old.keys().chain(members.new.keys()).unique() {
            let bindings = members.as_ref().map(|members| members.get(word));
            let is_inherited = |side: Side| {
                bindings[side].is_none_or(|all| self.is_inherited(side, classes[side], all[0]))
            };
            match (bindings.old, bindings.new) {
                // Its own class tells of it, or the loss of that base does.
                _ if Side::BOTH.into_iter().all(is_inherited) => {}
                (Some(old), Some(new)) => self.kept(&within(path, word), Sides::new(old, new)),
                (Some(old), None) if !self.is_served(classes.new, *word) => {
                    self.member_removed(&within(path, word), old, classes.new)
                }
                (None, Some(new)) => self.added(&within(path, word), new),
                _ => {}
            }
        }
        let bases = Sides::from_fn(|side| self.public_bases(side, classes[side]));
        let lost = bases.old.iter().filter(|base| !bases.new.contains(base));
        let asked = Sides::from_fn(|side| {
            let methods = abstract_methods(&self.libraries[side].resolver, classes[side]);
            methods.into_iter().map(|(word, _)| word).collect_vec()
        });
        let new = asked.new.iter().filter(|word| !asked.old.contains(word));
        let reasons = lost
            .map(|base| Reason::about("lost base", base))
            .chain(new.map(|word| Reason::about("new abstract method", word)));
        reasons.map(|reason| (Class::Breaking, reason)).collect()
    }

    fn constructor(&mut self, path: &Name, classes: Sides<Ref>) {
        let resolvers = self.libraries.map(|library| &library.resolver);
        let last = |side: Side| -> Option<Signature> {
            resolvers[side].constructors(classes[side])?.pop()
        };
        let (Some(old), Some(new)) = (last(Side::Old), last(Side::New)) else {
            return;
        };
        let owners = Sides::new([old.owner], [new.owner]);
        let is_inherited = |side: Side| self.is_inherited(side, classes[side], owners[side][0]);
        if !Side::BOTH.into_iter().all(is_inherited) {
            let changes = parameters::changes(resolvers, Sides::new(&old, &new));
            self.tell_changes(
                &within(path, "__init__"),
                owners.as_ref().map(|one| &one[..]),
                changes,
                None,
            );
        }
    }

    /// True if a member is that of a public base.
    fn is_inherited(&self, side: Side, class: Ref, member: Ref) -> bool {
        let (library, facts) = (
            self.libraries[side],
            self.libraries[side].resolver.facts(member),
        );
        let home = facts
            .class_of(member.id)
            .filter(|&home| member.with(home) != class);
        home.is_some_and(|home| {
            library
                .offered
                .contains(&member.with(facts.classes[home].binding))
        })
    }

    /// True if a class of the new release gets a member from `__getattr__` or the standard library.
    fn is_served(&self, class: Ref, word: Interned) -> bool {
        let resolver = &self.libraries.new.resolver;
        let gives = |ancestor: &Ancestor| match *ancestor {
            Ancestor::Own(own) => {
                resolver.facts(own).strings.contains(&word) && resolver.defines(own, "__getattr__")
            }
            Ancestor::Standard(_, members) => members.has(&word),
            Ancestor::Unknown(_) => false,
        };
        resolver.ancestry(class).iter().any(gives)
    }

    /// The last parts of their names.
    fn public_bases(&self, side: Side, class: Ref) -> Vec<&str> {
        let (library, resolver) = (self.libraries[side], &self.libraries[side].resolver);
        let word = |ancestor: &Ancestor| match *ancestor {
            Ancestor::Own(own) => {
                let is_known = side == Side::New
                    || library
                        .offered
                        .contains(&own.with(resolver.class(own).binding));
                is_known.then(|| resolver.class_word(own).as_str())
            }
            // Every other exception derives from it.
            Ancestor::Standard(name, _) => name
                .as_str()
                .rsplit('.')
                .next()
                .filter(|word| *word != "Exception"),
            Ancestor::Unknown(base) => Some(resolver.facts(base?).last_word(base?.id)?.as_str()),
        };
        resolver
            .ancestry(class)
            .iter()
            .skip(1)
            .filter_map(word)
            .collect()
    }
}
