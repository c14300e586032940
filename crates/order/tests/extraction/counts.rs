use jarlab_order::graph::Kind::*;

use crate::*;

#[test]
fn attributes_are_declarations_plus_distinct_fields_and_methods_are_distinct() {
    for counts in Analysed::both("counts/", &Options::default()) {
        // One field, two parameters and a result, then `count` and `label`.
        assert_eq!(counts.edge("Till", "Cart"), Some((Association, 6, 3)));
        let evidence = counts.evidence("Till", "Cart");
        assert_eq!(evidence.fields, ["int count", "String label"]);
        assert_eq!(
            evidence.methods,
            ["Cart(String)", "void add(Item)", "void add(Item, int)"]
        );
        assert_eq!(counts.edge("Generic", "Item"), Some((Association, 1, 0)));
        assert_eq!(counts.members("Cart"), Some(5));
    }
}

#[test]
fn two_fields_make_an_aggregation_and_inheritance_outranks_it() {
    for counts in Analysed::both("counts/", &Options::default()) {
        assert_eq!(counts.edge("Shop", "Cart"), Some((Aggregation, 2, 0)));
        assert_eq!(counts.edge("Shop", "Item"), Some((Association, 1, 0)));
        assert_eq!(counts.edge("Trolley", "Cart"), Some((Inheritance, 2, 1)));
        assert_eq!(counts.edge("Trolley", "Rolling"), Some((Inheritance, 0, 0)));
    }
}

#[test]
fn an_inherited_member_counts_against_the_class_whose_stub_has_to_offer_it() {
    for heirs in Analysed::both("heirs/", &Options::default()) {
        assert_eq!(heirs.evidence("Gardener", "Leaf").methods, ["void grow()"]);
        assert_eq!(heirs.edge("Gardener", "Root"), None);

        let middle = heirs.evidence("Leaf", "Middle");
        assert_eq!(middle.methods, ["Middle()", "void grow()"]);
        assert_eq!(middle.fields, ["int depth"]);
        assert_eq!(heirs.evidence("Leaf", "Leafy").methods, ["void rustle()"]);
        assert_eq!(heirs.edge("Leaf", "Root"), None);
    }
}

#[test]
fn a_switch_on_an_enum_uses_only_the_constants_that_it_names() {
    for options in [Options::default(), unfolded()] {
        for made in Analysed::both("made/", &options) {
            assert_eq!(made.edge("Painter", "Colour"), Some((Association, 3, 0)));
            assert_eq!(
                made.evidence("Painter", "Colour").fields,
                ["Colour GREEN", "Colour RED"]
            );
            assert_eq!(made.members("Painter"), Some(2));
            assert!(!made.names().contains(&"Painter$1"));
        }
    }
}

#[test]
fn captured_variables_lambdas_and_bridges_add_nothing() {
    for made in Analysed::both("made/", &Options::default()) {
        // The three parameters.
        assert_eq!(made.edge("Keeper", "Note"), Some((Association, 3, 0)));
        // Three methods and a constructor, `toString`, and `Local`'s constructor.
        assert_eq!(made.members("Keeper"), Some(6));
        assert_eq!(made.edge("FancyMaker", "Note"), Some((Association, 0, 0)));
        assert_eq!(made.members("FancyMaker"), Some(2));
    }
}

#[test]
fn an_accessor_stands_for_the_member_behind_it() {
    for made in Analysed::both("made/", &unfolded()) {
        assert_eq!(made.edge("Safe$Key", "Safe"), Some((Association, 1, 2)));
        let evidence = made.evidence("Safe$Key", "Safe");
        assert_eq!(evidence.fields, ["int secret"]);
        assert_eq!(evidence.methods, ["Safe()", "void turn(Note)"]);
        assert_eq!(made.edge("Safe", "Note"), Some((Association, 1, 0)));
        assert_eq!(made.members("Safe"), Some(3));
    }
}
