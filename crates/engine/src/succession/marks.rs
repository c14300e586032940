//! A mark on a mutant holds in a later build if its method has the same code there.

use std::collections::BTreeMap;

use jarlab_program::Program;
use jarlab_program::bytecode::ClassDefinition;

use crate::choices::{Mark, Marks};
use crate::method_code::{code_of, unnumbered};

/// The marks that hold in the later build, and those whose methods have changed or gone.
pub(super) fn sort_between(
    marks: &Marks,
    earlier: Option<&Program>,
    later: Option<&Program>,
) -> (Marks, Marks) {
    let (mut known, mut holding, mut lapsed) = (BTreeMap::new(), Marks::new(), Marks::new());
    for (id, mut mark) in marks.clone() {
        if mark.goes_by_name() {
            holding.insert(id, mark);
            continue;
        }
        let place = [&mark.class, &mark.method, &mark.descriptor].map(String::clone);
        let heir = known.entry(place);
        match heir.or_insert_with(|| unchanged_class(&mark, [earlier, later])) {
            Some(class) => {
                mark.class.clone_from(class);
                holding.insert(id, mark)
            }
            None => lapsed.insert(id, mark),
        };
    }
    (holding, lapsed)
}

/// The name of the mark's class in the later build, if its method is the same there. An anonymous class may have another number.
fn unchanged_class(mark: &Mark, builds: [Option<&Program>; 2]) -> Option<String> {
    let family = unnumbered(&mark.class.replace('.', "/"));
    let [before, now] = builds.map(|program| {
        let classes = program.into_iter().flat_map(Program::application_classes);
        let namesakes = classes.filter(|it| unnumbered(it.name()) == family);
        let coded = namesakes.filter_map(|stored| {
            let class = ClassDefinition::parse(&stored.read().ok()?).ok()?;
            Some((stored.name().replace('/', "."), marked_code(&class, mark)?))
        });
        coded.collect::<BTreeMap<_, _>>()
    });
    let Some(own) = before.get(&mark.class) else {
        // A class that neither build has in its application may come back with its role.
        return (!now.contains_key(&mark.class)).then(|| mark.class.clone());
    };
    let [twins, heirs] = [&before, &now].map(|all| {
        let alike = all.iter().filter(|it| it.1 == own);
        alike.map(|it| it.0.clone()).collect::<Vec<_>>()
    });
    // If one of several twins has changed, there is no telling which.
    let rank = twins.iter().position(|it| *it == mark.class)?;
    (heirs.len() >= twins.len()).then(|| heirs[rank].clone())
}

/// A mutant that is in no one method, such as a changed declaration, depends on them all.
pub(crate) fn marked_code(class: &ClassDefinition, mark: &Mark) -> Option<String> {
    let mut methods = class.methods.iter();
    match methods.find(|it| it.is(&mark.method, &mark.descriptor)) {
        Some(method) => code_of(class, [method]),
        None => code_of(class, &class.methods),
    }
}
