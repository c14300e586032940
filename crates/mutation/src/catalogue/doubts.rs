//! Finds the signs in a mutant's code that it is equivalent if it survives.

use jarlab_program::bytecode::{Comparands, Instruction as I};

use super::calls::Calls;
use super::code::{Access, ClassCode};
use super::noise::is_check;
use super::{Address, Origin};
use crate::{Doubt, Operator};

/// `member` is the index of the other member, for a swap.
pub fn of(origin: &Origin, member: usize, code: &ClassCode, calls: &Calls) -> Option<Doubt> {
    match origin {
        Origin::Reference(address) => {
            let (site, access) = (&address.reference.sites[0], address.reference.access);
            match access {
                Access::Read => {
                    is_null_test(code, (site.method, site.at)).then_some(Doubt::NullTest)
                }
                Access::Call => calls
                    .are_linked(own_method(address, code)?, member)
                    .then_some(Doubt::LinkedMethod),
                Access::Write | Access::Update => None,
            }
        }
        Origin::Edit(_, edit) => {
            let site = || edit.sites().first().copied();
            match edit.operator {
                Operator::Eam => is_null_test(code, site()?).then_some(Doubt::NullTest),
                Operator::VoidCall => {
                    let (method, at) = site()?;
                    is_check(&code.method(method).use_at(at)?.member)
                        .then_some(Doubt::RepeatedCheck)
                }
                _ => None,
            }
        }
    }
}

/// The index of the method that is called, if the class declares it.
fn own_method(address: &Address, code: &ClassCode) -> Option<usize> {
    let (called, mut methods) = (&address.reference.member, code.class.methods.iter());
    (address.owner.name == code.class.name)
        .then(|| methods.position(|it| it.is(&called.name, &called.descriptor)))?
}

/// Whether the value that an instruction gives is only compared with `null`.
fn is_null_test(code: &ClassCode, (method, at): (usize, u32)) -> bool {
    let next = code.method(method).body.instructions.get(at as usize + 1);
    matches!(next, Some(I::If(_, Comparands::ReferenceAndNull, _)))
}
