//! The cluster view. The worker draws it for the frame as it is, and the page finds the test under the pointer.

use jarlab_engine::selecting::{Axes, Framing, PlotPoint, Request, TestIndex};
use jarlab_engine::wording::number;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::Focus;
use crate::widgets::{Camera, Fitting, Viewport};

/// The camera enlarges to three times the scale at which its content fits, so small content lets it go deep.
const FITTING_SCALE: f64 = 40.0;
/// In pixels.
const REACH: f32 = 12.0;
const VIEWS: [(&str, Axes); 4] = [
    ("Projection of the profiles", Axes::Projection),
    ("Frequency and branches", Axes::Features(0, 1)),
    ("Frequency and blocks", Axes::Features(0, 2)),
    ("Branches and blocks", Axes::Features(1, 2)),
];
const KEYS: [(&str, &str, &str); 5] = [
    ("Selected", "selected", "M10 10h0"),
    ("Dropped", "dropped", "M10 10h0"),
    ("Centre", "centre", "M5 10h10m-5-5v10"),
    ("Outlier", "outlier", "M10 1l9 9-9 9-9-9z"),
    ("Failing", "failing", "M4 4l12 12m0-12l-12 12"),
];

#[component]
pub(super) fn Scatter(focus: Focus) -> impl IntoView {
    let (lab, picture) = (focus.lab, focus.lab.selecting.picture);
    let shown = RwSignal::new(usize::from(!focus.roster.read_value().is_detailed));
    let (step, content) = (RwSignal::new(None), RwSignal::new((1.0, 1.0)));
    let camera = Camera::new(
        content.into(),
        Fitting {
            gutter: 0.0,
            natural_scale: FITTING_SCALE,
            least_scale: 0.0,
        },
    );
    Effect::new(move || {
        content.set(
            camera
                .size
                .with(|size| (size.0 / FITTING_SCALE, size.1 / FITTING_SCALE)),
        )
    });
    Effect::watch(
        move || lab.selecting.choice.track(),
        move |(), _, _| step.set(None),
        false,
    );
    Effect::new(move || {
        let (lens, size) = (camera.lens.get(), camera.size.get());
        let framing = Framing {
            axes: VIEWS[shown.get()].1,
            size,
            origin: lens.origin,
            zoom: lens.scale / FITTING_SCALE,
            step: step.get(),
            cluster: focus.cluster.get(),
        };
        if focus.choice().is_some() && size.0 > 0.0 {
            lab.ask_selector(Request::Draw(framing));
        }
    });

    // With how many others lie on it. Of those, a selected one comes first.
    let under = move |event: &MouseEvent| {
        let ((x, y), picture, choice) = (
            camera.locate(event),
            picture.read_untracked(),
            untrack(|| focus.choice())?,
        );
        let distance = |spot: &PlotPoint| (spot.x - x as f32).hypot(spot.y - y as f32);
        let near = picture
            .as_ref()?
            .spots
            .iter()
            .filter(|spot| distance(spot) <= REACH);
        let nearest = near
            .clone()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let pile = near.filter(|spot| (spot.x - nearest.x).hypot(spot.y - nearest.y) < 1.0);
        Some((
            *pile
                .clone()
                .find(|spot| choice.pick(spot.test).is_some())
                .unwrap_or(nearest),
            pile.count() - 1,
        ))
    };
    let hovered = RwSignal::new(None::<(PlotPoint, usize)>);
    Effect::watch(
        move || picture.track(),
        move |(), _, _| hovered.set(None),
        false,
    );
    let tip = move || {
        let ((spot, others), (width, height)) = (hovered.get()?, camera.size.get());
        let place = |at: f32| format!("{at}px");
        Some(view! {
            <div class="tip" role="tooltip" class:left={f64::from(spot.x) > width / 2.0} class:above={f64::from(spot.y) > height / 2.0} style:left=place(spot.x) style:top=place(spot.y)>
                {focus.name(spot.test)}
                {(others > 0).then(|| view! { <small>{format!(" and {} more", number(others))}</small> })}
            </div>
        })
    };
    let ring = move |test: TestIndex| {
        let spot = *picture
            .read()
            .as_ref()?
            .spots
            .iter()
            .find(|spot| spot.test == test)?;
        Some(
            view! { <div class="ring" style:left=format!("{}px", spot.x) style:top=format!("{}px", spot.y)></div> },
        )
    };
    let choose_view = move |event| {
        shown.set(event_target_value(&event).parse().unwrap_or(0));
        camera.reset();
    };
    let view_option = move |index: usize| view! { <option value=index selected=shown.get_untracked() == index>{VIEWS[index].0}</option> };
    let key = |(title, class, path): (&'static str, &'static str, &'static str)| {
        let rim = (class == "selected").then(|| view! { <path class="rim" d=path/> });
        view! { <li><svg class="scatter" width="20" height="20" aria-hidden="true">{rim}<path class=class d=path/></svg>{title}</li> }
    };
    view! {
        <div class="picture">
            <div class="toolbar">
                <select aria-label="Axes" on:change=choose_view>{[0, 1, 2, 3].map(view_option)}</select>
                <Stepper focus step/>
            </div>
            <Viewport camera label="The tests, by cluster. The Tests pane lists the same.">
                <div
                    class="ground" class:pointing=move || hovered.read().is_some()
                    inner_html=move || picture.read().as_ref().map(|picture| picture.svg.clone()).unwrap_or_default()
                    on:mousemove=move |event| hovered.set(under(&event))
                    on:mouseleave=move |_| hovered.set(None)
                    on:click=move |event| focus.test.set(under(&event).map(|(spot, _)| spot.test))
                ></div>
                {move || focus.test.get().and_then(ring)}
                {tip}
            </Viewport>
            <Show when=move || step.read().is_some() fallback=move || view! { <ul class="legend">{KEYS.map(key)}</ul> }>
                <p class="narration" aria-live="polite">{move || picture.read().as_ref().map(|picture| picture.narration.clone())}</p>
            </Show>
        </div>
    }
}

#[component]
fn Stepper(focus: Focus, step: RwSignal<Option<u32>>) -> impl IntoView {
    let steps = Memo::new(move |_| focus.choice().map_or(0, |choice| choice.steps));
    let start = move || view! { <button disabled=move || steps.get() == 0 on:click=move |_| step.set(Some(0))>"Step through K-means"</button> };
    let now = move || step.get().unwrap_or(0);
    view! {
        <Show when=move || step.read().is_some() fallback=start>
            <button disabled=move || now() == 0 on:click=move |_| step.set(Some(untrack(now) - 1))>"Back"</button>
            <button disabled={move || now() + 1 >= steps.get()} on:click=move |_| step.set(Some(untrack(now) + 1))>"Next"</button>
            <span class="muted">{move || format!("Step {} of {}", now() + 1, steps.get())}</span>
            <button on:click=move |_| step.set(None)>"Show the selection"</button>
        </Show>
    }
}
