//! What each module reads and exports, as the library has told the machine (JVM specification, section 5.3.6).

use jarlab_program::bytecode::{Name, Type};

use super::{Class, LoaderId};
use crate::Vm;
use crate::checkpoint::Named;

/// A loader has one unnamed module, and no two of one name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ModuleId {
    pub loader: LoaderId,
    pub name: Option<Name>,
}

/// The other side of a grant.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Modules {
    All,
    AllUnnamed,
    Only(ModuleId),
}

/// The guest can add these, and never take one back.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Grant {
    Reads(ModuleId, Modules),
    /// An export of a package, whose name has slashes.
    Exports(ModuleId, Name, Modules),
    /// An open or automatic module.
    ExportsEverything(ModuleId),
    /// A module of the JDK, whose own code is not checked.
    InLibrary(ModuleId),
}

impl ModuleId {
    /// The sets that the module belongs to, the widest first.
    fn sets(&self) -> impl Iterator<Item = Modules> {
        let unnamed = self.name.is_none().then_some(Modules::AllUnnamed);
        [
            Some(Modules::All),
            unnamed,
            Some(Modules::Only(self.clone())),
        ]
        .into_iter()
        .flatten()
    }
}

impl Vm {
    /// The module of a class that is no array.
    pub(crate) fn module_id(&self, class: &Class) -> ModuleId {
        let package = match class.value_type {
            Type::Reference => class.package(),
            _ => "java/lang",
        };
        self.module_of_package(class.loader, package)
    }

    pub(crate) fn module_of_package(&self, loader: LoaderId, package: &str) -> ModuleId {
        let module = self.journal.packages.get(&Named(loader, package));
        let name = module.map(|(_, name)| name.clone());
        ModuleId { loader, name }
    }

    pub(crate) fn grant(&mut self, grant: Grant) {
        self.journal.grants.insert(grant, ());
    }

    pub(crate) fn is_in_library(&self, module: &ModuleId) -> bool {
        module.name.is_some()
            && self
                .journal
                .grants
                .contains_key(&Grant::InLibrary(module.clone()))
    }

    /// How many of the journal's grants it takes for one module to read another. `None` if all do not suffice.
    pub(crate) fn grants_to_read(&self, reader: &ModuleId, read: &ModuleId) -> Option<usize> {
        // Only an agent can put classes in the boot loader's unnamed module, for the code that it transforms.
        let is_read_by_all =
            read.loader.is_boot() && read.name.as_deref().is_none_or(|it| it == "java.base");
        match reader.name.is_none() || is_read_by_all {
            true => Some(0),
            false => self.grants_for_any(read.sets().map(|it| Grant::Reads(reader.clone(), it))),
        }
    }

    /// The grants that would export a package.
    pub(crate) fn grants_to_export(
        &self,
        owner: &ModuleId,
        package: &str,
        to: &ModuleId,
    ) -> Option<usize> {
        if owner.name.is_none() {
            return Some(0);
        }
        let package = Name::from(package);
        let exports = to
            .sets()
            .map(|it| Grant::Exports(owner.clone(), package.clone(), it));
        self.grants_for_any(exports.chain([Grant::ExportsEverything(owner.clone())]))
    }

    fn grants_for_any(&self, grants: impl Iterator<Item = Grant>) -> Option<usize> {
        let mut indexes = grants.filter_map(|it| self.journal.grants.get_index_of(&it));
        indexes.next().map(|index| index + 1)
    }
}
