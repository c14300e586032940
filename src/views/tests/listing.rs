//! A class's source or disassembly, with each line marked as covered or not.

use jarlab_engine::mutating::LineCoverage;
use jarlab_engine::testing::{ListingLine, Totals};
use jarlab_workflow::ProjectCommand;
use leptos::html::Div;
use leptos::prelude::*;

use crate::state::{Lab, watch_shared};

#[component]
pub(super) fn ClassListing(class: Memo<Option<u32>>, totals: Memo<Totals>) -> impl IntoView {
    let lab = Lab::get();
    let testing = lab.testing;
    let frame = NodeRef::<Div>::new();
    let listing = watch_shared(move |it| it.testing.listings.get(class.get()? as usize));
    Effect::new(move || {
        if let Some(class) = class.get() {
            lab.tell(ProjectCommand::ListClass(class as usize));
        }
    });
    // The first thing to look at is the first line that is missed, or else the first that runs.
    Effect::new(move || {
        listing.track();
        request_animation_frame(move || {
            let Some(frame) = frame.try_get_untracked().flatten() else {
                return;
            };
            let first = [".missed, .partly", ".covered"]
                .iter()
                .find_map(|it| frame.query_selector(it).ok()?);
            let top = first.map_or(0.0, |line| {
                line.get_bounding_client_rect().top() - frame.get_bounding_client_rect().top()
            });
            frame.set_scroll_top(frame.scroll_top() + top as i32 - frame.client_height() / 3);
        });
    });
    let content = move || {
        match (class.get(), listing.get()) {
        (None, _) => view! { <p class="empty">"Choose a class to see which of its lines ran."</p> }
            .into_any(),
        (_, None) => view! { <p class="empty">{testing.listing_problem.get().unwrap_or("Reading the class…".to_owned())}</p> }.into_any(),
        (_, Some(listing)) => {
            let heading = listing.source.clone().unwrap_or_else(|| {
                "Disassembly. Add the sources under Inputs to see them here.".to_owned()
            });
            let lines = move || {
                totals.with(|totals| {
                    listing
                        .lines
                        .iter()
                        .map(|line| marked(line, totals))
                        .collect_view()
                })
            };
            view! { <p class="heading">{heading}</p><div class="lines">{lines}</div> }.into_any()
        }
    }
    };
    view! { <div node_ref=frame class="pane listing" role="region" aria-label="The class, line by line" tabindex="0">{content}</div> }
}

fn marked(line: &ListingLine, totals: &Totals) -> impl IntoView + use<> {
    let coverage = LineCoverage::of(line, totals);
    let class = line.number.map_or("method", |_| coverage.name());
    view! { <div class=class title=coverage.meaning()><span class="gutter">{line.number}</span><span class="sign">{coverage.sign()}</span>{line.text.clone()}</div> }
}
