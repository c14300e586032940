//! One set of profiles, and the latest selection from them.

use std::cell::OnceCell;
use std::rc::Rc;

use jarlab_order::formats::CsvWriter;
use serde::{Deserialize, Serialize};

use super::picture::{self, Framing, Picture};
use super::{
    Filter, KillFindings, Kills, Method, MissedMutant, ProfileOverview, Profiles, Reach, Reason,
    Retention, Selection, SelectionConstraints, SelectionOutcome, SelectionSettings, Selector,
    Status, TestIndex, Tool, table,
};
use crate::wording::{count, number};
use crate::{Download, EngineError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    Filter(Tool),
    Selection,
    Profiles,
}

pub struct SelectionSession {
    profiles: Rc<Profiles>,
    kills: Option<Kills>,
    findings: Option<KillFindings>,
    /// The selector lasts for as long as the constraints and the kills do.
    selector: Option<Rc<Selector>>,
    latest: Option<Latest>,
}

pub(super) struct Latest {
    pub selector: Rc<Selector>,
    pub selection: Selection,
    pub choice: SelectionOutcome,
    pub projection: Rc<OnceCell<Vec<[f32; 2]>>>,
}

impl SelectionSession {
    pub fn new(profiles: Profiles) -> SelectionSession {
        SelectionSession {
            profiles: Rc::new(profiles),
            kills: None,
            findings: None,
            selector: None,
            latest: None,
        }
    }

    pub fn profiles(&self) -> &Profiles {
        &self.profiles
    }

    pub fn roster(&self) -> ProfileOverview {
        ProfileOverview {
            tests: self.profiles.tests.clone(),
            functions: self.profiles.functions.clone(),
            is_detailed: self.profiles.is_detailed(),
        }
    }

    /// The kills count from the next selection on.
    pub fn set_kills(&mut self, kills: Option<Kills>) {
        (self.kills, self.selector) = (kills, None);
    }

    /// From the next selection on, a budget that keeps every kill goes by these, and not by the kill matrix.
    pub fn set_kill_findings(&mut self, findings: Option<KillFindings>) {
        self.findings = findings;
    }

    pub fn selector(
        &mut self,
        constraints: &SelectionConstraints,
    ) -> Result<Rc<Selector>, EngineError> {
        let selector = match self
            .selector
            .take()
            .filter(|it| it.constraints() == constraints)
        {
            Some(selector) => selector,
            None => Rc::new(Selector::new(
                self.profiles.clone(),
                constraints.clone(),
                self.kills.as_ref(),
            )?),
        };
        Ok(self.selector.insert(selector).clone())
    }

    /// Where only the three features are known, `three-features` takes the place of `profile`.
    pub fn select(
        &mut self,
        mut settings: SelectionSettings,
    ) -> Result<&SelectionOutcome, EngineError> {
        // The earlier selection is dropped first, so that the new one can have its memory.
        let earlier = self
            .latest
            .take()
            .map(|it| (it.selector.candidates().to_vec(), it.projection));
        if settings.method == Method::Profile && !self.profiles.is_detailed() {
            settings.method = Method::ThreeFeatures;
        }
        let selector = self.selector(&SelectionConstraints {
            takes_unprofiled: settings.budget.keeps_coverage() && self.profiles.is_detailed(),
            ..settings.constraints.clone()
        })?;
        let findings = (self.findings.as_ref()).filter(|_| settings.budget.keeps_kills());
        let selection = selector.select_keeping(&settings, findings.map(|it| &it.needs))?;
        let worth = selector.worth(&selection);
        let mut ranks = vec![None; self.profiles.tests.len()];
        selection
            .picks
            .iter()
            .zip(0..)
            .for_each(|(pick, rank)| ranks[pick.test.index()] = Some(rank));
        let missed = |(mutant, killers): (usize, &[TestIndex])| {
            Some(MissedMutant {
                title: self.kills.as_ref()?.mutants[mutant].title.clone(),
                killer: killers[0],
                killers: killers.len() as u32,
            })
        };
        let choice = SelectionOutcome {
            picks: selection.picks.clone(),
            ranks,
            explanation: selector.explain(&selection),
            worth: Retention {
                mutants: findings.map_or(worth.mutants, |it| it.confirmed),
                ..worth
            },
            proof: selection.proof,
            missed: selector
                .missed_mutants(&selection)
                .into_iter()
                .filter_map(missed)
                // The matrix knows only what a test kills when the whole suite runs.
                .filter(|_| findings.is_none())
                .collect(),
            steps: selection
                .trace()
                .map_or(0, |trace| 2 * trace.rounds.len() as u32 + 1),
            notes: self.notes(&selector, &selection, &settings),
            unaffected: (self
                .profiles
                .indexed()
                .filter(|_| selector.follows_change()))
            .map(|(index, test)| test.status != Status::SetUp && selector.is_unaffected(index))
            .collect(),
            settings,
        };
        let projection = earlier
            .filter(|it| it.0 == selector.candidates())
            .map(|it| it.1)
            .unwrap_or_default();
        Ok(&self
            .latest
            .insert(Latest {
                selector,
                selection,
                choice,
                projection,
            })
            .choice)
    }

    fn notes(
        &self,
        selector: &Selector,
        selection: &Selection,
        settings: &SelectionSettings,
    ) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.profiles.is_detailed() {
            notes.push("Only three features of each test are known, so the selection can neither keep nor measure coverage.".to_owned());
        }
        let unprofiled = self.profiles.indexed().filter(|(index, test)| {
            test.status == Status::Unprofiled
                && !selection.is_selected[index.index()]
                && !selector.is_unaffected(*index)
        });
        if let left_out @ 1.. = unprofiled.count() {
            notes.push(format!(
                "Left out for lack of a profile: {} (unsupported, over budget or never started). Pin any that must run.",
                count(left_out, "test")
            ));
        }
        notes.extend(
            selector
                .unknown_tests()
                .iter()
                .map(|name| format!("No test is named {name}.")),
        );
        notes.extend(
            selector
                .unreached_changes()
                .iter()
                .map(|name| format!("No profile shows a test reaching the changed class {name}.")),
        );
        let (reaching, taken) = (
            selector.tests_reaching_changes(),
            selection
                .picks
                .iter()
                .filter(|it| it.reach != Reach::None)
                .count(),
        );
        if taken < reaching {
            notes.push(format!(
                "The budget has room for {} of the {} that the change can affect.",
                number(taken),
                count(reaching, "test")
            ));
        }
        if !settings.budget.keeps_coverage()
            && selection.picks.iter().all(|it| it.reason == Reason::Pinned)
        {
            notes.push(
                "What is pinned takes up the whole budget, and is taken even beyond it.".to_owned(),
            );
        }
        if let (Some(asked), Some(trace)) = (settings.clusters, selection.trace())
            && trace.seeds.len() < asked as usize
        {
            notes.push(format!(
                "There can be no more clusters than distinct profiles, which number {}.",
                number(trace.seeds.len())
            ));
        }
        match &self.kills {
            _ if settings.budget.keeps_kills() && self.findings.is_some() => {
                let confirmed = self.findings.iter().filter(|it| it.confirmed.is_some());
                let failing = confirmed.flat_map(|it| &it.failing);
                notes.extend(
                    failing.map(|it| {
                        format!("{it} passes only together with a test that is excluded.")
                    }),
                );
            }
            None if settings.constraints.use_kills => {
                notes.push("There is no kill matrix yet, so no kills were used.".to_owned())
            }
            Some(kills) => {
                if let unknown @ 1.. = selector.mutants_without_killers() {
                    notes.push(format!(
                        "The kill matrix may be of other tests: no passing test here kills {} of its {}, which are left out.",
                        number(unknown),
                        count(kills.mutants.len(), "killed mutant")
                    ));
                } else if selector
                    .worth(selection)
                    .mutants
                    .is_some_and(|it| it.of == 0.0)
                    && !kills.mutants.is_empty()
                {
                    notes.push("No mutant is left to score with.".to_owned());
                }
                if kills.is_partial && settings.budget.keeps_kills() {
                    notes.push("The kill matrix has only some of the mutants, so the selection can miss others.".to_owned());
                }
            }
            _ => {}
        }
        notes
    }

    pub fn choice(&self) -> Option<&SelectionOutcome> {
        self.latest.as_ref().map(|it| &it.choice)
    }

    /// This and the following are `None` without a selection.
    pub fn filter(&self, tool: Tool) -> Option<Filter> {
        Some(Filter::new(tool, &self.profiles.tests, self.choice()?))
    }

    pub fn draw(&self, framing: &Framing) -> Option<Picture> {
        Some(picture::draw(self.latest.as_ref()?, framing))
    }

    pub fn export(&self, export: Export) -> Option<Download> {
        let (name, bytes) = match export {
            Export::Filter(tool) => (tool.file_name(), self.filter(tool)?.text.into_bytes()),
            Export::Selection => ("selection.csv", self.selection_csv(self.choice()?)),
            Export::Profiles => ("profiles.csv", table::write(&self.profiles)),
        };
        Some(Download {
            name: name.to_owned(),
            bytes,
        })
    }

    fn selection_csv(&self, choice: &SelectionOutcome) -> Vec<u8> {
        let mut writer =
            CsvWriter::new(&["Rank", "Test", "Selected", "Cluster", "Stand-in", "Why"]);
        let others = self
            .profiles
            .indexed()
            .filter(|&(index, test)| test.status != Status::SetUp && choice.pick(index).is_none());
        for test in choice
            .picks
            .iter()
            .map(|pick| pick.test)
            .chain(others.map(|(index, _)| index))
        {
            let (rank, place) = (choice.ranks[test.index()], choice.place(test));
            let stand_in = place
                .filter(|_| rank.is_none())
                .map(|place| self.profiles.test(place.stand_in).id.clone());
            writer.row([
                rank.map(|rank| (rank + 1).to_string()).unwrap_or_default(),
                self.profiles.test(test).id.clone(),
                if rank.is_some() { "yes" } else { "no" }.to_owned(),
                place
                    .map(|place| (place.cluster + 1).to_string())
                    .unwrap_or_default(),
                stand_in.unwrap_or_default(),
                choice.why(&self.profiles.tests, &self.profiles.functions, test),
            ]);
        }
        writer.finish()
    }
}
