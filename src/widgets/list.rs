use jarlab_engine::wording::number;
use leptos::prelude::*;

/// A list starts this long, and doubles each time that the user asks.
const LIST_PAGE: usize = 40;

pub fn growing_list<T: Send + Sync + 'static, V: IntoView + 'static>(
    class: &'static str,
    items: Vec<T>,
    item: impl Fn(&T) -> V + Send + 'static,
) -> impl IntoView {
    let (total, length) = (items.len(), RwSignal::new(LIST_PAGE));
    view! {
        <ul class=class>{move || items.iter().take(length.get()).map(&item).collect_view()}</ul>
        <Show when=move || length.get() < total>
            <button on:click=move |_| *length.write() *= 2>{move || format!("Show more of {}", number(total))}</button>
        </Show>
    }
}
