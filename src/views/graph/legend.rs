use jarlab_engine::assessment::Grade;
use leptos::prelude::*;

use super::player::Moment;
use crate::state::Study;

const ARROW: &str = "M25 2L33 6L25 10";

#[component]
pub fn Legend(moment: RwSignal<Option<Moment>>) -> impl IntoView {
    let study = Study::get();
    let line = |title: &'static str, class: &'static str, head: &'static str| {
        view! {
            <li><svg class=class width="34" height="12" aria-hidden="true"><path class="line" d="M1 6H32"/><path class="head" d=head/></svg>{title}</li>
        }
        .into_any()
    };
    let sign = |title: &'static str, class: &'static str| {
        view! { <li><span class=class></span>{title}</li> }.into_any()
    };
    let hint = |text: &'static str| view! { <li>{text}</li> }.into_any();
    let tints = move || match study.measure.get() {
        None => sign("importance", "bar"),
        Some(measure) => {
            let grade = |grade: Grade| view! { <span class=format!("state graded {}", grade.name())></span>{grade.range()} };
            view! { <li>{measure.name()}":"{Grade::ALL.map(grade)}</li> }.into_any()
        }
    };
    let keys = move || match *moment.read() {
        Some(Moment::Integrated(_)) => vec![
            sign("under test", "state current"),
            sign("integrated", "state integrated"),
            sign("stubbed", "state faked"),
            sign("waiting", "state waiting"),
            line("stub in use", "key stub", ARROW),
        ],
        Some(Moment::Removed(_)) => vec![
            line("removed now", "key stub", ARROW),
            line("removed earlier", "key faint", ARROW),
            line("still in the graph", "key", ARROW),
        ],
        None if study.shows_packages() => vec![
            line("depends on", "key dashed", ARROW),
            line("includes stubs", "key dashed stub", ARROW),
            tints(),
            hint("Click a package to open it."),
        ],
        None => vec![
            line("association", "key", ARROW),
            line(
                "aggregation",
                "key hollow",
                "M1 6L7 2L13 6L7 10ZM25 2L33 6L25 10L33 6",
            ),
            line("inheritance", "key hollow", "M23 1L33 6L23 11Z"),
            line("dynamic", "key dashed", ARROW),
            line("stub", "key stub", ARROW),
            tints(),
            hint("The first number is the step."),
        ],
    };
    view! { <ul class="legend">{keys}</ul> }
}
