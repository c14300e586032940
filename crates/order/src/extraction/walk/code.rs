//! The mentions in a method's instructions.

use jarlab_program::classfile::{Code, Constant, Damage, MemberKind, Operation, Reference};

use super::Walk;
use crate::extraction::declaration::{CONSTRUCTOR, MemberKey, Origin, is_switch_table};
use crate::extraction::mention::{Found, How, MemberId, Site, Subject, Used};

/// How many supertypes in a row, all folded into the walked class, an inherited member may pass through.
const MAX_OWN_SUPERTYPES: usize = 16;

impl<'a, R: FnMut(&Found<'_, 'a>)> Walk<'_, 'a, R> {
    pub(super) fn code(&mut self, code: &Code<'a>, site: Site<'_, 'a>) -> Result<(), Damage> {
        let in_table = site
            .member
            .is_some_and(|method| is_switch_table(method.name));
        let mut switches = EnumSwitches {
            tables_read: 0,
            builds_table: in_table || self.own.declaration.holds_switch_tables,
        };
        let mut last_string = None;
        code.for_each_operation(|offset, operation, index| {
            let site = Site { offset, ..site };
            match self.class.constant(index)? {
                Constant::Member(reference) if switches.is_scaffolding(operation, reference) => {}
                // Before Java 5, `B.class` was compiled to `class$("B")`.
                Constant::Member(Reference {
                    name: b"class$",
                    kind: MemberKind::Method,
                    ..
                }) => {
                    let dotted: &[u8] = last_string.take().unwrap_or_default();
                    let slash = |&byte| if byte == b'.' { b'/' } else { byte };
                    let name: Vec<u8> = dotted.iter().map(slash).collect();
                    self.class_name(&name, How::ClassLiteral, site);
                }
                Constant::Member(reference) => self.use_member(reference, how(operation), site),
                Constant::String(text) => last_string = Some(text),
                // The call of its constructor follows.
                Constant::Class(_) if operation == Operation::New => {}
                Constant::Class(name) => self.class_name(name, how(operation), site),
                Constant::Dynamic {
                    bootstrap,
                    descriptor,
                } => {
                    self.types(&[descriptor], How::UsedSignature, site, None);
                    self.bootstrap(bootstrap, site)?;
                }
                constant => self.argument(constant, site),
            }
            Ok(())
        })
    }

    fn bootstrap(&mut self, bootstrap: u16, site: Site<'_, 'a>) -> Result<(), Damage> {
        let indexes = self.bootstrap_methods.get(usize::from(bootstrap));
        for &index in indexes.ok_or(Damage::Malformed)? {
            self.argument(self.class.constant(index)?, site);
        }
        Ok(())
    }

    fn argument(&mut self, constant: Constant, site: Site<'_, 'a>) {
        match constant {
            Constant::Handle(reference) => self.use_member(reference, How::MethodReference, site),
            // The labels of a pattern switch.
            Constant::Class(name) => self.class_name(name, How::InstanceOf, site),
            Constant::Descriptor(it) => self.types(&[it], How::UsedSignature, site, None),
            _ => {}
        }
    }

    fn use_member(&mut self, reference: Reference, how: How, site: Site<'_, 'a>) {
        let id = self.member_id(reference);
        match id.and_then(|id| self.index.entry(id.owner).declaration.find(id.key)) {
            Some(Origin::Accessor(forwarded)) => {
                let how = if how == How::Call {
                    self::how(forwarded.operation)
                } else {
                    how
                };
                let reference = forwarded.reference();
                self.use_written_member(reference, self.member_id(reference), how, site);
            }
            Some(Origin::Compiler) => {}
            Some(Origin::Source) | None => self.use_written_member(reference, id, how, site),
        }
    }

    /// Returns `None` for a member of a class outside the application.
    fn member_id(&self, reference: Reference) -> Option<MemberId> {
        Some(MemberId {
            kind: reference.kind,
            owner: self.index.find(reference.owner)?,
            key: MemberKey::of(reference.name, reference.descriptor),
        })
    }

    fn use_written_member(
        &mut self,
        reference: Reference,
        id: Option<MemberId>,
        how: How,
        site: Site<'_, 'a>,
    ) {
        let subject = Subject::Member(reference);
        self.types(
            &[reference.descriptor],
            How::UsedSignature,
            site,
            Some(subject),
        );
        let Some(MemberId {
            kind,
            mut owner,
            key,
        }) = id
        else {
            return;
        };
        // An inherited member is named as the heir's own, but a stub of the supertype has to supply it.
        for _ in 0..MAX_OWN_SUPERTYPES {
            let entry = self.index.entry(owner);
            if entry.node != self.own.node || entry.declaration.find(key).is_some() {
                break;
            }
            match self.index.provider(owner, key) {
                Some(supertype) => owner = supertype,
                None => break,
            }
        }
        if let Some(to) = self.target(owner) {
            let anonymous = self.index.entry(owner).declaration.anonymous;
            let id = MemberId { kind, owner, key };
            let used =
                (!(anonymous && reference.name == CONSTRUCTOR)).then_some(Used { id, reference });
            (self.report)(&Found {
                to,
                how,
                site,
                subject,
                used,
            });
        }
    }
}

fn how(operation: Operation) -> How {
    match operation {
        Operation::Read => How::FieldRead,
        Operation::Write => How::FieldWrite,
        Operation::Call | Operation::New => How::Call,
        Operation::NewArray => How::NewArray,
        Operation::Cast => How::Cast,
        Operation::InstanceOf => How::InstanceOf,
        Operation::Constant => How::ClassLiteral,
        Operation::Catch => How::Catch,
    }
}

/// A switch on an enum goes through a table: the source names the constants, but calls no `ordinal()`.
struct EnumSwitches {
    tables_read: u32,
    builds_table: bool,
}

impl EnumSwitches {
    fn is_scaffolding(&mut self, operation: Operation, member: Reference) -> bool {
        if is_switch_table(member.name) {
            self.tables_read += u32::from(operation != Operation::Write);
            return true;
        }
        match (member.name, member.descriptor) {
            (b"values", _) => self.builds_table,
            (b"ordinal", b"()I") if self.tables_read > 0 || self.builds_table => {
                self.tables_read = self.tables_read.saturating_sub(1);
                true
            }
            _ => false,
        }
    }
}
