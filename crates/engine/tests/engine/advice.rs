//! What the results say of each class, and what to do about it.

use jarlab_engine::assessment::{Assessment, Figures, Measure, Owners, Subject};
use jarlab_engine::diagram::{self, Framing};
use jarlab_engine::mutating::Verdict;
use jarlab_engine::testing::Ratio;

use crate::{RING, class, graph_file, names, open, shop, solve};

#[test]
fn a_nested_class_counts_for_the_node_that_it_is_folded_into() {
    let project = shop();
    let owners = Owners::of(&project.problem().graph);
    assert_eq!(
        owners.find("shop.Cart$Line$1"),
        Some(class(&project, "shop.Cart"))
    );
    assert_eq!(owners.find("shop.Cartwheel"), None);
}

#[test]
fn the_important_classes_with_the_weakest_tests_come_first_and_show_in_the_picture() {
    let project = open(graph_file(RING));
    let figures = |covered, verdicts: &[Verdict]| {
        let mut figures = Figures::default();
        figures.coverage.lines = Ratio { covered, total: 10 };
        figures.tally.extend(verdicts.iter().copied().map(Some));
        figures
    };
    // A is the most important, and D the least.
    let assessment = Assessment {
        classes: vec![
            figures(9, &[Verdict::Killed, Verdict::Survived]),
            figures(10, &[Verdict::Timeout, Verdict::Equivalent]),
            figures(9, &[]),
            figures(5, &[]),
        ],
        measures: vec![Measure::Coverage, Measure::Adequacy],
    };
    let (problem, plan) = (project.problem(), solve(&project).plan);
    assert_eq!(names(&project, assessment.weakest(problem))[..1], ["A"]);
    let advice = assessment.advise(problem, &plan, None, None);
    assert_eq!(
        advice[0].reason,
        "Number 1 in importance: 1 of 2 mutants lives, and 1 of 10 lines never runs."
    );
    assert!(
        advice
            .iter()
            .all(|it| it.subject != Subject::Class(class(&project, "B")))
    );
    assert_eq!(
        advice.last().unwrap().action,
        "Write 1 stub to integrate in order"
    );

    let framing = Framing {
        shading: assessment.shading(Measure::Adequacy),
        ..Framing::default()
    };
    let svg = diagram::draw(problem, &plan, &framing).svg;
    assert_eq!(
        [">50%<", ">100%<", ">–<", "node weak"].map(|it| svg.matches(it).count()),
        [1, 1, 2, 1]
    );
}

#[test]
fn full_coverage_without_a_mutant_is_not_the_end_of_the_advice() {
    let project = open(graph_file(&[("A", "B", 1)]));
    let mut figures = Figures::default();
    figures.coverage.lines = Ratio {
        covered: 3,
        total: 3,
    };
    let subjects = |figures: Figures| {
        let assessment = Assessment {
            classes: vec![figures; 2],
            measures: vec![Measure::Coverage],
        };
        let advice = assessment.advise(project.problem(), &solve(&project).plan, None, None);
        Vec::from_iter(advice.into_iter().map(|it| it.subject))
    };
    assert_eq!(subjects(figures), [Subject::Mutants]);
    figures.tally.extend([Some(Verdict::Killed)]);
    assert_eq!(subjects(figures), []);
}
