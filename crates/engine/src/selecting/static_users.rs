//! Uses of a class that no profile shows, because no method of the application runs for them.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::bytecode::{ClassDefinition, Constant, flags};
use jarlab_program::{InputFile, PartId, Program, Role};

use super::StaticUsers;
use crate::EngineError;
use crate::testing::open_program;

/// `roles` are those that the user changed, by the names of their parts.
pub fn open_static_users(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
) -> Result<StaticUsers, EngineError> {
    Ok(static_users(&open_program(files, roles)?))
}

/// The compiler copies a constant into its users, and leaves only the name of its class in their pools.
pub(crate) fn static_users(program: &Program) -> StaticUsers {
    let (mut users, mut unseen) = (StaticUsers::new(), BTreeSet::new());
    for (id, part) in (0..).map(PartId).zip(program.parts()) {
        if !matches!(part.role, Role::Application | Role::Tests) {
            continue;
        }
        for stored in program.classes_of(id) {
            let Some(class) = stored
                .read()
                .ok()
                .and_then(|bytes| ClassDefinition::parse(&bytes).ok())
            else {
                continue;
            };
            let name = class.name.replace('/', ".");
            for used in named_by(&class) {
                users.entry(used).or_default().push(name.clone());
            }
            // Test code has no profile at all.
            if part.role == Role::Tests || is_usable_without_a_call(&class) {
                unseen.insert(name);
            }
        }
    }
    users.retain(|class, _| unseen.contains(class));
    users
}

/// An annotation is an interface too. Reading any other static field runs the initialiser, which the profiles show.
fn is_usable_without_a_call(class: &ClassDefinition) -> bool {
    let has_initialiser = class.methods.iter().any(|it| &*it.name == "<clinit>");
    let mut fields = class
        .fields
        .iter()
        .filter(|it| it.is_static() && !it.has(flags::PRIVATE));
    class.has(flags::INTERFACE)
        || fields.any(|it| !has_initialiser || it.attributes.get("ConstantValue").is_some())
}

fn named_by(class: &ClassDefinition) -> BTreeSet<String> {
    let names = class.pool.iter().filter_map(|constant| match constant {
        Constant::Class(name) => Some(&**name),
        // An annotation's type, for one.
        Constant::Text(descriptor) => descriptor.strip_prefix('L')?.strip_suffix(';'),
        _ => None,
    });
    names.map(|name| name.replace('/', ".")).collect()
}
