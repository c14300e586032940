//! Which methods have an effect that no mutant touches.

use std::collections::BTreeSet;

use jarlab_fixtures::Files;
use jarlab_mutation::{Catalogue, MutantSettings};

use crate::open;

const SOURCE: &str = "class Box {
    private int width, height;
    private long lonely;
    private java.util.List<String> names;
    Box swapped(int to) { width = to; return this; }
    void removed() { names.clear(); }
    int asked() { return Math.max(names.size(), height); }
    Box written(long to) { lonely = to; return this; }
    Box chained() { return swapped(1).swapped(2); }
    int dropped() { names.get(0); return 1; }
    int counted(java.util.concurrent.atomic.AtomicInteger it) { return it.getAndIncrement(); }
    Object required(Object it) { return java.util.Objects.requireNonNull(it); }
    void thrown() { removed(); throw new IllegalStateException(); }
}";

#[test]
fn a_write_or_a_call_counts_unless_a_mutant_undoes_it_or_it_is_a_query() {
    let classes = Files::new().with("Box.java", SOURCE).compile(&[]);
    let catalogue = Catalogue::new(&open(&classes), &MutantSettings::default()).unwrap();
    let places = catalogue.list.locations.iter();
    let methods = places
        .filter(|it| it.has_unmutated_effects)
        .map(|it| &*it.method);
    assert_eq!(
        BTreeSet::from_iter(methods),
        [
            "chained", "counted", "dropped", "required", "thrown", "written"
        ]
        .into()
    );
}
