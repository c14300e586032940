//! Resolves an op's constant when it first runs, and puts the op that does the work in its place.

mod access;
mod assembler;
mod calls;
mod concatenation;
mod constants;
mod handles;
mod lambdas;
mod supertypes;
mod validity;

use jarlab_program::bytecode::{Type, flags};

pub(crate) use handles::{MEMBER_NAME, RESOLVED_METHOD};
pub(crate) use validity::Baseline;
use validity::Validity;

use crate::Vm;
use crate::classes::{Class, ClassId, FieldSlot, InitializationState, block};
use crate::code::{Access, Global, NO_CLASS, Op, Site, SiteKind};
use crate::flow::{Flow, Trap, incompatible, raise};

impl Vm {
    pub(crate) fn link(&mut self, site: Site) -> Flow<()> {
        let pc = self.state.threads.running.pc;
        if let Some(op) = self.code.assumptions.link_that_still_holds(pc) {
            self.code.patch(pc, op);
            return Ok(());
        }
        let Some(routine) = self.code.routine(pc) else {
            return Ok(());
        };
        let class = routine.class(&self.classes);
        if self.skip_check_of_null(&class, site) {
            return Ok(());
        }
        let grants = self.check_site(&class, site)?;
        let (op, validity) = self.linked_op(&class, site, pc)?;
        self.install_link(&class, site, op, validity, grants)
    }

    fn initialize_for_link(&mut self, class: ClassId) -> Flow<Validity> {
        Ok(match self.initialize(class)? {
            InitializationState::Initialized => Validity::Initialized(class),
            InitializationState::UnderWayHere => Validity::WhileInitializing(class),
        })
    }

    fn linked_op(&mut self, from: &Class, site: Site, pc: u32) -> Flow<(Op, Validity)> {
        let Site {
            value,
            operand,
            constant,
            ..
        } = site;
        let mut named_class = || self.resolve_class(from, from.definition.pool.class(constant)?);
        let op = match site.kind {
            SiteKind::Invoke(dispatch) => return self.link_call(from, site, dispatch),
            SiteKind::InvokeDynamic => return self.link_dynamic_call(from, site, pc),
            SiteKind::Constant => return self.link_constant(from, constant, value),
            SiteKind::OwnClass => {
                self.mirror(from.id)?;
                return Ok((
                    Op::GetStatic(Global {
                        value,
                        address: from.block + block::MIRROR,
                    }),
                    Validity::WithMirror(from.id),
                ));
            }
            SiteKind::GetStatic | SiteKind::PutStatic => {
                let field = self.named_field(from, constant, true)?;
                let validity = self.initialize_for_link(field.class.id)?;
                let op = if site.kind == SiteKind::GetStatic {
                    get_static(field.value_type())
                } else {
                    put_static(field.value_type())
                };
                return Ok((
                    op(Global {
                        value,
                        address: field.place(),
                    }),
                    validity,
                ));
            }
            SiteKind::GetField | SiteKind::PutField => {
                let field = self.named_field(from, constant, false)?;
                let op = if site.kind == SiteKind::GetField {
                    get_field(field.value_type())
                } else {
                    put_field(field.value_type())
                };
                op(Access {
                    value,
                    object: operand,
                    offset: field.place(),
                })
            }
            SiteKind::New => {
                let class = named_class()?;
                let class = self.classes[class].clone();
                if class.definition.has(flags::ABSTRACT | flags::INTERFACE) {
                    return Err(raise("java/lang/InstantiationError", class.dotted_name()));
                }
                let validity = self.initialize_for_link(class.id)?;
                return Ok((
                    Op::New {
                        to: value,
                        class: class.id,
                        bytes: class.instance_bytes,
                    },
                    validity,
                ));
            }
            SiteKind::NewArray => {
                let element = named_class()?;
                Op::NewArray {
                    to: value,
                    length: operand,
                    class: self.array_class(element)?,
                    element_bytes: 4,
                }
            }
            SiteKind::NewMultiArray(dimensions) => Op::NewMultiArray {
                base: value,
                dimensions,
                class: named_class()?,
            },
            SiteKind::Cast => named_class().map(|class| Op::Cast {
                object: operand,
                class,
                passed: class,
            })?,
            SiteKind::InstanceOf => Op::InstanceOf {
                answer: false,
                to: value,
                object: operand,
                class: named_class()?,
                asked: NO_CLASS,
            },
        };
        Ok((op, Validity::WithNames))
    }

    /// Null passes a cast and fails `instanceof` even if the class is missing or inaccessible, as code with optional
    /// dependencies expects. So the op stays unlinked, unless no loader has to be asked and access is allowed.
    fn skip_check_of_null(&mut self, from: &Class, site: Site) -> bool {
        if !matches!(site.kind, SiteKind::Cast | SiteKind::InstanceOf)
            || self.state.threads.running.register(site.operand) != 0
        {
            return false;
        }
        let is_at_hand = |name: &str| {
            from.loader.is_boot()
                || name.starts_with("java/")
                || self.find_loaded(from.loader, name).is_some()
        };
        let name = from.definition.pool.class(site.constant);
        if name.is_ok_and(|it| is_at_hand(it))
            && !matches!(self.check_site(from, site), Err(Trap::Raise(..)))
        {
            return false;
        }
        let thread = &mut self.state.threads.running;
        if site.kind == SiteKind::InstanceOf {
            thread.set_register(site.value, 0);
        }
        thread.pc += 1;
        true
    }

    fn named_field(&mut self, from: &Class, constant: u16, is_static: bool) -> Flow<FieldSlot> {
        let named = from.definition.pool.member(constant)?;
        let owner = self.resolve_class(from, &named.owner)?;
        let field = self
            .classes
            .resolve_field(owner, &named.name, &named.descriptor)?;
        if field.definition().is_static() != is_static {
            let expected = if is_static { "static" } else { "non-static" };
            return Err(incompatible(format!(
                "Expected {expected} field {}.{}",
                field.class.dotted_name(),
                named.name
            )));
        }
        Ok(field)
    }
}

fn get_field(value: Type) -> fn(Access) -> Op {
    match value {
        Type::Boolean | Type::Byte => Op::GetByte,
        Type::Char => Op::GetChar,
        Type::Short => Op::GetShort,
        Type::Long | Type::Double => Op::GetWide,
        _ => Op::Get,
    }
}

fn put_field(value: Type) -> fn(Access) -> Op {
    match value {
        Type::Boolean | Type::Byte => Op::PutByte,
        Type::Char | Type::Short => Op::PutShort,
        Type::Long | Type::Double => Op::PutWide,
        _ => Op::Put,
    }
}

fn get_static(value: Type) -> fn(Global) -> Op {
    match value {
        Type::Boolean | Type::Byte => Op::GetStaticByte,
        Type::Char => Op::GetStaticChar,
        Type::Short => Op::GetStaticShort,
        Type::Long | Type::Double => Op::GetStaticWide,
        _ => Op::GetStatic,
    }
}

fn put_static(value: Type) -> fn(Global) -> Op {
    match value {
        Type::Boolean | Type::Byte => Op::PutStaticByte,
        Type::Char | Type::Short => Op::PutStaticShort,
        Type::Long | Type::Double => Op::PutStaticWide,
        _ => Op::PutStatic,
    }
}
