//! Leads from a method handle to the method that it runs.

use crate::Vm;
use crate::classes::{Method, MethodId};
use crate::flow::Flow;
use crate::memory::{Field, Ref};

pub(crate) const MEMBER_NAME: &str = "java/lang/invoke/MemberName";
pub(crate) const RESOLVED_METHOD: Field<Ref> = Field::new(MEMBER_NAME, "method");

const RESOLVED_METHOD_NAME: &str = "java/lang/invoke/ResolvedMethodName";
const HOLDER: Field<Ref> = Field::new(RESOLVED_METHOD_NAME, "vmholder");
const FORM: Field<Ref> = Field::new("java/lang/invoke/MethodHandle", "form");
const FORM_ENTRY: Field<Ref> = Field::new("java/lang/invoke/LambdaForm", "vmentry");

impl Vm {
    pub(crate) fn target_of_handle(&self, handle: Ref) -> Flow<MethodId> {
        self.target_of_member(self.get(self.get(handle, FORM), FORM_ENTRY))
    }

    pub(crate) fn target_of_member(&self, member: Ref) -> Flow<MethodId> {
        self.target_of_resolved(self.get(member, RESOLVED_METHOD))
    }

    pub(crate) fn target_of_resolved(&self, resolved: Ref) -> Flow<MethodId> {
        Ok(MethodId(
            self.arena
                .read(resolved.at(self.class_of(resolved)?.private_word)),
        ))
    }

    /// A `ResolvedMethodName`.
    pub(crate) fn new_resolved_method(&mut self, method: &Method) -> Flow<Ref> {
        let class = self.library_class(RESOLVED_METHOD_NAME)?;
        let (resolved, holder) = (self.new_object(class)?, self.mirror(method.class.id)?);
        self.set(resolved, HOLDER, holder);
        self.arena
            .write(resolved.at(self.classes[class].private_word), method.id().0);
        Ok(resolved)
    }
}
