//! A canvas that is painted in the colours of the style sheet.

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, CssStyleDeclaration, HtmlCanvasElement};

pub struct Easel {
    pub pen: CanvasRenderingContext2d,
    style: CssStyleDeclaration,
}

impl Easel {
    /// Clears the canvas, and makes it sharp at this size in CSS pixels.
    pub fn new(canvas: &HtmlCanvasElement, (width, height): (f64, f64)) -> Option<Easel> {
        let density = window().device_pixel_ratio();
        canvas.set_width((width * density) as u32);
        canvas.set_height((height * density) as u32);
        let pen: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        pen.scale(density, density).ok()?;
        let style = window().get_computed_style(canvas).ok()??;
        Some(Easel { pen, style })
    }

    /// Fills with the colour of a custom property from now on.
    pub fn dip(&self, property: &str) {
        let colour = self.style.get_property_value(property);
        self.pen.set_fill_style_str(&colour.unwrap_or_default());
    }
}

/// Fires when the page goes from light to dark or back, which a canvas does not follow by itself.
pub fn theme_changes() -> Trigger {
    let theme = Trigger::new();
    let dark = window().match_media("(prefers-color-scheme: dark)");
    let listener = (dark.ok().flatten())
        .map(|dark| EventListener::new(&dark, "change", move |_| theme.notify()));
    StoredValue::new_local(listener);
    theme
}
