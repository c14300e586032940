use jarlab_fixtures::Files;
use jarlab_mutation::Catalogue;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::{FOR_8, FOR_25, Project, open, settings};

fn use_everything(catalogue: &Catalogue) {
    for class in 0..catalogue.list.classes.len() as u32 {
        catalogue.partitions(class);
    }
    for id in catalogue.list.ids() {
        let sites = catalogue.sites(catalogue.list.mutant(id).location);
        if let Some(patch) = catalogue.patch(id) {
            assert_eq!(patch.substitutions.len(), sites.instructions.len());
        }
        catalogue.diff(id).after();
        catalogue.field_swap(id);
        catalogue.class_files(id);
    }
}

#[test]
fn damaged_classes_never_cause_a_panic() {
    let mut random = Pcg64::seed_from_u64(5);
    let rounds = std::env::var("JARLAB_DAMAGE_ROUNDS").map_or(40, |it| it.parse().unwrap());
    for project in [&*FOR_8, &*FOR_25, &*crate::operators::OLD] {
        for (path, _) in &project.sources.0 {
            // The fleet's classes are all of one file.
            let stem = path.trim_end_matches(".java").trim_end_matches("Fleet");
            let of_file = |files: &Files| files.only(|it| it.starts_with(stem));
            let whole = Project {
                sources: of_file(&project.sources),
                classes: of_file(&project.classes),
            };
            for round in 0..rounds {
                let mut damaged = whole.clone();
                for _ in 0..3 {
                    let bytes =
                        &mut damaged.classes.0[random.random_range(0..whole.classes.0.len())].1;
                    let at = random.random_range(0..bytes.len());
                    bytes[at] = if random.random() {
                        random.random()
                    } else {
                        bytes[at].wrapping_add(1)
                    };
                }
                use_everything(&match round % 2 {
                    0 => damaged.catalogue(true),
                    _ => damaged.catalogue_of("object,classic"),
                });
            }
        }
    }
}

#[test]
fn a_damaged_method_is_named_and_the_others_are_mutated() {
    let whole = FOR_25.classes.get("classic/Partitioning.class");
    // `iconst_2, imul, ireturn` loses its operand.
    let damaged = jarlab_fixtures::patched(whole, &[0x05, 0x68, 0xAC], &[0x00, 0x68, 0xAC]);
    let list = |bytes: &[u8]| {
        Catalogue::new(
            &open(&Files::new().with("Partitioning.class", bytes)),
            &settings(false),
        )
        .unwrap()
        .list
    };
    assert_eq!(list(&damaged).mutants, list(whole).mutants);
    assert_eq!(
        list(&damaged).notes,
        ["Damaged methods have no mutants, in classic.Partitioning. Compile again."]
    );
}

#[test]
fn a_damaged_stack_map_keeps_no_mutant_from_its_class_file() {
    let sources = Files::new().with(
        "Sign.java",
        "class Sign { int mark = 7; Sign(int x) { if (x > 0) { mark++; } } }",
    );
    let whole = sources.compile(&[]);
    // A full frame, whose locals are a `Sign` and an `int`, gets a type that does not exist.
    let class = whole.get("Sign.class");
    let frame = class
        .windows(6)
        .position(|it| it[0] == 0xFF && it[3..] == [0, 2, 7])
        .unwrap();
    let mut damaged = class.to_vec();
    damaged[frame + 5] = 99;
    let classes = Files::new().with("Sign.class", &damaged);
    let catalogue = Project { sources, classes }.catalogue_of("jid");
    let exported: Vec<_> = catalogue
        .list
        .ids()
        .flat_map(|id| catalogue.class_files(id))
        .collect();
    assert!(exported.len() == 1 && exported[0].1 != damaged);
}
