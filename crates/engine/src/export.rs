//! The files that a user can take away.

use jarlab_order::formats::{self, TestPlan};
use jarlab_order::planning::Plan;
use serde::{Deserialize, Serialize};

use crate::choices::Provenance;
use crate::diagram::{self, Framing};
use crate::{EngineError, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    PlanCsv,
    PlanWorkbook,
    PlanMarkdown,
    GraphSvg,
    GraphDot,
    GraphJson,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Download {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Export {
    pub const ALL: [Export; 6] = [
        Export::PlanCsv,
        Export::PlanWorkbook,
        Export::PlanMarkdown,
        Export::GraphSvg,
        Export::GraphDot,
        Export::GraphJson,
    ];

    pub fn extension(self) -> &'static str {
        match self {
            Export::PlanCsv => "csv",
            Export::PlanWorkbook => "xlsx",
            Export::PlanMarkdown => "md",
            Export::GraphSvg => "svg",
            Export::GraphDot => "dot",
            Export::GraphJson => "json",
        }
    }

    fn subject(self) -> &'static str {
        match self {
            Export::PlanCsv | Export::PlanWorkbook | Export::PlanMarkdown => "test-plan",
            Export::GraphSvg | Export::GraphDot | Export::GraphJson => "graph",
        }
    }
}

impl Project {
    /// `method` says in a few words where the plan came from; `framing` is the picture for an SVG.
    pub fn export(
        &self,
        export: Export,
        plan: &Plan,
        method: &str,
        framing: &Framing,
    ) -> Result<Download, EngineError> {
        let problem = self.problem();
        let provenance = Provenance::default().with_order(self.settings());
        let test_plan = TestPlan {
            title: self.title(),
            problem,
            plan,
            constraints: self.constraints(),
            method,
            provenance: &provenance.brief(),
            to_fake: &|edge| self.explain(edge).evidence,
        };
        let bytes = match export {
            Export::PlanCsv => formats::plan_csv(&test_plan),
            Export::PlanWorkbook => formats::plan_workbook(&test_plan)
                .map_err(|error| EngineError::Export(error.to_string()))?,
            Export::PlanMarkdown => formats::plan_markdown(&test_plan).into(),
            Export::GraphSvg => diagram::draw(problem, plan, framing).svg.into(),
            Export::GraphDot => formats::graph_dot(problem, plan).into(),
            Export::GraphJson => {
                formats::graph_json(&problem.graph, self.weighting(), &provenance.to_json()).into()
            }
        };
        let stem = self.stem();
        Ok(Download {
            name: format!("{stem}-{}.{}", export.subject(), export.extension()),
            bytes,
        })
    }
}
