//! The `invokedynamic` that makes a lambda or a method reference.

use jarlab_program::bytecode::{
    Bootstrap, ClassDefinition, Constant, Instruction, MemberReference, Name, ReferenceKind,
};

/// Among the arguments of `LambdaMetafactory`'s methods.
const IMPLEMENTATION: usize = 1;
const FLAGS: usize = 3;
const FLAG_SERIALIZABLE: i32 = 1;

pub struct CallSite {
    bootstrap: Bootstrap,
    name: Name,
    descriptor: Name,
    pub is_serializable: bool,
}

impl CallSite {
    /// With the method that it refers to. `None` for a call site of another kind.
    pub fn read(class: &ClassDefinition, index: u16) -> Option<(CallSite, MemberReference)> {
        use ReferenceKind::{InvokeInterface, InvokeSpecial, InvokeStatic, InvokeVirtual};

        let Constant::Dynamic {
            bootstrap,
            name,
            descriptor,
        } = class.pool.get(index).clone()
        else {
            return None;
        };
        let bootstrap = class.bootstrap(bootstrap).ok()?;
        let argument = |nth: usize| bootstrap.arguments.get(nth).map(|&it| class.pool.get(it));
        let (
            Constant::MethodHandle(_, factory),
            Constant::MethodHandle(
                InvokeVirtual | InvokeStatic | InvokeSpecial | InvokeInterface,
                method,
            ),
        ) = (class.pool.get(bootstrap.handle), argument(IMPLEMENTATION)?)
        else {
            return None;
        };
        let is_serializable =
            matches!(argument(FLAGS), Some(Constant::Int(flags)) if flags & FLAG_SERIALIZABLE != 0);
        (&*factory.owner == "java/lang/invoke/LambdaMetafactory"
            && method.descriptor.starts_with('('))
        .then(|| {
            (
                CallSite {
                    bootstrap,
                    name,
                    descriptor,
                    is_serializable,
                },
                method.clone(),
            )
        })
    }

    /// A call site like this one, for another method. Others may share this one's bootstrap entry, so it stays.
    pub fn redirected(&self, handle: Constant, class: &mut ClassDefinition) -> Instruction {
        let mut bootstrap = self.bootstrap.clone();
        bootstrap.arguments[IMPLEMENTATION] = class.pool.append(handle);
        let bootstrap = class.add_bootstrap(&bootstrap);
        Instruction::InvokeDynamic(class.pool.append(Constant::Dynamic {
            bootstrap,
            name: self.name.clone(),
            descriptor: self.descriptor.clone(),
        }))
    }
}
