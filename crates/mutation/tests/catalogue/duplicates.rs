//! Which mutants give the same code, and which near misses do not.

use jarlab_fixtures::Files;
use jarlab_mutation::{Catalogue, MutantSettings};

use crate::open;

const SOURCE: &str = r#"class Twins {
    private static final int NONE = 0, WIDTH = 80, LIMIT = 80, HEIGHT = 25;
    private static final String SPACE = " ", PAD = " ", TAB = "\t";
    private static int count;
    private static String gap;
    int count() { return count; }
    int length() { return gap.length() + 1; }
    void step() { System.gc(); }
    void twice() { step(); step(); }
    void guarded(boolean far) { if (far) step(); step(); }
    void tried() { try { step(); } catch (RuntimeException ignored) { } step(); }
    void other(Twins twin) { step(); twin.step(); }
}"#;

#[test]
fn equal_constants_and_equal_neighbouring_calls_give_duplicates() {
    let classes = Files::new().with("Twins.java", SOURCE).compile(&["-g"]);
    let list = Catalogue::new(&open(&classes), &MutantSettings::default())
        .unwrap()
        .list;
    let pairs = list.ids().filter_map(|id| {
        let first = list.mutant(id).duplicate_of?;
        assert_eq!(Vec::from_iter(list.duplicates(first)), [id]);
        let [one, other] = [first, id].map(|it| &list.mutant(it).replacement);
        Some(format!("{}: {one}, {other}", list.location(id).method))
    });
    assert_eq!(
        Vec::from_iter(pairs),
        [
            "count: WIDTH, LIMIT",
            "count: NONE, 0",
            "length: SPACE, PAD",
            "twice: removed, removed"
        ]
    );
}
