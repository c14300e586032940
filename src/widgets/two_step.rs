//! A button for what cannot be undone.

use leptos::prelude::*;

/// One button for both steps, so that it keeps the keyboard's focus. The second click of a double one does not count.
#[component]
pub fn TwoStepButton(
    title: &'static str,
    /// The title before the second click.
    warning: &'static str,
    action: impl Fn() + 'static,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    let is_armed = RwSignal::new(false);
    let click = move |event: web_sys::MouseEvent| {
        if event.detail() < 2 && std::mem::replace(&mut *is_armed.write(), true) {
            action();
        }
    };
    view! {
        <button class:danger=is_armed disabled=disabled on:click=click on:blur=move |_| _ = is_armed.try_set(false)>
            {move || if is_armed.get() { warning } else { title }}
        </button>
    }
}
