use jarlab_engine::diagram::Framing;
use jarlab_engine::planning::Weighting;
use jarlab_engine::{Download, Export};

use super::*;

fn export(project: &Project, export: Export) -> Download {
    project
        .export(export, &solve(project).plan, "by hand", &Framing::default())
        .unwrap()
}

#[test]
fn each_export_is_named_after_the_project() {
    let names = Export::ALL.map(|kind| export(&shop(), kind).name);
    let endings = [
        "test-plan.csv",
        "test-plan.xlsx",
        "test-plan.md",
        "graph.svg",
        "graph.dot",
        "graph.json",
    ];
    assert_eq!(names, endings.map(|ending| format!("shop-{ending}")));
}

#[test]
fn a_plan_names_the_members_to_fake() {
    let mut project = shop();
    project
        .constrain(never_stub(&[("pay.Till", "shop.Cart")]))
        .unwrap();
    for kind in [Export::PlanCsv, Export::PlanMarkdown] {
        let text = String::from_utf8(export(&project, kind).bytes).unwrap();
        assert!(text.contains("int ring(Cart)"), "{text}");
    }
}

#[test]
fn an_exported_graph_loads_again_to_the_same_result() {
    for weighting in [
        Weighting::Equal,
        Weighting::Entropy,
        Weighting::Attributes(0.3),
    ] {
        let mut project = shop();
        project
            .configure(Settings {
                weighting: Some(weighting),
                dynamic: true,
                ..Settings::default()
            })
            .unwrap();
        let Download { name, bytes } = export(&project, Export::GraphJson);
        let again = open(file(&name, bytes));
        assert_eq!(again.problem(), project.problem());
        assert_eq!(solve(&again), solve(&project));
    }
}
