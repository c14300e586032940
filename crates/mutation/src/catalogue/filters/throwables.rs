//! Checked exceptions: which a method throws, and how they are related.

use std::iter;
use std::sync::LazyLock;

use jarlab_program::bytecode::descriptor::class_name;
use jarlab_program::bytecode::{Handler, Instruction, MemberDefinition, Name, Type};
use rustc_hash::FxHashMap;

use crate::catalogue::classes::{Class, Classes};
use crate::catalogue::code::MethodCode;

pub const THROWABLE: &str = "java/lang/Throwable";
pub const EXCEPTION: &str = "java/lang/Exception";

/// Ends a walk up damaged classes that extend each other.
const MAX_DEPTH: usize = 64;

/// The JDK's classes are not among the inputs. Each line is a class and then its subclasses.
static JDK_SUPERCLASSES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let families = include_str!("jdk_throwables.txt")
        .lines()
        .filter_map(|line| line.split_once(' '));
    families
        .flat_map(|(parent, heirs)| heirs.split(' ').map(move |heir| (heir, parent)))
        .collect()
});

/// Of a class that is missing, or a type variable, nothing is known but that it is a `Throwable`.
pub fn extends(classes: &Classes, name: &str, ancestor: &str) -> bool {
    let superclass = |name: &&str| {
        JDK_SUPERCLASSES
            .get(name)
            .copied()
            .or_else(|| classes.get(name)?.superclass.as_deref())
    };
    ancestor == THROWABLE
        || iter::successors(Some(name), superclass)
            .take(MAX_DEPTH)
            .any(|it| it == ancestor)
}

pub fn is_of_jdk(name: &str) -> bool {
    name == THROWABLE || JDK_SUPERCLASSES.contains_key(name)
}

pub fn is_checked(classes: &Classes, name: &str) -> bool {
    !extends(classes, name, "java/lang/RuntimeException")
        && !extends(classes, name, "java/lang/Error")
}

pub fn is_variable(name: &str) -> bool {
    name.ends_with(';')
}

/// What a method declares. A type variable stays as in a signature: `TE;`.
pub fn checked_throws(classes: &Classes, class: &Class, method: &MemberDefinition) -> Vec<Name> {
    let mut thrown = class.classes_in(&method.attributes, "Exceptions");
    if !thrown.is_empty()
        && let Some((_, generic)) = class.signature(method).split_once('^')
    {
        thrown = generic.split('^').map(|it| class_name(it).into()).collect();
    }
    thrown.retain(|it| is_checked(classes, it));
    thrown
}

/// The `catch` clauses around an instruction, the innermost first, each with its class.
pub fn catches_around(code: &MethodCode, at: u32) -> impl Iterator<Item = (&Handler, &Name)> {
    let around = code
        .body
        .handlers
        .iter()
        .filter(move |it| (it.start..it.end).contains(&at));
    around.filter_map(|it| Some((it, it.catches.as_ref()?)))
}

/// Whether a `catch` around an instruction has to have something that throws its class.
pub fn is_under_checked_catch(classes: &Classes, code: &MethodCode, at: u32) -> bool {
    let mut caught = catches_around(code, at).map(|it| it.1);
    caught.any(|it| ![EXCEPTION, THROWABLE].contains(&&**it) && is_checked(classes, it))
}

/// Whether the clause may throw what it caught, which javac then tracks by its own class (JLS 11.2.2).
/// The handlers of try-with-resources do.
pub fn rethrows(code: &MethodCode, handler: &Handler) -> bool {
    let Instruction::Store(_, local) = *code.instruction(handler.target) else {
        return *code.instruction(handler.target) == Instruction::Throw;
    };
    let later = code.body.instructions[handler.target as usize + 1..].windows(2);
    let mut in_scope =
        later.take_while(|pair| !matches!(pair[0], Instruction::Store(_, other) if other == local));
    in_scope.any(|pair| {
        pair == [
            Instruction::Load(Type::Reference, local),
            Instruction::Throw,
        ]
    })
}
