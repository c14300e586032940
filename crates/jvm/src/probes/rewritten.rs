//! Carries a class's probes and hooks over to a version that an agent or a class loader has rewritten.

use jarlab_program::bytecode::{Alignment, ClassDefinition, Outline};

use super::{ClassProbes, MethodProbes, ProbedClass, Wrapping};

impl ProbedClass {
    pub(super) fn carried_to(&self, rewritten: &ClassDefinition) -> Option<ClassProbes> {
        let original = ClassDefinition::parse(&self.file).ok()?;
        let mut carried = ClassProbes {
            methods: vec![None; rewritten.methods.len()],
            misplaced_hooks: Vec::new(),
        };
        for (method, probes) in original.methods.iter().zip(&self.methods) {
            let Some(probes) = probes else { continue };
            let mut namesakes = rewritten.methods.iter().zip(&mut carried.methods);
            let moved = namesakes
                .find(|(it, _)| it.is(&method.name, &method.descriptor))
                .and_then(|(namesake, place)| {
                    let old = Outline::of(&original, method)?;
                    let new = Outline::of(rewritten, namesake)?;
                    Some(place.insert(probes.carried(&old, &new)))
                });
            if moved.is_none_or(|it| it.wrapping.is_none()) {
                carried.misplaced_hooks.extend(probes.hooks.values());
            }
        }
        Some(carried)
    }
}

impl MethodProbes {
    fn carried(&self, old: &Outline, new: &Outline) -> MethodProbes {
        let alignment = old.align_with(new);
        let (before, after) = (&old.body.instructions, &new.body.instructions);
        let first_kept = |at: u32| (at..before.len() as u32).find_map(|it| alignment.place(it));
        let way = |(from, to): (u32, Option<u32>)| {
            let moved = alignment.place(from)?;
            let mut targets = before[from as usize]
                .targets()
                .zip(after[moved as usize].targets());
            match to {
                Some(to) => Some((moved, Some(targets.find(|it| it.0 == to)?.1))),
                None => Some((moved, None)),
            }
        };
        let starts_with_loop = before.iter().flat_map(|it| it.targets()).any(|it| it == 0);
        MethodProbes {
            entry: self.entry,
            // A call that the added code answers by itself, as a mock does, has not run the method.
            entry_at: first_kept(0).filter(|_| !starts_with_loop),
            blocks: (self.blocks.iter())
                .filter_map(|(&at, &probe)| Some((first_kept(at)?, probe)))
                .collect(),
            branches: (self.branches.iter())
                .filter_map(|(&edge, &probe)| Some((way(edge)?, probe)))
                .collect(),
            hooks: (self.hooks.iter())
                .filter_map(|(&at, &hook)| Some((alignment.place(at)?, hook)))
                .collect(),
            wrapping: match alignment {
                Alignment::Wrapped { start } => Some(Wrapping {
                    start,
                    max_locals: old.body.max_locals,
                }),
                Alignment::Scattered(_) => None,
            },
        }
    }
}
