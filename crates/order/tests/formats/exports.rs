use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use jarlab_order::extraction::Evidence;
use jarlab_order::formats::{
    TestPlan, graph_dot, graph_json, plan_csv, plan_markdown, plan_workbook,
};
use jarlab_order::graph::{ClassId, EdgeId, Graph, Kind};
use jarlab_order::planning::{Constraints, Plan, Problem, Weighting};

use crate::fixtures::*;

const AWKWARD: [&str; 4] = ["=1+1", "<img onerror=\"x\">&lt;", "a\n# b`c\\", "x; @y"];

struct Case {
    graph: Graph,
    order: Vec<u32>,
    tested: Vec<u32>,
    /// What each stub with methods has to fake; `None` for a graph file.
    methods: Option<Vec<String>>,
}

impl Case {
    /// An order with one stub of each sort.
    fn shop() -> Case {
        Case {
            graph: shop(),
            order: vec![3, 1, 0, 2],
            tested: vec![],
            methods: Some(vec!["int price()".into()]),
        }
    }

    fn awkward() -> Case {
        let graph = graph(&AWKWARD, &[(0, 1, Kind::Association, 0, 1)]);
        Case {
            graph,
            order: vec![0, 1, 2, 3],
            tested: vec![],
            methods: Some(vec!["-f()".into(), "+g()".into()]),
        }
    }

    fn export<T>(&self, write: impl Fn(&TestPlan) -> T) -> T {
        let problem = Problem::new(self.graph.clone(), Weighting::Equal);
        let tested = self.tested.iter().copied().map(ClassId).collect();
        let constraints = Constraints {
            tested,
            ..Constraints::default()
        };
        let plan = Plan::of(
            &problem,
            &constraints,
            self.order.iter().copied().map(ClassId).collect(),
        );
        let to_fake = |id: EdgeId| {
            let edge = self.graph.edge(id);
            Some(Evidence {
                fields: (edge.attributes > 0)
                    .then(|| "int stock".to_owned())
                    .into_iter()
                    .collect(),
                methods: self.methods.clone().filter(|_| edge.methods > 0)?,
                mentions: Vec::new(),
            })
        };
        write(&TestPlan {
            title: "<b>shop_1</b>",
            problem: &problem,
            plan: &plan,
            constraints: &constraints,
            method: "your own order",
            provenance: "Made by a test.",
            to_fake: &to_fake,
        })
    }

    fn csv(&self) -> Vec<Vec<String>> {
        let bytes = self.export(plan_csv);
        assert!(bytes.starts_with("\u{feff}".as_bytes()));
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(&bytes[..]);
        reader.deserialize().map(Result::unwrap).collect()
    }

    fn sheet(&self, name: &str) -> Vec<Vec<Data>> {
        let mut workbook = Xlsx::new(Cursor::new(self.export(plan_workbook).unwrap())).unwrap();
        assert!(workbook.worksheet_formula(name).unwrap().is_empty());
        workbook
            .worksheet_range(name)
            .unwrap()
            .rows()
            .map(<[Data]>::to_vec)
            .collect()
    }
}

#[test]
fn an_exported_graph_loads_to_the_same_problem() {
    let mut classes = graph(&[" spaced ", "a", "A", "\"\u{fffd}\n"], &[])
        .classes()
        .to_vec();
    classes[0].members = Some(40);
    classes[2].members = Some(0);
    let graph = Graph::new(classes, shop().edges().to_vec());
    for weighting in [
        Weighting::Equal,
        Weighting::Entropy,
        Weighting::Attributes(0.1 + 0.2),
        Weighting::Attributes(1.0),
    ] {
        let loaded = load(&[file(
            "g.json",
            graph_json(&graph, weighting, &"made".into()),
        )]);
        assert_eq!(loaded.weighting, Some(weighting));
        assert_eq!(loaded.warnings, []);
        assert_eq!(
            Problem::new(loaded.graph, weighting),
            Problem::new(graph.clone(), weighting)
        );
    }
}

#[test]
fn a_graph_without_edges_survives_export() {
    let graph = graph(&["Alone"], &[]);
    assert_eq!(
        load(&[file(
            "g.json",
            graph_json(&graph, Weighting::Equal, &"made".into())
        )])
        .graph,
        graph
    );
}

#[test]
fn markdown_gives_numbered_steps_with_their_stubs() {
    let text = Case::shop().export(plan_markdown);
    let (steps, importance) = text.split_once("\n## Importance\n").unwrap();
    let item = Problem::new(shop(), Weighting::Equal).importance
        [shop().find_class("shop.Item").unwrap().index()];
    let row = format!(
        "| 4 | shop.Item | {:.4} | {} | {:.4} |",
        item.value, item.members, item.coupling
    );
    assert!(importance.contains(&row), "{importance}");
    assert_eq!(
        steps,
        r"# Test plan for \<b\>shop\_1\</b\>

- Method: your own order
- Classes: 4
- Specific stubs (dependencies): 3
- Generic stubs (classes): 2
- Attributes to fake: 2
- Methods to fake: 2
- Cost: 0.9811
- Weight of attributes: 0.5000
- Weight of methods: 0.5000
- Origin: Made by a test.

## Steps

1. Test `shop.Gift` with 1 stub.
   - Stub `shop.Item` (**avoidable inheritance stub**) until step 4: 0 attributes, 1 method, cost 0.2357.
     - Method `int price()`
2. Test `shop.Cart` with 2 stubs.
   - Stub `shop.Till` (**declaration only**) until step 3: 0 attributes, 0 methods, cost 0.0000.
   - Stub `shop.Item` (**avoidable aggregation stub**) until step 4: 2 attributes, 1 method, cost 0.7454.
     - Field `int stock`
     - Method `int price()`
3. Test `shop.Till`. It replaces its stub.
4. Test `shop.Item`. It replaces its stub.
"
    );
}

#[test]
fn csv_has_a_row_for_each_stub_and_each_step_without_one() {
    let mut rows = Case::shop().csv();
    let importance: Vec<_> = rows.iter_mut().map(|row| row.remove(2)).collect();
    let ingredients: Vec<_> = rows.iter_mut().map(|row| row.split_off(12)).collect();
    let cart = Problem::new(shop(), Weighting::Equal).importance[1];
    assert_eq!(importance[2], format!("{:.4}", cart.value));
    assert_eq!(
        ingredients[0].join("|"),
        "Members|Coupling|Prior|Authority|Hub|Core|Brokerage"
    );
    assert_eq!(ingredients[2][3], format!("{:.4}", cart.authority));
    assert_eq!(
        rows.iter().map(|row| row.join("|")).collect::<Vec<_>>(),
        [
            "Step|Class|Already tested|Stub|Kind|Note|Attributes|Methods|Fields to fake|Methods to fake|Cost|Replaced at step",
            "1|shop.Gift||shop.Item|inheritance|avoidable inheritance stub|0|1||int price()|0.2357|4",
            "2|shop.Cart||shop.Till|association|declaration only|0|0|||0.0000|3",
            "2|shop.Cart||shop.Item|aggregation|avoidable aggregation stub|2|1|int stock|int price()|0.7454|4",
            "3|shop.Till||||||||||",
            "4|shop.Item||||||||||",
        ]
    );
}

#[test]
fn the_workbook_holds_the_same_table_with_real_numbers() {
    let (sheet, csv) = (Case::shop().sheet("Plan"), Case::shop().csv());
    assert_eq!(sheet.len(), csv.len());
    for (cell, text) in sheet.iter().flatten().zip(csv.iter().flatten()) {
        match text.parse::<f64>() {
            Ok(number) => {
                assert!(matches!(cell, Data::Float(value) if (value - number).abs() < 1e-4))
            }
            Err(_) => assert_eq!(&cell.to_string(), text),
        }
    }
    assert_eq!(Case::shop().sheet("Summary")[0][1], "<b>shop_1</b>");
}

#[test]
fn a_workbook_does_not_say_when_it_was_made() {
    let bytes = Case::shop().export(plan_workbook).unwrap();
    assert_eq!(bytes, Case::shop().export(plan_workbook).unwrap());
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let properties =
        std::io::read_to_string(archive.by_name("docProps/core.xml").unwrap()).unwrap();
    assert_eq!(properties.matches(">1980-01-01T00:00:00Z<").count(), 2);
}

#[test]
fn a_list_too_long_for_one_cell_loses_nothing() {
    let methods: Vec<_> = (0..5000)
        .map(|number| format!("void method{number}()"))
        .collect();
    let case = Case {
        methods: Some(methods.clone()),
        ..Case::awkward()
    };
    let cells: Vec<_> = case.sheet("Plan")[1..]
        .iter()
        .map(|row| row[10].to_string())
        .collect();
    assert_eq!(cells.join("\n").trim_end(), methods.join("\n"));
}

#[test]
fn tested_classes_come_first_and_a_graph_file_has_counts_only() {
    let case = Case {
        order: vec![0, 3, 1],
        tested: vec![2],
        methods: None,
        ..Case::shop()
    };
    let steps = "1. `shop.Item` is already tested.
2. Test `shop.Till` with 1 stub.
   - Stub `shop.Cart` (association) until step 4: 1 attribute, 3 methods, cost 0.7906.
3. Test `shop.Gift`.
";
    assert!(case.export(plan_markdown).contains(steps));
    assert_eq!(case.csv()[1][3], "yes");
}

#[test]
fn dot_draws_kinds_as_in_uml_and_marks_stubs() {
    let dot = Case::shop().export(|plan| graph_dot(plan.problem, plan.plan));
    for line in [
        r#"c3 [label="1. shop.Gift"];"#,
        "c0 -> c1 [arrowhead=vee];",
        "c1 -> c3 [arrowhead=vee, style=dashed];",
        "c1 -> c2 [dir=both, arrowtail=odiamond,",
        r#"c3 -> c2 [arrowhead=onormal, color=red3, fontcolor=red3, penwidth=2.5, constraint=false, label="stub 0.2357"];"#,
    ] {
        assert!(dot.contains(line), "{line} is not in {dot}");
    }
    assert_eq!(dot.matches("stub").count(), 3);
}

#[test]
fn awkward_names_stay_text() {
    let case = Case::awkward();
    let csv = case.csv();
    let names: Vec<_> = csv[1..].iter().map(|row| row[1].as_str()).collect();
    assert_eq!(names, ["'=1+1", AWKWARD[1], r"a\n# b`c\", "x; '@y"]);
    assert_eq!(csv[1][10], "'-f()\n'+g()");

    let sheet = case.sheet("Plan");
    assert_eq!(
        (&sheet[1][1], &sheet[2][1]),
        (&Data::from(AWKWARD[0]), &Data::from(AWKWARD[1]))
    );

    let markdown = case.export(plan_markdown);
    assert!(markdown.contains(r#"2. Test `<img onerror="x">&lt;`."#));
    assert!(markdown.contains(r"3. Test `` a\n# b`c\ ``."));

    let dot = case.export(|plan| graph_dot(plan.problem, plan.plan));
    assert!(dot.contains(r#"[label="2. <img onerror=\"x\">&amp;lt;"]"#));
    assert!(dot.contains(r#"[label="3. a\\n# b`c\\"]"#));
}
