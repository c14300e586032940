//! Resolves loadable constants. Those that `java.lang.invoke` has to make come back through the journal.

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{Bootstrap, Constant, Type};
use jarlab_program::classfile::Damage;

use super::validity::Validity;
use crate::Vm;
use crate::classes::{Class, ClassId, block};
use crate::code::{Global, Op, Reg};
use crate::flow::{Flow, LINKER, Trap, null_pointer};
use crate::memory::Ref;

/// How deep dynamic constants may nest as each other's arguments. A cycle of them ends here too.
const MAX_NESTING: usize = 64;

/// Names a result in the journal.
#[derive(Clone, Copy)]
pub(super) struct Key(u64);

impl Key {
    pub fn call_site(pc: u32) -> Key {
        Key(pc.into())
    }

    pub fn constant(class: &Class, index: u16) -> Key {
        Key(1 << 62
            | u64::from(class.version) << 48
            | u64::from(class.id.0) << 16
            | u64::from(index))
    }

    /// The `MethodType` of the descriptor in a constant.
    fn method_type(class: &Class, index: u16) -> Key {
        Key(Key::constant(class, index).0 | 1 << 61)
    }

    /// Returns `None` for a call site.
    fn class(self) -> Option<ClassId> {
        (self.0 >> 62 != 0).then_some(ClassId((self.0 >> 16) as u32))
    }

    /// The arguments of an upcall, which start with the key as a `long`.
    pub fn before(self, references: &[Ref]) -> Vec<u32> {
        [self.0 as u32, (self.0 >> 32) as u32]
            .into_iter()
            .chain(references.iter().map(|it| it.0))
            .collect()
    }
}

impl Vm {
    pub(super) fn linked(&self, key: Key) -> Option<Ref> {
        self.journal
            .linked
            .get(&key.0)
            .map(|&root| self.rooted(root))
    }

    /// Of threads that link the same constant, the first wins.
    pub(crate) fn record_linked(&mut self, key: u64, value: Ref) -> Flow<()> {
        let class = match Key(key).class() {
            Some(class) => Some(self.classes[class].clone()),
            None => self
                .code
                .routine(key as u32)
                .map(|it| self.classes.method(it.method).class),
        };
        let root = self.new_root(value, class.map(|it| it.loader).unwrap_or_default())?;
        self.journal.linked.entry(key).or_insert(root);
        Ok(())
    }

    pub(super) fn link_constant(
        &mut self,
        from: &Class,
        index: u16,
        to: Reg,
    ) -> Flow<(Op, Validity)> {
        let pool = &from.definition.pool;
        let (address, validity) = match pool.get(index) {
            Constant::String(text) => {
                let root = self.intern_units(pool.units(*text)?, None)?;
                (root.0, Validity::WithRoot(root))
            }
            Constant::Class(name) => {
                let class = self.resolve_class(from, name)?;
                self.mirror(class)?;
                let address = self.classes[class].block + block::MIRROR;
                (address, Validity::WithMirror(class))
            }
            Constant::Dynamic { descriptor, .. } if Type::of(descriptor) != Type::Reference => {
                let boxed = self.constant(from, index, 0)?;
                let (_, bits) = self.unbox(boxed).ok_or_else(null_pointer)?;
                let op = match Type::of(descriptor).slots() {
                    2 => Op::ConstWide { to, bits },
                    _ => Op::Const {
                        to,
                        bits: bits as u32,
                    },
                };
                return Ok((op, Validity::UntilRollback));
            }
            _ => {
                let object = self.constant(from, index, 0)?;
                (
                    self.new_root(object, from.loader)?.0,
                    Validity::UntilRollback,
                )
            }
        };
        Ok((Op::GetStatic(Global { value: to, address }), validity))
    }

    /// Numbers come boxed.
    fn constant(&mut self, from: &Class, index: u16, nesting: usize) -> Flow<Ref> {
        let (pool, key) = (&from.definition.pool, Key::constant(from, index));
        if let Some(linked) = self.linked(key) {
            return Ok(linked);
        }
        match pool.get(index) {
            &Constant::Int(value) => self.new_box(Type::Int, value as u64),
            &Constant::Long(value) => self.new_box(Type::Long, value as u64),
            Constant::Float(value) => self.new_box(Type::Float, value.to_bits().into()),
            Constant::Double(value) => self.new_box(Type::Double, value.to_bits()),
            Constant::String(text) => self
                .intern_units(pool.units(*text)?, None)
                .map(|root| self.rooted(root)),
            Constant::Class(name) => self
                .resolve_class(from, name)
                .and_then(|class| self.mirror(class)),
            Constant::MethodType(descriptor) => self.method_type(from, index, descriptor),
            Constant::MethodHandle(kind, member) => {
                let owner = self.resolve_class(from, &member.owner)?;
                let member_type = match member.descriptor.starts_with('(') {
                    true => self.method_type(from, index, &member.descriptor)?,
                    false => self.type_mirror(from, &member.descriptor)?,
                };
                let mut arguments = key.before(&[
                    self.mirror(from.id)?,
                    self.mirror(owner)?,
                    self.intern(&member.name)?,
                    member_type,
                ]);
                arguments.push(*kind as u32);
                Err(Trap::Upcall(LINKER, "linkHandle", arguments))
            }
            Constant::Dynamic {
                bootstrap,
                name,
                descriptor,
            } if nesting < MAX_NESTING => {
                let bootstrap = from.definition.bootstrap(*bootstrap)?;
                self.prepare_arguments(from, &bootstrap, nesting + 1)?;
                let value_type = self.type_mirror(from, descriptor)?;
                Err(self.bootstrap_upcall(
                    "linkConstant",
                    key,
                    from,
                    &bootstrap,
                    name,
                    value_type,
                )?)
            }
            _ => Err(Damage::Malformed.into()),
        }
    }

    /// Resolves all that can start the op again, before any box is allocated for a number.
    fn prepare_arguments(
        &mut self,
        from: &Class,
        bootstrap: &Bootstrap,
        nesting: usize,
    ) -> Flow<()> {
        use Constant::{Double, Float, Int, Long};
        for &index in [&bootstrap.handle].into_iter().chain(&bootstrap.arguments) {
            if !matches!(
                from.definition.pool.get(index),
                Int(_) | Long(_) | Float(_) | Double(_)
            ) {
                self.constant(from, index, nesting)?;
            }
        }
        Ok(())
    }

    pub(crate) fn type_mirror(&mut self, from: &Class, descriptor: &str) -> Flow<Ref> {
        let class = self.resolve_type(from, descriptor)?;
        self.mirror(class)
    }

    /// The `Class` of the result, and the `Class[]` of the parameters.
    pub(crate) fn signature_mirrors(&mut self, from: &Class, descriptor: &str) -> Flow<(Ref, Ref)> {
        let descriptor = MethodDescriptor::parse(descriptor)?;
        let parameters = descriptor
            .parameters
            .iter()
            .map(|it| self.resolve_type(from, it));
        let parameters = parameters.collect::<Flow<Vec<_>>>()?;
        Ok((
            self.type_mirror(from, descriptor.result)?,
            self.mirrors(&parameters)?,
        ))
    }

    pub(super) fn method_type(&mut self, from: &Class, index: u16, descriptor: &str) -> Flow<Ref> {
        let key = Key::method_type(from, index);
        if let Some(linked) = self.linked(key) {
            return Ok(linked);
        }
        let (result, parameters) = self.signature_mirrors(from, descriptor)?;
        Err(Trap::Upcall(
            LINKER,
            "linkType",
            key.before(&[result, parameters]),
        ))
    }

    pub(super) fn bootstrap_upcall(
        &mut self,
        linker: &'static str,
        key: Key,
        from: &Class,
        bootstrap: &Bootstrap,
        name: &str,
        of_type: Ref,
    ) -> Flow<Trap> {
        self.prepare_arguments(from, bootstrap, 0)?;
        let handle = self.constant(from, bootstrap.handle, 0)?;
        let arguments = bootstrap
            .arguments
            .iter()
            .map(|&index| self.constant(from, index, 0));
        let arguments = arguments.collect::<Flow<Vec<_>>>()?;
        let arguments = self.new_references("java/lang/Object", &arguments)?;
        Ok(Trap::Upcall(
            LINKER,
            linker,
            key.before(&[
                self.mirror(from.id)?,
                handle,
                self.intern(name)?,
                of_type,
                arguments,
            ]),
        ))
    }
}
