use jarlab_engine::graph::Kind;
use jarlab_engine::planning::Weighting;
use jarlab_engine::{EngineError, Role, check_total_size};

use super::*;

fn classes_with(mut project: Project, change: impl FnOnce(&mut Settings)) -> Vec<String> {
    let mut settings = Settings::default();
    change(&mut settings);
    project.configure(settings).unwrap();
    let classes = project.problem().graph.classes();
    classes.iter().map(|class| class.name.clone()).collect()
}

#[test]
fn nested_classes_are_folded_unless_kept() {
    assert_eq!(
        classes_with(shop(), |_| {}),
        ["pay.Kiosk", "pay.Till", "shop.Cart"]
    );
    assert!(classes_with(shop(), |it| it.keep_nested = true).contains(&"shop.Cart$Line".into()));
}

#[test]
fn a_package_can_be_left_out_of_classes_and_of_a_graph_file() {
    let graph = open(graph_file(&[
        ("shop.Cart", "pay.Till", 1),
        ("pay.Till", "shop.Cart", 1),
    ]));
    for project in [shop(), graph] {
        let left = classes_with(project, |it| it.excluded_packages = ["pay".into()].into());
        assert_eq!(left, ["shop.Cart"]);
    }
}

#[test]
fn a_role_that_is_taken_back_restores_the_inferred_one() {
    let mut project = shop();
    let before = project.analysis();
    let roles = [("shop.jar".into(), Role::Library)].into();
    project
        .configure(Settings {
            roles,
            ..Settings::default()
        })
        .unwrap();
    assert_eq!(project.problem().graph.classes(), []);
    project.configure(Settings::default()).unwrap();
    assert_eq!(project.analysis(), before);
}

#[test]
fn a_dynamic_edge_is_explained_by_the_edge_that_it_comes_from() {
    let mut project = shop();
    project
        .configure(Settings {
            dynamic: true,
            ..Settings::default()
        })
        .unwrap();
    let graph = &project.problem().graph;
    let edge_to = |name| {
        graph
            .find_edge(class(&project, "shop.Cart"), class(&project, name))
            .unwrap()
    };
    assert_eq!(graph.edge(edge_to("pay.Kiosk")).kind, Kind::Dynamic);
    let explanation = project.explain(edge_to("pay.Kiosk"));
    assert_eq!(explanation.origin, Some(edge_to("pay.Till")));
    assert_eq!(explanation.evidence.unwrap().methods, ["int ring(Cart)"]);
}

#[test]
fn refused_settings_change_nothing() {
    let mut project = shop();
    let state = |project: &Project| {
        let edges = project.problem().graph.edge_ids();
        (
            project.analysis(),
            project.settings().clone(),
            edges.map(|edge| project.explain(edge)).collect::<Vec<_>>(),
        )
    };
    let before = state(&project);
    for weight in [-0.1, 1.1, f64::NAN] {
        let settings = Settings {
            roles: [("shop.jar".into(), Role::Ignored)].into(),
            weighting: Some(Weighting::Attributes(weight)),
            ..Settings::default()
        };
        assert!(matches!(
            project.configure(settings),
            Err(EngineError::Weight(_))
        ));
        assert_eq!(state(&project), before);
    }
}

#[test]
fn the_title_names_what_holds_the_application() {
    let title = |paths: &[&str]| {
        let files: Vec<_> = paths.iter().map(|path| file(path, SHOP.clone())).collect();
        Project::open(&files, Settings::default())
            .unwrap()
            .title()
            .to_owned()
    };
    assert_eq!(title(&["shop/a.jar", "shop/b.jar"]), "shop");
    assert_eq!(title(&["a.jar", "b.jar", "c.jar"]), "a.jar");
    assert_eq!(title(&["lib/a.jar", "shop.jar"]), "shop.jar");
}

#[test]
fn too_much_input_is_refused_with_the_limit() {
    assert!(check_total_size(1 << 30).is_ok());
    assert!(
        check_total_size((1 << 30) + 1)
            .unwrap_err()
            .to_string()
            .contains("1024 MB")
    );
}
