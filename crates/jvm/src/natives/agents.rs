//! `java.lang.instrument`, and the attaching of an agent to the machine itself. `JarlabAgents` does what calls Java code.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use jarlab_program::bytecode::Name;
use jarlab_program::names::parent_of;
use rustc_hash::FxHashSet;

use super::Registry;
use super::platform::PROCESS_ID;
use super::values::Unused;
use crate::checkpoint::Named;
use crate::classes::{Class, LoaderId};
use crate::flow::{AGENTS, Detail, Flow, Trap, null_pointer, unsupported};
use crate::memory::{Field, Ref, Root};
use crate::{Aspect, Vm};

const INSTRUMENTATION: &str = "sun/instrument/InstrumentationImpl";
const MANAGER: &str = "sun/instrument/TransformerManager";
const TRANSFORMER_INFO: &str = "sun/instrument/TransformerManager$TransformerInfo";
/// This transformer looks only at classes that are transformed again.
const MOCKITO_TRANSFORMER: &str = "org/mockito/internal/creation/bytebuddy/InlineBytecodeGenerator";
const DEFINITION: &str = "java/lang/instrument/ClassDefinition";

/// The guest's state.
#[derive(Clone, Default)]
pub(crate) struct Agents {
    /// The roots of the agents that have added a transformer, which sees each class that is defined from then on.
    transforming: Vec<Root>,
    /// The classes in the JARs that they have given to the boot loader.
    pub boot_classes: Rc<FxHashSet<Name>>,
    /// The redefined classes, in the order in which they came into force.
    pub versions: Vec<Rc<Class>>,
}

impl Hash for Agents {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for class in &self.versions {
            (class.id, class.version).hash(hasher);
        }
    }
}

impl Vm {
    /// Whether a transformer has any use for a class that is defined for the first time.
    pub(super) fn do_agents_see_new_classes(&self) -> bool {
        let managers = self.state.agents.transforming.iter().flat_map(|&root| {
            ["mTransformerManager", "mRetransfomableTransformerManager"]
                .map(|name| self.get::<Ref>(self.rooted(root), Field::new(INSTRUMENTATION, name)))
        });
        let list_of = |manager| self.get(manager, Field::new(MANAGER, "mTransformerList"));
        let mut entries =
            (managers.filter(|it| !it.is_null())).flat_map(|it| self.elements(list_of(it)));
        entries.any(|entry: Ref| {
            let transformer = self.get(entry, Field::new(TRANSFORMER_INFO, "mTransformer"));
            (self.class_of(transformer)).is_ok_and(|it| &*it.name != MOCKITO_TRANSFORMER)
        })
    }
}

/// The receiver, and the number that `JarlabAgents` gave it: 1 if its agent may retransform.
type Agent = (Unused, i64);

pub(super) fn register(natives: &mut Registry) {
    register_attachment(natives);
    register_instrumentation(natives);

    natives.class(AGENTS);
    natives.add(
        "construct",
        |vm, (agent, number, redefines): (Ref, u32, u32)| {
            let arguments = [agent.0, number, 0, redefines, 0, 0];
            vm.tail_call::<()>(INSTRUMENTATION, "<init>", &arguments)
        },
    );
    natives.add("start", |vm, (agent, class, options): (Ref, Ref, Ref)| {
        let arguments = [agent.0, class.0, options.0];
        vm.tail_call::<()>(INSTRUMENTATION, "loadClassAndCallAgentmain", &arguments)
    });
    natives.add_boxed(
        "callTransformers",
        Rc::new(|vm, slots| vm.tail_call(INSTRUMENTATION, "transform", &slots[..8])),
    );
    natives.add("appendToClassPath", |vm, (loader, path): (Ref, Ref)| {
        let class = "jdk/internal/loader/BuiltinClassLoader";
        vm.tail_call::<()>(class, "appendClassPath", &[loader.0, path.0])
    });
    natives.add("offerToBootLoader", |vm, names: Ref| {
        let names = vm.elements(names).into_iter().map(|it| vm.text(it));
        let names = names.collect::<Flow<Vec<_>>>()?;
        Rc::make_mut(&mut vm.state.agents.boot_classes).extend(names.into_iter().map(Name::from));
        Ok(())
    });
    natives.add("isInBootLoader", |vm, name: Ref| {
        Ok(vm.find_loaded(LoaderId::BOOT, &vm.text(name)?).is_some())
    });
    natives.add("moduleOf", |vm, (loader, name): (Ref, Ref)| {
        let (loader, name) = (vm.loader_id(loader)?, vm.text(name).unwrap_or_default());
        let package = Named(loader, parent_of(&name));
        let module = vm.journal.packages.get(&package);
        Ok(module.map_or(Ref::NULL, |it| vm.rooted(it.0)))
    });
    natives.add("fileOf", |vm, class: Ref| {
        let class = modifiable(vm, class)?;
        vm.note(&class, Aspect::File);
        vm.new_bytes(&class.file)
    });
    natives.add("classIn", |vm, definition: Ref| {
        Ok(vm.get(definition, Field::<Ref>::new(DEFINITION, "mClass")))
    });
    natives.add("fileIn", |vm, definition: Ref| {
        Ok(vm.get(definition, Field::<Ref>::new(DEFINITION, "mClassFile")))
    });
    natives.add(
        "defineTransformed",
        |vm, (loader, name, file, domain, is_changed): (Ref, Ref, Ref, Ref, bool)| {
            let bytes = vm.copy_of((file, 0, vm.length(file) as i32))?;
            vm.define_in(loader, name, bytes, domain, is_changed)
        },
    );
    natives.add_with_frames("install", |vm, (classes, files): (Ref, Ref)| {
        let pairs = vm.elements(classes).into_iter().zip(vm.elements(files));
        let content = |file| vm.copy_of((file, 0, vm.length(file) as i32));
        let pairs = pairs.map(|(class, file)| Ok((modifiable(vm, class)?, content(file)?)));
        vm.redefine(pairs.collect::<Flow<_>>()?)
    });
}

/// There is no other process, and no socket to talk to this one through.
fn register_attachment(natives: &mut Registry) {
    natives.class("sun/tools/attach/HotSpotAttachProvider");
    natives.ignore(&["testAttachable"]);
    natives.class("sun/tools/attach/VirtualMachineImpl");
    natives.add("<init>", |vm, (this, provider, id): (Ref, Ref, Ref)| {
        if vm.text(id)? != PROCESS_ID.to_string() {
            return Err(unsupported("another process to attach to"));
        }
        let parent = &vm.classes[vm.class_of(this)?.superclass.unwrap_or_default()];
        let mut methods = parent.definition.methods.iter();
        let constructor = methods.position(|it| &*it.name == "<init>");
        let constructor = parent.method(constructor.ok_or_else(null_pointer)?);
        Err::<(), _>(Trap::TailCall(constructor, vec![this.0, provider.0, id.0]))
    });
    natives.add("execute", |_, ()| {
        Err::<(), _>(unsupported("a diagnostic command or a native agent"))
    });
    natives.class("sun/tools/attach/HotSpotVirtualMachine");
    natives.add(
        "loadAgent(Ljava/lang/String;Ljava/lang/String;)",
        |vm, (_, path, options): (Unused, Ref, Ref)| {
            let class = vm.initialized_library_class(INSTRUMENTATION)?;
            let agent = vm.new_object(class)?;
            vm.call_agents("load", &[agent, path, options])
        },
    );
}

fn register_instrumentation(natives: &mut Registry) {
    natives.class(INSTRUMENTATION);
    natives.add("isRetransformClassesSupported0", |_, (_, number): Agent| {
        Ok(number == 1)
    });
    for name in ["setHasTransformers", "setHasRetransformableTransformers"] {
        natives.add(name, |vm, agent: Ref| {
            if (vm.state.agents.transforming.iter()).all(|&it| vm.rooted(it) != agent) {
                let root = vm.new_root(agent, LoaderId::BOOT)?;
                vm.state.agents.transforming.push(root);
            }
            Ok(())
        });
    }
    natives.add("isModifiableClass0", |vm, (_, class): (Agent, Ref)| {
        Ok(vm.mirrored(class)?.is_modifiable())
    });
    natives.add("retransformClasses0", |vm, (_, classes): (Agent, Ref)| {
        vm.call_agents("retransform", &[classes])
    });
    natives.add("redefineClasses0", |vm, (_, definitions): (Agent, Ref)| {
        vm.call_agents("redefine", &[definitions])
    });
    natives.add(
        "appendToClassLoaderSearch0",
        |vm, (_, path, is_boot): (Agent, Ref, bool)| match is_boot {
            true => vm.call_agents("appendToBootPath", &[path]),
            false => vm.call_agents("appendToSystemPath", &[path]),
        },
    );
    natives.add("getAllLoadedClasses0", |vm, ()| {
        vm.mirrors(&vm.classes_with_mirrors())
    });
    natives.add("getInitiatedClasses0", |vm, (_, loader): (Agent, Ref)| {
        let (loader, mut classes) = (vm.loader_id(loader)?, vm.classes_with_mirrors());
        classes.retain(|&id| {
            let class = &vm.classes[id];
            class.loader == loader || vm.find_loaded(loader, &class.name) == Some(id)
        });
        vm.mirrors(&classes)
    });
    natives.add("getObjectSize0", |vm, (_, object): (Agent, Ref)| {
        let class = vm.class_of(object)?;
        Ok(match class.element {
            Some(_) => crate::memory::array_bytes(class.element_bytes, vm.length(object)),
            None => class.instance_bytes.into(),
        })
    });
}

impl Vm {
    /// Calls Java code, for a native method that hands its work to `JarlabAgents`.
    pub(super) fn call_agents(&mut self, method: &str, arguments: &[Ref]) -> Flow<Ref> {
        self.initialized_library_class(AGENTS)?;
        let arguments: Vec<u32> = arguments.iter().map(|it| it.0).collect();
        self.tail_call(AGENTS, method, &arguments)
    }
}

fn modifiable(vm: &Vm, mirror: Ref) -> Flow<Rc<Class>> {
    let refusal = "java/lang/instrument/UnmodifiableClassException";
    let class = Some(vm.mirrored(mirror)?).filter(|it| it.is_modifiable());
    class.ok_or(Trap::Raise(refusal, Detail::None))
}
