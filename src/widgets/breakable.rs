use jarlab_engine::names::pieces;
use leptos::prelude::*;

/// A name that wraps at its dots, humps and brackets rather than in mid-word.
pub fn breakable(name: &str) -> impl IntoView + use<> {
    let piece = |text: &str| view! { {text.to_owned()}<wbr/> };
    pieces(name).into_iter().map(piece).collect_view()
}
