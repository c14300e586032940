use jarlab_engine::planning::{CurvePoint, Detail, Strategy};
use jarlab_engine::proof;
use leptos::prelude::*;

use crate::state::{OrderSource, Study};
use crate::widgets::{Entry, Field, LineChart, Series, whole_number};

const MOST_POINTS: usize = 300;

#[component]
pub fn ImportanceChart() -> impl IntoView {
    let study = Study::get();
    let series = move |source: OrderSource| {
        let (analysis, order) = (study.analysis(), study.plan_of(source)?.order);
        let importance = &analysis.problem.importance;
        let total = importance
            .iter()
            .map(|class| class.value)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        let (mut points, mut steps, mut sum) = (vec![(0.0, 0.0)], 0, 0.0);
        for classes in order.chunks(order.len().div_ceil(MOST_POINTS)) {
            steps += classes.len();
            sum += classes
                .iter()
                .map(|class| importance[class.index()].value)
                .sum::<f64>();
            points.push((steps as f64, 100.0 * sum / total));
        }
        Some(Series {
            name: source.title(),
            style: source.name(),
            points,
        })
    };
    move || {
        let series = OrderSource::all().filter_map(series).collect();
        view! { <LineChart title="Importance integrated so far (higher is sooner)" x_title="Step" y_title="% of all importance" series/> }
    }
}

#[component]
pub fn LearningCurve() -> impl IntoView {
    let study = Study::get();
    let chart = move || {
        let (run, optimal) = (
            study.run(Strategy::QLearning)?,
            study.run(Strategy::Optimal)?,
        );
        let Detail::QLearning { curve } = &run.outcome.detail else {
            return None;
        };
        let points = |value: fn(&CurvePoint) -> f64| {
            curve
                .iter()
                .map(|point| (f64::from(point.episode), value(point)))
                .collect()
        };
        let ((bound, proved), end) = (proof(&optimal.outcome), f64::from(curve.last()?.episode));
        let series = vec![
            Series {
                name: "Each episode",
                style: "episodes",
                points: points(|point| point.cost),
            },
            Series {
                name: "Best so far",
                style: "qlearning",
                points: points(|point| point.best),
            },
            Series {
                name: if proved { "Optimum" } else { "Lower bound" },
                style: "optimal",
                points: vec![(0.0, bound), (end, bound)],
            },
        ];
        Some(
            view! { <LineChart title="Q-learning’s learning curve" x_title="Episode" y_title="Cost" series/> },
        )
    };
    let lab = study.lab;
    let seed = Signal::derive(move || lab.settings.read().seed.to_string());
    let reseed = move |text: &str| {
        whole_number(text, 0).map(|seed| lab.configure(|settings| settings.seed = seed.into()))
    };
    view! {
        <div>
            {chart}
            <Field title="Seed" entry=Entry::Number value=seed apply=reseed/>
        </div>
    }
}
