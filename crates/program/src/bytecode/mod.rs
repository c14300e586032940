//! A whole class in owned form, and its methods as decoded instructions: what running it needs.

mod alignment;
pub mod authorship;
mod blocks;
mod body;
mod canonical;
mod code;
mod decode;
mod definition;
pub mod descriptor;
mod disassembly;
mod edit;
mod encode;
pub mod flags;
pub mod flow;
mod frames;
mod instruction;
mod patch;
mod pool;
mod splice;
mod writer;

pub use alignment::{Alignment, Outline};
pub use blocks::{Block, basic_blocks};
pub use body::{Body, Handler, LocalVariable};
pub use canonical::CanonicalDigest;
pub use code::Code;
pub use definition::{AttributeTable, Bootstrap, ClassDefinition, InnerClass, MemberDefinition};
pub use disassembly::disassemble;
pub use instruction::{Comparands, Condition, Dispatch, Instruction, Operator, Shuffle, Type};
pub use patch::{Patch, SPARE_LOCALS, SPARE_STACK, Substitution};
pub use pool::{Constant, MemberReference, Name, Pool, ReferenceKind};
pub use splice::Splice;
