//! The coverage of a test run in JaCoCo's XML, after version 1.1 of its `report.dtd`.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use jarlab_program::names::{outermost, package_of, simple_name};

use super::{ProbeId, ProbedClass, ProbedMethod, Ratio, Results, Totals};
use crate::diagram::svg::Element;

const DOCTYPE: &str = "<!DOCTYPE report PUBLIC \"-//JACOCO//DTD Report 1.1//EN\" \"report.dtd\">";

pub(super) fn write(results: &Results) -> String {
    let mut packages = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for class in &results.plan.probes.classes {
        let files = packages.entry(package_of(&class.name)).or_default();
        files.entry(file_of(class)).or_default().push(class);
    }
    let (totals, mut all) = (results.totals(), Counters::default());
    let packages = packages.iter().map(|(name, files)| {
        let classes = files.values().flatten().map(|it| class_element(it, totals));
        let mut package = Element::new("package")
            .set("name", name.replace('.', "/"))
            .with(classes);
        let mut sum = Counters::default();
        for (name, classes) in files {
            let methods = || classes.iter().flat_map(|it| &it.methods);
            let counters = Counters::of_classes(classes, totals);
            let lines = lines_of(methods(), totals).into_iter().map(line_element);
            let file = Element::new("sourcefile").set("name", name);
            package = package.with([file.with(lines).with(counters.elements())]);
            sum += counters;
        }
        all += sum;
        package.with(sum.elements())
    });
    let report = Element::new("report").set("name", "Jarlab").with(packages);
    format!("{DOCTYPE}\n{}", report.with(all.elements()).to_xml())
}

fn file_of(class: &ProbedClass) -> String {
    let likely = || format!("{}.java", simple_name(outermost(&class.name)));
    class.source_file.clone().unwrap_or_else(likely)
}

fn class_element(class: &ProbedClass, totals: &Totals) -> Element {
    let method = |method: &ProbedMethod| {
        let element = Element::new("method")
            .set("name", &method.name)
            .set("desc", &method.descriptor);
        let first_line = method.blocks.iter().flat_map(|it| &it.lines).min();
        let element = first_line
            .into_iter()
            .fold(element, |it, line| it.set("line", line));
        element.with(Counters::of_methods([method].into_iter(), totals).elements())
    };
    Element::new("class")
        .set("name", class.name.replace('.', "/"))
        .set("sourcefilename", file_of(class))
        .with(class.methods.iter().map(method))
        .with(Counters::of_classes(&[class], totals).elements())
}

/// Blocks stand in for instructions, of which readers only ask whether some or all have run.
#[derive(Clone, Copy, Default)]
struct Line {
    blocks: Ratio,
    branches: Ratio,
}

fn one(is_covered: bool) -> Ratio {
    Ratio {
        covered: is_covered.into(),
        total: 1,
    }
}

fn lines_of<'a>(
    methods: impl Iterator<Item = &'a ProbedMethod>,
    totals: &Totals,
) -> BTreeMap<u16, Line> {
    let (mut lines, reached) = (BTreeMap::<u16, Line>::new(), |probe: ProbeId| {
        one(totals.count(probe) > 0)
    });
    for method in methods {
        for block in &method.blocks {
            for &line in &block.lines {
                lines.entry(line).or_default().blocks += reached(block.probe);
            }
        }
        for branch in method.branches.iter().filter(|it| it.line > 0) {
            lines.entry(branch.line).or_default().branches += reached(branch.probe);
        }
    }
    lines
}

fn line_element((number, Line { blocks, branches }): (u16, Line)) -> Element {
    Element::new("line")
        .set("nr", number)
        .set("mi", blocks.total - blocks.covered)
        .set("ci", blocks.covered)
        .set("mb", branches.total - branches.covered)
        .set("cb", branches.covered)
}

/// Of branches, lines, methods and classes.
#[derive(Clone, Copy, Default)]
struct Counters([Ratio; 4]);

impl Counters {
    fn of_methods<'a>(
        methods: impl Iterator<Item = &'a ProbedMethod> + Clone,
        totals: &Totals,
    ) -> Counters {
        let [mut branches, mut lines, mut entered] = [Ratio::default(); 3];
        for method in methods.clone() {
            entered += totals.reached(&[method.calls]);
            (method.branches.iter()).for_each(|it| branches += totals.reached(&[it.probe]));
        }
        (lines_of(methods, totals).values()).for_each(|it| lines += one(it.blocks.covered > 0));
        Counters([branches, lines, entered, Ratio::default()])
    }

    fn of_classes(classes: &[&ProbedClass], totals: &Totals) -> Counters {
        let mut counters = Counters::of_methods(classes.iter().flat_map(|it| &it.methods), totals);
        for class in classes {
            counters.0[3] += one(class.methods.iter().any(|it| totals.count(it.calls) > 0));
        }
        counters
    }

    fn elements(self) -> impl Iterator<Item = Element> {
        let counters = ["BRANCH", "LINE", "METHOD", "CLASS"]
            .into_iter()
            .zip(self.0);
        counters.filter(|it| it.1.total > 0).map(|(kind, ratio)| {
            Element::new("counter")
                .set("type", kind)
                .set("missed", ratio.total - ratio.covered)
                .set("covered", ratio.covered)
        })
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Counters) {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(own, other)| *own += other);
    }
}
