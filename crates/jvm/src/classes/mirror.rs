//! `java.lang.Class` objects. Each is made when the guest first needs it.

use std::rc::Rc;

use jarlab_program::bytecode::{Type, flags};

use super::{Class, ClassId, LoaderId, block};
use crate::Vm;
use crate::checkpoint::Named;
use crate::flow::{Flow, null_pointer};
use crate::memory::{Field, Ref};

const CLASS: &str = "java/lang/Class";
const LOADER: Field<Ref> = Field::new(CLASS, "classLoader");
const MODULE: Field<Ref> = Field::new(CLASS, "module");
const COMPONENT: Field<Ref> = Field::new(CLASS, "componentType");
const MODIFIERS: Field<u16> = Field::new(CLASS, "modifiers");
const PRIMITIVE: Field<bool> = Field::new(CLASS, "primitive");
const DOMAIN: Field<Ref> = Field::new(CLASS, "protectionDomain");
const CLASS_DATA: Field<Ref> = Field::new(CLASS, "classData");
const UNNAMED_MODULE: Field<Ref> = Field::new("java/lang/ClassLoader", "unnamedModule");

/// The flags that a class file can give a class. The rest are not Java's.
const WRITTEN_FLAGS: u16 = 0x7FFF;

impl Class {
    /// The modifiers as in the source: a nested class's own flags lack `private`, `protected` and `static`.
    pub fn modifiers(&self) -> u16 {
        let nesting = self.definition.nesting().filter(|_| !self.hidden);
        nesting.map_or(self.definition.flags, |it| it.flags) & !flags::SUPER & WRITTEN_FLAGS
    }
}

impl Vm {
    pub(crate) fn mirror(&mut self, id: ClassId) -> Flow<Ref> {
        let existing: Ref = self.arena.read(self.classes[id].block + block::MIRROR);
        if !existing.is_null() {
            return Ok(existing);
        }
        let class = self.classes[id].clone();
        let component = class.element.map_or(Ok(Ref::NULL), |it| self.mirror(it))?;
        let host = class.host.map_or(Ok(Ref::NULL), |it| self.mirror(it))?;
        let mirror = self.new_object(self.classes.known.class)?;
        self.arena
            .write(mirror.at(self.classes.known.mirrored_class), id);
        self.arena.write(class.block + block::MIRROR, mirror);
        self.set(mirror, LOADER, self.loader_object(class.loader));
        self.set(mirror, MODULE, self.module_of(&class));
        self.set(mirror, COMPONENT, component);
        self.set(mirror, MODIFIERS, class.modifiers());
        self.set(mirror, PRIMITIVE, class.value_type != Type::Reference);
        self.set(mirror, DOMAIN, self.get(host, DOMAIN));
        Ok(mirror)
    }

    pub(crate) fn has_mirror(&self, class: &Class) -> bool {
        let mirror: Ref = self.arena.read(class.block + block::MIRROR);
        !mirror.is_null()
    }

    /// Makes the mirror for a class that the guest has just defined.
    pub(crate) fn mirror_with(&mut self, id: ClassId, domain: Ref, class_data: Ref) -> Flow<Ref> {
        let mirror = self.mirror(id)?;
        self.set(mirror, DOMAIN, domain);
        self.set(mirror, CLASS_DATA, class_data);
        Ok(mirror)
    }

    /// A `Class[]`.
    pub(crate) fn mirrors(&mut self, classes: &[ClassId]) -> Flow<Ref> {
        let mirrors = classes.iter().map(|&class| self.mirror(class));
        let mirrors = mirrors.collect::<Flow<Vec<_>>>()?;
        self.new_references(CLASS, &mirrors)
    }

    pub(crate) fn mirrored(&self, mirror: Ref) -> Flow<Rc<Class>> {
        match mirror.is_null() {
            true => Err(null_pointer()),
            false => Ok(self.classes[self
                .arena
                .read(mirror.at(self.classes.known.mirrored_class))]
            .clone()),
        }
    }

    /// The class's name as `Class.getName` gives it.
    pub(crate) fn external_name(&self, class: &Class) -> String {
        match class.element.map(|it| &self.classes[it]) {
            Some(element) if element.hidden => format!("[L{};", self.external_name(element)),
            _ if class.hidden => format!("{}/0x{:016x}", class.dotted_name(), self.serial(class)),
            _ => class.dotted_name(),
        }
    }

    /// The class's module, which is null until `java.base` is defined.
    pub(crate) fn module_of(&self, class: &Class) -> Ref {
        if let Some(element) = class.element {
            return self.module_of(&self.classes[element]);
        }
        let package = if class.value_type == Type::Reference {
            class.package()
        } else {
            "java/lang"
        };
        match self.journal.packages.get(&Named(class.loader, package)) {
            Some(&(module, _)) => self.rooted(module),
            None if !class.loader.is_boot() => {
                self.get(self.loader_object(class.loader), UNNAMED_MODULE)
            }
            None => self
                .state
                .boot_unnamed_module
                .map_or(Ref::NULL, |it| self.rooted(it)),
        }
    }

    pub(crate) fn define_module(
        &mut self,
        module: Ref,
        loader: LoaderId,
        name: &str,
        packages: Vec<String>,
    ) -> Flow<()> {
        let (root, is_first) = (
            self.new_root(module, loader)?,
            self.journal.packages.is_empty(),
        );
        for package in packages {
            let key = (loader, package.replace('.', "/").into());
            self.journal
                .packages
                .entry(key)
                .or_insert((root, name.into()));
        }
        if is_first {
            let blocks: Vec<u32> = self.classes.iter().map(|class| class.block).collect();
            for block in blocks {
                let mirror: Ref = self.arena.read(block + block::MIRROR);
                if !mirror.is_null() {
                    self.set(mirror, MODULE, module);
                }
            }
        }
        Ok(())
    }

    /// `A and B are in …`, or `A is in …; B is in …`.
    pub(crate) fn describe_places(&self, one: &Class, other: &Class) -> String {
        let [first, second] = [one, other].map(|it| self.external_name(it));
        match [one, other].map(|it| self.describe_place(it)) {
            [here, there] if here == there => format!("{first} and {second} are in {here}"),
            [here, there] => format!("{first} is in {here}; {second} is in {there}"),
        }
    }

    /// The class's module and loader, as HotSpot words it in messages: `module java.base of loader 'bootstrap'`.
    pub(crate) fn describe_place(&self, class: &Class) -> String {
        const MODULE_NAME: Field<Ref> = Field::new("java/lang/Module", "name");

        let module = self.text(self.get(self.module_of(class), MODULE_NAME));
        let module = module.map_or("unnamed module".to_owned(), |name| format!("module {name}"));
        format!("{module} of loader {}", self.describe_loader(class))
    }

    pub(crate) fn describe_loader(&self, class: &Class) -> String {
        const NAME: Field<Ref> = Field::new("java/lang/ClassLoader", "nameAndId");

        let name = self.text(self.get(self.loader_object(class.loader), NAME));
        name.unwrap_or_else(|_| "'bootstrap'".to_owned())
    }
}
