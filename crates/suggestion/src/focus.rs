//! What lies near a mutant: the methods that lead to it, and the constants that its code compares with.

use std::rc::Rc;

use jarlab_mutation::{MutantId, MutantList};
use jarlab_program::bytecode::{
    Body, ClassDefinition, Constant, Instruction, MemberDefinition, Name, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::api::Api;
use crate::permission::Permission;
use crate::scenario::{CONSTRUCTOR, Member, Value};

const MOST_ENTRIES: usize = 24;
/// The search for entries ends after this many methods.
const MOST_CALLERS: usize = 300;
/// The constants of so many of the nearest methods count.
const METHODS_WITH_CONSTANTS: usize = 5;

/// A class's name, and the index of one of its methods.
type MethodId = (Name, usize);

/// Who calls what in the application: by the name and the descriptor that a call names, the class that it names and the caller.
pub struct Callers(FxHashMap<(Name, Name), Vec<(Name, MethodId)>>);

impl Callers {
    pub fn of(api: &Api) -> Callers {
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        for class in api.application() {
            for (index, method) in class.methods.iter().enumerate() {
                let mut note = |constant: &Constant| {
                    if let Constant::Member(it) | Constant::MethodHandle(_, it) = constant {
                        let sites = callers
                            .entry((it.name.clone(), it.descriptor.clone()))
                            .or_default();
                        sites.push((it.owner.clone(), (class.name.clone(), index)));
                    }
                };
                for instruction in body_of(class, method).instructions {
                    match instruction {
                        Instruction::Invoke(_, at) => note(class.pool.get(at)),
                        Instruction::InvokeDynamic(at) => {
                            bootstrap_arguments(class, at).for_each(&mut note)
                        }
                        _ => {}
                    }
                }
            }
        }
        Callers(callers)
    }
}

fn body_of(class: &ClassDefinition, method: &MemberDefinition) -> Body {
    class.body(method).ok().flatten().unwrap_or_default()
}

fn bootstrap_arguments(class: &ClassDefinition, site: u16) -> impl Iterator<Item = &Constant> {
    let bootstrap = match class.pool.get(site) {
        Constant::Dynamic { bootstrap, .. } => class.bootstrap(*bootstrap).ok(),
        _ => None,
    };
    bootstrap
        .into_iter()
        .flat_map(|it| it.arguments)
        .map(|it| class.pool.get(it))
}

pub struct Focus {
    /// The methods that a test may call, and that can lead to the mutant. The nearest come first.
    pub entries: Vec<Rc<Member>>,
    pub constants: Vec<Value>,
}

impl Focus {
    pub fn on(
        mutant: MutantId,
        list: &MutantList,
        permission: &Permission,
        callers: &Callers,
    ) -> Focus {
        let (api, location) = (&permission.api, list.location(mutant));
        let mut focus = Focus {
            entries: Vec::new(),
            constants: Vec::new(),
        };
        let Some(home) = api
            .class(&list.class(mutant).name.replace('.', "/"))
            .map(|it| &it.definition)
        else {
            return focus;
        };
        let methods = || home.methods.iter().enumerate();
        let is_mutated = |it: &MemberDefinition| {
            it.is(&location.method, &location.descriptor)
                || location.lambda.as_deref() == Some(&it.name)
        };
        let is_whole_class = location.method == "<clinit>" || !home.methods.iter().any(is_mutated);
        let starts = methods().filter(|it| is_whole_class || is_mutated(it.1));
        let mut found = Vec::from_iter(starts.map(|it| (home.name.clone(), it.0)));
        let (mut seen, mut next) = (FxHashSet::from_iter(found.clone()), 0);
        while let Some((owner, index)) = found.get(next).cloned()
            && let Some(class) = api.class(&owner).map(|it| &it.definition)
            && next < MOST_CALLERS
            && focus.entries.len() < MOST_ENTRIES
        {
            let method = &class.methods[index];
            if next < METHODS_WITH_CONSTANTS {
                focus.constants.extend(constants_in(class, method));
            }
            // The class may be hidden behind an interface.
            let is_inherited = !method.is_static() && &*method.name != CONSTRUCTOR;
            let owners = api
                .lineage(&owner)
                .take(if is_inherited { usize::MAX } else { 1 });
            let mut members = owners.filter_map(|it| Member::declared(&it.name, method));
            focus
                .entries
                .extend(members.find(|it| api.declaration(it).is_some() && permission.allows(it)));

            let supertypes = api.supertypes(&owner);
            let sites = callers
                .0
                .get(&(method.name.clone(), method.descriptor.clone()));
            for (named, caller) in sites.into_iter().flatten() {
                let is_related = *named == owner
                    || is_inherited
                        && (supertypes.contains(named) || api.supertypes(named).contains(&owner));
                found.extend((is_related && seen.insert(caller.clone())).then(|| caller.clone()));
            }
            next += 1;
        }
        focus
    }
}

fn constants_in(class: &ClassDefinition, method: &MemberDefinition) -> Vec<Value> {
    let whole = |number: i64| Value::Whole(Type::Long, number);
    let decimal = |number: f64| Value::Decimal(Type::Double, number.to_bits());
    let mut constants = Vec::new();
    for instruction in body_of(class, method).instructions {
        match instruction {
            Instruction::Int(number) => constants.push(whole(number.into())),
            Instruction::Long(number) => constants.push(whole(number)),
            Instruction::Float(number) => constants.push(decimal(number.into())),
            Instruction::Double(number) => constants.push(decimal(number)),
            Instruction::Switch { cases, .. } => {
                constants.extend(cases.iter().map(|it| whole(it.0.into())))
            }
            Instruction::Constant(index) => constants.extend(match *class.pool.get(index) {
                Constant::Int(number) => Some(whole(number.into())),
                Constant::Long(number) => Some(whole(number)),
                Constant::Float(number) => Some(decimal(number.into())),
                Constant::Double(number) => Some(decimal(number)),
                Constant::String(text) => class.pool.text(text).ok().map(Value::Text),
                _ => None,
            }),
            _ => {}
        }
    }
    constants
}
