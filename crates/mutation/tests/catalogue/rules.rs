use jarlab_mutation::{Catalogue, Partition, Partitions};

use crate::{FOR_8, FOR_25, mutants_in, swap};

fn check(class: &str) {
    FOR_8.assert_as_annotated(&format!("classic/{class}"));
    FOR_25.assert_as_annotated(&format!("classic/{class}"));
}

#[test]
fn a_partition_agrees_in_generic_type_and_in_being_static() {
    check("Partitioning");
}

#[test]
fn a_final_field_is_assigned_once_and_before_it_is_read() {
    check("Finals");
}

#[test]
fn an_initialiser_is_one_place_and_looks_only_back() {
    check("Initialisers");
}

#[test]
fn an_update_is_one_reference() {
    check("Updates");
}

#[test]
fn a_finally_block_is_one_place() {
    check("Finally");
}

#[test]
fn checked_exceptions_stay_handled_and_catches_stay_reachable() {
    check("Throwing");
}

#[test]
fn arguments_still_fit_and_choose_the_replacement() {
    check("Arguments");
}

#[test]
fn a_constant_replaces_a_field_except_as_a_loops_condition() {
    check("Constants");
}

#[test]
fn nested_classes_lambdas_and_method_references_are_mutated_where_they_are_written() {
    check("Nesting");
}

#[test]
fn a_records_own_constructor_and_accessor_are_mutated() {
    FOR_25.assert_as_annotated("modern/Range");
}

#[test]
fn the_arms_of_exhaustive_switches_are_mutated() {
    FOR_25.assert_as_annotated("modern/Switches");
}

#[test]
fn before_super_only_a_field_without_an_initialiser_is_assigned() {
    FOR_25.assert_as_annotated("modern/Prologue");
}

fn swaps(catalogue: &Catalogue, class: &str, method: &str) -> String {
    let swaps: Vec<_> = mutants_in(catalogue, class, method)
        .into_iter()
        .map(|id| swap(catalogue, id))
        .collect();
    swaps.join(" ")
}

#[test]
fn scaffolding_has_no_mutants_even_among_all_members() {
    check("Scaffolding");
    let all = FOR_25.catalogue(true);
    assert_eq!(
        swaps(&all, "classic.Scaffolding", "resources"),
        "a→b b→a close→open close→open"
    );
    assert_eq!(
        swaps(&all, "classic.Scaffolding", "statements"),
        "strict→verbose a→b a→b b→a a→b a→b"
    );
    assert_eq!(swaps(&all, "classic.Scaffolding", "compareTo"), "");
    assert_eq!(swaps(&all, "classic.Nesting$Side", "<clinit>"), "");
    let of_patterns = swaps(&all, "modern.Switches", "count");
    assert_eq!(of_patterns.matches("x→y").count(), 1);
    assert!(!of_patterns.contains("from"));
}

#[test]
fn all_members_are_swapped_as_far_as_they_can_be_named() {
    let all = FOR_25.catalogue(true);
    assert_eq!(
        swaps(&all, "classic.Partitioning", "read"),
        "width→height width→depth depth→width depth→height"
    );
    assert_eq!(
        swaps(&all, "classic.Nesting$Side", "other"),
        "NEAR→FAR FAR→NEAR NEAR→FAR"
    );
    assert_eq!(
        swaps(&all, "classic.Nesting$Shape", "corners"),
        "sides→corners"
    );
    assert_eq!(swaps(&all, "classic.Nesting", "bounded"), "");
    assert_eq!(
        swaps(&all, "classic.Nesting$Heir", "inherited"),
        "left→right left→middle"
    );
}

fn partitions_of(catalogue: &Catalogue, class: &str) -> Partitions {
    catalogue.partitions(
        catalogue
            .list
            .classes
            .iter()
            .position(|it| it.name == class)
            .unwrap() as u32,
    )
}

#[test]
fn partitions_show_members_that_are_alone_or_constant() {
    let Partitions { partitions, alone } =
        partitions_of(&FOR_25.catalogue(false), "classic.Partitioning");
    let show = |partition: &Partition| {
        let members = partition
            .members
            .iter()
            .map(|it| it.name.clone() + if it.is_constant { "!" } else { "" });
        format!(
            "{}: {}",
            partition.type_name,
            members.collect::<Vec<_>>().join(" ")
        )
    };
    assert_eq!(
        partitions.iter().map(show).collect::<Vec<_>>(),
        [
            "static int: LIMIT! count",
            "int: width height",
            "List<String>: names aliases",
            "(int) → int: twice half",
            "<T> (List<T>) → T: first last"
        ]
    );
    assert_eq!(
        alone.iter().map(show).collect::<Vec<_>>(),
        [
            "long: area",
            "List<Integer>: sizes",
            "static (int) → int: negated",
            "(int) → long: widened"
        ]
    );
}

#[test]
fn partitions_account_for_every_swap() {
    let catalogue = FOR_8.catalogue(true);
    let (mut mutants, mut filters) = (0, Vec::new());
    for class in 0..catalogue.list.classes.len() as u32 {
        for partition in catalogue.partitions(class).partitions {
            let removed: u32 = partition.removed.iter().map(|it| it.swaps).sum();
            assert_eq!(
                partition.references * (partition.members.len() as u32 - 1),
                partition.mutants + removed
            );
            mutants += partition.mutants as usize;
            filters.extend(partition.removed.into_iter().map(|it| it.filter));
        }
    }
    assert_eq!(mutants, catalogue.list.mutants.len());
    filters.sort();
    filters.dedup();
    assert_eq!(
        filters.join(", "),
        "constant condition, dead catch, final write, forward reference, out of reach, overload, serializable reference, unassigned final, unhandled exception, varargs"
    );
}
