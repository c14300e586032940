//! What a new class may extend, implement and override (JVM specification, section 5.3.5), with HotSpot's errors.

use jarlab_program::bytecode::{MemberDefinition, flags};

use super::access::{Refusal, illegal_access};
use crate::Vm;
use crate::classes::{Class, ClassId};
use crate::flow::{Flow, incompatible};

const JAVA_17: u16 = 61;

impl Vm {
    pub(crate) fn check_supertypes(&mut self, class: ClassId) -> Flow<()> {
        let class = self.classes[class].clone();
        if self.is_trusted(&class) {
            return Ok(());
        }
        for &supertype in class.superclass.iter().chain(&class.interfaces) {
            let supertype = self.classes[supertype].clone();
            self.check_permission(&class, &supertype)?;
            self.check_supertype_access(&class, &supertype)?;
        }
        self.check_overriding(&class)
    }

    fn check_permission(&self, class: &Class, supertype: &Class) -> Flow<()> {
        let definition = &supertype.definition;
        let permitted = definition.classes_in(&definition.attributes, "PermittedSubclasses");
        if permitted.is_empty() || definition.major_version < JAVA_17 {
            return Ok(());
        }
        let (own, sealed) = (class.dotted_name(), supertype.dotted_name());
        let failed = |check: &str, sort: &str, names: [&str; 2]| {
            let place = |nth: usize, class: &Class| {
                let (name, loader) = (names[nth], self.describe_loader(class));
                match check {
                    "module" => format!("module '{name}' with loader {loader}"),
                    _ => format!("package '{name}' with classloader {loader}"),
                }
            };
            format!(
                "Failed same {check} check: {sort} {own} is in {}, and sealed class {sealed} is in {}",
                place(0, class),
                place(1, supertype)
            )
        };
        let modules = [class, supertype].map(|it| self.module_id(it));
        Err(incompatible(match () {
            _ if modules[0] != modules[1] => {
                let names = modules
                    .each_ref()
                    .map(|it| it.name.as_deref().unwrap_or("unnamed module"));
                failed("module", "subclass", names)
            }
            _ if !class.definition.has(flags::PUBLIC) && !class.shares_package_with(supertype) => {
                let names = [class, supertype].map(|it| {
                    if it.package().is_empty() {
                        "unnamed"
                    } else {
                        it.package()
                    }
                });
                failed("package", "non-public subclass", names)
            }
            _ if class.hidden || !permitted.contains(&class.name) => format!(
                "Failed listed permitted subclass check: class {own} is not a permitted subclass of {sealed}"
            ),
            _ => return Ok(()),
        }))
    }

    fn check_supertype_access(&mut self, class: &Class, supertype: &Class) -> Flow<()> {
        let Err(refusal) = self.class_access(class, supertype) else {
            return Ok(());
        };
        let (role, check) = match () {
            _ if supertype.is_interface() => ("superinterface", "superinterface"),
            _ if supertype.definition.has(flags::ABSTRACT) => {
                ("abstract superclass", "superclass access")
            }
            _ => ("superclass", "superclass access"),
        };
        Err(illegal_access(match refusal {
            Refusal::ByModule(reason) => format!("{check} check failed: {reason}"),
            Refusal::NotPublic => format!(
                "class {} cannot access its {role} {} ({})",
                class.dotted_name(),
                supertype.dotted_name(),
                self.describe_places(class, supertype)
            ),
        }))
    }

    fn check_overriding(&self, class: &Class) -> Flow<()> {
        let is_virtual = |it: &&MemberDefinition| !it.has(flags::PRIVATE | flags::STATIC);
        let own = || class.definition.methods.iter().filter(is_virtual);
        for ancestor in self.classes.lineage(class.id).skip(1) {
            let finals = ancestor
                .definition
                .methods
                .iter()
                .filter(|it| it.has(flags::FINAL));
            for method in finals.filter(is_virtual) {
                if own().any(|it| it.is(&method.name, &method.descriptor))
                    && self.may_use(class, ancestor.id, ancestor, method)
                {
                    return Err(incompatible(format!(
                        "class {} overrides final method {}.{}{}",
                        class.dotted_name(),
                        ancestor.dotted_name(),
                        method.name,
                        method.descriptor
                    )));
                }
            }
        }
        Ok(())
    }
}
