//! What a suggested test may call. It will run on the user's own computer, among the user's other tests.

use std::cell::RefCell;
use std::rc::Rc;

use jarlab_program::bytecode::{ClassDefinition, Instruction, MemberDefinition, flags};
use jarlab_program::names::{last_name, parent_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::api::Api;
use crate::outcome::names_own_folder;
use crate::scenario::{Member, Scenario, Value};

/// The JDK's packages whose classes only hold values.
const VALUE_PACKAGES: [&str; 9] = [
    "java/math",
    "java/nio/charset",
    "java/text",
    "java/time",
    "java/time/format",
    "java/time/temporal",
    "java/util",
    "java/util/concurrent/atomic",
    "java/util/regex",
];
/// The beginnings of the simple names of other such classes.
const VALUE_CLASSES: [&str; 21] = [
    "Boolean",
    "Buffered",
    "Byte",
    "Char",
    "Double",
    "Exception",
    "Float",
    "Illegal",
    "InputStreamReader",
    "Integer",
    "Iterable",
    "Long",
    "Number",
    "Object",
    "OutputStreamWriter",
    "Print",
    "RuntimeException",
    "Short",
    "String",
    "Throwable",
    "URI",
];
const UNFIT_CLASSES: [&str; 3] = [
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/util/Timer",
];
const UNFIT_METHODS: [&str; 8] = [
    "finalize",
    "getClass",
    "hashCode",
    "main",
    "notify",
    "notifyAll",
    "now",
    "wait",
];
/// A method that writes to a static field is taken to fill a cache if its name starts so.
const LOOKUPS: [&str; 9] = [
    "get", "of", "for", "from", "valueOf", "parse", "instance", "is", "to",
];
const COLLECTION_WRITES: [&str; 6] = ["add", "clear", "compareAndSet", "put", "remove", "set"];
/// How far calls within a class are followed to a write of a static field.
const WRITE_DEPTH: u32 = 2;

/// For a test in one package.
pub struct Permission {
    pub api: Rc<Api>,
    /// With slashes.
    pub package: String,
    /// A member that is not public is allowed only if the project's tests use it.
    used_by_tests: FxHashSet<Rc<Member>>,
    answers: RefCell<FxHashMap<Rc<Member>, bool>>,
}

impl Permission {
    pub fn new(api: Rc<Api>, package: &str, used_by_tests: FxHashSet<Rc<Member>>) -> Permission {
        Permission {
            api,
            package: package.to_owned(),
            used_by_tests,
            answers: RefCell::default(),
        }
    }

    pub fn can_name(&self, descriptor: &str) -> bool {
        self.api.can_name(descriptor, &self.package)
    }

    pub fn allows_scenario(&self, scenario: &Scenario) -> bool {
        scenario.0.iter().all(|it| self.allows(&it.member))
            && scenario.literals().all(|it| self.allows_literal(it))
    }

    pub fn allows_literal(&self, value: &Value) -> bool {
        match value {
            Value::Class(name) | Value::Constant(name, _) | Value::Array(name, _) => {
                self.can_name(name)
            }
            Value::Text(text) => !names_own_folder(text),
            _ => true,
        }
    }

    pub fn allows(&self, member: &Rc<Member>) -> bool {
        let mut answers = self.answers.borrow_mut();
        *answers
            .entry(member.clone())
            .or_insert_with(|| self.decide(member))
    }

    fn decide(&self, member: &Rc<Member>) -> bool {
        if UNFIT_METHODS.contains(&&*member.name)
            || !self.api.can_name_class(&member.owner, &self.package)
            || !member.operands.iter().all(|it| self.can_name(it))
        {
            return false;
        }
        let Some((class, declaration)) = self.api.declaration(member) else {
            return self.api.class(&member.owner).is_some() || is_harmless_in_library(member);
        };
        let is_inner = class
            .nesting()
            .is_some_and(|it| it.flags & flags::STATIC == 0);
        let is_visible = declaration.has(flags::PUBLIC)
            || !declaration.has(flags::PRIVATE)
                && parent_of(&class.name) == self.package
                && self.used_by_tests.contains(member);
        is_visible
            && !declaration.has(flags::SYNTHETIC)
            && !(member.is_constructor() && (is_inner || class.has(flags::ABSTRACT)))
            && !changes_global_state(member, class, declaration)
    }
}

pub fn is_harmless_in_library(member: &Member) -> bool {
    let (owner, package) = (&*member.owner, parent_of(&member.owner));
    let holds_values = VALUE_PACKAGES.contains(&package)
        || matches!(package, "java/lang" | "java/io" | "java/net" | "java/nio")
            && VALUE_CLASSES
                .iter()
                .any(|it| last_name(owner).starts_with(it));
    holds_values
        && !UNFIT_CLASSES.contains(&owner)
        && !UNFIT_METHODS.contains(&&*member.name)
        && (member.has_receiver || !member.is_void())
}

/// Saves the search from scenarios that would only be turned down in the end.
fn changes_global_state(
    member: &Member,
    class: &ClassDefinition,
    method: &MemberDefinition,
) -> bool {
    let is_lookup = !member.is_void() && LOOKUPS.iter().any(|it| member.starts_with_word(it));
    !is_lookup && !member.is_constructor() && writes_static_field(class, method, WRITE_DEPTH)
}

/// Also counts a static method that reads one of its class's static fields and writes to a collection.
fn writes_static_field(class: &ClassDefinition, method: &MemberDefinition, depth: u32) -> bool {
    let (mut reads_collection, mut writes_collection) = (false, false);
    for instruction in class
        .body(method)
        .into_iter()
        .flatten()
        .flat_map(|it| it.instructions)
    {
        match instruction {
            Instruction::PutStatic(_) => return true,
            Instruction::GetStatic(index) => {
                let field = class.pool.member(index);
                reads_collection |= field.is_ok_and(|it| {
                    it.owner == class.name && it.descriptor.starts_with("Ljava/util/")
                });
            }
            Instruction::Invoke(_, index) => {
                let Ok(callee) = class.pool.member(index) else {
                    continue;
                };
                writes_collection |= callee.owner.starts_with("java/util/")
                    && COLLECTION_WRITES
                        .iter()
                        .any(|it| callee.name.starts_with(it));
                let mut own = class.methods.iter().filter(|it| {
                    callee.owner == class.name && it.is(&callee.name, &callee.descriptor)
                });
                if depth > 0 && own.any(|it| writes_static_field(class, it, depth - 1)) {
                    return true;
                }
            }
            _ => {}
        }
    }
    method.is_static() && reads_collection && writes_collection
}
