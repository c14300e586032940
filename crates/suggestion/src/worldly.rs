//! The methods that ask the computer they run on: for the time, for chance, for input or for its settings. Playing a
//! scenario again cannot show that, since a coin may well fall the same way twice.

use jarlab_program::bytecode::{
    ClassDefinition, Constant, Instruction, MemberDefinition, MemberReference,
};
use jarlab_runner::{Aspect, Footprint};

/// The beginning of a class's name, and of a member's name with its descriptor.
const WORLDLY_MEMBERS: [(&str, &str); 27] = [
    ("java/lang/Math", "random("),
    ("java/lang/StrictMath", "random("),
    ("java/lang/ProcessBuilder", ""),
    ("java/lang/ProcessHandle", ""),
    ("java/lang/Runtime", "availableProcessors("),
    ("java/lang/Runtime", "exec("),
    ("java/lang/Runtime", "version("),
    ("java/lang/System", "console("),
    ("java/lang/System", "currentTimeMillis("),
    ("java/lang/System", "getenv("),
    ("java/lang/System", "inL"),
    ("java/lang/System", "nanoTime("),
    ("java/lang/Thread", "start"),
    ("java/net/InetAddress", "getLocalHost("),
    ("java/security/SecureRandom", ""),
    ("java/time/", "now()"),
    ("java/time/", "now(Ljava/time/ZoneId;"),
    ("java/time/Clock", "system"),
    ("java/util/Calendar", "getInstance("),
    ("java/util/Collections", "shuffle(Ljava/util/List;)"),
    ("java/util/Date", "<init>()"),
    ("java/util/Random", "<init>()"),
    ("java/util/SplittableRandom", "<init>()"),
    ("java/util/UUID", "randomUUID("),
    ("java/util/concurrent/ThreadLocalRandom", ""),
    ("java/util/prefs/", ""),
    ("java/util/random/", "getDefault("),
];
/// The beginnings of the names of the system properties that tell computers apart.
const MACHINE_PROPERTIES: [&str; 8] = [
    "os.",
    "user.",
    "java.version",
    "java.vendor",
    "java.vm.",
    "java.home",
    "java.specification.",
    "java.runtime.",
];

/// The keys of their code.
pub struct WorldlyMethods(Vec<u64>);

impl WorldlyMethods {
    pub fn among<'a>(classes: impl Iterator<Item = &'a ClassDefinition>) -> WorldlyMethods {
        let suspects = classes.filter(|class| class.pool.iter().any(|it| is_worldly(class, it)));
        let methods = suspects.flat_map(|class| {
            let worldly = class.methods.iter().filter(|it| asks_computer(class, it));
            worldly.map(|it| Aspect::code(&class.name, it).key())
        });
        WorldlyMethods(methods.collect())
    }

    pub fn has_run_in(&self, footprint: &Footprint) -> bool {
        self.0.iter().any(|&it| footprint.has(it))
    }
}

fn asks_computer(class: &ClassDefinition, method: &MemberDefinition) -> bool {
    let mut instructions = class
        .body(method)
        .into_iter()
        .flatten()
        .flat_map(|it| it.instructions);
    instructions.any(|instruction| match instruction {
        Instruction::Invoke(_, index)
        | Instruction::GetStatic(index)
        | Instruction::Constant(index) => is_worldly(class, class.pool.get(index)),
        _ => false,
    })
}

fn is_worldly(class: &ClassDefinition, constant: &Constant) -> bool {
    match constant {
        Constant::Member(MemberReference {
            owner,
            name,
            descriptor,
        }) => {
            let mut members = WORLDLY_MEMBERS.iter().filter(|it| owner.starts_with(it.0));
            members.any(|it| format!("{name}{descriptor}").starts_with(it.1))
        }
        Constant::String(text) => (class.pool.text(*text))
            .is_ok_and(|text| MACHINE_PROPERTIES.iter().any(|it| text.starts_with(it))),
        _ => false,
    }
}
