//! Gives a class other code, as a Java agent may (JVM Tool Interface, `RedefineClasses`).
//!
//! A version is a copy of its class with another definition, and methods of its own. Objects, reflection and links go
//! on naming the class itself, whose methods [hand over](crate::code) to those of the version in force.

use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::{ClassDefinition, MemberDefinition, Name, Type, flags};

use super::{Class, ClassId, MethodId};
use crate::Vm;
use crate::flow::{Flow, Trap, out_of_memory, raise};
use crate::probes::Provenance;

/// The version of a class whose constants are a mutant's. No version has a higher number.
pub(crate) const DETOUR_VERSION: u16 = (1 << 13) - 1;

/// The flags of Java's own. Tools add `ACC_SUPER` and drop unknown ones as they like.
const COMPARED_FLAGS: u16 = 0x7FFF & !flags::SUPER;

impl Class {
    pub fn is_modifiable(&self) -> bool {
        self.value_type == Type::Reference && self.element.is_none() && !self.hidden
    }
}

impl Vm {
    /// Redefines all of the classes, or none.
    pub(crate) fn redefine(&mut self, classes: Vec<(Rc<Class>, Bytes)>) -> Flow<()> {
        let (mut versions, mut successions) = (Vec::new(), Vec::new());
        for (class, file) in classes {
            let version = self.version_of(&class, file)?;
            for (index, method) in version.definition.methods.iter().enumerate() {
                let mut own = class.definition.methods.iter();
                let own = own.position(|it| it.is(&method.name, &method.descriptor));
                let own = own.map_or(MethodId::default(), |it| class.method(it));
                successions.extend(self.succession(own, version.method(index))?);
            }
            versions.push(version);
        }
        self.hand_over(&successions);
        self.state.agents.versions.extend(versions);
        Ok(())
    }

    /// Versions outlive a rollback as classes do, with their translated and compiled code.
    fn version_of(&mut self, class: &Class, file: Bytes) -> Flow<Rc<Class>> {
        let definition = self.parse_once(&file)?;
        let known = self.classes.versions.entry(class.id).or_default();
        if let Some(version) = known.iter().find(|it| it.file == file) {
            return Ok(version.clone());
        }
        let version = known.len() as u16 + 1;
        if version == DETOUR_VERSION {
            return Err(out_of_memory("Metaspace"));
        }
        check_same_shape(&class.definition, &definition)?;
        let probes = class.probes.as_ref();
        let version = Rc::new(Class {
            probes: probes.and_then(|_| self.probes_of(&definition, &file, Provenance::Agent)),
            first_method: self.classes.owners.len() as u32,
            version,
            definition,
            file,
            ..class.clone()
        });
        self.classes.add_methods(&version);
        let known = self.classes.versions.entry(class.id).or_default();
        known.push(version.clone());
        Ok(version)
    }

    /// The classes that the guest has defined, and those of the library whose `Class` it has needed.
    pub(crate) fn classes_with_mirrors(&self) -> Vec<ClassId> {
        let mut classes: Vec<_> = self.classes.iter().collect();
        classes.retain(|it| it.value_type == Type::Reference && self.has_mirror(it));
        // Ids follow the order in which the machine met them, over all its runs.
        classes.sort_by_key(|it| (self.serial(it), &it.name));
        classes.into_iter().map(|it| it.id).collect()
    }
}

fn check_same_shape(old: &ClassDefinition, new: &ClassDefinition) -> Flow<()> {
    let shape = |it: &MemberDefinition| (it.name.clone(), it.descriptor.clone(), it.flags & 0x7FFF);
    let methods = |class: &ClassDefinition| {
        let mut methods: Vec<(Name, Name, u16)> = class.methods.iter().map(shape).collect();
        methods.sort();
        methods
    };
    if new.name != old.name {
        return Err(raise("java/lang/NoClassDefFoundError", &*old.name));
    }
    let change = if (&new.superclass, &new.interfaces) != (&old.superclass, &old.interfaces) {
        "change superclass or interfaces"
    } else if (new.flags ^ old.flags) & COMPARED_FLAGS != 0 {
        "change the class modifiers"
    } else if !(new.fields.iter().map(shape)).eq(old.fields.iter().map(shape)) {
        "change the schema (add/remove fields)"
    } else {
        let (before, after) = (methods(old), methods(new));
        let lacks_one = |these: &[(Name, Name, u16)], of: &ClassDefinition| {
            let mut wanted = of.methods.iter();
            wanted.any(|it| !these.iter().any(|own| it.is(&own.0, &own.1)))
        };
        match before == after {
            true => return Ok(()),
            false if lacks_one(&before, new) => "add a method",
            false if lacks_one(&after, old) => "delete a method",
            false => "change method modifiers",
        }
    };
    Err(refusal(change))
}

fn refusal(change: &str) -> Trap {
    raise(
        "java/lang/UnsupportedOperationException",
        format!("class redefinition failed: attempted to {change}"),
    )
}
