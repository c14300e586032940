//! What one class file declares, and which of its members the compiler made up.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use jarlab_program::classfile::{
    ClassFile, Constant, Member, MemberKind, Nesting, Operation, Reference,
};

pub(super) const CONSTRUCTOR: &[u8] = b"<init>";
pub(super) const INITIALISER: &[u8] = b"<clinit>";

/// Stands for a member's name and descriptor. At 64 bits, two within one class will not collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MemberKey(u64);

impl MemberKey {
    pub fn of(name: &[u8], descriptor: &[u8]) -> MemberKey {
        let mut hasher = DefaultHasher::new();
        hasher.write(name);
        hasher.write_u8(0);
        hasher.write(descriptor);
        MemberKey(hasher.finish())
    }
}

#[derive(Debug)]
pub(super) enum Origin {
    /// Written in the source, or a bridge to a method that is.
    Source,
    /// A synthetic method, such as `access$000`, that stands for a use of another member.
    Accessor(Box<Forwarded>),
    Compiler,
}

#[derive(Debug)]
pub(super) struct Forwarded {
    pub operation: Operation,
    kind: MemberKind,
    texts: [Box<[u8]>; 3],
}

impl Forwarded {
    pub fn reference(&self) -> Reference<'_> {
        let [owner, name, descriptor] = &self.texts;
        Reference {
            kind: self.kind,
            owner,
            name,
            descriptor,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Declaration {
    /// The members, sorted by key.
    members: Vec<(MemberKey, Origin)>,
    /// Fields, methods and constructors, without those that the compiler made.
    pub size: u32,
    pub anonymous: bool,
    /// Whether this is a synthetic class whose initialiser fills the tables of enum switches.
    pub holds_switch_tables: bool,
    pub synthetic: bool,
    /// Constructors take an enum's name and ordinal, or the outer instance, first.
    leading_parameters: usize,
    /// A local class's constructors take the captured variables last.
    trailing_parameters: usize,
}

impl Declaration {
    pub fn read(class: &ClassFile, nesting: &Nesting) -> Declaration {
        let mut declaration = Declaration {
            anonymous: nesting.anonymous,
            synthetic: class.is_synthetic(),
            leading_parameters: if class.is_enum() {
                2
            } else {
                nesting.inner_member.into()
            },
            ..Declaration::default()
        };
        for member in class.members().flatten() {
            let origin = if !member.synthetic || member.bridge {
                Origin::Source
            } else if is_accessor(&member) || member.name.ends_with(b"$default") {
                forwarded(class, &member).map_or(Origin::Compiler, Origin::Accessor)
            } else {
                Origin::Compiler
            };
            if member.synthetic && member.kind == MemberKind::Field {
                declaration.leading_parameters |= usize::from(member.name.starts_with(b"this$"));
                declaration.trailing_parameters += usize::from(member.name.starts_with(b"val$"));
                declaration.holds_switch_tables |=
                    declaration.synthetic && is_switch_table(member.name);
            }
            declaration.size += u32::from(declaration.is_written(&member));
            let key = MemberKey::of(member.name, member.descriptor);
            declaration.members.push((key, origin));
        }
        declaration.members.sort_by_key(|&(key, _)| key);
        declaration.members.shrink_to_fit();
        declaration
    }

    pub fn find(&self, key: MemberKey) -> Option<&Origin> {
        let found = self.members.binary_search_by_key(&key, |&(key, _)| key);
        found.ok().map(|index| &self.members[index].1)
    }

    /// Whether the source declares the member, if only implicitly.
    pub fn is_written(&self, member: &Member) -> bool {
        !(self.synthetic
            || member.synthetic
            || member.name == INITIALISER
            || (self.anonymous && member.name == CONSTRUCTOR))
    }

    /// Which of the `count` parameters in a method's descriptor the source shows.
    pub fn written_parameters(&self, name: &[u8], count: usize) -> Range<usize> {
        if name != CONSTRUCTOR {
            return 0..count;
        }
        let start = self.leading_parameters.min(count);
        start..count.saturating_sub(self.trailing_parameters).max(start)
    }
}

/// Whether a method's code is all the compiler's. A lambda's is not.
pub(super) fn has_generated_code(method: &Member) -> bool {
    method.bridge
        || (method.synthetic && (is_accessor(method) || method.name == b"$deserializeLambda$"))
}

/// The table of a switch on an enum, as javac, the Eclipse compiler and Kotlin name it.
pub(super) fn is_switch_table(name: &[u8]) -> bool {
    let prefixes: [&[u8]; 3] = [b"$SwitchMap$", b"$SWITCH_TABLE$", b"$EnumSwitchMapping$"];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

fn is_accessor(synthetic: &Member) -> bool {
    synthetic.name.starts_with(b"access$") || synthetic.name == CONSTRUCTOR
}

/// The field that an accessor writes, or else the last member that it uses.
fn forwarded(class: &ClassFile, accessor: &Member) -> Option<Box<Forwarded>> {
    let mut last = None;
    let code = class.code(&accessor.attributes).ok()??;
    code.for_each_operation(|_, operation, index| {
        if let Constant::Member(reference) = class.constant(index)?
            && !matches!(last, Some((Operation::Write, _)))
        {
            last = Some((operation, reference));
        }
        Ok(())
    })
    .ok()?;
    let (operation, used) = last?;
    Some(Box::new(Forwarded {
        operation,
        kind: used.kind,
        texts: [used.owner, used.name, used.descriptor].map(Box::from),
    }))
}
