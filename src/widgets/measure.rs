use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

struct Watch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// An element's inner width and height, kept up to date.
pub fn size_of(node: NodeRef<Div>) -> ReadSignal<(f64, f64)> {
    let (size, set_size) = signal((0.0, 0.0));
    let watch = StoredValue::new_local(None);
    node.on_load(move |element| {
        let measured = element.clone();
        let measure = move || {
            _ = set_size.try_set((
                measured.client_width().into(),
                measured.client_height().into(),
            ))
        };
        measure();
        let callback = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        watch.set_value(Some(Watch {
            observer,
            _callback: callback,
        }));
    });
    size
}
