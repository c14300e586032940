//! `Module`, and the module system's start.

use crate::Vm;
use crate::classes::{Grant, ModuleId, Modules};
use crate::flow::{Flow, RUNTIME};
use crate::library::JAVA_HOME;
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::natives::values::Unused;

const MODULE: &str = "java/lang/Module";
const NAME: Field<Ref> = Field::new(MODULE, "name");
const LOADER: Field<Ref> = Field::new(MODULE, "loader");

pub(super) fn register(natives: &mut Registry) {
    natives.class(MODULE);
    natives.add("defineModule0", define);
    natives.add("addReads0", |vm, (module, other): (Ref, Ref)| {
        let read = match other {
            Ref::NULL => Modules::AllUnnamed,
            _ => Modules::Only(id_of(vm, other)?),
        };
        let module = id_of(vm, module)?;
        vm.grant(Grant::Reads(module, read));
        Ok(())
    });
    natives.add(
        "addExports0",
        |vm, (module, package, to): (Ref, Ref, Ref)| {
            let to = Modules::Only(id_of(vm, to)?);
            export(vm, module, package, to)
        },
    );
    natives.add("addExportsToAll0", |vm, (module, package): (Ref, Ref)| {
        export(vm, module, package, Modules::All)
    });
    natives.add(
        "addExportsToAllUnnamed0",
        |vm, (module, package): (Ref, Ref)| export(vm, module, package, Modules::AllUnnamed),
    );

    natives.class(RUNTIME);
    natives.add("opensWholeLibrary", |vm, ()| {
        Ok(vm.options.encapsulation.is_none())
    });
    // The modules lie in folders, as in a JDK that has been compiled but not linked into an image.
    natives.class("jdk/internal/module/SystemModulesMap");
    natives.ignore(&["allSystemModules", "defaultSystemModules"]);
    // The hashes in `java.base` are of the other modules' JMOD files, and a folder has none.
    natives.class("java/lang/module/Resolver");
    natives.ignore(&["checkHashes"]);
}

fn id_of(vm: &mut Vm, module: Ref) -> Flow<ModuleId> {
    Ok(ModuleId {
        loader: vm.loader_id(vm.get(module, LOADER))?,
        name: vm.text(vm.get(module, NAME)).ok().map(Into::into),
    })
}

fn define(
    vm: &mut Vm,
    (module, is_open, _, location, packages): (Ref, bool, Unused, Ref, Ref),
) -> Flow<()> {
    let packages = vm.elements(packages).into_iter().map(|it| vm.text(it));
    let (packages, id) = (packages.collect::<Flow<_>>()?, id_of(vm, module)?);
    vm.define_module(module, id.loader, &vm.text(vm.get(module, NAME))?, packages)?;
    if is_open {
        vm.grant(Grant::ExportsEverything(id.clone()));
    }
    if vm
        .text(location)
        .is_ok_and(|it| it.starts_with(&format!("file://{JAVA_HOME}/")))
    {
        vm.grant(Grant::InLibrary(id));
    }
    Ok(())
}

fn export(vm: &mut Vm, module: Ref, package: Ref, to: Modules) -> Flow<()> {
    let (module, package) = (id_of(vm, module)?, vm.text(package)?.replace('.', "/"));
    vm.grant(Grant::Exports(module, package.into(), to));
    Ok(())
}
