//! One mention of a class, as the walk finds it.

use jarlab_program::classfile::{Code, Member, MemberKind, Reference};
use serde::{Deserialize, Serialize};

use super::declaration::MemberKey;
use super::index::FileId;
use crate::graph::ClassId;

/// Ordered from the most telling to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum How {
    Extends,
    Implements,
    FieldType,
    ParameterType,
    ReturnType,
    Call,
    MethodReference,
    FieldRead,
    FieldWrite,
    /// What a folded class extends or implements.
    NestedSupertype,
    NewArray,
    Cast,
    InstanceOf,
    ClassLiteral,
    Catch,
    Throws,
    Annotation,
    TypeArgument,
    Permits,
    LocalVariable,
    /// The mention is in the signature of a field or method that the class uses.
    UsedSignature,
    /// Any other mention, such as an inlined constant's class.
    ConstantPool,
}

impl How {
    pub fn name(self) -> &'static str {
        match self {
            How::Extends => "extends",
            How::Implements => "implements",
            How::FieldType => "field type",
            How::ParameterType => "parameter type",
            How::ReturnType => "return type",
            How::Call => "call",
            How::MethodReference => "method reference",
            How::FieldRead => "field read",
            How::FieldWrite => "field write",
            How::NestedSupertype => "supertype of a nested class",
            How::NewArray => "new array",
            How::Cast => "cast",
            How::InstanceOf => "instanceof",
            How::ClassLiteral => "class literal",
            How::Catch => "catch",
            How::Throws => "throws",
            How::Annotation => "annotation",
            How::TypeArgument => "type argument or bound",
            How::Permits => "permits",
            How::LocalVariable => "local variable",
            How::UsedSignature => "signature of a used member",
            How::ConstantPool => "constant pool",
        }
    }

    /// Whether each such mention adds one to the edge's attributes.
    pub fn declares_attribute(self) -> bool {
        matches!(self, How::FieldType | How::ParameterType | How::ReturnType)
    }

    pub(super) fn is_inheritance(self) -> bool {
        matches!(self, How::Extends | How::Implements)
    }
}

/// Where in a class file the walk stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Site<'s, 'a> {
    pub member: Option<&'s Member<'a>>,
    pub code: Option<&'s Code<'a>>,
    pub offset: u32,
}

pub(super) struct Found<'s, 'a> {
    pub to: ClassId,
    pub how: How,
    pub site: Site<'s, 'a>,
    pub subject: Subject<'s>,
    /// The member that a stub of `to` has to fake for this mention.
    pub used: Option<Used<'s>>,
}

/// What the mention is part of.
#[derive(Clone, Copy)]
pub(super) enum Subject<'s> {
    Class(FileId),
    /// A type's descriptor or signature.
    Type(&'s [u8]),
    Variable {
        name: &'s [u8],
        type_: &'s [u8],
    },
    Member(Reference<'s>),
}

#[derive(Clone, Copy)]
pub(super) struct Used<'s> {
    pub id: MemberId,
    pub reference: Reference<'s>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MemberId {
    pub kind: MemberKind,
    pub owner: FileId,
    pub key: MemberKey,
}
