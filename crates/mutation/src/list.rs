//! The mutants as plain data, for front ends. The same files and settings give the same list in every worker.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Doubt, Exemption, Family, Operator};

/// An index of [`MutantList::mutants`]. Only [`Mutant::id`] outlives a change to the files or the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MutantId(pub u32);

/// Which mutants to make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MutantSettings {
    pub operators: Vec<Operator>,
    /// Swaps every member that a class declares, and not only its private ones.
    pub all_members: bool,
    /// Packages, classes or patterns of the classes to mutate. With none, all of the application.
    pub targets: Vec<String>,
    pub excluded_targets: Vec<String>,
    /// Leaves the [noise](crate::Noise) out of the score.
    pub ignores_noise: bool,
}

impl Default for MutantSettings {
    fn default() -> MutantSettings {
        MutantSettings {
            operators: Operator::ALL.into(),
            all_members: false,
            targets: Vec::new(),
            excluded_targets: Vec::new(),
            ignores_noise: true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MutatedClass {
    /// With dots.
    pub name: String,
    pub source_file: Option<String>,
    /// The mutants that are written in this class: indexes of [`MutantList::mutants`]. The range may be empty.
    pub mutants: Range<u32>,
    /// Each of its methods with each other one that calls it, both by their first locations. Sorted.
    pub calls: Vec<[u32; 2]>,
    /// For a local or anonymous class: the class with dots, the name and the descriptor of the method that declares it.
    pub declared_in: Option<[String; 3]>,
}

/// Code that a class tends to have many times over, and that one test can check all at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Idiom {
    /// A method that only returns a field or a constant.
    Getter,
    /// `return this`, or the return of a call on `this` that gives the same type.
    Chaining,
}

/// One place in the source, which may have several copies in the class file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// An index of [`MutantList::classes`].
    pub class: u32,
    /// The name of the method in which it is written. For a lambda's body, that of the method around it.
    pub method: String,
    pub descriptor: String,
    /// For a lambda's body, the name of the method that the compiler made of it.
    pub lambda: Option<String>,
    /// `None` if the class was compiled without lines.
    pub line: Option<u16>,
    /// The offset of the first copy, in that method's code. For a lambda's body, of where the lambda is made.
    pub offset: u16,
    /// For a member swap, the member's bare name. Otherwise a few words or signs.
    pub original: String,
    /// Whether it is in `toString`, `hashCode` or `main` or a helper of theirs, in the arguments or the message of an exception, or in deprecated or generated code. Its survivors come last.
    pub is_minor: bool,
    /// Whether its method has a write, or a call that may be more than a query, that no mutant removes or redirects.
    pub has_unmutated_effects: bool,
    /// Whether its method is private, or less visible than others of its class. No constructor counts.
    pub is_in_helper: bool,
    pub idiom: Option<Idiom>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mutant {
    /// The id stays the same for as long as its method's code does, whatever the compiler or the rest of the class.
    pub id: String,
    pub operator: Operator,
    /// An index of [`MutantList::locations`].
    pub location: u32,
    pub replacement: String,
    pub exemption: Option<Exemption>,
    pub doubt: Option<Doubt>,
    /// The first mutant of the list that gives the same code, if that is another.
    pub duplicate_of: Option<MutantId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MutantList {
    /// Every class that the settings take, sorted by name.
    pub classes: Vec<MutatedClass>,
    pub locations: Vec<Location>,
    /// By class, and then in the order of the source. Those of one location are neighbours.
    pub mutants: Vec<Mutant>,
    /// What the user should know of the list as a whole.
    pub notes: Vec<String>,
}

impl MutantList {
    pub fn ids(&self) -> impl Iterator<Item = MutantId> + use<> {
        (0..self.mutants.len() as u32).map(MutantId)
    }

    pub fn mutant(&self, id: MutantId) -> &Mutant {
        &self.mutants[id.0 as usize]
    }

    pub fn location(&self, id: MutantId) -> &Location {
        &self.locations[self.mutant(id).location as usize]
    }

    /// The other mutants that give the same code.
    pub fn duplicates(&self, id: MutantId) -> impl Iterator<Item = MutantId> {
        let first = |id| self.mutant(id).duplicate_of.unwrap_or(id);
        let neighbours = self.class(id).mutants.clone().map(MutantId);
        neighbours.filter(move |&it| it != id && first(it) == first(id))
    }

    pub fn family(&self, id: MutantId) -> Family {
        self.mutant(id).operator.family()
    }

    pub fn class(&self, id: MutantId) -> &MutatedClass {
        &self.classes[self.location(id).class as usize]
    }
}
