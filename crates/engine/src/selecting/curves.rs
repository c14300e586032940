//! What every method is worth at several budgets.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Budget, Method, Retention, SelectionSettings, Selector, Share};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub method: Method,
    /// The mean over the seeds, for each budget that is done. `None` where the method cannot keep to it.
    pub points: Vec<Option<Retention>>,
}

/// A comparison advances by one method and budget at a time, so that a worker can answer in between.
pub struct Comparison {
    selector: Rc<Selector>,
    settings: SelectionSettings,
    pub budgets: Vec<Budget>,
    seeds: u32,
    pub curves: Vec<Curve>,
}

impl Comparison {
    /// The seeds count up from that of the settings.
    pub fn new(
        selector: Rc<Selector>,
        settings: SelectionSettings,
        budgets: Vec<Budget>,
        seeds: u32,
    ) -> Comparison {
        let possible = Method::ALL
            .into_iter()
            .filter(|it| selector.profiles().is_detailed() || !it.needs_detail());
        let curves = possible
            .map(|method| Curve {
                method,
                points: Vec::new(),
            })
            .collect();
        Comparison {
            selector,
            settings,
            budgets,
            seeds,
            curves,
        }
    }

    pub fn is_done(&self) -> bool {
        self.curves
            .iter()
            .all(|curve| curve.points.len() == self.budgets.len())
    }

    pub fn advance(&mut self) {
        let shortest = (0..self.curves.len()).min_by_key(|&index| self.curves[index].points.len());
        let Some((index, &budget)) = shortest
            .and_then(|index| Some((index, self.budgets.get(self.curves[index].points.len())?)))
        else {
            return;
        };
        let worth = |offset: u32| {
            let seed = self.settings.seed.wrapping_add(offset.into());
            let settings = SelectionSettings {
                method: self.curves[index].method,
                budget,
                seed,
                ..self.settings.clone()
            };
            Some(self.selector.worth(&self.selector.select(&settings).ok()?))
        };
        let worths = (0..self.seeds).map(worth).collect::<Option<Vec<_>>>();
        self.curves[index].points.push(worths.as_deref().map(mean));
    }
}

fn mean(worths: &[Retention]) -> Retention {
    let mean = |part: fn(&Retention) -> Share| Share {
        kept: worths.iter().map(|worth| part(worth).kept).sum::<f64>() / worths.len() as f64,
        of: part(&worths[0]).of,
    };
    Retention {
        tests: mean(|it| it.tests),
        cost: mean(|it| it.cost),
        coverage: mean(|it| it.coverage),
        mutants: worths[0]
            .mutants
            .map(|_| mean(|it| it.mutants.unwrap_or_default())),
    }
}
