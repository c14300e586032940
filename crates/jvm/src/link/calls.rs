//! Links calls.

use jarlab_program::bytecode::{Constant, Dispatch, flags};
use jarlab_program::classfile::Damage;

use super::constants::Key;
use super::validity::Validity;
use crate::Vm;
use crate::classes::{Class, ClassId, Method};
use crate::code::{NO_CLASS, Op, Site};
use crate::flow::{Flow, LINKER, Trap, incompatible};
use crate::memory::{ARRAY_DATA, Ref};

impl Vm {
    pub(super) fn link_call(
        &mut self,
        from: &Class,
        site: Site,
        dispatch: Dispatch,
    ) -> Flow<(Op, Validity)> {
        let named = from.definition.pool.member(site.constant)?;
        let mut owner = self.resolve_class(from, &named.owner)?;
        // `super.m()` starts at the direct superclass, whichever class the compiler named.
        if dispatch == Dispatch::Special
            && &*named.name != "<init>"
            && self.is_proper_superclass(owner, from)
        {
            owner = from.superclass.unwrap_or(owner);
        }
        let method = self
            .classes
            .resolve_method(owner, &named.name, &named.descriptor)?;
        if method.is_static() != (dispatch == Dispatch::Static) {
            let expectation = match dispatch {
                Dispatch::Static => "Expected static",
                Dispatch::Virtual => "Expecting non-static",
                Dispatch::Special | Dispatch::Interface => "Expected instance not static",
            };
            return Err(incompatible(format!(
                "{expectation} method {}",
                method.quoted()
            )));
        }
        if method.is_signature_polymorphic() {
            return self.link_polymorphic(from, site, &method);
        }
        let validity = match dispatch {
            Dispatch::Static => self.initialize_for_link(method.class.id)?,
            _ => Validity::WithNames,
        };
        let (base, has_receiver) = (site.value, !method.is_static());
        let is_bound = dispatch == Dispatch::Special || method.is_never_overridden();
        if !is_bound && !self.classes[owner].definition.has(flags::FINAL) {
            return Ok((
                Op::CallVirtual {
                    curiosity: self.curiosity(),
                    base,
                    method: method.id(),
                    seen: NO_CLASS,
                    entry: 0,
                },
                validity,
            ));
        }
        let entry = self.entry(method.id())?;
        let op = match self.code.routine(entry).and_then(|it| it.fast_path()) {
            Some((path, entry)) => Op::CallFast {
                has_receiver,
                base,
                path,
                entry,
            },
            _ if method.class.id == self.classes.known.object && &*method.name == "<init>" => {
                Op::Nop
            }
            _ if has_receiver => Op::CallDirect { base, entry },
            _ => Op::CallStatic { base, entry },
        };
        Ok((op, validity))
    }

    fn is_proper_superclass(&self, class: ClassId, of: &Class) -> bool {
        self.classes.lineage(of.id).skip(1).any(|it| it.id == class)
    }

    fn link_polymorphic(
        &mut self,
        from: &Class,
        site: Site,
        method: &Method,
    ) -> Flow<(Op, Validity)> {
        let (base, member) = (site.value, site.operand.saturating_sub(1));
        let dispatch = match &*method.name {
            "invokeBasic" => return Ok((Op::CallHandle { base }, Validity::WithNames)),
            "linkToStatic" => Dispatch::Static,
            "linkToSpecial" => Dispatch::Special,
            "linkToVirtual" => Dispatch::Virtual,
            "linkToInterface" => Dispatch::Interface,
            "linkToNative" => return Err(crate::flow::unsupported("native code")),
            _ => {
                let key = Key::constant(from, site.constant);
                if let Some(op) = self.call_with_appendix(from, key, site)? {
                    return Ok((op, Validity::UntilRollback));
                }
                let descriptor = &from.definition.pool.member(site.constant)?.descriptor;
                let method_type = self.method_type(from, site.constant, descriptor)?;
                let arguments = [
                    self.mirror(from.id)?,
                    self.mirror(method.class.id)?,
                    self.intern(&method.name)?,
                    method_type,
                ];
                return Err(Trap::Upcall(LINKER, "linkMethod", key.before(&arguments)));
            }
        };
        Ok((
            Op::CallMember {
                dispatch,
                base,
                member,
            },
            Validity::WithNames,
        ))
    }

    pub(super) fn link_dynamic_call(
        &mut self,
        from: &Class,
        site: Site,
        pc: u32,
    ) -> Flow<(Op, Validity)> {
        let Constant::Dynamic {
            bootstrap,
            name,
            descriptor,
        } = from.definition.pool.get(site.constant)
        else {
            return Err(Damage::Malformed.into());
        };
        let bootstrap = from.definition.bootstrap(*bootstrap)?;
        if let Some(class) = self.synthesize(from, site.constant, pc, &bootstrap)? {
            let entry = self.entry(self.classes[class].method(0))?;
            return Ok((
                Op::CallStatic {
                    base: site.value,
                    entry,
                },
                Validity::UntilRollback,
            ));
        }
        let key = Key::call_site(pc);
        if let Some(op) = self.call_with_appendix(from, key, site)? {
            return Ok((op, Validity::UntilRollback));
        }
        let method_type = self.method_type(from, site.constant, descriptor)?;
        Err(self.bootstrap_upcall("linkCallSite", key, from, &bootstrap, name, method_type)?)
    }

    /// The linker leaves an array of the appendix, and of the method that takes it as its last argument.
    fn call_with_appendix(&mut self, from: &Class, key: Key, site: Site) -> Flow<Option<Op>> {
        let Some(linked) = self.linked(key) else {
            return Ok(None);
        };
        let [appendix, invoker]: [Ref; 2] =
            [0, 4].map(|offset| self.arena.read(linked.at(ARRAY_DATA + offset)));
        let entry = self.entry(self.target_of_member(invoker)?)?;
        let address = self.new_root(appendix, from.loader)?.0;
        Ok(Some(Op::CallWithAppendix {
            base: site.value,
            appendix: site.operand,
            address,
            entry,
        }))
    }
}
