//! `jarlab order`

mod comparison;
pub mod stub_folder;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jarlab_engine::choices::Provenance;
use jarlab_engine::diagram::Framing;
use jarlab_engine::planning::{Outcome, Search, Status, Strategy, Weighting};
use jarlab_engine::stubbing::Removal;
use jarlab_engine::{Export, Omissions, OrderReport, Project, Rules, Settings};

use crate::inputs::{InputArguments, prefer};
use crate::outputs::{Outputs, check_folder, write};
use crate::{note, print_json, print_text, warn};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputArguments,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    /// How the order is found
    #[arg(long, default_value = "optimal", ignore_case = true, value_parser = strategy_parser())]
    strategy: Strategy,
    /// Seeds the strategies that draw random numbers [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    options: OrderOptions,
    /// Keeps nested classes apart from their outermost class
    #[arg(long)]
    keep_nested: bool,
    /// Doubles the search's work budget up to N times
    #[arg(long, value_name = "N", default_value_t = 0)]
    keep_searching: u32,
    /// Writes the test plan (.csv, .xlsx, .md) or the graph (.svg, .dot, .json)
    #[arg(long, value_name = "FILE", value_parser = parse_export)]
    export: Vec<(PathBuf, Export)>,
    /// Writes each step's stubs as Java sources under FOLDER/N/
    #[arg(long, value_name = "FOLDER")]
    export_stubs: Option<PathBuf>,
    /// Gives each stub the places that make its dependency, and the best order without that
    #[arg(long)]
    explain_stubs: bool,
    /// Takes each INPUT as a project of its own, and prints a row for each strategy on each
    #[arg(long, requires = "inferred", conflicts_with_all = ["app", "project", "strategy", "export", "export_stubs", "explain_stubs"])]
    compare: bool,
    /// Compares N seeds of `qlearning`, from --seed on [default: 1]
    #[arg(long, value_name = "N", requires = "compare", value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
}

/// The options that decide the optimal order of whole classes.
#[derive(Args, Default, PartialEq)]
pub struct OrderOptions {
    /// `equal`, `entropy`, or the weight of attributes from 0 to 1
    #[arg(long, value_parser = parse_weighting)]
    weights: Option<Weighting>,
    /// Adds a dependency on every subclass that a client may meet
    #[arg(long)]
    dynamic: bool,
    /// Leaves out a package, but not its subpackages
    #[arg(long, value_name = "PACKAGE")]
    exclude_package: Vec<String>,
    /// Names a class that is already tested
    #[arg(long, value_name = "CLASS")]
    tested: Vec<String>,
    /// Names a dependency that must not be stubbed
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    never_stub: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    if arguments.compare {
        return comparison::run(arguments);
    }
    let mut outputs = Outputs::default();
    for (path, export) in &arguments.export {
        outputs.add_file(path, (*export).into())?;
    }
    let stub_folder = arguments.export_stubs.as_deref();
    stub_folder.map(check_folder).transpose()?;
    let (project, omissions) = arguments.open(&outputs)?;
    let optimal = solve(&project, Strategy::Optimal, arguments.keep_searching)?;
    let plan = match arguments.strategy {
        Strategy::Optimal => optimal.plan.clone(),
        strategy => solve(&project, strategy, arguments.keep_searching)?.plan,
    };
    let mut report = OrderReport::new(&project, arguments.strategy, &plan, &optimal);
    if arguments.explain_stubs {
        let removal = |&stub| {
            let outcome = finish(project.search_without(stub), arguments.keep_searching);
            (project.explain(stub), Removal::of(&outcome))
        };
        report.add_removals(plan.stubs.iter().map(removal).collect());
    }
    for (path, export) in &arguments.export {
        let method = report.standing().with_origin(Some(arguments.strategy));
        let download = project.export(*export, &plan, &method, &Framing::default())?;
        write(path, &download.bytes)?;
    }
    if let Some(folder) = stub_folder {
        stub_folder::write(folder, &project.stub_files(&plan.order)?, None)?;
    }
    // A graph file can state the weighting too.
    let settings = Settings {
        weighting: Some(project.weighting()),
        ..project.settings().clone()
    };
    match arguments.json {
        true => print_json(
            report.to_json(),
            &arguments.provenance(&settings),
            &omissions,
        ),
        false => print_text(&report, &omissions),
    }
}

impl Arguments {
    fn provenance(&self, settings: &Settings) -> Provenance {
        let extensions = Some(self.keep_searching).filter(|&it| it > 0);
        (Provenance::default().with_order(settings))
            .with_option("keep_searching", extensions)
            .with_option("seeds", self.seeds)
    }

    fn open(&self, outputs: &Outputs) -> Result<(Project, Omissions)> {
        let open = self.inputs.open_application(outputs)?;
        let kept = open.choices().order.clone();
        let settings = Settings {
            keep_nested: self.keep_nested || kept.keep_nested,
            seed: self.seed.unwrap_or(kept.seed),
            ..kept
        };
        let project = Project::open(&open.files, self.options.over(settings))?;
        for warning in &project.inputs().warnings {
            warn(warning);
        }
        self.options.check(&project)?;
        Ok((project, open.omissions))
    }
}

impl OrderOptions {
    pub fn check(&self, project: &Project) -> Result<()> {
        check_names(project, &self.over(Settings::default()))
    }

    pub fn over(&self, kept: Settings) -> Settings {
        let pairs = self.never_stub.chunks(2);
        let never_stub: Vec<_> = pairs
            .map(|pair| (pair[0].clone(), pair[1].clone()))
            .collect();
        Settings {
            excluded_packages: prefer(&self.exclude_package, kept.excluded_packages),
            dynamic: self.dynamic || kept.dynamic,
            weighting: self.weights.or(kept.weighting),
            rules: Rules {
                tested: prefer(&self.tested, kept.rules.tested),
                never_stub: prefer(&never_stub, kept.rules.never_stub),
            },
            ..kept
        }
    }
}

/// A misspelt name would otherwise change nothing, in silence. A project's own may be of an earlier build.
fn check_names(project: &Project, settings: &Settings) -> Result<()> {
    let graph = &project.problem().graph;
    let is_known = |name: &&String| {
        project
            .inputs()
            .packages
            .iter()
            .any(|(package, _)| package == *name)
    };
    if let Some(package) = settings
        .excluded_packages
        .iter()
        .find(|name| !is_known(name))
    {
        bail!("the application has no package {package}");
    }
    if graph.classes().is_empty() {
        bail!("no class is left in the application; name its JAR or folder with --app");
    }
    if let Some(unknown) = settings.rules.resolve(graph).1.first() {
        bail!("the application has no {unknown}");
    }
    Ok(())
}

pub fn solve(project: &Project, strategy: Strategy, extensions: u32) -> Result<Outcome> {
    Ok(finish(project.search(strategy)?, extensions))
}

fn finish(mut search: Search, mut extensions: u32) -> Outcome {
    loop {
        match search.advance() {
            Status::Working => {}
            Status::OutOfBudget if extensions > 0 => {
                extensions -= 1;
                search.extend_budget();
            }
            Status::OutOfBudget => {
                note(
                    &"the work budget ended before the proof; --keep-searching N doubles it N times",
                );
                return search.outcome();
            }
            Status::Finished => return search.outcome(),
        }
    }
}

fn strategy_parser() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::ALL.map(Strategy::name)).try_map(|name| {
        Strategy::ALL
            .into_iter()
            .find(|strategy| strategy.name().eq_ignore_ascii_case(&name))
            .ok_or("unknown strategy")
    })
}

fn parse_weighting(text: &str) -> Result<Weighting, &'static str> {
    match text.to_lowercase().as_str() {
        "equal" => Ok(Weighting::Equal),
        "entropy" => Ok(Weighting::Entropy),
        number => number
            .parse()
            .map(Weighting::Attributes)
            .map_err(|_| "expected `equal`, `entropy` or a number such as 0.3"),
    }
}

fn parse_export(text: &str) -> Result<(PathBuf, Export), String> {
    let path = PathBuf::from(text);
    let extension = path.extension().unwrap_or_default();
    match Export::ALL
        .into_iter()
        .find(|export| extension.eq_ignore_ascii_case(export.extension()))
    {
        Some(export) => Ok((path, export)),
        None => Err(format!(
            "the name must end in one of .{}",
            Export::ALL.map(Export::extension).join(", .")
        )),
    }
}
