//! The code in which a mutant says little of the tests.

use std::ops::Range;
use std::rc::Rc;

use jarlab_program::bytecode::{
    AttributeTable, Instruction, MemberDefinition, MemberReference, Type, flags,
};

use super::calls::Calls;
use super::classes::Class;
use super::code::{Access, AccessPath, ClassCode, MethodCode, Use};
use super::filters::throwables;
use crate::{Noise, Operator};

const ANNOTATIONS: [&str; 3] = ["DoNotMutate", "Generated", "CoverageIgnore"];
const LOGGING: [&str; 7] = [
    "java/util/logging/",
    "java/lang/System$Logger",
    "org/slf4j/",
    "org/apache/log4j/",
    "org/apache/logging/log4j/",
    "org/apache/commons/logging/",
    "org/jboss/logging/",
];
const LOGGING_METHODS: [&str; 13] = [
    "config", "debug", "error", "fatal", "fine", "finer", "finest", "info", "log", "severe",
    "trace", "warn", "warning",
];
const MINOR_METHODS: [(&str, &str); 3] = [
    ("toString", "()Ljava/lang/String;"),
    ("hashCode", "()I"),
    ("main", "([Ljava/lang/String;)V"),
];
/// The superclasses of what ANTLR, CUP and Protocol Buffers generate. They mark no class with an annotation that is kept.
const GENERATED: [&str; 11] = [
    "antlr/CharScanner",
    "antlr/LLkParser",
    "com/google/protobuf/GeneratedMessage",
    "com/google/protobuf/GeneratedMessageLite",
    "com/google/protobuf/GeneratedMessageV3",
    "java_cup/runtime/lr_parser",
    "org/antlr/runtime/Lexer",
    "org/antlr/runtime/Parser",
    "org/antlr/runtime/tree/TreeParser",
    "org/antlr/v4/runtime/Lexer",
    "org/antlr/v4/runtime/Parser",
];
/// The JDK's classes whose constructor takes a number that is only a hint.
const GROWING: [&str; 15] = [
    "java/io/ByteArrayOutputStream",
    "java/io/CharArrayWriter",
    "java/io/StringWriter",
    "java/lang/StringBuffer",
    "java/lang/StringBuilder",
    "java/util/ArrayDeque",
    "java/util/ArrayList",
    "java/util/HashMap",
    "java/util/HashSet",
    "java/util/Hashtable",
    "java/util/IdentityHashMap",
    "java/util/LinkedHashMap",
    "java/util/LinkedHashSet",
    "java/util/Vector",
    "java/util/concurrent/ConcurrentHashMap",
];

/// The first words of the names of methods that only throw or do nothing, and of the classes of such methods.
const CHECKS: [&str; 6] = [
    "assert",
    "check",
    "preconditions",
    "require",
    "validate",
    "verify",
];
/// How the parameters of such a method end if it takes a message.
const MESSAGES: [&str; 2] = [
    "Ljava/lang/String;)",
    "Ljava/lang/String;[Ljava/lang/Object;)",
];

pub fn is_check(called: &MemberReference) -> bool {
    let verb = called.name.split(|it: char| !it.is_lowercase()).next();
    let mut names = verb
        .into_iter()
        .chain(called.owner.rsplit(['/', '$']).next());
    names.any(|name| CHECKS.iter().any(|it| it.eq_ignore_ascii_case(name)))
}

pub fn is_logging(called: &MemberReference) -> bool {
    LOGGING.iter().any(|name| called.owner.starts_with(name))
}

/// What a call's arguments are for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Capacity,
    Logging,
    Exception,
}

impl Purpose {
    fn of(called: &MemberReference) -> Option<Purpose> {
        let is_hint = matches!(
            (&*called.name, &*called.descriptor),
            ("<init>" | "ensureCapacity", "(I)V") | ("<init>", "(IF)V") | ("trimToSize", "()V")
        );
        let is_throwable = called.owner.ends_with("Exception") || called.owner.ends_with("Error");
        match () {
            () if is_hint && GROWING.contains(&&*called.owner) => Some(Purpose::Capacity),
            () if is_logging(called) && LOGGING_METHODS.contains(&&*called.name) => {
                Some(Purpose::Logging)
            }
            () if (&*called.name, &*called.descriptor) == ("printStackTrace", "()V") => {
                Some(Purpose::Logging)
            }
            () => (is_throwable && &*called.name == "<init>").then_some(Purpose::Exception),
        }
    }
}

/// Whether an instruction can do nothing but give a value to the call that it is an argument of.
fn only_computes(method: &MethodCode, at: u32) -> bool {
    const PURE: [&str; 5] = [
        "java/lang/Math",
        "java/lang/String",
        "java/lang/StringBuilder",
        "java/lang/Integer",
        "java/lang/Long",
    ];
    match (method.instruction(at), method.use_at(at)) {
        (Instruction::Store(..) | Instruction::Increment(..), _) => false,
        (Instruction::StoreElement(of), _) => *of == Type::Reference,
        (
            _,
            Some(Use {
                access: Access::Call,
                member,
                ..
            }),
        ) => PURE.contains(&&*member.owner) || &*member.name == "size",
        (_, used) => used.is_none_or(|it| !it.access.writes()),
    }
}

/// Of one class.
pub struct Surroundings<'a> {
    code: &'a ClassCode<'a>,
    is_annotated: bool,
    /// By method.
    is_minor: Vec<bool>,
    own_calls: &'a Calls,
    /// By method: the calls with their arguments.
    calls: Vec<Vec<(Range<u32>, Purpose)>>,
}

fn is_annotated(class: &Class, attributes: &AttributeTable) -> bool {
    let kinds = ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"].iter();
    kinds
        .flat_map(|it| class.annotations_in(attributes, it))
        .any(|descriptor| {
            let name = descriptor.trim_start_matches('L').trim_end_matches(';');
            name.rsplit(['/', '$'])
                .next()
                .is_some_and(|it| ANNOTATIONS.contains(&it))
        })
}

/// A user's own base class for a generated parser is abstract.
fn is_generated(class: &Class) -> bool {
    let superclass = class.superclass.as_deref().unwrap_or_default();
    !class.has(flags::ABSTRACT) && GENERATED.contains(&superclass)
}

impl<'a> Surroundings<'a> {
    pub fn of(code: &'a ClassCode<'a>, own_calls: &'a Calls) -> Surroundings<'a> {
        let mut calls = vec![Vec::new(); code.class.methods.len()];
        for (index, _, method) in code.methods() {
            for (at, used) in (0..).zip(&method.uses) {
                let is_call = |it: &&Use| {
                    it.access == Access::Call
                        && matches!(it.route, AccessPath::Direct | AccessPath::Super)
                };
                if let Some(used) = used.as_ref().filter(is_call)
                    && let Some(purpose) = Purpose::of(&used.member)
                {
                    let start = method
                        .flow
                        .start_of_operands(&method.body, at, used.operand_slots);
                    let is_plain = purpose == Purpose::Exception
                        || (start..at).all(|it| only_computes(method, it));
                    calls[index].extend(is_plain.then_some((start..at + 1, purpose)));
                }
            }
        }
        let around = |class: &'a Rc<Class>| {
            let outer = class.outer.as_ref().and_then(|it| code.classes.get(it));
            let method =
                outer
                    .zip(class.enclosing_method())
                    .and_then(|(outer, (name, descriptor))| {
                        Some((
                            outer,
                            &outer
                                .methods
                                .iter()
                                .find(|it| it.is(&name, &descriptor))?
                                .attributes,
                        ))
                    });
            [(class, &class.attributes)].into_iter().chain(method)
        };
        let around = Vec::from_iter(code.classes.outwards(code.class).flat_map(around));
        let is_in_minor_code = around.iter().any(|it| it.1.get("Deprecated").is_some())
            || code.classes.outwards(code.class).any(|it| {
                is_generated(it)
                    || (it.enclosing_method())
                        .is_some_and(|it| MINOR_METHODS.contains(&(&it.0, &it.1)))
            });
        let is_exception = [throwables::EXCEPTION, "java/lang/Error"]
            .iter()
            .any(|it| throwables::extends(code.classes, &code.class.name, it));
        let is_minor = |method: &MemberDefinition| {
            is_in_minor_code
                || is_exception && method.descriptor.ends_with(")Ljava/lang/String;")
                || method.attributes.get("Deprecated").is_some()
                || MINOR_METHODS.contains(&(&method.name, &method.descriptor))
        };
        Surroundings {
            code,
            is_annotated: around.iter().any(|it| is_annotated(it.0, it.1)),
            is_minor: own_calls.with_helpers(code.class.methods.iter().map(is_minor).collect()),
            own_calls,
            calls,
        }
    }

    fn serves(&self, purpose: Purpose, sites: &[(usize, u32)]) -> bool {
        let is_within = |&(method, at): &(usize, u32)| {
            self.calls[method]
                .iter()
                .any(|it| it.1 == purpose && it.0.contains(&at))
        };
        !sites.is_empty() && sites.iter().all(is_within)
    }

    /// `method` is the one in which the mutant is written.
    pub fn noise(
        &self,
        method: usize,
        operator: Operator,
        sites: &[(usize, u32)],
    ) -> Option<Noise> {
        use Operator::*;

        let method = &self.code.class.methods[method];
        let is_return = matches!(
            operator,
            ReturnTrue | ReturnFalse | ReturnZero | ReturnEmpty | ReturnNull
        );
        let is_unused = |it: &(usize, u32)| self.own_calls.is_result_unused(it.0);
        let is_arithmetic = matches!(operator, Math | Sign | ReturnZero);
        // An increment, another call or another declaration reaches beyond the argument.
        let is_of_value = is_arithmetic || matches!(operator, Attribute | Boundary | VoidCall);
        match () {
            () if self.is_annotated || is_annotated(self.code.class, &method.attributes) => {
                Some(Noise::Annotated)
            }
            () if is_arithmetic && method.is("hashCode", "()I") => Some(Noise::Hash),
            () if is_return && sites.iter().all(is_unused) => Some(Noise::UnusedResult),
            () if operator == ReturnEmpty && sites.iter().all(|it| self.returns_empty(*it)) => {
                Some(Noise::OtherEmpty)
            }
            () if is_of_value && self.serves(Purpose::Capacity, sites) => Some(Noise::Capacity),
            () => (is_of_value && self.serves(Purpose::Logging, sites)).then_some(Noise::Logging),
        }
    }

    fn returns_empty(&self, (method, at): (usize, u32)) -> bool {
        let body = self.code.method(method);
        let maker = body.producer(at, 0).and_then(|it| body.use_at(it));
        maker.is_some_and(|it| {
            &*it.member.owner == "java/util/Collections" && it.member.name.starts_with("empty")
        })
    }

    /// Whether the call is of a check whose last argument is its message.
    fn passes_message(&self, (method, at): (usize, u32)) -> bool {
        let called = self.code.method(method).use_at(at).map(|it| &it.member);
        called.is_some_and(|it| {
            is_check(it) && MESSAGES.iter().any(|end| it.descriptor.contains(end))
        })
    }

    /// See [`Location::is_minor`](crate::Location::is_minor).
    pub fn is_minor(&self, method: usize, operator: Operator, sites: &[(usize, u32)]) -> bool {
        self.is_minor[method]
            || self.serves(Purpose::Exception, sites)
            || operator == Operator::Oan && sites.iter().any(|it| self.passes_message(*it))
    }
}
