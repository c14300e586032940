//! Which of the dropped classes are no longer those of their sources.
//!
//! Times and contents (`evidence`) tell which sources have changed, and `lingering` finds the classes whose sources are
//! gone. What depends on either is found once the changes are compiled, and only if they show from outside.

mod evidence;
pub(crate) mod generated;
mod lingering;
mod pairing;

use std::collections::BTreeMap;

use jarlab_program::bytecode::ClassDefinition;
use jarlab_program::names::outermost;
use jarlab_program::names::{has_extension, last_name};
use jarlab_program::{Program, Role, StoredFile};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::replacing::Replacement;
use crate::source_file::SourceFile;
use crate::{CompiledClass, Declarations, Layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Freshness {
    Fresh,
    /// The source's classes are current, but do not tell Lombok's members from its own. It is compiled if it can be.
    Unmarked,
    /// Nothing tells whether the source's classes are current, so it is compiled if it can be.
    Doubtful,
    /// The source was doubtful and cannot be compiled here, so its classes stand.
    Unchecked,
    /// The source's classes do not count, whether or not it compiles.
    Outdated,
}

/// A class among the input, of the application or of the tests.
#[derive(Clone)]
pub(crate) struct OldClass {
    /// The class's name, with slashes.
    pub name: String,
    pub file: StoredFile,
    pub role: Role,
    /// The folder in which the class's package starts.
    pub root: String,
}

impl OldClass {
    fn definition(&self) -> Option<ClassDefinition> {
        self.file.class_definition()
    }

    /// What a source calls its outermost class.
    fn simple_name(&self) -> &str {
        last_name(outermost(&self.name))
    }
}

/// A source with the classes that were made of it, of which there is at least one.
pub(crate) struct BuiltSource {
    pub source: SourceFile,
    pub classes: Vec<OldClass>,
    pub freshness: Freshness,
    file: StoredFile,
}

impl BuiltSource {
    pub fn is_test(&self) -> bool {
        self.classes[0].role == Role::Tests
    }

    pub fn root(&self) -> &str {
        &self.classes[0].root
    }

    pub fn is_to_be_compiled(&self) -> bool {
        matches!(
            self.freshness,
            Freshness::Unmarked | Freshness::Doubtful | Freshness::Outdated
        )
    }

    /// Why compiling the source here would not give the classes that its own build gives.
    pub fn obstacle(&self) -> Option<&'static str> {
        (!has_extension(&self.source.place, &["java"])).then_some("only Java is compiled here")
    }

    /// Says whether that is news.
    fn suspect(&mut self, freshness: Freshness) -> bool {
        let was_to_be_compiled = self.is_to_be_compiled();
        let before = self.freshness;
        self.freshness = before.max(match freshness {
            Freshness::Doubtful if self.obstacle().is_some() => Freshness::Unchecked,
            freshness => freshness,
        });
        self.is_to_be_compiled() != was_to_be_compiled
    }
}

#[derive(Default)]
pub(crate) struct Staleness {
    pub sources: Vec<BuiltSource>,
    /// Classes whose sources were deleted, renamed or moved.
    pub lingering: Vec<OldClass>,
}

impl Staleness {
    pub fn of(program: &Program, layout: &Layout, replacements: &[Replacement]) -> Staleness {
        let pairing = pairing::pair(program, replacements);
        let lingering = lingering::find(&pairing, layout);
        let mut sources = pairing.built;
        evidence::judge(&mut sources, &program.timeline());
        let changed = replacements.iter().filter(|it| it.is_changed);
        let changed: FxHashSet<_> = changed.map(|it| &it.source.place).collect();
        for built in sources.iter_mut().filter(|it| {
            changed.contains(&it.source.place) || program.is_overlaid(&it.source.place)
        }) {
            built.suspect(Freshness::Outdated);
        }
        generated::suspect_unmarked(&mut sources);
        Staleness { sources, lingering }
    }

    pub fn to_be_compiled(&self) -> impl Iterator<Item = &BuiltSource> {
        self.sources.iter().filter(|it| it.is_to_be_compiled())
    }

    pub fn with(&self, freshness: Freshness) -> impl Iterator<Item = &BuiltSource> {
        self.sources
            .iter()
            .filter(move |it| it.freshness == freshness)
    }

    /// The classes that nothing is compiled against, and that a build which succeeds removes.
    pub fn obsolete_classes(&self) -> impl Iterator<Item = &OldClass> {
        self.to_be_compiled()
            .flat_map(|it| &it.classes)
            .chain(&self.lingering)
    }

    /// Lets the classes of some doubtful sources stand. Says whether there were any.
    pub fn leave_unchecked(&mut self, is_chosen: impl Fn(&BuiltSource) -> bool) -> bool {
        let doubtful = self
            .sources
            .iter_mut()
            .filter(|it| it.freshness == Freshness::Doubtful && is_chosen(it));
        doubtful
            .map(|it| it.freshness = Freshness::Unchecked)
            .count()
            > 0
    }

    /// Suspects whatever may depend on a declaration that `compiled` has changed or lost. Says whether that adds any source.
    /// Without `with_tests`, the tests are not among the compiled.
    pub fn spread<'a>(
        &mut self,
        compiled: impl Iterator<Item = &'a CompiledClass>,
        with_tests: bool,
    ) -> bool {
        let mut declared = FxHashMap::<&str, Declarations>::default();
        for class in compiled {
            if let Ok(definition) = ClassDefinition::parse(&class.bytes) {
                declared
                    .entry(outermost(&class.name))
                    .or_default()
                    .add(&definition);
            }
        }
        let mut causes = BTreeMap::<Freshness, Vec<String>>::new();
        for built in self
            .to_be_compiled()
            .filter(|it| with_tests || !it.is_test())
        {
            let mut earlier = FxHashMap::<&str, Declarations>::default();
            for class in &built.classes {
                if let Some(definition) = class.definition() {
                    earlier
                        .entry(outermost(&class.name))
                        .or_default()
                        .add(&definition);
                }
            }
            earlier
                .retain(|name, earlier| !declared.get(name).is_some_and(|it| it.extends(earlier)));
            let names = earlier.into_keys().map(|it| last_name(it).to_owned());
            causes.entry(built.freshness).or_default().extend(names);
        }
        let gone = self.lingering.iter().map(|it| it.simple_name().to_owned());
        causes.entry(Freshness::Outdated).or_default().extend(gone);
        causes.retain(|_, names| !names.is_empty());
        let mut has_grown = false;
        for (freshness, names) in causes {
            for index in self.users_of(names) {
                has_grown |= self.sources[index].suspect(freshness);
            }
        }
        has_grown
    }

    /// The sources that name one of these classes, however indirectly: a member can be inherited, or reached through a result.
    fn users_of(&self, mut names: Vec<String>) -> Vec<usize> {
        let mut mentions = FxHashMap::<String, Vec<usize>>::default();
        for (index, built) in self.sources.iter().enumerate() {
            for word in built.source.words() {
                mentions.entry(word).or_default().push(index);
            }
        }
        let mut users = FxHashSet::default();
        while let Some(name) = names.pop() {
            for index in mentions.remove(&name).unwrap_or_default() {
                if users.insert(index) {
                    names.extend(
                        self.sources[index]
                            .classes
                            .iter()
                            .map(|it| it.simple_name().to_owned()),
                    );
                }
            }
        }
        users.into_iter().collect()
    }
}
