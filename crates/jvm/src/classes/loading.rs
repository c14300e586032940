//! Finds and defines classes (JVM specification, section 5.3). Only the boot loader is written here.

use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::{ClassDefinition, Name, Type, descriptor, flags};
use jarlab_program::classfile::Damage;
use jarlab_program::classfile::{NEWEST_MAJOR_VERSION, release_of};
use jarlab_program::names::parent_of;

use super::{Class, ClassId, LoaderId, ResolvedClass, block};
use crate::Vm;
use crate::checkpoint::Named;
use crate::flow::{AGENTS, Flow, RUNTIME, Trap, illegal_argument, incompatible, raise};
use crate::library::JAVA_HOME;
use crate::memory::Ref;
use crate::probes::Provenance;

const MAX_DIMENSIONS: usize = 255;

/// What is thrown when there is no such class.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Missing {
    NoClassDefFound,
    ClassNotFound,
}

impl Missing {
    fn trap(self, name: &str) -> Trap {
        match self {
            Missing::NoClassDefFound => raise("java/lang/NoClassDefFoundError", name),
            Missing::ClassNotFound => raise("java/lang/ClassNotFoundException", name),
        }
    }
}

/// A guest's request to define a class.
pub(crate) struct Definition {
    pub loader: LoaderId,
    /// The class's name with slashes, if the guest gave one.
    pub name: Option<String>,
    pub bytes: Bytes,
    pub hidden: bool,
    pub host: Option<ClassId>,
    /// Whether an agent has changed the bytes.
    pub is_transformed: bool,
    /// Whether the bytes came by a ticket.
    pub is_own: bool,
}

impl Vm {
    pub(crate) fn load_first_classes(&mut self) -> Flow<()> {
        let mut known = self.classes.known;
        known.object = self.library_class("java/lang/Object")?;
        known.class = self.library_class("java/lang/Class")?;
        known.string = self.library_class("java/lang/String")?;
        for primitive in Type::PRIMITIVES {
            let flags = flags::PUBLIC | flags::FINAL | flags::ABSTRACT;
            let definition = ClassDefinition {
                name: primitive.keyword().into(),
                flags,
                ..Default::default()
            };
            let resolved_class = ResolvedClass {
                definition: definition.into(),
                primitive: Some(primitive),
                ..Default::default()
            };
            known.primitives[primitive as usize] = self.classes.add(resolved_class)?;
        }
        for (array, element) in known.arrays.iter_mut().zip(known.primitives) {
            *array = self.array_class(element)?;
        }
        let mut offset = |class, name| {
            self.library_class(class)?;
            Flow::Ok(self.classes.offset_of(class, name))
        };
        known.string_value = offset("java/lang/String", "value")?;
        known.string_coder = offset("java/lang/String", "coder")?;
        known.string_hash = offset("java/lang/String", "hash")?;
        known.builder_value = offset("java/lang/AbstractStringBuilder", "value")?;
        known.builder_coder = offset("java/lang/AbstractStringBuilder", "coder")?;
        known.builder_count = offset("java/lang/AbstractStringBuilder", "count")?;
        known.referent = offset("java/lang/ref/Reference", "referent")?;
        known.mirrored_class = self.classes[known.class].private_word;
        self.classes.known = known;
        // Neither has an initialiser, and every other class needs them for its own.
        self.initialize(known.object)?;
        self.initialized_library_class(RUNTIME).map(drop)
    }

    pub(crate) fn library_class(&mut self, name: &str) -> Flow<ClassId> {
        self.load(LoaderId::BOOT, name, Missing::NoClassDefFound)
    }

    pub(crate) fn initialized_library_class(&mut self, name: &str) -> Flow<ClassId> {
        let class = self.library_class(name)?;
        self.initialize(class)?;
        Ok(class)
    }

    /// The class that a name in the constant pool of `from` stands for.
    pub(crate) fn resolve_class(&mut self, from: &Class, name: &str) -> Flow<ClassId> {
        let host = from.host.map(|host| &*self.classes[host]);
        let own = [Some(from), host]
            .into_iter()
            .flatten()
            .find(|it| &*it.name == name)
            .map(|it| it.id);
        own.map_or_else(
            || self.load(from.loader, name, Missing::NoClassDefFound),
            Ok,
        )
    }

    /// Resolves a field descriptor, or `V`.
    pub(crate) fn resolve_type(&mut self, from: &Class, descriptor: &str) -> Flow<ClassId> {
        match Type::of(descriptor) {
            Type::Reference => self.resolve_class(from, descriptor::class_name(descriptor)),
            primitive => Ok(self.classes.known.primitives[primitive as usize]),
        }
    }

    pub(crate) fn load(&mut self, loader: LoaderId, name: &str, missing: Missing) -> Flow<ClassId> {
        if name.starts_with('[') {
            return self.load_array(loader, name, missing);
        }
        // No other loader may define a class in `java.*`, so there is no need to ask it.
        if (loader.is_boot() || name.starts_with("java/"))
            && let Some(class) = self.find_boot_class(name)?
        {
            return Ok(class);
        }
        if let Some(class) = self.find_loaded(loader, name) {
            return Ok(class);
        }
        if loader.is_boot() {
            return Err(missing.trap(name));
        }
        let name = self.new_string(&name.replace('/', "."))?;
        let as_error = u32::from(missing == Missing::NoClassDefFound);
        Err(Trap::Upcall(
            RUNTIME,
            "loadClass",
            vec![self.loader_object(loader).0, name.0, as_error],
        ))
    }

    pub(crate) fn find_loaded(&self, loader: LoaderId, name: &str) -> Option<ClassId> {
        self.journal.dictionary.get(&Named(loader, name)).copied()
    }

    fn load_array(&mut self, loader: LoaderId, name: &str, missing: Missing) -> Flow<ClassId> {
        let element = name.trim_start_matches('[');
        let dimensions = name.len() - element.len();
        if !descriptor::is_field(name) || dimensions > MAX_DIMENSIONS || element.starts_with("L[") {
            return Err(missing.trap(name));
        }
        let element = match Type::of(element) {
            Type::Reference => self.load(loader, descriptor::class_name(element), missing)?,
            primitive => self.classes.known.primitives[primitive as usize],
        };
        (0..dimensions).try_fold(element, |class, _| self.array_class(class))
    }

    pub(crate) fn array_class(&mut self, element: ClassId) -> Flow<ClassId> {
        if let Some(&array) = self.classes.arrays.get(&element) {
            return Ok(array);
        }
        let component = self.classes[element].clone();
        let name = format!("[{}", component.descriptor());
        if component.value_type == Type::Void
            || name.bytes().take_while(|&it| it == b'[').count() > MAX_DIMENSIONS
        {
            return Err(illegal_argument("No array can have this component type"));
        }
        let access = component.modifiers() & (flags::PUBLIC | flags::PROTECTED | flags::PRIVATE);
        let flags = access | flags::FINAL | flags::ABSTRACT;
        let resolved_class = ResolvedClass {
            definition: ClassDefinition {
                name: name.into(),
                flags,
                ..Default::default()
            }
            .into(),
            loader: component.loader,
            superclass: Some(self.library_class("java/lang/Object")?),
            interfaces: vec![
                self.library_class("java/lang/Cloneable")?,
                self.library_class("java/io/Serializable")?,
            ],
            element: Some(element),
            ..ResolvedClass::default()
        };
        let array = self.classes.add(resolved_class)?;
        self.classes.arrays.insert(element, array);
        Ok(array)
    }

    /// Reading a class of the library leaves no trace in the guest, so it is done once for all rollbacks.
    pub(crate) fn find_boot_class(&mut self, name: &str) -> Flow<Option<ClassId>> {
        if let Some(&class) = self.classes.library.get(name) {
            return Ok(Some(class));
        }
        let module = match self
            .journal
            .packages
            .get(&Named(LoaderId::BOOT, parent_of(name)))
        {
            Some((_, module)) => module,
            None if self.journal.packages.is_empty() => "java.base",
            None => return self.find_on_boot_path(name),
        };
        let Some(bytes) = self
            .mounts
            .read(&format!("{JAVA_HOME}/modules/{module}/{name}.class"))?
        else {
            return self.find_on_boot_path(name);
        };
        let definition = Rc::new(ClassDefinition::parse(&bytes)?);
        if &*definition.name != name {
            return Ok(None);
        }
        let resolved_class = ResolvedClass {
            file: bytes,
            ..self.resolved_class(LoaderId::BOOT, definition)?
        };
        let class = self.classes.add(resolved_class)?;
        self.classes.library.insert(name.into(), class);
        Ok(Some(class))
    }

    /// Looks among the classes that the guest has defined in the boot loader, or that an agent has offered to it.
    fn find_on_boot_path(&mut self, name: &str) -> Flow<Option<ClassId>> {
        let class = self.find_loaded(LoaderId::BOOT, name);
        if class.is_none() && self.state.agents.boot_classes.contains(name) {
            let name = self.new_string(name)?;
            return Err(Trap::Upcall(AGENTS, "loadFromBootPath", vec![name.0]));
        }
        Ok(class)
    }

    pub(crate) fn define(&mut self, request: Definition) -> Flow<ClassId> {
        let definition = self.parse_once(&request.bytes)?;
        let name = definition.name.clone();
        self.note_definition(&definition, request.is_own);
        if let Some(asked) = request
            .name
            .filter(|asked| !request.hidden && **asked != *name)
        {
            return Err(Missing::NoClassDefFound.trap(&format!("{asked} (wrong name: {name})")));
        }
        if definition.major_version > NEWEST_MAJOR_VERSION {
            let (version, newest) = (
                release_of(definition.major_version),
                jarlab_program::JAVA_RELEASE,
            );
            return Err(crate::flow::unsupported(format!(
                "Java {version}, for which {} was compiled (the newest is {newest})",
                name.replace('/', ".")
            )));
        }
        if definition.superclass.is_none() || name.starts_with('[') {
            return Err(Damage::Malformed.into());
        }
        let mut resolved_class = ResolvedClass {
            hidden: request.hidden,
            host: request.host,
            is_own: request.is_own,
            file: request.bytes,
            ..self.resolved_class(request.loader, definition)?
        };
        if !request.hidden && self.find_loaded(request.loader, &name).is_some() {
            let message = format!(
                "attempted duplicate class definition for {}",
                name.replace('/', ".")
            );
            return Err(raise("java/lang/LinkageError", message));
        }

        let module = self.module_of_package(request.loader, parent_of(&name));
        let identity = (resolved_class.identity(), module);
        let mut earlier = self
            .classes
            .made
            .get(&identity)
            .into_iter()
            .flatten()
            .copied();
        let class = match earlier.find(|&it| self.serial(&self.classes[it]) == 0) {
            Some(class) => class,
            None => {
                let provenance = match request.is_transformed {
                    true => Provenance::Agent,
                    false => self.provenance_in(request.loader),
                };
                resolved_class.probes =
                    self.probes_of(&resolved_class.definition, &resolved_class.file, provenance);
                let class = self.classes.add(resolved_class)?;
                self.classes.made.entry(identity).or_default().push(class);
                class
            }
        };
        self.check_supertypes(class)?;
        self.state.defined_classes += 1;
        self.arena.write(
            self.classes[class].block + block::SERIAL,
            self.state.defined_classes,
        );
        if !request.hidden {
            self.record_loaded(request.loader, name, class);
        }
        Ok(class)
    }

    pub(crate) fn serial(&self, class: &Class) -> u32 {
        self.arena.read(class.block + block::SERIAL)
    }

    pub(crate) fn record_loaded(&mut self, loader: LoaderId, name: Name, class: ClassId) {
        self.journal
            .dictionary
            .entry((loader, name))
            .or_insert(class);
    }

    pub(crate) fn parse_once(&mut self, file: &Bytes) -> Flow<Rc<ClassDefinition>> {
        if let Some(parsed) = self.classes.parsed.get(file) {
            return Ok(parsed.clone());
        }
        let parsed = Rc::new(ClassDefinition::parse(file)?);
        self.classes.parsed.insert(file.clone(), parsed.clone());
        Ok(parsed)
    }

    /// The JDK's own loaders define classes as they find them.
    fn provenance_in(&self, loader: LoaderId) -> Provenance {
        let class = self.class_of(self.loader_object(loader)).ok();
        match class.is_none_or(|it| it.name.starts_with("jdk/internal/loader/")) {
            true => Provenance::ClassPath,
            false => Provenance::OwnLoader,
        }
    }

    fn resolved_class(
        &mut self,
        loader: LoaderId,
        definition: Rc<ClassDefinition>,
    ) -> Flow<ResolvedClass> {
        let mut supertype = |name: &Name, as_interface: bool| {
            let id = self.load(loader, name, Missing::NoClassDefFound)?;
            let (class, own) = (&self.classes[id], definition.name.replace('/', "."));
            let problem = match (as_interface, class.is_interface()) {
                (true, false) => "cannot implement class",
                (false, true) => "cannot extend interface",
                _ if class.definition.has(flags::FINAL) => "cannot inherit from final class",
                _ => return Ok(id),
            };
            Err(incompatible(format!(
                "class {own} {problem} {}",
                class.dotted_name()
            )))
        };
        let interfaces = definition
            .interfaces
            .iter()
            .map(|name| supertype(name, true));
        let interfaces = interfaces.collect::<Flow<_>>()?;
        let superclass = definition
            .superclass
            .as_ref()
            .map(|name| supertype(name, false));
        Ok(ResolvedClass {
            superclass: superclass.transpose()?,
            interfaces,
            definition,
            loader,
            ..ResolvedClass::default()
        })
    }

    /// A loader that is null is the boot loader.
    pub(crate) fn loader_id(&mut self, loader: Ref) -> Flow<LoaderId> {
        if loader.is_null() {
            return Ok(LoaderId::BOOT);
        }
        let word = loader.at(self.class_of(loader)?.private_word);
        if self.arena.read::<u32>(word) == 0 {
            let root = self.new_root(loader, LoaderId(self.journal.loaders.len() as u32 + 1))?;
            self.journal.loaders.push(root);
            self.arena.write(word, self.journal.loaders.len() as u32);
        }
        Ok(LoaderId(self.arena.read(word)))
    }

    pub(crate) fn loader_object(&self, loader: LoaderId) -> Ref {
        let root = self
            .journal
            .loaders
            .get((loader.0 as usize).wrapping_sub(1));
        root.map_or(Ref::NULL, |&root| self.rooted(root))
    }
}
