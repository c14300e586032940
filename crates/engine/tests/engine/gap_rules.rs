//! How living mutants are grouped and ranked, with verdicts that the source's comments give.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_engine::mutating::{
    MutantId, MutantResult, MutantSettings, MutationResults, Operator, ResultParts, Survival,
    TestKey, Verdict, find_gaps, open_catalogue,
};
use jarlab_fixtures::Files;

use crate::file;

/// After `//`, a line says which of its mutants live: `all`, `unreached`, or those of one operator. `differed` adds that
/// they made a difference.
fn gaps(members: &str) -> Vec<String> {
    let source = format!("public class A {{{members}\n}}");
    let classes = Files::new().with("A.java", &source).compile(&["-g"]);
    let catalogue = open_catalogue(
        &[file("a.jar", classes.zip())],
        &BTreeMap::new(),
        &MutantSettings::default(),
    );
    let list = catalogue.unwrap().list;
    let line = |id: MutantId| usize::from(list.location(id).line.unwrap()) - 1;
    let says = |id, word: &str| {
        let comment = source.lines().nth(line(id)).unwrap().split_once("// ");
        comment.is_some_and(|it| it.1.split(' ').any(|it| it == word))
    };
    let verdict = |id| {
        let operator = list.mutant(id).operator;
        Some(match () {
            () if says(id, operator.name()) => Verdict::Survived,
            // It is listed at its field's first use, but is not about that line.
            () if operator == Operator::Jsi => Verdict::Killed,
            () if says(id, "all") => Verdict::Survived,
            () if says(id, "unreached") => Verdict::NotCovered,
            () => Verdict::Killed,
        })
    };
    let result = |id| MutantResult {
        survival: says(id, "differed").then_some(Survival::Unnoticed {
            test: TestKey(0),
            example: None,
        }),
        ..MutantResult::default()
    };
    let results = MutationResults::new(ResultParts {
        mutants: list.ids().map(result).collect(),
        list: list.clone().into(),
        ..ResultParts::default()
    });
    let gaps = find_gaps(
        &list,
        &Vec::from_iter(list.ids().map(verdict)),
        Some(&results),
    );
    Vec::from_iter(gaps.iter().map(|gap| {
        let lines = BTreeSet::from_iter(gap.mutants.iter().map(|&it| line(it)));
        let demotion = gap.demotion.map_or(String::new(), |it| format!(" {it:?}"));
        format!("{:?} {lines:?}{demotion}", gap.kind)
    }))
}

#[test]
fn the_lines_of_a_method_are_one_gap_if_they_are_near_or_the_method_is_weak() {
    let method = |rest: &str| {
        let padding = "\n".repeat(25);
        format!(
            "
            public int a(int n) {{ if (n > 3) return n * 2; // boundary {rest}
                if (n < 0) return n * 3; // boundary {rest}{padding}
                return n > 1 ? n + 1 : n - 1; }} // boundary"
        )
    };
    assert_eq!(gaps(&method("")), ["NearbyLines {1, 2}", "Line {28}"]);
    assert_eq!(gaps(&method("all")), ["WeaklyTested {1, 2, 28}"]);
}

#[test]
fn methods_that_one_test_would_check_together_are_one_gap() {
    let members = "
        private int size; private String name;
        public int size() { return size; } // all
        public String name() { return name; } // unreached
        public A sized(int to) { size = to + 1; return this; } // return_null
        public A named(String to) { name = to + -size; return this; } // return_null
        public long scaled(int by) { return by * 2L; } // math
        public long scaled(long by) { return by * 3; } // math
        public int total(int n) { return part(n) + 1; } // all
        private int part(int n) { return n * 5; } // all
        public int other(int n) { return checked(n) + 1; } // all
        public int checked(int n) { return n > 0 ? n * 5 : n - 1; } // boundary
        public int cleared(java.util.List<String> all) { all.clear(); return size + 1; } // void_call
        public int emptied(java.util.List<String> all) { all.clear(); return size + 2; } // void_call
        static class Idle { int one() { return 1; } // unreached
            int two() { return 2; } } // unreached
        static class Made { int one; Made(int n) { one = n * 2; } // math
            boolean isMade() { return true; } // all
            int twice() { return one * 2; } }";
    assert_eq!(
        gaps(members),
        [
            "Getters {2, 3}",
            "Chaining {4, 5}",
            "RelatedMethods {6, 7}",
            "RelatedMethods {8, 9}",
            "Line {10}",
            "Line {11}",
            "SameMember {12, 13}",
            "RelatedMethods {16, 17}",
            "Unreached {14, 15}"
        ]
    );
}

#[test]
fn an_anonymous_class_is_one_gap_with_the_unreached_method_that_makes_it() {
    let members = |verdict: &str| {
        format!(
            "
        public Comparable<A> order() {{ return new Comparable<A>() {{ // {verdict}
            public int compareTo(A other) {{ return other.hashCode() + 1; }} }}; }} // unreached"
        )
    };
    assert_eq!(gaps(&members("unreached")), ["Unreached {1, 2}"]);
    assert_eq!(gaps(&members("killed")), ["Unreached {2}"]);
}

#[test]
fn accessors_that_leave_the_same_mutants_alive_are_one_gap() {
    let method = |name: &str| {
        format!("\npublic int {name}(int n) {{ return n > 0 ? n * 2 : n - 1; }} // boundary")
    };
    let members = ["getWidth", "getHeight", "getDepth", "grow"]
        .map(method)
        .concat();
    assert_eq!(gaps(&members), ["AlikeAccessors {1, 2, 3}", "Line {4}"]);
}

#[test]
fn a_gap_comes_later_if_each_of_its_mutants_is_in_doubt() {
    let members = "
        private long count; public void raise() { count++; } public long twice() { return count * 2; } // jsi
        public int met(int n) { return n > 3 ? n * 2 : 6; } // boundary differed
        public int unmet(int n) { return n > 3 ? n * 2 : 7; } // boundary
        public int mixed(int n) { return n > 3 ? n * 2 : 8; } // boundary math differed
        protected int helper(int n) { return n > 3 ? n * 2 : n - 7; } // boundary
        public int distance(String a, String b) { if (a.equals(b)) return 0; return a.compareTo(b); } // eoc
        public boolean equals(Object other) { return toString().equals(other); } // eoc
        public char peek() { return peek(1); } public char peek(int n) { return n > 0 ? 'a' : 'b'; }
        public char first() { return peek(1); } // oan
        public char second() { return peek(2); } // oan
        private void inner() { raise(); } private void outer() { inner(); raise(); }
        public void run() { outer(); } // method
        public String toString() { return text(); }
        private String text() { return \"a\" + count; } // all
        public String label() { return \"a\" + hashCode(); } // return_empty
        public int masked(int n) { return n > 3 && n < 9 ? -n : n * 7; } // math differed
        private Object left, right; public int sides() { return left == null ? 4 : 5; } // attribute
        public static void checkSize(int n) { if (n < 0) throw new Error(); }
        public int checked(int n) { checkSize(n); return n * 2; } // void_call differed
        public static class Validate { static void isTrue(boolean it) { if (!it) throw new Error(); }
            static void isTrue(boolean it, String message) { if (!it) throw new Error(message); } }
        public void guard(int n) { Validate.isTrue(n > 0, \"Too small\"); } // oan";
    assert_eq!(
        gaps(members),
        [
            "Line {3}",
            "Line {4}",
            "Line {7}",
            "Line {10}",
            "Line {15}",
            "Line {5} Helper",
            "Line {16} Masked",
            "Line {17} NullTest",
            "Line {6} SameObjects",
            "SharedState {1} SharedState",
            "Line {2} BoundaryMet",
            "Line {19} RepeatedCheck",
            "Line {12} LinkedMethod",
            "Line {9} UnlessOverridden",
            "PseudoTested {14} Place",
            "Line {22} Place",
        ]
    );
}
